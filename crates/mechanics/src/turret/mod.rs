//! Yaw and pitch, in closed form, for a barrel that passes through neither pivot.
//!
//! Everything is in the base's coordinates: it yaws about +Y, and at zero the barrel points along
//! -Z. Positive yaw turns left and positive pitch raises. Angles are in degrees.

mod params;
mod practice;

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use serde::{Deserialize, Serialize};

use crate::Observer;
use crate::math::turn_about;
pub use params::{Barrel, Motors, Params, Pivot, Solver};
pub use practice::{Path, Practice, Status};

/// Whether a target can be hit, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reach {
    /// It can.
    Reachable,
    /// It is nearer the yaw axis than the barrel's side offset, at any height.
    InsideSideOffset,
    /// It is nearer the pitch axis than the barrel's rise.
    InsideRise,
    /// The barrel's line passes through it, but behind the muzzle.
    BehindMuzzle,
    /// It needs more yaw than the limit.
    YawLimit,
    /// It needs a pitch outside the limits.
    PitchLimit,
}

/// The turret's whole state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Angles {
    /// To the left.
    pub yaw: f32,
    /// Upwards.
    pub pitch: f32,
}

/// One axis of the closed form: a line that passes `offset` from a pivot is laid through a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tangent {
    /// From the pivot to the point.
    pub distance: f32,
    /// The angle that looks straight at it.
    pub bearing: f32,
    /// What is added to that for the offset: asin(offset / distance).
    pub correction: f32,
    /// Along the line, from where it touches the offset's circle to the point.
    pub length: f32,
}

/// The closed form's answer, with its construction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// The answer before the limits. For a target out of reach, the nearest miss.
    pub angles: Angles,
    /// Whether those angles hit.
    pub reach: Reach,
    /// Seen from above.
    pub yaw: Tangent,
    /// Seen from the side, once it has yawed.
    pub pitch: Tangent,
    /// Whether this is the second solution, which faces away and pitches over the top.
    pub over_the_back: bool,
}

/// What a tick does, in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The closed form was solved. It is, for its reach, whichever solver turns the turret.
    Solved(Solution),
    /// The motors ran.
    #[non_exhaustive]
    Turned {
        /// What the chosen solver asked for.
        wanted: Angles,
        /// That, within the limits.
        allowed: Angles,
        /// Where the turn rates got it to.
        reached: Angles,
    },
    /// Both solutions hit, so the motors chose between them.
    #[non_exhaustive]
    Compared {
        /// How many seconds they need to get to the one that faces the target.
        facing: f32,
        /// And to the one over the back.
        over_the_back: f32,
    },
}

fn wrapped(degrees: f32) -> f32 {
    libm::remainderf(degrees, 360.0)
}

/// `point` is (along, across) the line at angle zero, and the line passes `offset` across.
fn tangent(point: Vec2, offset: f32, backwards: bool) -> Tangent {
    let length = (point.length_squared() - offset * offset).max(0.0).sqrt();
    let length = if backwards { -length } else { length };
    Tangent {
        distance: point.length(),
        bearing: libm::atan2f(point.y, point.x).to_degrees(),
        correction: -libm::atan2f(offset, length).to_degrees(),
        length,
    }
}

impl Params {
    /// The angles that put the barrel's line through `target`: those that face it, unless only
    /// the ones over the back can hit.
    pub fn solve(&self, target: Vec3) -> Solution {
        let [front, back] = self.solutions(target);
        if front.reach != Reach::Reachable && back.reach == Reach::Reachable { back } else { front }
    }

    /// Both answers: the one that faces `target`, and the one over the back. Neither depends on
    /// where the turret points.
    pub fn solutions(&self, target: Vec3) -> [Solution; 2] {
        [self.solve_facing(target, false), self.solve_facing(target, true)]
    }

    fn solve_facing(&self, target: Vec3, over_the_back: bool) -> Solution {
        let Self { barrel, pivot, motors, .. } = self;
        let yaw = tangent(vec2(-target.z, -target.x), -barrel.side, over_the_back);
        let from_pivot = vec2(yaw.length - pivot.forward, target.y - pivot.height);
        let pitch = tangent(from_pivot, barrel.rise, false);
        let angles = Angles {
            yaw: wrapped(yaw.bearing + yaw.correction),
            pitch: wrapped(pitch.bearing + pitch.correction),
        };
        let faults = [
            (yaw.distance < barrel.side.abs(), Reach::InsideSideOffset),
            (pitch.distance < barrel.rise.abs(), Reach::InsideRise),
            (pitch.length < barrel.length, Reach::BehindMuzzle),
            (angles.yaw.abs() > motors.yaw_limit, Reach::YawLimit),
            (!(motors.min_pitch..=motors.max_pitch).contains(&angles.pitch), Reach::PitchLimit),
        ];
        let reach = faults.iter().find(|fault| fault.0).map_or(Reach::Reachable, |fault| fault.1);
        Solution { angles, reach, yaw, pitch, over_the_back }
    }

    /// The angles that point the pivots at `target`, as if the barrel had no offset.
    pub fn look_at(&self, target: Vec3) -> Angles {
        let barrel = Barrel { side: 0.0, rise: 0.0, ..self.barrel };
        Self { barrel, ..self.clone() }.solve_facing(target, false).angles
    }
}

impl Angles {
    /// Turns the head: the part that yaws and does not pitch.
    pub fn head(self) -> Quat {
        turn_about(Vec3::Y, self.yaw.to_radians())
    }

    /// Turns the barrel.
    pub fn barrel(self) -> Quat {
        self.head() * turn_about(Vec3::X, self.pitch.to_radians())
    }

    /// The unit vector along the barrel.
    pub fn aim(self) -> Vec3 {
        self.barrel() * Vec3::NEG_Z
    }

    /// Where the pitch pivot is.
    pub fn pivot(self, params: &Params) -> Vec3 {
        self.head() * vec3(0.0, params.pivot.height, -params.pivot.forward)
    }

    /// The back end of the barrel.
    pub fn breech(self, params: &Params) -> Vec3 {
        self.pivot(params) + self.barrel() * vec3(params.barrel.side, params.barrel.rise, 0.0)
    }

    /// The front end.
    pub fn muzzle(self, params: &Params) -> Vec3 {
        self.breech(params) + self.aim() * params.barrel.length
    }

    /// The point of a shot's path that is nearest to `target`.
    pub fn nearest_pass(self, params: &Params, target: Vec3) -> Vec3 {
        let muzzle = self.muzzle(params);
        muzzle + self.aim() * (target - muzzle).dot(self.aim()).max(0.0)
    }

    /// How far the yaw motor must turn to get to `yaw`.
    fn yaw_to(self, yaw: f32, motors: &Motors) -> f32 {
        // With a limit, the short way round may lead through the part that is forbidden.
        if motors.yaw_limit >= 180.0 { wrapped(yaw - self.yaw) } else { yaw - self.yaw }
    }

    /// The motors run at once, so the slower one sets the time.
    fn seconds_to(self, other: Self, motors: &Motors) -> f32 {
        let yawing = self.yaw_to(other.yaw, motors).abs() / motors.yaw_rate;
        let pitching = (other.pitch - self.pitch).abs() / motors.pitch_rate;
        yawing.max(pitching)
    }

    /// Of two solutions that both hit, the one that the motors get to sooner. That is what follows
    /// a target over the top, where facing it would take half a turn of yaw.
    fn nearer_solution(
        self,
        params: &Params,
        target: Vec3,
        observer: &mut impl Observer<Event>,
    ) -> Solution {
        let [front, back] = params.solutions(target);
        if back.reach != Reach::Reachable {
            return front;
        }
        if front.reach != Reach::Reachable {
            return back;
        }
        let facing = self.seconds_to(front.angles, &params.motors);
        let over_the_back = self.seconds_to(back.angles, &params.motors);
        observer.observe(|| Event::Compared { facing, over_the_back });
        if over_the_back < facing { back } else { front }
    }

    /// Turns towards `target` for `dt` seconds. Returns whether it got to where it was going.
    pub fn step(
        &mut self,
        params: &Params,
        target: Vec3,
        dt: f32,
        observer: &mut impl Observer<Event>,
    ) -> bool {
        let motors = &params.motors;
        let solution = match params.solver {
            Solver::ClosedForm => self.nearer_solution(params, target, observer),
            Solver::LookAt | Solver::FromMuzzle => params.solve(target),
        };
        observer.observe(|| Event::Solved(solution));
        let wanted = match params.solver {
            Solver::ClosedForm => solution.angles,
            Solver::LookAt => params.look_at(target),
            Solver::FromMuzzle => {
                let to = target - self.muzzle(params);
                Self {
                    yaw: libm::atan2f(-to.x, -to.z).to_degrees(),
                    pitch: libm::atan2f(to.y, vec2(to.x, to.z).length()).to_degrees(),
                }
            }
        };
        let allowed = Self {
            yaw: wanted.yaw.max(-motors.yaw_limit).min(motors.yaw_limit),
            pitch: wanted.pitch.max(motors.min_pitch).min(motors.max_pitch),
        };
        let yaw = self.yaw_to(allowed.yaw, motors);
        let turn = |from: f32, by: f32, to: f32, rate: f32| {
            if by.abs() <= rate * dt { to } else { wrapped(from + (rate * dt).copysign(by)) }
        };
        *self = Self {
            yaw: turn(self.yaw, yaw, allowed.yaw, motors.yaw_rate),
            pitch: turn(self.pitch, allowed.pitch - self.pitch, allowed.pitch, motors.pitch_rate),
        };
        observer.observe(|| Event::Turned { wanted, allowed, reached: *self });
        *self == allowed
    }
}
