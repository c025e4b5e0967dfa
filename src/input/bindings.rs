//! Which keys and which part of a gamepad drive each of a system's controls.

use std::collections::BTreeMap;

use quarterstep_sim::{Control, InputKind, Mouse, SystemInfo};
use serde::{Deserialize, Serialize};

use super::pad::{AXES, BUTTONS, Feel, Part};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Binding {
    /// The names of the keys that set it to -1 and to 1.
    pub keys: [Option<String>; 2],
    pub pad: Option<Part>,
    /// Whether that part counts the other way.
    pub is_inverted: bool,
}

/// One number of a system's input.
pub struct Bound {
    /// The input's name and the number's place in it, such as `move.1`.
    pub id: String,
    pub control: &'static Control,
    pub is_button: bool,
    pub binding: Binding,
}

/// The user's own choices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bindings {
    pub feel: Feel,
    /// By the system's name, and then by [`Bound::id`].
    pub changed: BTreeMap<String, BTreeMap<String, Binding>>,
}

impl Bindings {
    /// One for each number of the system's input, in order.
    pub fn of(&self, system: &SystemInfo) -> Vec<Bound> {
        let mut all = usual(system);
        for bound in &mut all {
            if let Some(own) = self.changed.get(system.name).and_then(|it| it.get(&bound.id)) {
                bound.binding = own.clone();
            }
        }
        all
    }

    /// The keys that drive a system, in words, such as "A/D strafe".
    pub fn help(&self, system: &SystemInfo) -> String {
        let mut parts = Vec::new();
        for Bound { control, binding, .. } in self.of(system) {
            let mut keys: Vec<&str> = binding.keys.iter().flatten().map(String::as_str).collect();
            keys.extend(control.mouse.map(|it| if it == Mouse::Click { "click" } else { "mouse" }));
            if !keys.is_empty() {
                parts.push(format!("{} {}", keys.join("/"), control.label));
            }
        }
        parts.push("Tab frees the pointer for the sliders".to_owned());
        parts.push("Escape stops".to_owned());
        parts.join("  ·  ")
    }
}

/// The system's own keys, and the parts of a pad that a player would try first.
fn usual(system: &SystemInfo) -> Vec<Bound> {
    let mut all = Vec::new();
    let mut sticks =
        [[Part::LeftStickX, Part::LeftStickY], [Part::RightStickX, Part::RightStickY]].into_iter();
    for input in system.inputs {
        let stick = if input.kind == InputKind::Axes { sticks.next() } else { None };
        for (index, control) in input.controls.iter().enumerate() {
            let keys = [control.negative, control.positive].map(|key| key.map(str::to_owned));
            let pad = stick.and_then(|parts| parts.get(index).copied());
            all.push(Bound {
                id: format!("{}.{index}", input.name),
                control,
                is_button: input.kind == InputKind::Button,
                binding: Binding { keys, pad, is_inverted: false },
            });
        }
    }

    // The sticks have chosen. The rest take what is left, each a part of its own.
    for index in 0..all.len() {
        let is_taken = |part: Part| all.iter().any(|it| it.binding.pad == Some(part));
        let is_free = |part: &Part| match part {
            Part::RightTrigger | Part::LeftTrigger => !is_taken(*part) && !is_taken(Part::Triggers),
            Part::RightBumper | Part::LeftBumper => !is_taken(*part) && !is_taken(Part::Bumpers),
            _ => !is_taken(*part),
        };
        let wanted = match all[index].control.mouse {
            _ if all[index].is_button => BUTTONS.map(|it| it.0).to_vec(),
            Some(Mouse::Right) => vec![Part::RightStickX, Part::CrossX],
            Some(Mouse::Up) => vec![Part::RightStickY, Part::CrossY],
            _ => AXES[4..].iter().chain(&AXES[..4]).map(|it| it.0).collect(),
        };
        let part = all[index].binding.pad.or(wanted.into_iter().find(is_free));
        all[index].binding.pad = part;
    }
    all
}
