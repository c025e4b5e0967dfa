use quarterstep_mechanics::collision::{Collision, Filter};
use quarterstep_mechanics::locomotion::{Mode, Params};
use quarterstep_mechanics::math::angle_between;

use super::Locomotion;
use crate::system::Tick;
use crate::take::Row;

const PENETRATION: &str = "penetration";
const ITERATION_CAP: &str = "iteration_cap";
const UP_HELD: &str = "up_held";
pub(super) const FINDINGS: &[&str] = &[PENETRATION, ITERATION_CAP, UP_HELD];

/// Deeper than this, in metres, is a finding.
const TOO_DEEP: f32 = 0.002;

pub(super) fn record(system: &Locomotion, params: &Params, tick: &Tick, row: &mut Row) {
    let Locomotion { state, report, queries, previous_up } = system;
    let capsule = state.capsule(&params.capsule);
    let deepest =
        tick.world.overlap(capsule, 0.0, Filter::All).first().map_or(0.0, |contact| -contact.gap);
    let degrees_from_up = |other| angle_between(state.up(), other).to_degrees();
    // The start state has not looked for its floor yet.
    let has_stepped = queries.overlaps > 0;
    let footing = if state.floor.is_none() && has_stepped { 2 } else { u8::from(report.at_ledge) };

    row.position("feet", "The lowest point of the capsule.", state.feet);
    row.vector("up", "", "From the feet to the head.", state.up());
    row.vector("forward", "", "Where the body faces.", state.forward());
    row.position("capsule.a", "The end of the capsule's axis at the feet.", capsule.a);
    row.position("capsule.b", "The end of the capsule's axis at the head.", capsule.b);
    row.state(
        "mode",
        "How the character gets about.",
        &["walk", "magboots"],
        u8::from(state.mode == Mode::Magboots),
    );
    row.state("footing", "What is under the feet.", &["grounded", "at_ledge", "airborne"], footing);
    row.number("penetration", "m", "How deep the capsule is in the level.", deepest);
    row.vector("velocity", "m/s", "How the foot sphere moved in this tick.", state.velocity);
    row.number("speed", "m/s", "The length of the velocity.", state.velocity.length());
    row.number("distance", "m", "The path walked so far.", state.distance_walked);
    row.number(
        "walls",
        "",
        "Touching surfaces that are too steep to stand on.",
        report.walls as f32,
    );
    row.number(
        "slide_iterations",
        "",
        "The most rounds that one slide used.",
        report.slide_iterations as f32,
    );
    row.vector(
        "estimate",
        "",
        "What the magboots take for up.",
        report.estimate.map_or(state.up(), |e| e.up),
    );
    row.number(
        "confidence",
        "",
        "How well the nearby normals agree, from 0 to 1.",
        report.estimate.map_or(1.0, |e| e.confidence),
    );
    row.number(
        "up_lag",
        "deg",
        "The angle from up to the estimate.",
        report.estimate.map_or(0.0, |e| degrees_from_up(e.up)),
    );
    row.number(
        "up_turn_rate",
        "deg/s",
        "How fast up is turning.",
        degrees_from_up(*previous_up) / tick.dt,
    );
    row.number("casts", "", "Rays and sweeps made in this tick.", queries.casts as f32);
    row.number(
        "overlaps",
        "",
        "Overlap and triangle queries made in this tick.",
        queries.overlaps as f32,
    );

    if deepest > TOO_DEEP {
        row.finding(PENETRATION, "The capsule is more than 2 mm into a surface.");
    }
    if report.dropped_motion {
        row.finding(ITERATION_CAP, "A slide ran out of sweeps and dropped the rest of its move.");
    }
    if report.estimate.is_some_and(|estimate| estimate.held) {
        row.finding(UP_HELD, "The nearby normals cancel, or there are none, so up is held.");
    }
}
