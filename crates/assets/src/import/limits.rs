//! How much a file may ask for, whatever its format.

use crate::{Error, Result};

pub(super) const MAX_TRIANGLES: usize = 20_000_000;
/// A rig is bent on the CPU for each frame.
pub(super) const MAX_RIG_TRIANGLES: usize = 1_000_000;
pub(super) const MAX_JOINTS: usize = 4000;
/// Ear clipping is quadratic at its worst.
const MAX_CORNERS: u32 = 10_000;

#[doc(hidden)]
pub fn check_triangle_count(count: usize) -> Result<()> {
    if count > MAX_TRIANGLES {
        let message = format!("it has over {MAX_TRIANGLES} triangles, which is the limit");
        return Err(Error::new(message));
    }
    Ok(())
}

pub(super) fn check_rig_triangle_count(count: usize) -> Result<()> {
    if count > MAX_RIG_TRIANGLES {
        return Err(Error::new(format!("the rig has over {MAX_RIG_TRIANGLES} triangles")));
    }
    Ok(())
}

pub(super) fn check_rig_node_count(count: usize) -> Result<()> {
    if count > MAX_JOINTS {
        return Err(Error::new(format!("the file has over {MAX_JOINTS} nodes")));
    }
    Ok(())
}

pub(super) fn check_corner_count(count: u32) -> Result<()> {
    if count > MAX_CORNERS {
        let message = format!("a face has {count} corners, and the limit is {MAX_CORNERS}");
        return Err(Error::new(message));
    }
    Ok(())
}
