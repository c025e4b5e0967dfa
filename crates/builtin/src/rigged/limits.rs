//! A joint's limit as shapes.

use std::f32::consts::TAU;

use quarterstep_mechanics::ik::{Bone, Limit};
use quarterstep_mechanics::math::{axis_angle, project_on_plane};

use super::sector;
use quarterstep_sdk::explain::{Emphasis, Shape};

const SIDES: u8 = 24;

/// Whether the joint is within a tenth of a degree of where it must stop.
pub(super) fn is_against(bone: &Bone) -> bool {
    if let Limit::Hinge { axis, .. } = bone.limit {
        let is_past = |by: f32| bone.limit.excess(axis_angle(axis, by) * bone.turn) > 1e-4;
        return is_past(-0.002) || is_past(0.002);
    }
    bone.limit.excess(bone.turn) > -0.002
}

/// Where the bone may point.
pub(super) fn shapes(bone: &Bone) -> Vec<(Emphasis, Shape)> {
    let Bone { pivot, frame, reach, .. } = *bone;
    match bone.limit {
        _ if reach.length() < 1e-4 => Vec::new(),
        Limit::Hinge { axis, range: [least, greatest] } => {
            let first = frame * axis_angle(axis, least) * project_on_plane(reach, axis) * 0.5;
            vec![(Emphasis::Normal, sector(pivot, first, frame * axis * (greatest - least)))]
        }
        Limit::Socket { axis, middle, swing, .. } => {
            let rim = |side: u8| {
                let round = axis_angle(axis, TAU * f32::from(side) / f32::from(SIDES));
                let swung = axis_angle(round * axis.any_orthonormal_vector(), swing) * axis;
                pivot + frame * middle * swung * 0.5 * reach.length()
            };
            let sides = (0..SIDES).flat_map(|side| {
                let (from, to) = (rim(side), rim(side + 1));
                let spoke = (side % 3 == 0).then_some((Emphasis::Faint, Shape::Line(pivot, from)));
                let skin = Shape::Tile([pivot, from, to, pivot]);
                [(Emphasis::Normal, Shape::Line(from, to)), (Emphasis::Normal, skin)]
                    .into_iter()
                    .chain(spoke)
            });
            sides.collect()
        }
        Limit::Free => Vec::new(),
        _ => Vec::new(),
    }
}
