//! Turns a tick's events into its tree of steps and their shapes.

mod bodies;
pub(super) mod camera;
mod flight;
mod gait;
mod ground;
mod slide;
mod sweep;
mod thrust;
mod up;

use quarterstep_mechanics::collision::BodyId;
use quarterstep_mechanics::locomotion::{Event, Stage};

use super::layers::VOTES;
use super::{Locomotion, Params, step_ids};
use quarterstep_sdk::explain::{Emphasis, Explanation, Shape, Tone};

pub(super) fn explain(
    system: &Locomotion,
    params: &Params,
    events: &[Event],
    dt: f32,
    out: &mut Explanation,
) {
    let outcome = system.last_tick.as_ref();
    let mut sweep = sweep::SweepExplainer::new(outcome.and_then(|outcome| outcome.reference));
    let of_magboots = events
        .iter()
        .filter_map(|event| if let Event::Magboots(event) = event { Some(event) } else { None });
    let mut up = up::UpExplainer::new(of_magboots);
    let mut stages = Vec::new();
    let mut fans = 0;
    let mut round = 0;
    for (index, event) in events.iter().enumerate() {
        let is_trial = stages.contains(&Stage::StepUp)
            || stages.contains(&Stage::Move) && is_overruled(&events[index..]);
        let style = slide::MoveStyle { is_trial, dt, character: &system.state.character };
        match event {
            Event::Begin(stage) => {
                stages.push(*stage);
                fans += u32::from(matches!(stage, Stage::Fan(_)));
                open(*stage, fans, out);
            }
            Event::End => {
                stages.pop();
                out.close();
            }
            Event::Magboots(event) => up.explain(event, out),
            Event::Sweep(event) => sweep.explain(event, out),
            Event::Slide(event) => slide::explain(event, &mut round, style, out),
            Event::Proposed { .. }
            | Event::Lifted { .. }
            | Event::FloorSweep { .. }
            | Event::ClearanceCast { .. }
            | Event::TreadRay { .. }
            | Event::Jumped { .. }
            | Event::StepChosen { .. } => ground::stride(event, style, out),
            Event::Carried { .. } | Event::Shoved { .. } | Event::Crushed { .. } => {
                bodies::explain(event, style, out)
            }
            Event::Foothold { .. }
            | Event::LedgeWall { .. }
            | Event::Settled { .. }
            | Event::Refused { .. } => ground::ledge(event, out),
            Event::Decided(_)
            | Event::Launching { .. }
            | Event::Steered { .. }
            | Event::PushedOff { .. }
            | Event::Forecast { .. }
            | Event::Landing { .. } => flight::explain(event, out),
            Event::TorchRay { .. } | Event::Faced { .. } | Event::FedBack { .. } => {
                gait::explain(event, &system.state.character, out)
            }
            _ => {}
        }
        if !matches!(event, Event::Slide(_)) {
            round = 0;
        }
    }
    if let Some(firing) = outcome.and_then(|outcome| outcome.firing.as_ref()) {
        thrust::explain(system, params, firing, out);
    }
    camera::explain(&system.state, params, out);
}

/// Whether the ledge guard goes on to replace the move that is being made.
fn is_overruled(rest: &[Event]) -> bool {
    let mut this_move = rest.iter().take_while(|event| **event != Event::Begin(Stage::Move));
    this_move.any(|event| matches!(event, Event::LedgeWall { .. } | Event::Refused { .. }))
}

fn open(stage: Stage, fans: u32, out: &mut Explanation) {
    match stage {
        Stage::Ride(body) => _ = out.open(format!("Ride body {}", body.0)),
        Stage::Shove(BodyId::LEVEL) => _ = out.open("Held back by the level").id(step_ids::PUSH),
        Stage::Shove(body) => _ = out.open(format!("Pushed by body {}", body.0)).id(step_ids::PUSH),
        Stage::FindUp(estimator) => {
            _ = out.open("Find up").id(step_ids::FIND_UP).choice("estimator", &estimator)
        }
        Stage::Fan(origin) => {
            let mut step = out.open(format!("Fan {fans}"));
            step.point("origin", origin);
            step.draw(VOTES, Tone::White, Emphasis::Normal, Shape::Point(origin));
        }
        Stage::Move => _ = out.open("Move").id(step_ids::MOVE),
        Stage::StepUp => _ = out.open("Try a step up").id(step_ids::STEP_UP),
        Stage::LedgeGuard => _ = out.open("Ledge guard").id(step_ids::LEDGE_GUARD),
        Stage::Fall => _ = out.open("Fall").id(step_ids::FALL),
        Stage::Fly => _ = out.open("Fly").id(step_ids::FLY),
        other => _ = out.open(format!("{other:?}")),
    }
}
