//! The files that a scene names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use quarterstep_assets::import;
use serde_json::Value;

use super::Scene;
use super::edit::Edit;
use crate::Result;
use crate::code::Code;
use crate::fields::{Field, Kind, Segment};
use crate::text::Source;

pub(crate) struct Files<'a> {
    scene: &'a Scene,
}

/// A path with no links in it, if it exists. An empty one is the working folder.
fn real(path: &Path) -> Option<PathBuf> {
    std::fs::canonicalize(Path::new(".").join(path)).ok()
}

pub(super) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
}

/// What the paths in a scene file start from. For a link, that is the folder of the file itself.
pub(crate) fn folder_of(scene_file: &Path) -> PathBuf {
    let target = if scene_file.is_symlink() { real(scene_file) } else { None };
    target.as_deref().unwrap_or(scene_file).parent().unwrap_or(Path::new("")).to_owned()
}

impl<'a> Files<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        Self { scene }
    }

    /// Each as it is written, with its key.
    pub fn named(&self) -> Vec<(Vec<Segment>, &'a Path)> {
        let mut files = Vec::new();
        find_files(&self.scene.system().schema, &self.scene.values, &mut Vec::new(), &mut files);
        files
    }

    /// Each where it is, and the buffers and the like that it needs.
    pub fn with_sidecars(&self) -> Vec<PathBuf> {
        let named: BTreeSet<_> = self.scene.files().into_iter().collect();
        let mut all = Vec::new();
        for file in named {
            // A file that cannot be read is reported when the level is loaded.
            let sidecars = import::sidecars(&file).unwrap_or_default();
            all.extend(sidecars.iter().map(|name| file.with_file_name(name)));
            all.push(file);
        }
        all
    }

    pub fn name_for(&self, file: &Path) -> String {
        // A pack's own folder is temporary, so nothing is named relative to it.
        let folder = if self.scene.unpacked.is_some() { None } else { real(&self.scene.folder) };
        let relative =
            real(file).zip(folder).and_then(|(file, folder)| pathdiff::diff_paths(file, folder));
        relative.unwrap_or_else(|| absolute(file)).to_string_lossy().replace('\\', "/")
    }

    /// The scene as it must be written at `path`. `from` is the folder that its paths start from now.
    pub fn moved_to(&self, from: &Path, path: &Path, code: &Code) -> Result<Scene> {
        let folder = &folder_of(path);
        let mut edits = Vec::new();
        if let (Some(from), Some(to)) = (real(from), real(folder))
            && from != to
        {
            for (key, file) in self.named().into_iter().filter(|(_, file)| file.is_relative()) {
                let target = from.join(file);
                let target = std::fs::canonicalize(&target).unwrap_or(target);
                let relative = pathdiff::diff_paths(&target, &to).unwrap_or(target);
                edits.push(Edit::set_path(&key, relative.to_string_lossy().replace('\\', "/")));
            }
            edits.extend(self.scene.code_moved(&from, &to));
        }
        let text = Edit::all(edits).applied_to(self.scene)?.text;
        let mut moved = Scene::parse(
            Source { name: path.display().to_string(), text },
            folder,
            self.scene.levels.clone(),
            code.clone(),
        )?;
        moved.file = Some(path.to_owned());
        Ok(moved)
    }
}

fn can_name_a_file(field: &Field) -> bool {
    let in_list = matches!(&field.kind, Kind::List(item) if can_name_a_file(item));
    field.is_path() || in_list || field.fields().iter().any(can_name_a_file)
}

fn find_files<'a>(
    field: &Field,
    value: &'a Value,
    key: &mut Vec<Segment>,
    files: &mut Vec<(Vec<Segment>, &'a Path)>,
) {
    let children: Vec<_> = match (&field.kind, value) {
        (_, Value::String(file)) if field.is_path() && !file.is_empty() => {
            return files.push((key.clone(), Path::new(file)));
        }
        (Kind::Table(fields), Value::Object(_)) => fields
            .iter()
            .filter(|it| can_name_a_file(it))
            .map(|f| (Segment::Name(f.name.clone()), f, &value[&f.name]))
            .collect(),
        (Kind::List(item), Value::Array(items)) => items
            .iter()
            .enumerate()
            .map(|(index, value)| (Segment::Index(index), &**item, value))
            .collect(),
        _ => return,
    };
    for (segment, field, value) in children {
        key.push(segment);
        find_files(field, value, key, files);
        key.pop();
    }
}
