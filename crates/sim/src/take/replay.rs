//! Any tick again, from the keyframe before it.

use glam::{Quat, Vec3};
use quarterstep_sdk::explain::{Emphasis, Explanation, Shape, Subject, Tone};
use quarterstep_sdk::findings::CRASH;
use quarterstep_sdk::host::{Debuggee, Runner};

use super::conditions::Conditions;
use super::grid;
use super::run::Run;
use crate::code::line_named_in;
use crate::history::{Snapshot, Written};
use crate::{Channel, ChannelKind, Layer};

/// Of the ball that stands for an actor that draws no figure.
pub(super) const MARKER_RADIUS: f32 = 0.22;

/// An error is a sentence that says how the system crashed.
#[derive(Clone, Copy)]
pub(crate) struct Replayer<'a> {
    pub conditions: &'a Conditions,
    pub run: &'a Run,
}

impl Replayer<'_> {
    /// The state at `tick` or, if the take stopped there, at the tick before.
    pub fn seek(self, tick: usize) -> Result<Box<dyn Runner>, String> {
        let tick = tick.min(self.run.last_sound_tick());
        let (from, keyframe) = self.run.keyframes.before(tick);
        let mut runner = self.conditions.fork(keyframe)?;
        for next in from + 1..=tick {
            self.conditions.look_ahead(&mut *runner, next..=tick, false)?;
            self.conditions.advance(&mut *runner, next, None, None)?;
        }
        Ok(runner)
    }

    pub fn explain(self, tick: usize, focus: usize) -> Explanation {
        let mut out = self.conditions.empty_explanation(focus);
        let stepped = self.seek(tick.saturating_sub(1)).and_then(|mut runner| {
            self.conditions.advance(&mut *runner, tick, None, Some(&mut out)).map(|()| runner)
        });
        // The state that a take stopped in is not fit to draw.
        let mut crash = stepped.as_ref().err().cloned();
        let runner = match stepped {
            Ok(runner) if tick <= self.run.last_sound_tick() => Ok(runner),
            _ => self.seek(tick),
        };
        let drawn = runner.and_then(|runner| self.draw(&*runner, tick, &mut out));

        // A crash in `record` is not met again here, since a replay records nothing.
        let stop = self.run.stop.as_ref().filter(|stop| stop.tick == tick && stop.kind == CRASH);
        crash = crash.or(drawn.err()).or(stop.map(|stop| stop.message.clone()));
        self.draw_grid(&mut out);
        self.report_unknown_layer(&mut out);
        if let Some(message) = crash {
            let source = line_named_in(&message, &self.conditions.scene.code.files());
            let index = out.step("Crash").id(CRASH).summary(Tone::Red, message).index();
            out.steps[index].source = source;
        }
        out
    }

    pub fn figure(self, tick: usize) -> Explanation {
        let mut out = self.conditions.empty_explanation(0);
        // Explaining the same tick reports the crash.
        self.seek(tick).and_then(|runner| self.draw(&*runner, tick, &mut out)).unwrap_or(());
        out.marks.retain(|mark| mark.layer == Layer::FIGURE.name);
        out
    }

    /// Has the system draw itself, and fills in the figure and the subject if it leaves them out.
    fn draw(self, runner: &dyn Runner, tick: usize, out: &mut Explanation) -> Result<(), String> {
        let system = self.conditions.scene.system();
        let drawn = self.conditions.draw(runner, tick, out);
        let Some(trail) = self.run.history.channel(system.trail) else { return drawn };
        let place = trail.vector_at(tick.min(self.run.last_sound_tick()));
        let place = (place - self.conditions.level.origin()).as_vec3();
        if !place.is_finite() {
            return drawn;
        }
        // A system may write its first position in its first step.
        let is_start = tick == 0 && self.conditions.scene.reel().is_none();
        let has_figure = out.marks.iter().any(|mark| mark.layer == Layer::FIGURE.name);
        if !has_figure && (trail.has_value(tick) || is_start) {
            out.draw(
                Layer::FIGURE.name,
                Tone::White,
                Emphasis::Normal,
                Shape::Limb(place, place, MARKER_RADIUS),
            );
        }
        if out.subject == Subject::default() {
            let base = place - Vec3::Y * MARKER_RADIUS;
            out.subject = Subject::new(place, Quat::IDENTITY, 4.0 * MARKER_RADIUS, base);
        }
        drawn
    }

    /// It lies where the main actor starts, which is most likely on the ground.
    fn draw_grid(self, out: &mut Explanation) {
        let Conditions { scene, level, .. } = self.conditions;
        let Some(trail) = self.run.history.channel(scene.system().trail) else { return };
        let has_values = trail.columns[0].gaps().first() != Some(&(0..self.run.ticks + 1));
        if scene.reel().is_some() && level.is_empty() && has_values {
            grid::draw((trail.vector_at(0).y - level.origin().y) as f32, out);
        }
    }

    /// The legend could neither name nor hide a layer that the description does not list.
    fn report_unknown_layer(self, out: &mut Explanation) {
        let system = self.conditions.scene.system();
        let runs = out.marks.chunk_by(|a, b| std::ptr::eq(a.layer, b.layer));
        let mut used =
            runs.map(|marks| marks[0].layer).chain(out.diagrams.iter().map(|it| it.layer));
        let is_listed = |name: &str| {
            name == Layer::FIGURE.name || system.layers.iter().any(|layer| layer.name == name)
        };
        if let Some(name) = used.find(|name| !is_listed(name)) {
            let words = format!(
                "The system `{}` draws on `{name}`, which is not in its description's `layers`.",
                system.name
            );
            out.step("Unknown layer").summary(Tone::Red, words);
        }
    }

    /// Every column's value, from the same replay as an explanation's.
    pub fn values(self, tick: usize) -> Result<Vec<f64>, String> {
        let mut out = self.conditions.empty_explanation(0);
        let mut snapshot = Snapshot::default();
        let mut runner = self.seek(tick.saturating_sub(1))?;
        self.conditions.advance(&mut *runner, tick, Some(&mut snapshot), Some(&mut out))?;
        self.draw(&*runner, tick, &mut out)?;
        let channels = self.run.history.channels.iter();
        Ok(channels
            .flat_map(|channel| as_columns(channel, snapshot.get(&channel.name), tick))
            .collect())
    }

    pub fn debug(self, tick: usize) -> Result<Box<dyn Debuggee>, String> {
        let runner = self.seek(tick.saturating_sub(1))?;
        let held = tick.checked_sub(1).map(|before| self.conditions.input.held(before));
        runner.debug(&self.conditions.tick(tick), held).map_err(|error| error.to_string())
    }

    /// How the actor is turned at each tick.
    pub fn rotations(self) -> Result<Vec<Quat>, String> {
        let mut runner = self.seek(0)?;
        let mut rotations = Vec::new();
        for tick in 0..=self.run.ticks {
            if tick <= self.run.last_sound_tick() {
                self.conditions.advance(&mut *runner, tick, None, None)?;
            }
            let mut drawn = self.conditions.empty_explanation(0);
            self.draw(&*runner, tick, &mut drawn)?;
            rotations.push(drawn.subject.rotation);
        }
        Ok(rotations)
    }
}

/// NaN for a value that the channel could not hold, or for a gap where it has none.
fn as_columns(channel: &Channel, written: Option<&Written>, tick: usize) -> Vec<f64> {
    let value = |(axis, column): (usize, &crate::Column)| match (written, channel.kind) {
        (None, _) if !column.has_value(tick) => column.at(tick),
        (Some(Written::Number(number)), ChannelKind::Number) => column.in_file(*number),
        (Some(Written::Vector(vector)), ChannelKind::Vector | ChannelKind::Position) => {
            column.in_file(vector[axis])
        }
        (Some(Written::State(state)), ChannelKind::State(names)) => {
            names.iter().position(|name| name == state).map_or(f64::NAN, |index| index as f64)
        }
        _ => f64::NAN,
    };
    channel.columns.iter().enumerate().map(value).collect()
}
