//! The levels and meshes that a scene shares with every scene that is edited from it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use quarterstep_assets::import::{self, Model};

use super::Level;
use super::build::{Recipe, build};
use crate::{Loading, Result};

#[derive(Clone, Debug, Default)]
pub(crate) struct LevelCache {
    kept: Arc<Mutex<Kept>>,
    pub loading: Loading,
}

#[derive(Debug, Default)]
struct Kept {
    models: BTreeMap<PathBuf, Arc<Model>>,
    /// Those that some take still uses.
    levels: Vec<(Recipe, Weak<Level>)>,
    /// Held, so that it outlives a gap between one take and the next.
    newest: Option<Arc<Level>>,
    /// How many times all this has been forgotten.
    era: usize,
}

impl LevelCache {
    pub fn reporting_to(loading: &Loading) -> Self {
        Self { loading: loading.clone(), ..Self::default() }
    }

    /// It is never held during a load, so that no thread waits for another's.
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn model(&self, path: &Path) -> Result<Arc<Model>> {
        let era = self.kept().era;
        if let Some(model) = self.kept().models.get(path) {
            return Ok(model.clone());
        }
        let model = Arc::new(import::load_watched(path, &self.loading)?);
        let mut kept = self.kept();
        if kept.era == era {
            kept.models.insert(path.to_owned(), model.clone());
        }
        Ok(model)
    }

    /// Takes a file that has been read already, unless it has read that itself.
    pub fn offer(&self, path: PathBuf, model: &Arc<Model>) {
        self.kept().models.entry(path).or_insert_with(|| model.clone());
    }

    /// The level that some take already uses, or else a new one.
    pub fn level(&self, recipe: Recipe) -> Result<Arc<Level>> {
        let era = {
            let kept = self.kept();
            let mut alike = kept.levels.iter().filter(|(other, _)| *other == recipe);
            if let Some(level) = alike.find_map(|(_, level)| level.upgrade()) {
                return Ok(level);
            }
            kept.era
        };
        let level = build(&recipe, |path| self.model(path), &self.loading);
        self.loading.finish();
        let level = Arc::new(level?);

        // Files that were forgotten during the build may have changed, so it is not kept then.
        let mut kept = self.kept();
        if kept.era == era {
            kept.levels.retain(|(_, level)| level.strong_count() > 0);
            kept.levels.push((recipe, Arc::downgrade(&level)));
            kept.newest = Some(level.clone());
        }
        Ok(level)
    }

    pub fn forget(&self) {
        let mut kept = self.kept();
        *kept = Kept { era: kept.era + 1, ..Kept::default() };
    }
}
