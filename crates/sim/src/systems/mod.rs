//! The registry: the one place that lists the systems.

mod companion;
mod counted;
mod figure;
mod locomotion;
mod magnets;
mod penetration;
mod player;

use std::sync::LazyLock;

use crate::{Error, Result, SystemInfo};
pub(crate) use locomotion::scene_for_level;

static SYSTEMS: LazyLock<Vec<SystemInfo>> = LazyLock::new(|| {
    vec![
        SystemInfo::of::<locomotion::Locomotion>(),
        SystemInfo::of::<magnets::Magnets>(),
        SystemInfo::of::<companion::Companion>(),
    ]
});

/// Every system.
pub fn systems() -> &'static [SystemInfo] {
    &SYSTEMS
}

/// The system with this name, in any letter case.
pub fn system(name: &str) -> Result<&'static SystemInfo> {
    let found = systems().iter().find(|system| system.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| Error::unknown("system", name, systems().iter().map(|system| system.name)))
}

/// Where a state stands among those of its channel.
fn index_of<T: PartialEq>(all: &[T], one: &T) -> usize {
    all.iter().position(|candidate| candidate == one).unwrap_or(0)
}
