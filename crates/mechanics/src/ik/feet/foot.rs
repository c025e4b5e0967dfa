//! One foot: held where it was put down, and then carried over the ground to its next foothold.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::probe::Probe;
use super::swing::Swing;
use super::{Event, Floor, Leg, Params, Phase};
use crate::Observer;
use crate::collision::Collision;
use crate::math::{angle_between, easing, project_on_plane};

/// How fast a foot may leave the clip's path, in metres a second, on top of its own or the body's.
const CORRECTION_SPEED: f32 = 2.0;
/// The speed that such a correction may start at, and what it gains in a second.
const FIRST_SPEED: f32 = 0.5;
const ACCELERATION: f32 = 60.0;
/// How fast a sole turns to a new slope, in radians a second.
const TILT_SPEED: f32 = 10.0;
/// Time for a standing foot to come most of the way back to its place.
const SETTLE_TIME: f32 = 0.1;
/// The share of its time in the air that a foot gives itself to get over its foothold.
const EARLY: f32 = 0.7;
/// How many seconds before a low landing the pelvis starts down for it.
const ANTICIPATION: f32 = 0.5;
/// A foot that is this high, in metres, is off the floor, and looks this many seconds ahead.
const LIFTED: f32 = 0.001;
const LOOK_AHEAD: f32 = 0.1;
/// An ankle stays this share of the leg's length below the hip: when under it, and when far out.
const FOLDED: [f32; 2] = [0.42, 0.28];
/// A swinging foot that would be deeper than this in the ground, in metres, has met a riser.
const STUBBED: f32 = 0.01;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Foot {
    /// The point that the clip's floor is moved to, under the ankle.
    pub ground: Vec3,
    /// What the sole is laid against.
    pub normal: Vec3,
    /// How far it is moved from the clip's place, along the floor.
    pub shift: Vec3,
    /// Where the clip had the heel and the toe.
    pub ends: [Vec3; 2],
    /// How fast the last tick changed the shift, and the height of the ground.
    shift_speed: f32,
    rise_speed: f32,
}

/// What a foot needs to know of the rest of the character.
#[derive(Clone, Copy)]
pub(super) struct Body {
    /// Over the ground.
    pub velocity: Vec3,
    /// How far the pelvis is lowered.
    pub drop: f32,
}

impl Leg {
    /// How high the clip has the lower of heel and toe. A blend can dip one below its own floor.
    pub(super) fn lowest(&self, floor: Floor) -> f32 {
        floor.height(self.ends[0]).min(floor.height(self.ends[1]))
    }

    /// How far `ankle` can be raised. A leg that is folded tighter has no steady place for its knee.
    fn most_rise(&self, ankle: Vec3, drop: f32, floor: Floor) -> f32 {
        let to_hip = self.hip - ankle;
        let out =
            (2.0 * project_on_plane(to_hip, floor.up).length() / self.length.max(1e-6)).min(1.0);
        let room = (FOLDED[0] + (FOLDED[1] - FOLDED[0]) * out) * self.length;
        (to_hip.dot(floor.up) - drop - room).max(0.0)
    }

    /// The heel and the toe, were the foot laid flat about the end that it is rolling on.
    fn footprint(&self, lower: usize, floor: Floor) -> [Vec3; 2] {
        let [heel, toe] = self.ends;
        let sole = project_on_plane(toe - heel, floor.up).normalize_or_zero() * heel.distance(toe);
        if lower == 0 { [heel, heel + sole] } else { [toe - sole, toe] }
    }
}

impl Foot {
    /// A foot on whatever is under it.
    pub fn new<W: Collision + ?Sized, O: Observer<Event>>(
        leg: &Leg,
        probe: &mut Probe<W, O>,
    ) -> Self {
        let under = probe.under_sole(leg.ankle, leg.ends, 0.0);
        Self { ground: under.point, normal: under.normal, ends: leg.ends, ..Self::default() }
    }

    /// With no ground, it goes back to the clip.
    pub fn let_go(&mut self, leg: &Leg, floor: Floor, params: &Params, dt: f32) {
        let kept = 1.0 - easing(params.half_life, dt);
        self.shift = project_on_plane(self.shift, floor.up) * kept;
        let height = floor.height(self.ground) * kept;
        self.ground = floor.project(leg.ankle + self.shift) + floor.up * height;
        self.normal = floor.up.lerp(self.normal, kept).normalize_or(floor.up);
        self.ends = leg.ends;
    }

    /// Returns how far the pelvis should have sunk by now for a landing that is below the floor.
    pub fn step<W: Collision + ?Sized, O: Observer<Event>>(
        &mut self,
        (leg, phase): &(Leg, Phase),
        body: Body,
        params: &Params,
        probe: &mut Probe<W, O>,
        dt: f32,
    ) -> f32 {
        let floor = probe.floor;
        let lift = leg.lowest(floor).max(0.0);
        let last_height = floor.height(self.ground);
        let last_shift = project_on_plane(self.shift, floor.up);

        // A foot rolls on its lower end, so that is the one to hold still.
        let lower = usize::from(floor.height(leg.ends[1]) < floor.height(leg.ends[0]));
        let slid = project_on_plane(leg.ends[lower] - self.ends[lower], floor.up);
        let held = (last_shift - slid).clamp_length_max(params.hold);
        self.ends = leg.ends;

        // A correction gathers speed, so that no change of the ground is made up in one tick.
        let fastest = CORRECTION_SPEED + (slid.length() / dt).max(body.velocity.length());
        let most = |speed: f32| (speed.max(FIRST_SPEED) + ACCELERATION * dt).min(fastest) * dt;
        let most_shift = most(self.shift_speed);
        let most_rise = most(self.rise_speed);
        let towards = |wanted: Vec3, seconds: f32| {
            let change = (wanted - last_shift) * (dt / seconds).min(1.0);
            (last_shift + change.clamp_length_max(most_shift)).clamp_length_max(params.hold)
        };

        // Along the floor.
        let mut swing = None;
        match *phase {
            Phase::Planted => self.shift = held,
            Phase::Standing => {
                self.shift = towards(probe.foothold(leg.ends, 0.0, last_shift), SETTLE_TIME);
            }
            Phase::Swinging(footfall) => {
                let travel =
                    project_on_plane(body.velocity, floor.up) * (footfall.seconds - dt).max(0.0);
                let planned = Swing::plan(self, leg, footfall.moved(travel), params, probe);
                // It gets over its foothold early, to leave time to come down past an edge.
                self.shift = towards(planned.foothold, EARLY * footfall.seconds);
                swing = Some(planned);
            }
        }

        // Up and down.
        let ankle = leg.ankle + self.shift;
        let ends = if *phase == Phase::Planted { leg.footprint(lower, floor) } else { leg.ends };
        let under = probe.under_sole(ankle, ends.map(|end| end + self.shift), 0.0);
        let highest = leg.most_rise(ankle, body.drop, floor).min(params.reach);
        let touching = (floor.height(under.point) - lift).min(highest);
        let mut wanted = touching;
        let mut normal = under.normal;
        if let Some(swing) = &swing {
            wanted = swing.height(self.ground, ankle, lift, floor, dt).max(touching);
            normal = self.normal.lerp(swing.landing.normal, (dt / swing.seconds).min(1.0));
        } else if *phase == Phase::Standing {
            wanted += lift;
            // With no word of where a lifted foot is going, it looks along its present course.
            let ahead = (slid / dt * LOOK_AHEAD).clamp_length_max(params.reach);
            if lift > LIFTED
                && let Some(coming) = probe.cast(leg.ends[1] + ahead, 0.0)
            {
                wanted = wanted.max(floor.height(coming.point).min(wanted + 5.0 * lift));
            }
        }
        let rise = (wanted.min(highest) - last_height).max(-most_rise).min(most_rise);
        let height = (last_height + rise).max(-params.reach - lift).min(params.reach);

        // It waits at a riser until it has been lifted over.
        if swing.is_some() && height < touching - STUBBED {
            self.shift = held;
        }
        self.ground = floor.project(leg.ankle + self.shift) + floor.up * height;
        self.rise_speed = rise.abs() / dt;
        self.shift_speed =
            if *phase == Phase::Planted { 0.0 } else { self.shift.distance(last_shift) / dt };

        let share = TILT_SPEED * dt / angle_between(self.normal, normal).max(TILT_SPEED * dt);
        self.normal = self.normal.lerp(normal, share).normalize_or(floor.up);

        let Some(swing) = swing else { return 0.0 };
        let climb = body.velocity.dot(floor.up) * swing.seconds;
        let depth = (climb - floor.height(swing.landing.point)).min(params.reach);
        depth * (1.0 - swing.seconds / ANTICIPATION).max(0.0)
    }
}
