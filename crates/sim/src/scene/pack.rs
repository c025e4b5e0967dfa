//! A pack: a zip file with `scene.toml`, and under `files/` all that it refers to.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use quarterstep_assets::files::{read_bytes, read_text};
use quarterstep_assets::import;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::edit::Edit;
use super::files::Files;
use super::{GuestName, Scene};
use crate::code::{Code, Texts};
use crate::level::LevelCache;
use crate::output::{Content, Destination, TemporaryFolder, is_pack};
use crate::text::Source;
use crate::{Error, Result};

const SCENE: &str = "scene.toml";
const FILES: &str = "files";
const MOST_ENTRIES: usize = 4096;
const MOST_BYTES: u64 = 4 << 30;

/// Whether a name can only mean something under `files/`, on any system.
fn is_inside(name: &str) -> bool {
    let is_plain = |part: &str| {
        !part.is_empty() && !part.ends_with(['.', ' ']) && !part.contains(['\\', ':', '\0'])
    };
    name.starts_with(&format!("{FILES}/")) && name.split('/').all(is_plain)
}

/// `name` as it is reached from the folder `from`, with no `..` left in it.
fn reached(from: &str, name: &str) -> String {
    let mut parts: Vec<_> = from.split('/').collect();
    for part in name.split('/').filter(|part| !["", "."].contains(part)) {
        if part == ".." {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}

pub(super) fn write(scene: &Scene, path: &Path) -> Result<()> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::new(format!("cannot pack: {cause}")).in_source(path.display())
    };
    if !is_pack(path) {
        return Err(failed(&"a pack's name ends in .qstep"));
    }
    let destination = Destination::new(path, Content::Pack, &scene.inputs())?;
    let (mut entries, mut edits, mut packed) =
        (Vec::<(String, PathBuf)>::new(), Vec::new(), Vec::new());
    for (key, file) in Files::of(scene).named() {
        let source = scene.folder.join(file);
        if packed.iter().all(|(other, _)| *other != source) {
            let sidecars = import::sidecars(&source)?;
            // It sits deep enough for its sidecars' own `..` to stay inside.
            let depth = sidecars.iter().map(|name| name.matches("..").count()).max().unwrap_or(0);
            let folder = format!("{FILES}/{}{}", packed.len(), "/_".repeat(depth));
            let own = source.file_name().unwrap_or_default().to_string_lossy().into_owned();
            for name in sidecars.iter().chain([&own]) {
                entries.push((reached(&folder, name), source.with_file_name(name)));
            }
            packed.push((source.clone(), reached(&folder, &own)));
        }
        let name = packed.iter().find(|(other, _)| *other == source).map(|(_, name)| name.as_str());
        edits.push(Edit::set_path(&key, name));
    }
    let mut scripts = BTreeMap::new();
    let mut reels = Vec::new();
    for (index, named) in GuestName::all_in(&scene.values).iter().enumerate() {
        if named.kind.is_native() {
            let noun = named.kind.noun();
            let cause = format!("nothing native runs from a pack, so it cannot hold the {noun}");
            return Err(failed(&format!("{cause} `{}`; share its folder, or a movie", named.name)));
        }
        // A CSV log goes in as the stream that it was read as.
        if let Some(reel) = scene.guest_named(&named.name)?.and_then(|it| it.reel.clone()) {
            let name = format!("{FILES}/recording{index}.qrec");
            if reel.bytes() > MOST_BYTES {
                return Err(failed(&"its recording is over the limit of 4 GiB"));
            }
            edits.push(named.renamed(&name));
            reels.push((name, reel));
            continue;
        }
        // These are the texts that the take was made with, saved or not.
        let texts = scene.guest_named(&named.name)?.map(|it| it.texts.clone()).unwrap_or_default();
        let packed_name = |name: &str| format!("{FILES}/script{index}/{name}");
        edits.extend(texts.first().map(|(main, _)| named.renamed(&packed_name(main))));
        scripts.extend(texts.into_iter().map(|(name, text)| (packed_name(&name), text)));
    }
    if !scene.values["build"].is_null() {
        edits.push(Edit::remove("build"));
    }
    entries.sort();
    entries.dedup_by(|a, b| a.0 == b.0);
    if entries.len() + scripts.len() >= MOST_ENTRIES {
        return Err(failed(&format!("it would have over {MOST_ENTRIES} files")));
    }

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, bytes: &[u8]| {
        zip.start_file(name, SimpleFileOptions::default()).map_err(|error| failed(&error))?;
        zip.write_all(bytes).map_err(|error| failed(&error))
    };
    add(SCENE, Edit::all(edits).applied_to(scene)?.text.as_bytes())?;
    let check_name = |name: &str, shown: &dyn std::fmt::Display| {
        if is_inside(name) {
            return Ok(());
        }
        Err(failed(&format!("rename `{shown}`, whose name is not valid on every system")))
    };
    for (name, source) in entries {
        check_name(&name, &source.display())?;
        add(&name, &read_bytes(&source).map_err(|error| error.in_source(source.display()))?)?;
    }
    for (name, text) in scripts {
        check_name(&name, &name.rsplit('/').next().unwrap_or_default())?;
        add(&name, text.as_bytes())?;
    }
    for (name, reel) in reels {
        zip.start_file(name, SimpleFileOptions::default()).map_err(|error| failed(&error))?;
        reel.write_to(&mut zip).map_err(|error| failed(&error))?;
    }
    let bytes = zip.finish().map_err(|error| failed(&error))?.into_inner();
    destination.write(&bytes)
}

/// Unpacks into a temporary folder, which lasts as long as any scene that uses it.
pub(crate) fn unpack(path: &Path, levels: LevelCache) -> Result<Scene> {
    let broken = |cause: &dyn std::fmt::Display| {
        Error::new(format!("not a valid pack: {cause}")).in_source(path.display())
    };
    let bytes = read_bytes(path).map_err(|error| error.in_source(path.display()))?;
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| broken(&error))?;
    if zip.len() > MOST_ENTRIES {
        return Err(broken(&format!("it has over {MOST_ENTRIES} files")));
    }
    let (folder, mut room) = (TemporaryFolder::new().map_err(|error| broken(&error))?, MOST_BYTES);
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).map_err(|error| broken(&error))?;
        let (name, size) = (entry.name().to_owned(), entry.size());
        if entry.is_dir() {
            continue;
        } else if name != SCENE && !is_inside(&name) {
            return Err(broken(&format!(
                "it holds `{}`, which is outside its own folder",
                name.escape_debug()
            )));
        }
        room = room.checked_sub(size).ok_or_else(|| broken(&"it unpacks to over 4 GiB"))?;
        // Only plain files are made, so no link can lead a later one elsewhere.
        let target = folder.path().join(&name);
        let file = std::fs::create_dir_all(target.parent().unwrap_or(&target))
            .and_then(|()| std::fs::File::create_new(&target));
        let written =
            file.and_then(|mut file| std::io::copy(&mut entry.by_ref().take(size + 1), &mut file));
        if written.map_err(|error| broken(&error))? != size {
            return Err(broken(&format!("`{name}` is not the size that it says")));
        }
    }
    let text = read_text(&folder.path().join(SCENE))
        .map_err(|error| broken(&format!("{SCENE}: {error}")))?;
    let source = Source { name: path.display().to_string(), text };

    // A variant's code is loaded only later, perhaps after the scene has been saved to a trusted folder.
    let values = source.values()?;
    for guest in GuestName::all_in(&values) {
        if guest.kind.is_native() {
            return Err(broken(&format!(
                "it names the {} `{}`, and nothing native runs from a pack",
                guest.kind.noun(),
                guest.name
            )));
        }
        if !is_inside(&guest.name) {
            return Err(broken(&format!(
                "its scene refers to `{}`, which is outside it",
                guest.name
            )));
        }
    }
    if !values["build"].is_null() {
        return Err(broken(&"it has a build command, and nothing native runs from a pack"));
    }
    let code = Code::of_pack(folder.path(), &Texts::new());
    let mut scene = Scene::parse(source, folder.path(), levels, code)?;
    let is_outside = |file: &Path| {
        !is_inside(&file.to_string_lossy())
            || file.components().any(|it| !matches!(it, Component::Normal(_)))
    };
    if let Some((_, file)) =
        Files::of(&scene).named().into_iter().find(|(_, file)| is_outside(file))
    {
        return Err(broken(&format!(
            "its scene refers to `{}`, which is outside it",
            file.display()
        )));
    }
    // Nor may a buffer, an MTL file or a texture lead out of it with `..`.
    let own_folder = folder.path().canonicalize().map_err(|error| broken(&error))?;
    for file in Files::of(&scene).with_sidecars() {
        if let Ok(real) = file.canonicalize()
            && !real.starts_with(&own_folder)
        {
            return Err(broken(&format!("it refers to `{}`, which is outside it", real.display())));
        }
    }
    scene.file = Some(path.to_owned());
    scene.unpacked = Some(Arc::new(folder));
    Ok(scene)
}

/// Copies a pack's files into a new folder beside `path`, and returns that folder.
pub(crate) fn keep_files(unpacked: &Path, path: &Path) -> std::io::Result<PathBuf> {
    fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
        std::fs::create_dir(to)?;
        for entry in std::fs::read_dir(from)? {
            let (from, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
            if from.is_dir() {
                copy(&from, &to.join(name))?;
            } else {
                std::fs::copy(&from, to.join(name))?;
            }
        }
        Ok(())
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut names = (1_u32..).map(|number| path.with_file_name(format!("{stem}_pack{number}")));
    let folder = names.find(|folder| folder.symlink_metadata().is_err()).unwrap_or_default();
    if unpacked.join(FILES).is_dir() {
        std::fs::create_dir(&folder)?;
        copy(&unpacked.join(FILES), &folder.join(FILES))?;
    }
    Ok(folder)
}
