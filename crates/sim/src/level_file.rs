//! Brings a level file into a scene: its unit, its up axis, and somewhere to stand.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;
use quarterstep_assets::fit;
use quarterstep_assets::import::{self, Model};
use serde_json::json;

use crate::level::{Imported, Level, Objects, UpAxis};
use crate::{Edit, Result, Scene};

/// A level file that has been read, and not yet put into a scene.
#[derive(Debug)]
pub struct LevelFile {
    path: PathBuf,
    model: Arc<Model>,
}

/// How to read a level file's numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// Metres in one unit of the file.
    pub scale: f64,
    /// Whether its +Z is up, and not its +Y.
    pub z_is_up: bool,
    /// Whether its objects' names are read as game engines read them.
    pub conventions: bool,
}

impl Fit {
    fn up(self) -> UpAxis {
        if self.z_is_up { UpAxis::Z } else { UpAxis::Y }
    }
}

impl LevelFile {
    /// Reads an OBJ, glTF, GLB or FBX file.
    pub fn open(path: &Path) -> Result<Self> {
        let model = import::load(path)?;
        model.check_is_level(path)?;
        Ok(Self { path: path.to_owned(), model: Arc::new(model) })
    }

    /// How many of its objects have names that game engines give a meaning, such as `UCX_wall`.
    pub fn marked_objects(&self) -> usize {
        Objects::of(&self.model, true).marked()
    }

    /// The triangles that would collide, in metres.
    fn solid(&self, fit: Fit) -> Vec<[DVec3; 3]> {
        let objects = Objects::of(&self.model, fit.conventions);
        Imported { model: self.model.clone(), objects, scale: fit.scale, up: fit.up() }.solid()
    }

    /// Up is the axis that its floors face along. The unit is the power of ten that gives people
    /// headroom over those floors or, on open ground, a believable size.
    pub fn guess(&self) -> Fit {
        // A navigation mesh just above a floor would look like a very low ceiling.
        let conventions = self.marked_objects() > 0;
        let mut solid = Model::default();
        solid.triangles = self.solid(Fit { scale: 1.0, z_is_up: false, conventions });
        let z_is_up = fit::z_is_up(&solid);
        Fit { scale: fit::unit(&solid, z_is_up), z_is_up, conventions }
    }

    /// Its width, height and depth in metres.
    pub fn size(&self, fit: Fit) -> DVec3 {
        let size = self.model.bounds().map_or(DVec3::ZERO, |(least, greatest)| greatest - least);
        fit.scale * if fit.z_is_up { DVec3::new(size.x, size.z, size.y) } else { size }
    }

    /// The edit that adds it to a scene. If it `replaces` the level, the start moves onto its floor.
    pub fn edit(&self, scene: &Scene, fit: Fit, replaces: bool) -> Result<Edit> {
        // The scene's takes need not read the file again.
        let name = scene.name_for(&self.path);
        scene.levels.offer(scene.folder.join(&name), &self.model);

        let mut mesh = json!({ "path": name, "scale": fit.scale, "up": fit.up() });
        if fit.conventions {
            mesh["conventions"] = true.into();
        }
        if !replaces {
            return Ok(Edit::append("level.mesh", [mesh]));
        }
        let level = Level::of_triangles(self.solid(fit))?;
        let start = scene
            .start_on_floor_of(&level)?
            .into_iter()
            .map(|(name, vector)| Edit::set(&format!("setup.{name}"), vector.to_array().to_vec()));
        let cleared = ["level", "start", "view.target"].map(Edit::remove);
        Ok(Edit::all(cleared.into_iter().chain([Edit::append("level.mesh", [mesh])]).chain(start)))
    }
}
