//! What the add-on finds out in a game's first few ticks.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;
use quarterstep_assets::import::Model;
use quarterstep_sdk::{Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::launcher::Launcher;
use super::link::{Message, START_PATIENCE};
use super::variable::Variable;

#[derive(Deserialize)]
pub struct Survey {
    pub title: String,
    pub scene: String,
    /// Whether that was chosen in place of a menu.
    #[serde(skip)]
    pub is_guessed: bool,
    is_3d: bool,
    /// The first error that kept a script from loading.
    load_error: String,
    /// The yaw, the pitch and the distance of its camera.
    pub view: Option<[f64; 3]>,
    /// Those that export variables.
    pub nodes: Vec<Node>,
    /// The sliders that the game declares with `Quarterstep.tune`.
    pub tunes: Vec<Variable>,
    pub player: Option<Player>,
    /// The names of the bodies that move, and of those that are a `CharacterBody3D`.
    pub bodies: Vec<String>,
    pub characters: Vec<String>,
    /// How many instances of each scene file there are.
    pub copies_of_scene: BTreeMap<String, usize>,
    /// The add-on is given this back with every job.
    pub plan: Value,
    #[serde(skip)]
    pub inputs: Vec<Input>,
    #[serde(skip)]
    pub level: Option<Arc<Model>>,
}

#[derive(Deserialize)]
pub struct Node {
    pub name: String,
    pub path: String,
    pub variables: Vec<Variable>,
}

#[derive(Deserialize)]
pub struct Player {
    pub name: String,
    /// Where the lowest point of its shapes starts.
    pub feet: DVec3,
    /// How far that point and their middle are above its origin.
    pub bottom: f32,
    pub middle: f64,
    pub width: f32,
    pub height: f32,
    /// Whether it has a floor, or floats.
    pub walks: bool,
}

#[derive(Deserialize)]
pub struct Input {
    pub key: String,
    /// `action`, `key`, `button` or `motion`.
    pub kind: String,
    /// The names of its keys in the game.
    pub bindings: Vec<String>,
}

impl Survey {
    /// `player` is a `setup.player`, which may be empty.
    pub fn of(launcher: &Launcher, player: &str) -> Result<Self> {
        let rate = launcher.project.rate;
        let job = json!({
            "job": "survey", "rate": rate, "seed": 0, "player": player, "feet": null, "changes": [],
        });
        let (mut link, reel) = launcher.headless(rate, &job)?;
        let facts = loop {
            match link.receive(&reel, START_PATIENCE)? {
                Message::Survey(facts) => break facts,
                Message::Quit => return Err(link.failure("the game quits as soon as it starts")),
                Message::Frame | Message::Held(_) => {}
            }
        };
        let garbled =
            |error| launcher.project.needs_add_on(&format!("the add-on is damaged: {error}"));
        let mut survey: Self = serde_json::from_slice(&facts).map_err(garbled)?;
        survey.inputs = Vec::deserialize(&survey.plan["inputs"]).map_err(garbled)?;
        survey.level = reel.level(reel.axes());

        // The player's sliders are the ones that are wanted first.
        let player = survey.player.as_ref().map(|player| player.name.clone());
        survey.nodes.sort_by_key(|node| Some(&node.name) != player.as_ref());
        Ok(survey)
    }

    /// Whether it loads, and has neither a body nor a level.
    pub fn is_empty(&self) -> bool {
        self.load_error.is_empty() && self.bodies.is_empty() && self.level.is_none()
    }

    pub fn check(&self, player: &str) -> Result<()> {
        if !self.load_error.is_empty() {
            return Err(Error::new(format!("a script does not load: {}", self.load_error)));
        }
        if !self.is_3d {
            return Err(Error::new(format!(
                "{} has no 3D node, and a 2D game cannot be shown; if it is a menu, name the \
                 level's scene with `scene = \"res://...\"` under [setup] in a scene file",
                self.scene
            )));
        }
        if !player.is_empty() && self.player.is_none() {
            let bodies = self.bodies.iter().map(String::as_str);
            return Err(Error::unknown("body", player, bodies).at_key("setup.player"));
        }
        Ok(())
    }

    /// Each variable with its whole key and its node's path, which is empty for a `tune`.
    pub fn variables(&self) -> impl Iterator<Item = (String, &str, &Variable)> {
        let exported = self.nodes.iter().flat_map(|node| {
            node.variables.iter().map(|it| (format!("{}.{}", node.name, it.key), &*node.path, it))
        });
        exported.chain(self.tunes.iter().map(|it| (it.key.clone(), "", it)))
    }
}
