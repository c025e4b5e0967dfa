use quarterstep_sdk::explain::{Explanation, Tone};

use crate::SystemInfo;

/// Something that went wrong over a run of ticks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// In snake case, such as `penetration`.
    pub kind: &'static str,
    /// The first tick of the run.
    pub tick: usize,
    /// The last.
    pub last_tick: usize,
    /// What it is, in a sentence.
    pub message: String,
    /// The channel in which it shows, or nothing if it is in none.
    pub channel: String,
}

impl Finding {
    /// What comes before the dot in its channel's name.
    pub(crate) fn owner(&self) -> &str {
        self.channel.split('.').next().unwrap_or_default()
    }

    /// The index of the actor that it is about, in a scene with several.
    pub fn actor(&self, explanation: &Explanation) -> Option<usize> {
        explanation.actors.iter().position(|actor| actor.name == self.owner())
    }

    /// The step to look at first, in the explanation of its first tick.
    pub fn guilty_step(&self, system: &SystemInfo, explanation: &Explanation) -> Option<usize> {
        let steps = &explanation.steps;
        let with_id = |id: &str| steps.iter().position(|step| !id.is_empty() && step.id == id);

        // The step that reported it, or the one that stands for its channel's owner.
        if let Some(step) = with_id(self.kind).or_else(|| with_id(self.owner())) {
            return Some(step);
        }
        // The system's own list of suspects.
        let last_word = self.channel.rsplit('.').next().unwrap_or_default();
        for (subject, ids) in &system.description.suspects {
            if *subject != self.kind && *subject != last_word {
                continue;
            }
            if let Some(step) = ids.iter().find_map(|id| with_id(id)) {
                return Some(step);
            }
        }
        // Whatever looks wrong, or else the top.
        let alarming = steps.iter().position(|step| step.tone == Some(Tone::Red));
        if steps.is_empty() { None } else { alarming.or(Some(0)) }
    }
}
