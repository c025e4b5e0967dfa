//! Tells the things that stand in a level from its floors and walls.

use std::collections::HashMap;

use glam::Vec3;

/// A prop covers less than this share of the ground that the largest thing does.
const MOST_FOOTPRINT: f32 = 0.12;

/// For each triangle, whether it is part of a small thing. A thing is all that shares corners.
pub fn find(triangles: &[[Vec3; 3]]) -> Vec<bool> {
    // Each triangle points at another of the same thing, and one of them at itself.
    let mut leaders: Vec<usize> = (0..triangles.len()).collect();
    let mut first_at = HashMap::new();
    for (index, corners) in triangles.iter().enumerate() {
        for corner in corners {
            let other = *first_at.entry((corner * 1e3).round().as_ivec3()).or_insert(index);
            let own = leader_of(&mut leaders, index);
            leaders[own] = leader_of(&mut leaders, other);
        }
    }

    let mut bounds = vec![[Vec3::MAX, Vec3::MIN]; triangles.len()];
    for (index, &[a, b, c]) in triangles.iter().enumerate() {
        let [least, greatest] = &mut bounds[leader_of(&mut leaders, index)];
        *least = least.min(a).min(b).min(c);
        *greatest = greatest.max(a).max(b).max(c);
    }
    let size = |[least, greatest]: [Vec3; 2]| (greatest - least).max(Vec3::ZERO);
    let largest = bounds.iter().map(|&it| size(it).x * size(it).z).fold(0.0, f32::max);
    // A loose sheet is a piece of floor or wall that was not welded to the rest.
    let is_prop =
        |size: Vec3| size.x * size.z < MOST_FOOTPRINT * largest && size.min_element() > 0.02;
    (0..triangles.len())
        .map(|index| is_prop(size(bounds[leader_of(&mut leaders, index)])))
        .collect()
}

fn leader_of(leaders: &mut [usize], mut index: usize) -> usize {
    while leaders[index] != index {
        // Skipping a link on the way keeps the chains short.
        leaders[index] = leaders[leaders[index]];
        index = leaders[index];
    }
    index
}
