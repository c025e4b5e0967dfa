//! The magnets themselves: their boxes, particles, normals, ranges and zones.

use std::f32::consts::TAU;

use glam::Vec3;
use quarterstep_mechanics::magnets::{Kind, Magnet, Params, Polarity, State};
use quarterstep_mechanics::math::{sphere_directions, turn_about};

use super::layers::{MAGNETS, NORMALS, RANGES, ZONES};
use super::{Layout, tone};
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Trace};
use quarterstep_sdk::explain::{Explanation, Shape, Tone};

const PARTICLES: u32 = 36;

pub(super) fn draw(layout: &Layout, state: &State, params: &Params, out: &mut Explanation) {
    for (index, magnet) in layout.magnets.iter().enumerate() {
        let (shown, pose) = (state.shown_by(params, magnet), magnet.pose);
        let polarity = shown.unwrap_or_default();
        body(magnet, polarity, out);
        let faces = magnet.faces(params).into_iter().zip(magnet.adjustments);
        for ((face, (shift, _)), (side, _)) in faces.zip(Magnet::SIDES) {
            let unshifted = face.position - pose.rotation * shift;
            out.attach(format!("setup.magnet.{index}.faces.{side}"), unshifted, pose.rotation);
        }
        let range = Shape::Halo(pose.position, pose.rotation, 0.5 * magnet.size, magnet.range);
        out.draw(RANGES, Tone::Grey, if shown.is_some() { Faint } else { Trace }, range);
        zones(magnet, params, shown.is_some(), out);
        if matches!(magnet.kind, Kind::Wall | Kind::Diagonal | Kind::SlideLaunch) {
            let back =
                pose.world_from_body(magnet.size * Vec3::new(0.0, 0.5, 0.35) + Vec3::Y * 0.05);
            out.draw(
                MAGNETS,
                Tone::Dark,
                Normal,
                Shape::Arrow(back, pose.rotation * Vec3::NEG_Z * 0.7 * magnet.size.z),
            );
        }
        let (Some(polarity), Some(visit)) =
            (shown, state.visits.iter().find(|visit| visit.magnet == index))
        else {
            continue;
        };
        if polarity != Polarity::Neutral {
            particles(magnet, polarity, visit.seconds, out);
        }
        for face in magnet.faces(params) {
            out.draw(NORMALS, Tone::Grey, Normal, Shape::Arrow(face.position, face.normal * 0.55));
        }
    }
}

/// They stream in to attract and out to repel.
fn particles(magnet: &Magnet, polarity: Polarity, seconds: f32, out: &mut Explanation) {
    for (index, direction) in sphere_directions(PARTICLES).into_iter().enumerate() {
        let age = (seconds * 1.2 + index as f32 * 0.618).fract();
        let lift = if polarity == Polarity::Attract { 1.0 - age } else { age };
        let direction = turn_about(Vec3::Y, (0.4 * seconds) % TAU) * direction;
        let on_box = direction / direction.abs().max_element() * 0.5 * magnet.size;
        out.draw(
            MAGNETS,
            tone(polarity),
            Faint,
            Shape::Point(magnet.pose.world_from_body(on_box + direction * 0.9 * lift)),
        );
    }
}

/// A bar magnet's two colours while it is idle, and else the colour of what it is doing.
fn body(magnet: &Magnet, polarity: Polarity, out: &mut Explanation) {
    const POLES: [(f32, [u8; 3]); 2] = [(-1.0, [196, 84, 66]), (1.0, [72, 132, 186])];
    let pose = magnet.pose;
    // A hair larger, so that one set flush into a floor is not lost in it.
    let half = 0.5 * magnet.size + 0.012;
    if polarity != Polarity::Neutral {
        out.draw(MAGNETS, tone(polarity), Faint, Shape::Block(pose.position, pose.rotation, half));
        return;
    }
    let to_pole = if half.x > half.z { half * Vec3::X } else { half * Vec3::Z } * 0.5;
    for (side, color) in POLES {
        let pole =
            Shape::Block(pose.world_from_body(to_pole * side), pose.rotation, half - to_pole);
        out.draw(MAGNETS, Tone::Paint(color), Normal, pole);
    }
}

fn zones(magnet: &Magnet, params: &Params, is_in_range: bool, out: &mut Explanation) {
    let mut named = None;
    if let Some((center, radius)) = magnet.dead_zone(params).filter(|(_, radius)| *radius > 0.0) {
        out.draw(ZONES, Tone::Pink, Normal, Shape::Sphere(center, radius));
        named = Some((center, "dead zone"));
    }
    if let Some((least, greatest)) = magnet.trigger_volume(params) {
        let corner = |bits: usize| {
            magnet.pose.world_from_body(Vec3::from_array(
                [0, 1, 2].map(|i| if bits >> i & 1 == 1 { greatest[i] } else { least[i] }),
            ))
        };
        for (bits, axis) in (0..8)
            .flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis)))
            .filter(|(bits, axis)| bits & axis == 0)
        {
            out.draw(ZONES, Tone::Pink, Normal, Shape::Line(corner(bits), corner(bits | axis)));
        }
        named = Some((corner(7), "trigger volume"));
    }
    if let Some((at, name)) = named.filter(|_| is_in_range) {
        out.draw(ZONES, Tone::Pink, Normal, Shape::Label(at, name.into()));
    }
}
