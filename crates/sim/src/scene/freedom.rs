//! A range to tune in, read and checked against a scene.

use super::Scene;
use crate::fields::Range;
use crate::{Error, Freedom, Result};

impl Freedom {
    /// Reads `KEY=LO:HI`, or a bare `KEY` for its whole range.
    pub fn parse(scene: &Scene, text: &str) -> Result<Self> {
        let Some((key, ends)) = text.split_once('=') else {
            return scene
                .range_of(text.trim())
                .map(|range| Self::new(text.trim(), range.min, range.max));
        };
        let ends = ends
            .split_once(':')
            .and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
        let (min, max) = ends.ok_or(Error::new("expected KEY=LO:HI, as in walk.speed=1:5"))?;
        let freedom = Self::new(key.trim(), min, max);
        freedom.range(scene).map(|_| freedom)
    }

    pub(crate) fn is_parameter_of(&self, scene: &Scene) -> bool {
        scene.field(&format!("params.{}", self.key.trim_start_matches("params."))).is_ok()
    }

    pub(crate) fn range(&self, scene: &Scene) -> Result<Range> {
        let range = scene.range_of(&self.key)?;
        let Self { min, max, .. } = *self;
        if range.min <= min && min < max && max <= range.max {
            return Ok(range);
        }
        let fault = format!("{min} to {max} is not a range within {} to {}", range.min, range.max);
        Err(Error::new(fault).at_key(&self.key))
    }
}
