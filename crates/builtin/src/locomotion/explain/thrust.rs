//! Plumes, lever arms, and the force and torque that they should add up to.

use glam::Vec3;
use quarterstep_mechanics::thrusters::Firing;

use crate::locomotion::layers::{FORCE, LEVERS, PLUMES, RESIDUAL, TORQUE};
use crate::locomotion::{Locomotion, Params};
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong};
use quarterstep_sdk::explain::{Explanation, Shape, StepBuilder, Tone};

/// Below this share of one nozzle's thrust, an arrow would be a speck with a label.
const WORTH_DRAWING: f32 = 0.02;

pub(super) fn explain(
    system: &Locomotion,
    params: &Params,
    firing: &Firing,
    out: &mut Explanation,
) {
    let (state, suit) = (&system.state.character, system.suit(params));
    let (placement, world) =
        (system.worn(params), |point: Vec3| state.feet + state.rotation * point);
    let center = world(suit.center_of_mass);
    // Lengths go by the square root, so that a trim and a full burn can both be seen.
    let arrow = |step: &mut StepBuilder, layer, tone, vector: Vec3, label: &str| {
        let share = vector.length() / params.thrusters.thrust;
        if share > WORTH_DRAWING {
            let drawn = state.rotation * vector.normalize() * (0.5 + share.sqrt()).min(2.0);
            step.draw(layer, tone, Strong, Shape::Arrow(center, drawn));
            step.draw(layer, tone, Strong, Shape::Label(center + drawn, label.into()));
        }
    };

    let lit = firing.throttles.iter().filter(|throttle| **throttle > 0.0).count();
    let mut stage = out.open("Thrusters");
    stage
        .summary(Tone::Blue, format!("{lit} of {} firing", suit.nozzles.len()))
        .choice("method", &params.thrusters.method);
    let mut step = out.step("What the motion needs");
    let (wanted, residual) = (firing.wanted, firing.residual);
    step.summary(
        Tone::Orange,
        format!("{:.0} N, {:.0} N m", wanted.force.length(), wanted.torque.length()),
    );
    step.vector("force, N", wanted.force).vector("torque, N m", wanted.torque);
    arrow(&mut step, FORCE, Tone::Orange, wanted.force, "force");
    arrow(&mut step, TORQUE, Tone::Pink, wanted.torque, "torque");

    for (index, ((nozzle, &throttle), effect)) in
        suit.nozzles.iter().zip(&firing.throttles).zip(&firing.effects).enumerate()
    {
        let mut step = out.step(format!("Nozzle {index}"));
        let (on_figure, exhaust) =
            (placement.point(nozzle.position), placement.rotation * nozzle.exhaust);
        step.vector("lever arm", nozzle.position - suit.center_of_mass)
            .vector("exhaust", nozzle.exhaust);
        step.vector("force, N", effect.force * throttle)
            .vector("torque, N m", effect.torque * throttle);
        let lever = Shape::Line(center, world(nozzle.position));
        if throttle > 0.0 {
            step.summary(Tone::Blue, format!("{:.0}%", 100.0 * throttle)).draw(
                LEVERS,
                Tone::Yellow,
                Strong,
                lever,
            );
            let size = throttle.sqrt();
            step.draw(
                PLUMES,
                Tone::Blue,
                Normal,
                Shape::Plume(on_figure, exhaust * (0.15 + 1.1 * size), 0.035 + 0.06 * size),
            );
        } else {
            step.summary(Tone::Grey, "off").detail(LEVERS, Tone::Yellow, lever);
            step.draw(
                LEVERS,
                Tone::Grey,
                Faint,
                Shape::Line(on_figure, on_figure + exhaust * 0.08),
            );
        }
    }

    let mut step = out.step("Residual");
    let is_large = residual.force.length().max(residual.torque.length())
        > WORTH_DRAWING * params.thrusters.thrust;
    let summary = format!("{:.0} N, {:.0} N m", residual.force.length(), residual.torque.length());
    step.summary(if is_large { Tone::Red } else { Tone::Green }, summary);
    step.vector("force, N", residual.force).vector("torque, N m", residual.torque);
    arrow(&mut step, RESIDUAL, Tone::Red, residual.force, "force not explained");
    arrow(&mut step, RESIDUAL, Tone::Red, residual.torque, "torque not explained");
    out.close();
}
