//! Moving over the ground. Walking and magboots share it, and differ only in its limits.
//!
//! A tick's move is cut into short *strides*, and each stride goes through these stages:
//!
//! 1. `stride.rs` lays it along the floor and slides it along the walls. In a corner,
//!    `rattle.rs` may cancel that slide.
//! 2. `step.rs` turns the part that a low obstacle blocked up that obstacle.
//! 3. `floor.rs` lowers the capsule to the floor.
//! 4. `ledge.rs` pulls it back if it has gone over a drop.
//! 5. `settle.rs` keeps the result from being a jump.
//!
//! Last, `tremor.rs` may leave out the whole tick's move, if that only undoes the one before.
//!
//! With no floor, `air.rs` moves it instead. What is a floor, a step or a wall is decided from the
//! geometry at the contact, and never from the length of the move. That is why speed and tick rate
//! do not change where the character can go.

mod air;
mod floor;
mod foothold;
mod ledge;
mod rattle;
mod settle;
mod step;
mod stride;
mod tremor;

use glam::Vec3;

use super::magboots::Estimator;
use super::{Event, Floor, Footing, Mode, Params, Report, Stage, State, Tick};
use crate::Observer;
use crate::collision::{Capsule, Collision};
use crate::math::project_on_plane;
use crate::slide::{Mover, RecentContacts, Solver};

/// The longest stride, in radii. A longer one could skip a gap or a stair.
const STRIDE_IN_RADII: f32 = 0.26;
const MAX_STRIDES: f32 = 64.0;
/// Boots roll all the way over an edge if the nearby normals agree at least this well.
const SURE_OF_UP: f32 = 0.45;
/// A stride that the ledge guard refuses is tried again at this share of its length.
const SHORT_STRIDE: f32 = 0.2;
/// A floor that is this many radii to the side of the feet is clung to, and not stood on.
const CLINGING: f32 = 0.93;

/// Where the capsule is, and what it stands on there.
#[derive(Clone, Copy)]
struct Stance {
    capsule: Capsule,
    floor: Option<Floor>,
    footing: Footing,
    /// Whether the side of a valley turned the stride downhill, which may be against the stick.
    is_shed: bool,
}

impl Stance {
    fn on(floor: Floor, capsule: Capsule) -> Self {
        Self { capsule, floor: Some(floor), footing: Footing::Floor, is_shed: false }
    }

    fn in_the_air(capsule: Capsule) -> Self {
        Self { capsule, floor: None, footing: Footing::Nothing, is_shed: false }
    }
}

/// One tick's rules for moving over the ground.
struct Ground<'a, W: ?Sized, O> {
    world: &'a W,
    params: &'a Params,
    mover: Mover<'a, W>,
    mode: Mode,
    up: Vec3,
    /// In degrees from `up`.
    max_slope: f32,
    max_slope_cos: f32,
    /// How far the feet may pass an edge.
    overhang: f32,
    report: &'a mut Report,
    observer: &'a mut O,
}

/// Moves the character by `wanted`, which is at right angles to up, and lets it fall if it must.
pub(super) fn travel<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    wanted: Vec3,
    tick: &mut Tick<W, O>,
) {
    let params = tick.params;
    let max_slope = match state.mode {
        Mode::Walk => params.walk.max_slope,
        _ => params.magboots.max_slope,
    };
    // The round foot can pass an edge by this much before its contact is too steep. Magboots need
    // all of it, to roll over the edge while up turns to the next face.
    let mut overhang = params.capsule.radius * libm::sinf(max_slope.to_radians());
    if state.mode == Mode::Walk {
        overhang = overhang.min(params.ledge_guard.overhang);
    }
    // In the mouth of a slot the two sides cancel, and there is no next face to turn to. The edge
    // then acts as a ledge, before the boots have sunk to where up is lost.
    if let Some(estimate) = tick.report.estimate
        && params.magboots.estimator == Estimator::Enclosed
    {
        overhang *= (estimate.confidence / SURE_OF_UP).min(1.0);
    }
    let recent = RecentContacts::default();
    let mut ground = Ground {
        world: tick.world,
        params,
        mover: Mover::new(tick.world, &params.slide).remembering(&recent),
        mode: state.mode,
        up: state.up(),
        max_slope,
        max_slope_cos: libm::cosf(max_slope.to_radians()),
        overhang,
        report: &mut tick.report,
        observer: tick.observer,
    };
    ground.travel(state, wanted, tick.dt);
}

impl<W: Collision + ?Sized, O: Observer<Event>> Ground<'_, W, O> {
    fn travel(&mut self, state: &mut State, wanted: Vec3, dt: f32) {
        // Every sweep below assumes that the capsule starts clear of the level.
        let start = state.capsule(&self.params.capsule);
        let (clear, _) = self.mover.push_out(start, self.observer);

        let mut stance = match state.floor {
            Some(floor) => Stance::on(floor, clear),
            None => self.fall(clear, &mut state.fall_speed, dt),
        };

        // Standing still is a stride too, since the floor may have gone.
        let was_grounded = stance.floor.is_some();
        if was_grounded || wanted != Vec3::ZERO {
            let longest = STRIDE_IN_RADII * start.radius;
            let strides = (wanted.length() / longest).ceil().clamp(1.0, MAX_STRIDES);
            for _ in 0..strides as u32 {
                self.begin(Stage::Move);
                stance = self.take_stride(stance, wanted / strides, dt / strides);
                self.end();
            }
        }

        // Rolling off an edge has already started the fall.
        if was_grounded && stance.floor.is_none() {
            let sinking = -(state.velocity - state.ride.velocity).dot(self.up);
            state.fall_speed = sinking.clamp(0.0, wanted.length() / dt);
            stance = self.fall(stance.capsule, &mut state.fall_speed, dt);
        }

        let (mut capsule, mut contacts) = self.mover.push_out(stance.capsule, self.observer);

        // The historical slide and estimators keep their shakes.
        let is_steadied = self.params.slide.solver == Solver::AnyWalls
            && (self.mode == Mode::Walk || self.params.magboots.estimator == Estimator::Enclosed);
        let moved = capsule.a - clear.a;
        let stays_grounded = state.floor.is_some() && stance.floor.is_some();
        if is_steadied
            && stays_grounded
            && state.last_move.is_tremor(moved, wanted, self.params.slide.skin, dt)
        {
            self.observer.observe(|| Event::Settled { capsule: clear, moved, kept: Vec3::ZERO });
            capsule = clear;
            contacts = self.mover.touching(clear);
            stance.floor = state.floor;
        }

        let walls = contacts.iter().filter(|contact| !self.is_walkable(contact.normal));
        self.report.walls = walls.count() as u32;
        state.feet += capsule.a - start.a;
        state.floor = stance.floor;
    }

    fn take_stride(&mut self, from: Stance, wanted: Vec3, dt: f32) -> Stance {
        let Some(floor) = from.floor else {
            let slide = self.slide_along(self.up, from.capsule, wanted);
            return Stance::in_the_air(slide.capsule);
        };
        let to = self.try_stride(from.capsule, floor, wanted);
        self.settle(from.capsule, floor, to, wanted, dt)
    }

    fn try_stride(&mut self, from: Capsule, floor: Floor, wanted: Vec3) -> Stance {
        if wanted == Vec3::ZERO {
            return self.snap_to_floor(from, self.params.walk.step_height, floor);
        }
        let level = self.keep_pace(from, wanted);
        let to = self.stride(from, floor, level);
        if !self.params.ledge_guard.enabled {
            return to;
        }
        if let Some(kept) = self.guard_ledge(from, floor, to) {
            return kept;
        }

        // Where a wall and a drop leave little room, a whole stride can overshoot the way out.
        // A body that only clings to the side of a step must not creep further along it.
        let to_floor = project_on_plane(floor.point - from.a, self.up);
        if to_floor.length() < CLINGING * from.radius {
            let to = self.stride(from, floor, level * SHORT_STRIDE);
            if let Some(kept) = self.guard_ledge(from, floor, to) {
                return kept;
            }
        }
        self.report.at_ledge = true;
        self.snap_to_floor(from, self.params.walk.step_height, floor)
    }

    fn is_walkable(&self, normal: Vec3) -> bool {
        normal.dot(self.up) >= self.max_slope_cos - 1e-5
    }

    fn begin(&mut self, stage: Stage) {
        self.observer.observe(|| Event::Begin(stage));
    }

    fn end(&mut self) {
        self.observer.observe(|| Event::End);
    }
}
