//! What game engines take the name of an object in a level file to mean.

use std::collections::BTreeSet;

/// What an object is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Purpose {
    pub is_shown: bool,
    pub collides: bool,
}

pub(super) const SOLID: Purpose = Purpose { is_shown: true, collides: true };
pub(super) const COLLIDER: Purpose = Purpose { is_shown: false, collides: true };
const SCENERY: Purpose = Purpose { is_shown: true, collides: false };
const LEFT_OUT: Purpose = Purpose { is_shown: false, collides: false };

const GODOT_HINTS: [(&str, Purpose); 5] = [
    ("noimp", LEFT_OUT),
    ("navmesh", LEFT_OUT),
    ("occonly", LEFT_OUT),
    ("colonly", COLLIDER),
    ("convcolonly", COLLIDER),
];

/// Convex, box, sphere and capsule. What follows is the name of the object that it stands in for.
const UNREAL_PREFIXES: [&str; 4] = ["ucx_", "ubx_", "usp_", "ucp_"];

/// The purpose of each of a file's objects, by their names.
pub(super) fn purposes(names: &[&str]) -> Vec<Purpose> {
    let names: Vec<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let known: BTreeSet<&str> = names.iter().map(String::as_str).collect();

    // An object that has a hull collides through the hull alone.
    let mut has_hull = BTreeSet::new();
    for name in &names {
        has_hull.extend(hull_owner(name).and_then(|owner| without_copy_numbers(owner, &known)));
    }

    let purpose = |name: &String| {
        if let Some(purpose) = godot_hint(name) {
            return purpose;
        }
        if hull_owner(name).is_some() {
            return COLLIDER;
        }
        if is_coarser_copy(name, &known) {
            return LEFT_OUT;
        }
        if has_hull.contains(name.as_str()) {
            return SCENERY;
        }
        SOLID
    };
    names.iter().map(purpose).collect()
}

fn godot_hint(name: &str) -> Option<Purpose> {
    // Modelling tools number their copies: `wall-colonly.001`.
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit() || "._ ".contains(it));
    for (hint, purpose) in GODOT_HINTS {
        let is_suffix = stem.strip_suffix(hint).is_some_and(|rest| rest.ends_with(['-', '_']));
        if is_suffix || stem.split('$').skip(1).any(|rest| rest.starts_with(hint)) {
            return Some(purpose);
        }
    }
    None
}

fn hull_owner(name: &str) -> Option<&str> {
    UNREAL_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix))
}

/// The object that `wall_02_00` means: itself, or else `wall_02`, or else `wall`.
fn without_copy_numbers<'a>(mut name: &'a str, known: &BTreeSet<&str>) -> Option<&'a str> {
    while !known.contains(name) {
        let (stem, number) = name.rsplit_once(['_', '.'])?;
        number.parse::<u32>().ok()?;
        name = stem;
    }
    Some(name)
}

/// Unity's levels of detail: `rock_lod1` beside `rock_lod0`.
fn is_coarser_copy(name: &str, known: &BTreeSet<&str>) -> bool {
    let Some((stem, level)) = name.rsplit_once("_lod") else { return false };
    level.parse::<u32>().is_ok_and(|level| level > 0) && known.contains(&*format!("{stem}_lod0"))
}
