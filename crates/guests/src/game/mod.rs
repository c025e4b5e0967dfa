//! A Godot game, as a system. Each take runs the real game from its start, with no window, and
//! plays back the stream that the add-on in `clients/godot` sends.

mod describe;
mod import;
mod launcher;
mod levels;
mod link;
mod play;
mod process;
mod project;
mod run;
mod running;
mod survey;
mod text;
mod variable;
mod write_back;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec3, Vec3};
use quarterstep_assets::import::Model;
use quarterstep_mechanics::collision::Capsule;
use quarterstep_sdk::host::{self, Factory, Runner};
use quarterstep_sdk::{Description, Error, Result, Start};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::declaration::written;
use launcher::Launcher;
pub use launcher::Scratch;
pub use play::Played;
use project::Project;
pub use project::{files_of, with_autoload};
use run::{Job, Run};
use running::{Followed, Running};
use survey::Survey;
pub use write_back::{Change, WriteBack};

/// The part of a scene's `[setup]` that decides what a game's sliders and channels are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    scene: String,
    player: String,
}

/// What a scene gives a run of a game, apart from the input.
pub struct Given<'a> {
    /// Each set of parameters, with the tick from which it holds.
    pub params: &'a [(usize, Value)],
    pub setup: &'a Value,
    pub rate: u32,
    pub seed: u32,
}

/// One scene of a game, as its files were at one moment.
pub struct Game {
    launcher: Arc<Launcher>,
    survey: Survey,
    description: Description,
}

impl Choice {
    pub fn in_setup(setup: &Value) -> Self {
        let text = |key: &str| setup[key].as_str().unwrap_or_default().to_owned();
        Self { scene: text("scene"), player: text("player") }
    }
}

/// Whether an input's name says that it leaves the play, as `quit` and `reset_position` do.
pub fn interrupts_play(input: &str) -> bool {
    let words = "quit exit esc cancel pause menu reset restart retry respawn fullscreen debug";
    words.split(' ').any(|word| input.to_lowercase().contains(word))
}

impl Game {
    /// It runs the game, so the caller must know that the user trusts it. `files` are [its own](files_of).
    pub fn load(
        project_file: &Path,
        files: &[PathBuf],
        choice: &Choice,
        scratch: Scratch,
    ) -> Result<Self> {
        let project = Project::read(project_file)?;
        let scene = project.scene(&choice.scene)?;
        import::if_needed(&project.folder, files)?;
        let mut launcher = Launcher { project, scene, scratch };
        let mut survey = Survey::of(&launcher, &choice.player)?;
        if launcher.scene.is_none()
            && survey.is_empty()
            && let Some(level) = levels::guess(&launcher.project.folder, files)
        {
            launcher.scene = Some(level);
            survey = Survey::of(&launcher, &choice.player)?;
            survey.is_guessed = true;
        }
        survey.check(&choice.player)?;

        // The game's own name is the same wherever it is checked out, so its presets stay good.
        let name = crate::system_name(Path::new(&survey.title.replace(['/', '\\', '.'], " ")));
        let description = describe::description(&name, &survey);
        Ok(Self { launcher: Arc::new(launcher), survey, description })
    }

    /// Its physics ticks in a second.
    pub fn rate(&self) -> u32 {
        self.launcher.project.rate
    }

    fn job(&self, kind: &str, given: &Given) -> Value {
        // Only what differs is set, since setting a variable may run the game's code.
        let mut changes = Vec::new();
        let mut before = &Value::Null;
        for (tick, params) in given.params {
            for (key, node, variable) in self.survey.variables() {
                let value = variable.in_godot(written(params, &key));
                if value != variable.in_godot(written(before, &key)) {
                    let property = if node.is_empty() { &key } else { &variable.property };
                    let change =
                        json!({ "tick": tick, "node": node, "property": property, "value": value });
                    changes.push(change);
                }
            }
            before = params;
        }
        let player = self.survey.player.as_ref();
        let feet = DVec3::deserialize(&given.setup["position"]).ok();
        json!({
            "job": kind,
            "rate": given.rate,
            "seed": given.seed,
            "player": player.map_or("", |player| &player.name),
            "feet": feet,
            "changes": changes,
            "plan": self.survey.plan,
        })
    }
}

impl Factory for Game {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn begin(&self, params: &[(usize, Value)], start: &Start) -> Result<Box<dyn Runner>> {
        let scene = host::given(start);
        if !scene.saved.is_null() {
            return Err(Error::new("a game can only be run from its start").at_key("start.state"));
        }
        let rate = host::rate_of(start.tick);
        let given = Given { params, setup: scene.setup, rate, seed: start.tick.seed };
        let job = Job { launcher: self.launcher.clone(), rate, facts: self.job("take", &given) };
        let run = Run::start(&Arc::new(job), Vec::new()).map_err(|error| error.at_key("system"))?;
        Ok(Box::new(Running::new(run, start.origin, Followed::of(&self.survey))))
    }

    /// The largest that fits in the box round the player's shapes.
    fn capsule(&self, _: &Value) -> Result<Capsule> {
        let Some(player) = &self.survey.player else { return Ok(Capsule::sphere(Vec3::ZERO, 0.0)) };
        let radius = (player.width.min(player.height) / 2.0).max(0.01);
        let top = (player.height - radius).max(radius);
        Ok(Capsule { a: Vec3::Y * radius, b: Vec3::Y * top, radius })
    }

    fn level(&self, _: &Value) -> Result<Option<Arc<Model>>> {
        Ok(self.survey.level.clone())
    }
}
