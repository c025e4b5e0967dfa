//! The systems of scripts and libraries, which no list names.

use std::sync::{Mutex, PoisonError};

use quarterstep_guests::Kind;
use quarterstep_sdk::Description;
use quarterstep_sdk::host::Factory;

use super::info::{Origin, SystemInfo};
use crate::Result;

/// Scenes refer to their system for good, so each is kept for the life of the program. Versions that
/// differ only in their code share one.
pub(crate) fn guest_system(factory: &dyn Factory, kind: Kind) -> Result<&'static SystemInfo> {
    static KEPT: Mutex<Vec<(Description, &'static SystemInfo)>> = Mutex::new(Vec::new());
    let description = factory.describe();
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let alike =
        kept.iter().rfind(|(own, system)| system.guest() == Some(kind) && *own == description);
    if let Some((_, system)) = alike {
        return Ok(system);
    }
    let system =
        Box::leak(Box::new(SystemInfo::described(description.clone(), Origin::Guest(kind))?));
    kept.push((description, system));
    Ok(system)
}
