//! A survey as a system's description.

use std::fmt::Write;

use quarterstep_sdk::host::{self, intern};
use quarterstep_sdk::{Control, Description, Mouse, Watched};
use serde_json::{Value, json};

use super::survey::{Input, Player, Survey};
use crate::declaration::{Field, Kind, table_schema};
use crate::recording;

const ABOUT: &str = "Your game, run by Godot with no window. Move a slider, and it runs again on \
    the same input. Play it in Godot to record input of your own.";
/// A scene has these keys itself. The add-on gives no node such a name, but a `tune` may have one.
const RESERVED: &str = "about at bookmark build change detect duration expect format input level \
    name params seed setup start system tick_rate title tune variant view";
const NAMED_KEYS: [&str; 6] = ["Space", "Enter", "Left", "Right", "Up", "Down"];
const MOST_FEATURED: usize = 5;

/// The channel of the position that leaves the trail.
pub fn trail(survey: &Survey) -> String {
    let player = survey.player.as_ref().map(|player| &player.name);
    player.or(survey.bodies.first()).map_or("position".to_owned(), |it| format!("{it}.position"))
}

pub fn description(name: &str, survey: &Survey) -> Description {
    let mut params = Vec::new();
    for (key, _, variable) in survey.variables().filter(|(key, ..)| is_key(key)) {
        let (groups, own) = key.rsplit_once('.').unwrap_or(("", &key));
        add(&mut params, groups, variable.field(own));
    }
    let inputs: Value = survey.inputs.iter().map(|it| (it.key.clone(), schema(it))).collect();
    let inputs = json!({ "type": "object", "properties": inputs });
    let setup = table_schema(&setup(survey));
    let mut it = host::description(intern::text(name), table_schema(&params), inputs, setup);

    it.title = intern::text(&survey.title);
    it.starter = Some(intern::text(&starter(survey)));
    for input in &survey.inputs {
        it.controls.insert(intern::text(&input.key), controls(input));
    }
    recording::Player::describe(&trail(survey), &mut it);

    // Bullets and debris shake and fall out of the world as a matter of course.
    let others = survey.characters.iter().map(|name| format!("{name}.position"));
    let others = others.filter(|channel| channel != it.trail);
    // With a `*`, it is no error if a take does not have that body.
    it.watched = others.map(|it| Watched::at(intern::text(&format!("{it}*")))).collect();
    if let Some(player) = &survey.player {
        it.watched.extend(watched(player));
        it.capabilities.walks = true;
        it.plots = vec![intern::text(&format!("{}.velocity", player.name))];
    }
    it
}

fn is_key(key: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    key.split('.').all(is_word) && RESERVED.split(' ').all(|own| key.split('.').next() != Some(own))
}

/// Puts a field into nested groups, unless its key is taken.
fn add(fields: &mut Vec<Field>, groups: &str, field: Field) {
    if groups.is_empty() {
        if fields.iter().all(|other| other.name != field.name) {
            fields.push(field);
        }
        return;
    }
    let (group, inner) = groups.split_once('.').unwrap_or((groups, ""));
    let index = fields.iter().position(|it| it.name == group).unwrap_or(fields.len());
    if index == fields.len() {
        fields.push(Field::new(group, Kind::Group(Vec::new())));
    }
    if let Kind::Group(fields) = &mut fields[index].kind {
        add(fields, inner, field);
    }
}

fn setup(survey: &Survey) -> Vec<Field> {
    let mut scene = Field::new("scene", Kind::Text(String::new()));
    scene.doc = "The game's scene to run, if it is not the main one.".to_owned();
    let mut body = Field::new("player", Kind::Text(String::new()));
    body.doc = "The body to follow, if the guess is wrong.".to_owned();
    let mut fields = vec![scene, body];
    if let Some(player) = &survey.player {
        let mut position = Field::new("position", Kind::Vector(player.feet.as_vec3(), None));
        position.doc = "Where the player's feet start.".to_owned();
        position.unit = "m".to_owned();
        position.role = "point".to_owned();
        fields.insert(0, position);
    }
    fields
}

fn schema(input: &Input) -> Value {
    if input.kind == "motion" {
        let doc = "How far the mouse moves right and up in a tick. 1 is 100 pixels.";
        let items = json!({ "type": "number" });
        return json!({
            "type": "array", "items": items, "minItems": 2, "maxItems": 2, "description": doc,
        });
    }
    let doc = format!("The game's {}: true, false, or a strength from 0 to 1.", input.kind);
    json!({ "type": "boolean", "description": doc })
}

/// Driving uses the game's own keys, as far as it can.
fn controls(input: &Input) -> Vec<Control> {
    if input.kind == "motion" {
        return vec![
            Control::unbound("mouse right").with_mouse(Mouse::Right),
            Control::unbound("mouse up").with_mouse(Mouse::Up),
        ];
    }
    let is_plain = |key: &str| matches!(key.as_bytes(), [b'A'..=b'Z' | b'0'..=b'9']) && key != "R";
    let key = input.bindings.iter().find(|key| is_plain(key) || NAMED_KEYS.contains(&key.as_str()));
    let label = intern::text(&input.key);
    let control =
        key.map_or(Control::unbound(label), |it| Control::button(label, intern::text(it)));
    if input.bindings.iter().any(|key| key == "Click") {
        return vec![control.with_mouse(Mouse::Click)];
    }
    vec![control]
}

fn watched(player: &Player) -> [Watched; 2] {
    let own = |text: &str| intern::text(&text.replace('@', &player.name));
    let mut body = Watched::at(own("@.position"));
    if player.walks {
        body = body.with_feet(own("@.feet")).falls_when(own("@.contact != floor"));
    }
    // It tunnels only through what Godot, too, says should have stopped it.
    let solid = Watched::at(own("@.position")).solid(player.middle);
    [body, solid.jumps_when(own("@.passed_through != 1"))]
}

/// A run and a jump, as far as the actions' names tell which those are.
fn starter(survey: &Survey) -> String {
    let title = if survey.title.is_empty() { "Godot game" } else { &survey.title };
    let mut about = ABOUT.to_owned();
    if survey.is_guessed {
        let scene = &survey.scene;
        _ = write!(
            about,
            "\n\nIts main scene has no level, so this is {scene}. Change that under Scene."
        );
    }
    let mut text = format!("title = {}\nabout = {}\n", json!(title), json!(about));
    if survey.is_guessed {
        _ = write!(text, "\n[setup]\nscene = {}\n", json!(survey.scene));
    }
    let numbers = survey.variables().filter(|(key, _, it)| it.is_number() && is_key(key));
    let featured: Vec<_> = numbers.map(|(key, ..)| key).take(MOST_FEATURED).collect();
    _ = write!(text, "\n[view]\nfeatured = {}\n", json!(featured));

    // The game's own camera is on a side from which the player can be seen.
    if let (Some([yaw, pitch, distance]), Some(player)) = (survey.view, &survey.player) {
        let pitch = pitch.clamp(25.0, 70.0);
        let distance = distance.max(4.0 * f64::from(player.height)).clamp(5.0, 60.0);
        _ = write!(text, "yaw = {yaw:.0}\npitch = {pitch:.0}\ndistance = {distance:.0}\n");
    }

    let action = |words: &[&str]| {
        let keys = || survey.inputs.iter().map(|input| input.key.as_str());
        words.iter().find_map(|word| keys().find(|key| key.to_lowercase().ends_with(word)))
    };
    let run = action(&["forward", "forwards", "up", "key_w", "right"]);
    let jump = action(&["jump", "ui_accept", "key_space"]);
    for (at, key, is_held) in
        [(0.5, run, true), (1.5, jump, true), (2.0, jump, false), (3.0, run, false)]
    {
        if let Some(key) = key {
            _ = write!(text, "\n[[input]]\nat = {at:?}\n{key} = {is_held}\n");
        }
    }
    text
}
