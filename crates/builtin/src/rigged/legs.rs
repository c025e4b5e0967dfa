//! A guess at a rig's legs from its shape, since names differ from tool to tool.

use quarterstep_mechanics::skeleton::Transform;
use quarterstep_sdk::character::Rig;

/// A joint is on one side if it is off the middle by this share of the skeleton's height.
const OFF_MIDDLE: f32 = 0.01;
/// A leg is at least this share of the skeleton's height.
const SHORTEST: f32 = 0.2;
/// The hip is within this share of a leg's height from its top, and the ankle from its bottom.
const HIP_BAND: f32 = 0.15;
const ANKLE_BAND: f32 = 0.2;

/// The limb on one side that reaches lowest. IK targets are low too, but hang from no limb.
/// `side` is the sign of its x. Returns the hip, the knee and the ankle.
pub(crate) fn guess_leg(rig: &Rig, rest: &[Transform], side: f32) -> Option<[usize; 3]> {
    let (least, greatest) = rig.bounds(rest);
    let height = greatest.y - least.y;
    let middle = rest[rig.pelvis()].position.x;
    let is_on_side =
        |joint: &usize| (rest[*joint].position.x - middle) * side > OFF_MIDDLE * height;

    let mut lowest_first: Vec<usize> = rig.bones().filter(is_on_side).collect();
    lowest_first.sort_by(|&a, &b| rest[a].position.y.total_cmp(&rest[b].position.y));
    lowest_first.into_iter().find_map(|end| {
        let mut limb: Vec<usize> = rig.skeleton().lineage(end).take_while(is_on_side).collect();
        limb.reverse();
        as_leg(&limb, rest, SHORTEST * height)
    })
}

/// Picks the hip, knee and ankle from a limb that may also have twist bones and toes.
fn as_leg(limb: &[usize], rest: &[Transform], shortest: f32) -> Option<[usize; 3]> {
    let heights: Vec<f32> = limb.iter().map(|&joint| rest[joint].position.y).collect();
    let top = *heights.first()?;
    let bottom = *heights.last()?;
    let span = top - bottom;
    if span <= shortest {
        return None;
    }
    let hip = heights.iter().rposition(|&height| height > top - HIP_BAND * span)?;
    let ankle = heights.iter().position(|&height| height < bottom + ANKLE_BAND * span)?;
    let off_middle = |at: usize| (heights[at] - 0.5 * (heights[hip] + heights[ankle])).abs();
    let knee = (hip + 1..ankle).min_by(|&a, &b| off_middle(a).total_cmp(&off_middle(b)))?;
    Some([limb[hip], limb[knee], limb[ankle]])
}
