//! A game's log of its port of a system, as a take beside that system's own.

use std::path::Path;

use super::playback::Playback;
use super::{Conditions, Run, Take};
use crate::detectors::Origin;
use crate::export::{Axes, Engine, Log, read_log};
use crate::{Edit, Result};

/// The other axes fit far better if they leave under this share of the distance between the paths, ...
const FAR_BETTER: f64 = 0.25;
/// ... and that distance is over this many metres.
const FAR_OFF: f64 = 0.25;

pub(super) fn read(like: &Take, path: &Path, engine: Engine, axes: Axes) -> Result<Take> {
    let log = read_log(path, like.outcome(), engine, axes)?;
    let remark = remark_on_axes(like, &log, engine, axes);
    let length = Edit::set("duration", log.times[log.times.len() - 1] - log.times[0]);
    let edits = [length, Edit::remove("expect"), Edit::remove("view.plots")];
    let scene = like.scene().with(Edit::all(edits))?;
    let playback =
        Playback::new(log, scene.system().trail, like.level().origin(), scene.clock.clone());
    let conditions = Conditions::new(&scene, like.level().clone());
    let mut run = Run::begin(&conditions, Box::new(playback), Origin::Trace)?;
    run.advance_to(&conditions, scene.ticks());
    Ok(Take { conditions, run, remark })
}

/// A perfect port that is read in the wrong axes looks like a very bad one.
fn remark_on_axes(like: &Take, log: &Log, engine: Engine, axes: Axes) -> Option<String> {
    let scene = like.scene();
    let own = like.outcome().trail()?;
    let logged = log.channels.iter().find(|channel| channel.name == own.name)?;
    let other_axes = if axes == Axes::Level { Axes::Actor } else { Axes::Level };
    let other_from_read = engine.axes(other_axes).transpose() * engine.axes(axes);

    let mut count = 0.0;
    let mut as_read = 0.0;
    let mut in_other = 0.0;
    for (time, place) in log.times.iter().zip(&logged.values) {
        let tick = scene.tick_at(time - log.times[0]);
        if let Some(place) = place.filter(|_| tick <= like.ticks() && own.has_value(tick)) {
            count += 1.0;
            as_read += own.vector_at(tick).distance(place);
            in_other += own.vector_at(tick).distance(other_from_read * place);
        }
    }
    if as_read <= FAR_OFF * count || in_other >= FAR_BETTER * as_read {
        return None;
    }
    let name = other_axes.name();
    Some(format!(
        "The trace fits far better in the {name}'s axes (--axes {name}): {:.2} m from the take on average, and not {:.2} m.",
        in_other / count,
        as_read / count
    ))
}
