//! Which values a pull may turn.

use glam::DVec3;
use rayon::prelude::*;

use super::Probe;
use crate::fields::{Kind, Range};
use crate::{Error, Result, Scene};

/// How many are chosen where the scene names none.
const USUAL_COUNT: usize = 3;
/// Each is tried this share of its scale to either side.
const NUDGE: f64 = 0.03;
/// One that moves the point by under this share of what the strongest does is left alone.
const WEAK: f64 = 0.02;

#[derive(Clone, Debug)]
pub(super) struct Knob {
    pub key: String,
    pub range: Range,
    /// Its value when the point was grabbed.
    pub start: f64,
    /// A change of this size counts as 1, so that knobs in different units can be set side by side.
    pub scale: f64,
}

impl Knob {
    fn new(scene: &Scene, key: &str, range: Range) -> Self {
        let start = scene.value(key).as_f64().unwrap_or(range.min);
        // A value that is outside its [[tune]] range stays where it is until it is needed.
        let range = Range { min: range.min.min(start), max: range.max.max(start), ..range };
        let span = range.max - range.min;
        let is_parameter = scene.field(&format!("params.{key}")).is_ok();
        let scale = if is_parameter && start != 0.0 { start.abs() } else { 0.2 * span };
        Self { key: key.to_owned(), range, start, scale }
    }

    pub fn clamp(&self, value: f64) -> f64 {
        value.clamp(self.range.min, self.range.max)
    }
}

/// The scene's `[[tune]]` entries or, if it has none, the parameters that move the point most.
pub(super) fn choose(probe: &Probe, from: DVec3) -> Result<Vec<Knob>> {
    let scene = &probe.scene;
    let mut knobs = Vec::new();
    for freedom in scene.freedoms() {
        let range = Range { min: freedom.min, max: freedom.max, ..freedom.range(scene)? };
        knobs.push(Knob::new(scene, freedom.key.trim_start_matches("params."), range));
    }
    if !knobs.is_empty() {
        return Ok(knobs);
    }

    for (key, field) in scene.system().params().leaves() {
        if let Kind::Number(range) = field.kind
            && !range.whole
        {
            knobs.push(Knob::new(scene, &key, range));
        }
    }
    let mut ranked: Vec<_> =
        knobs.into_par_iter().map(|it| (effect(probe, &it, from), it)).collect();
    let strongest = ranked.iter().map(|(effect, _)| effect.length()).fold(0.0, f64::max);
    ranked.retain(|(effect, _)| effect.length() > WEAK * strongest);

    // Each next one is the strongest in a direction that those before it do not give.
    let mut chosen = Vec::new();
    let mut given = Vec::<DVec3>::new();
    while chosen.len() < USUAL_COUNT && !ranked.is_empty() {
        let news = |effect: DVec3| given.iter().fold(effect, |rest, way| rest.reject_from(*way));
        let worth = |effect: DVec3| news(effect).length() + 0.1 * effect.length();
        ranked.sort_by(|a, b| worth(b.0).total_cmp(&worth(a.0)));
        let (effect, knob) = ranked.remove(0);
        given.extend(Some(news(effect)).filter(|way| way.length() > WEAK * strongest));
        chosen.push(knob);
    }
    if chosen.is_empty() {
        return Err(Error::new("no parameter moves this point of the trail"));
    }
    Ok(chosen)
}

/// How a nudge moves the point. Of the two ways it is the lesser, since a nudge that tips the actor
/// over an edge moves it far, and is no use for steering it.
fn effect(probe: &Probe, knob: &Knob, from: DVec3) -> DVec3 {
    let mut least: Option<DVec3> = None;
    for way in [1.0, -1.0] {
        let value = knob.clamp(knob.start + way * NUDGE * knob.scale);
        if value == knob.start || least == Some(DVec3::ZERO) {
            continue;
        }
        let Some(place) = probe.place(std::slice::from_ref(knob), &[value]) else { continue };
        if least.is_none_or(|least| (place - from).length() < least.length()) {
            least = Some((place - from) * way);
        }
    }
    least.unwrap_or_default()
}
