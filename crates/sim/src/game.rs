//! Playing a Godot game in its own window, and writing tuned values back into it.
//!
//! The window and the command line use this. It is not part of the public API.
#![allow(missing_docs, reason = "it is hidden from the manual's pages")]

use std::path::Path;

use glam::DVec3;
pub use quarterstep_guests::game::Change;
use quarterstep_guests::game::{self, Game, Given};
use serde_json::{Map, Value};

use crate::lab::Progress;
use crate::output::{Content, Destination};
use crate::{Edit, Error, InputKind, Result, Scene, Take};

/// A replay that is further than this many metres from what was played has parted from it.
const SAME_PLACE: f64 = 0.01;

/// What a person played.
pub struct Played {
    /// Makes it the scene's input, and the scene as long.
    pub edit: Edit,
    pub ticks: usize,
    /// Why the game ended, if it crashed.
    pub failure: Option<Error>,
    path: Vec<Option<DVec3>>,
}

fn game_of(scene: &Scene) -> Result<&Game> {
    let game = scene.guest.as_ref().and_then(|guest| guest.game.as_deref());
    game.ok_or_else(|| scene.error_at("system", Error::new("this is not a Godot game")))
}

/// Opens the game in Godot's window with the scene's values. It returns when that is closed, when
/// `most_seconds` have been played, or when `progress` is cancelled.
pub fn play(scene: &Scene, most_seconds: Option<f64>, progress: &Progress) -> Result<Played> {
    let given = Given {
        params: &scene.params_by_tick(),
        setup: &scene.table("setup"),
        rate: scene.tick_rate(),
        seed: scene.common.seed,
    };
    let most_ticks = most_seconds.map_or(usize::MAX, |seconds| scene.tick_at(seconds));
    let most_ticks = most_ticks.min(scene.max_ticks());
    let played = game_of(scene)?.play(&given, most_ticks, &|| progress.is_cancelled())?;

    let ticks = played.held.len();
    let mut entries = Vec::new();
    let mut before = entry(scene, &[]);
    // The controls are let go at the end, in case the scene is made longer.
    for (tick, held) in played.held.iter().chain([&Vec::new()]).enumerate() {
        let now = entry(scene, held);
        let mut changed = Map::from_iter([("at".to_owned(), scene.time_of(tick).into())]);
        changed.extend(now.clone().into_iter().filter(|(key, value)| before[key] != *value));
        if changed.len() > 1 {
            entries.push(Value::Object(changed));
        }
        before = now;
    }
    let edit = Edit::all([
        Edit::remove("input"),
        Edit::append("input", entries),
        Edit::set("duration", scene.time_of(ticks)),
    ]);
    Ok(Played { edit, ticks, failure: played.failure, path: played.path })
}

/// Every input's value. Numbers that are missing are zero.
fn entry(scene: &Scene, held: &[f32]) -> Map<String, Value> {
    let mut numbers = held.iter().map(|number| number.clamp(-1.0, 1.0));
    let mut next = || numbers.next().filter(|number| number.is_finite()).unwrap_or(0.0) + 0.0;
    let mut entry = Map::new();
    for input in scene.system().inputs {
        let own: Vec<f32> = input.controls.iter().map(|_| next()).collect();
        let value = match own[..] {
            _ if input.kind != InputKind::Button => crate::text::shortest(&own),
            [strength] if strength > 0.0 && strength < 1.0 => crate::text::shortest(&strength),
            _ => (own == [1.0]).into(),
        };
        entry.insert(input.name.to_owned(), value);
    }
    entry
}

impl Played {
    /// The first tick on which a take of the edited scene is not where the player was.
    pub fn parts_from(&self, take: &Take) -> Option<usize> {
        let trail = take.channel(take.scene().system().trail)?;
        self.path.iter().enumerate().position(|(tick, played)| match played {
            _ if tick > take.ticks() => true,
            Some(place) if trail.has_value(tick) => {
                place.distance(trail.vector_at(tick)) > SAME_PLACE
            }
            _ => played.is_some() != trail.has_value(tick),
        })
    }
}

/// What [`write_back`] would do.
pub fn changes(scene: &Scene) -> Result<Vec<Change>> {
    Ok(game_of(scene)?.write_back(&scene.table("params"))?.changes)
}

/// Writes each parameter that differs from the game's into the file that holds it. No file is
/// replaced until all have been written. A change that no file can hold says why, and is left out.
pub fn write_back(scene: &Scene) -> Result<Vec<Change>> {
    let plan = game_of(scene)?.write_back(&scene.table("params"))?;
    write_all(plan.texts.iter().map(|(path, text)| (path.as_path(), text.as_str())))?;
    Ok(plan.changes)
}

/// Writes the add-on into a project's folder, and makes it an autoload. `files` are named from there.
pub fn install(folder: &Path, files: &[(String, &str)]) -> Result<()> {
    let project = folder.join("project.godot");
    let named = |error: Error| error.in_source(project.display());
    let unreadable = |error| Error::new(format!("a Godot project must be there: {error}"));
    let settings = std::fs::read_to_string(&project).map_err(unreadable).map_err(named)?;
    let settings = game::with_autoload(&settings).map_err(named)?;

    let mut texts = Vec::new();
    for (name, text) in files {
        let path = folder.join(name);
        let unmade = |error| Error::new(format!("cannot make its folder: {error}"));
        let made = std::fs::create_dir_all(path.parent().unwrap_or(folder));
        made.map_err(|error| unmade(error).in_source(path.display()))?;
        texts.push((path, *text));
    }
    texts.push((project, &settings));
    // An open editor asks about every file that is written.
    texts.retain(|(path, text)| std::fs::read(path).ok().as_deref() != Some(text.as_bytes()));
    write_all(texts.iter().map(|(path, text)| (path.as_path(), *text)))
}

fn write_all<'a>(files: impl Iterator<Item = (&'a Path, &'a str)>) -> Result<()> {
    let mut checked = Vec::new();
    for (path, text) in files {
        checked.push((Destination::new(path, Content::Source, &[])?, text.as_bytes()));
    }
    Destination::write_together(checked.iter().map(|(destination, bytes)| (destination, *bytes)))
}
