//! How one tick's steps differ from another's.

use std::collections::HashMap;

use quarterstep_sim::explain::{Explanation, Reading, Step};

use super::path::counterparts;
use crate::figures::figure;

/// A value that moves by under this share of its usual size has not changed.
const LEAST_SHARE: f64 = 1e-3;
/// One that moves by this share or more has leapt, as a normal does when its cast meets another face.
const LEAP: f64 = 0.6;

#[derive(Clone, Debug, PartialEq)]
pub struct StepChange {
    pub label: String,
    /// Its index now, unless it is gone.
    pub step: Option<usize>,
    /// Its index in the other explanation, unless it is new.
    pub before: Option<usize>,
    pub words: String,
    /// Whether it came, went, leapt or came out another way, and did not merely move.
    pub is_turn: bool,
    /// How far its value moved, as a share of the largest of that name.
    share: f64,
}

pub struct Changes {
    pub before: Explanation,
    /// The turns in the order that they ran, which puts causes first, and then the values that moved most.
    pub all: Vec<StepChange>,
}

fn size(reading: &Reading) -> f64 {
    match reading {
        Reading::Number(number, _) => number.abs(),
        // A place's size says nothing of how far is far, so vectors count in metres or radians.
        _ => 1.0,
    }
}

/// The value of a step that moved most, with its share and its change in words.
fn largest_move(now: &Step, before: &Step, sizes: &HashMap<&str, f64>) -> Option<(f64, String)> {
    let mut largest = None;
    for (name, reading) in &now.values {
        let Some((_, old)) = before.values.iter().find(|(own, _)| own == name) else { continue };
        let (distance, words) = match (old, reading) {
            (Reading::Number(old, _), Reading::Number(new, _)) => {
                ((new - old).abs(), format!("{name}: {} to {}", figure(*old), figure(*new)))
            }
            (Reading::Vector(old), Reading::Vector(new))
                if old.is_normalized() && new.is_normalized() =>
            {
                let degrees = old.angle_between(*new).to_degrees();
                (old.distance(*new), format!("{name} turns by {degrees:.1}°"))
            }
            (Reading::Vector(old), Reading::Vector(new)) => {
                let distance = old.distance(*new);
                (
                    distance / old.length().max(new.length()).max(1.0),
                    format!("{name} moves by {}", figure(distance)),
                )
            }
            _ if old != reading => (LEAST_SHARE * 2.0, format!("{name}: {old} to {reading}")),
            _ => continue,
        };
        let share = distance / sizes.get(name).copied().filter(|size| *size > 0.0).unwrap_or(1.0);
        if share > largest.as_ref().map_or(LEAST_SHARE, |(most, _)| *most) {
            largest = Some((share, words));
        }
    }
    largest
}

/// A summary without its figures, which move all the time.
fn gist(step: &Step) -> String {
    step.summary.chars().filter(|letter| letter.is_alphabetic()).collect()
}

impl Changes {
    pub fn between(before: Explanation, now: &Explanation) -> Self {
        let mut sizes = HashMap::<&str, f64>::new();
        for (name, reading) in now.steps.iter().chain(&before.steps).flat_map(|it| &it.values) {
            let most = sizes.entry(name).or_default();
            *most = most.max(size(reading));
        }

        let mut all = Vec::new();
        let mut add = |own: &Step, step, before, words, share: Option<f64>| {
            let label = own.label.clone();
            let is_turn = share.is_none();
            all.push(StepChange {
                label,
                step,
                before,
                words,
                is_turn,
                share: share.unwrap_or(f64::MAX),
            });
        };
        let olds = counterparts(now, &before);
        for (index, step) in now.steps.iter().enumerate() {
            let Some(old) = olds[index].map(|old| &before.steps[old]) else {
                // A new stage stands for all that is in it.
                if step.parent.is_none_or(|stage| olds[stage].is_some()) {
                    add(step, Some(index), None, format!("new: {}", step.summary), None);
                }
                continue;
            };
            if gist(old) != gist(step) {
                let words = format!("{}, was {}", step.summary, old.summary);
                add(step, Some(index), olds[index], words, None);
            } else if let Some((share, words)) = largest_move(step, old, &sizes) {
                // A leap is listed with the steps that came or went, which have no share.
                let share = if share < LEAP { Some(share) } else { None };
                add(step, Some(index), olds[index], words, share);
            }
        }
        let news = counterparts(&before, now);
        for (index, old) in before.steps.iter().enumerate() {
            if news[index].is_none() && old.parent.is_none_or(|stage| news[stage].is_some()) {
                add(old, None, Some(index), format!("gone: {}", old.summary), None);
            }
        }
        all.sort_by(|a, b| b.share.total_cmp(&a.share));
        for change in &mut all {
            change.words = change.words.trim_end_matches([':', ' ']).to_owned();
        }
        Self { before, all }
    }

    /// Those that the viewport picks out: the turns or, if there are none, the few largest moves.
    pub fn salient(&self) -> &[StepChange] {
        let turns = self.all.partition_point(|change| change.is_turn);
        &self.all[..if turns > 0 { turns } else { self.all.len().min(3) }]
    }
}

#[cfg(test)]
mod tests {
    use quarterstep_sim::explain::{Explanation, Tone};

    use super::Changes;
    use crate::model::steps::StepPath;

    fn fan(rays: &[(&str, f32)], first: Option<&str>) -> Explanation {
        let mut out = Explanation::default();
        if let Some(label) = first {
            out.open(label);
            out.step("Ray");
            out.close();
        }
        out.open("Fan");
        for (summary, weight) in rays {
            out.step("Ray").summary(Tone::Grey, *summary).number("weight", *weight, "");
        }
        out.close();
        out
    }

    #[test]
    fn turns_come_first_and_then_the_largest_moves_though_the_steps_have_shifted() {
        let before = fan(
            &[("hit at 1 m", 1.0), ("hit at 2 m", 4.0), ("missed", 0.0), ("hit at 1 m", 2.0)],
            Some("Old"),
        );
        let now = fan(
            &[("hit at 1.1 m", 1.1), ("hit at 2 m", 2.0), ("hit at 3 m", 0.5), ("hit at 1 m", 2.0)],
            None,
        );
        assert_eq!(StepPath::of(&now, 3).find(&before), Some(5));
        assert_eq!(StepPath::of(&before, 1).find(&now), None);

        let changes = Changes::between(before, &now);
        let listed: Vec<_> =
            changes.all.iter().map(|it| (it.step, it.before, &*it.words)).collect();
        let expected = [
            (Some(3), Some(5), "hit at 3 m, was missed"),
            (None, Some(0), "gone"),
            (Some(2), Some(4), "weight: 4 to 2"),
            (Some(1), Some(3), "weight: 1 to 1.1"),
        ];
        assert_eq!(listed, expected);
        assert_eq!(changes.salient().len(), 2);
    }
}
