//! The one list of systems.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use quarterstep_sdk::System;
use quarterstep_sdk::host::RustSystem;

use super::info::SystemInfo;
use crate::{Error, Result};

struct Registry {
    /// Adding a system makes a new list, so that references into the old one stay good.
    systems: &'static [SystemInfo],
    /// The types that this program has registered.
    types: BTreeSet<TypeId>,
}

struct BuiltIn(Vec<SystemInfo>);

impl quarterstep_builtin::Visitor for BuiltIn {
    fn visit<S: System>(&mut self) {
        let system = SystemInfo::new(Arc::new(RustSystem::<S>::default()), true);
        self.0.push(system.unwrap_or_else(|error| panic!("`{}` is misdeclared: {error}", S::NAME)));
    }
}

fn registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: LazyLock<Mutex<Registry>> = LazyLock::new(|| {
        let mut built_in = BuiltIn(Vec::new());
        quarterstep_builtin::visit_systems(&mut built_in);
        Mutex::new(Registry { systems: built_in.0.leak(), types: BTreeSet::new() })
    });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Every system: the built-in ones, and then those that have been [registered](register).
pub fn systems() -> &'static [SystemInfo] {
    registry().systems
}

/// The system with this name, in any letter case.
pub fn system(name: &str) -> Result<&'static SystemInfo> {
    let systems = systems();
    let found = systems.iter().find(|system| system.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| Error::unknown("system", name, systems.iter().map(|system| system.name)))
}

/// Adds a system to this program, for every scene that is opened from then on. Adding the same
/// one again does nothing. An error names a mistake in its declaration.
pub fn register<S: System>() -> Result<&'static SystemInfo> {
    let named = |error: Error| error.in_source(format_args!("system `{}`", S::NAME));
    if !registry().types.contains(&TypeId::of::<S>()) {
        // The system's own code runs here, so the list is not locked yet.
        let new = SystemInfo::new(Arc::new(RustSystem::<S>::default()), false).map_err(named)?;
        registry().add(new, TypeId::of::<S>()).map_err(named)?;
    }
    system(S::NAME)
}

impl Registry {
    fn add(&mut self, new: SystemInfo, of_type: TypeId) -> Result<()> {
        if self.types.contains(&of_type) {
            return Ok(());
        }
        if self.systems.iter().any(|system| system.name == new.name) {
            return Err(Error::new("another system has this name; change `NAME`"));
        }
        self.types.insert(of_type);
        self.systems = [self.systems, &[new]].concat().leak();
        Ok(())
    }
}

/// What plays on a level that is opened with no scene: this program's own system, if it has one
/// with a start to place.
pub(crate) fn system_for_bare_levels() -> &'static SystemInfo {
    let systems = systems();
    let has_start = |system: &SystemInfo| {
        system.schema.field("setup").and_then(|setup| setup.field("position")).is_some()
    };
    systems.iter().find(|system| !system.is_built_in() && has_start(system)).unwrap_or(&systems[0])
}
