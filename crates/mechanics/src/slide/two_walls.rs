//! The slide of Unreal's stock movement component, which the write-up began with.
//!
//! It knows only the walls that its own sweeps hit. It sweeps at most three times: straight on,
//! along the first wall, and then along the second wall or the crease between the two.

use glam::Vec3;

use super::{Event, Mover, NEGLIGIBLE, Plane, Slide};
use crate::Observer;
use crate::collision::{Capsule, Collision};
use crate::math::project_on_plane;

pub(super) fn slide<W: Collision + ?Sized, E: From<Event>>(
    mover: &Mover<W>,
    capsule: Capsule,
    original: Vec3,
    observer: &mut impl Observer<E>,
) -> Slide {
    let capsule = mover.push_out(capsule, observer).0;
    let mut slide = Slide { capsule, planes: Vec::new(), iterations: 0, dropped: false };
    let mut wanted = original;
    loop {
        let allowed = match slide.planes[..] {
            [] => wanted,
            [first] => project_on_plane(wanted, first.normal),
            [first, second, ..] => past_second_wall(wanted, first.normal, second.normal),
        };
        let allowed = if allowed.dot(original) > 0.0 { allowed } else { Vec3::ZERO };
        let capsule = slide.capsule;
        let (moved, hit) = mover.advance(capsule, allowed);
        observer.observe(|| {
            let planes = slide.planes.clone();
            Event::Iteration { capsule, wanted, planes, allowed, moved, hit }.into()
        });
        slide.capsule = capsule.moved(moved);
        slide.iterations += 1;
        let Some(hit) = hit else { return slide };

        wanted = allowed - moved;
        if slide.planes.len() == 2 {
            slide.dropped = wanted.length() >= NEGLIGIBLE;
            observer.observe(|| Event::Dropped { capsule: slide.capsule, motion: wanted }.into());
            return slide;
        }
        let normal = mover.wall_for(hit.normal).unwrap_or(hit.normal);
        slide.planes.push(Plane { point: hit.point, normal });
    }
}

/// A corner of 90 degrees or less is followed along its crease; a wider one along its second wall.
fn past_second_wall(wanted: Vec3, first: Vec3, second: Vec3) -> Vec3 {
    if first.dot(second) <= 0.0 {
        let crease = first.cross(second).normalize_or_zero();
        crease * wanted.dot(crease)
    } else {
        project_on_plane(wanted, second)
    }
}
