//! The pelvis and the feet on seeded flights of stairs, against the stairs' own dimensions.

use glam::DVec3;
use quarterstep_sim::Take;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::{document, rounds, simulate, values, vector_at};

const STEPS: f64 = 10.0;

/// A walk over a flight that rises along -Z from z = 0.
#[derive(Clone, Copy, Debug)]
pub struct Climb {
    riser: f64,
    tread: f64,
    pub speed: f64,
    /// From straight at the flight, in degrees.
    angle: f64,
    rate: u32,
    goes_down: bool,
}

impl Climb {
    pub fn new(rng: &mut Pcg64) -> Self {
        Self {
            riser: rng.random_range(0.1..0.2),
            tread: rng.random_range(0.28..0.5),
            speed: rng.random_range(0.6..3.5),
            angle: rng.random_range(-45.0..45.0),
            rate: [30, 60, 90, 144, 240][rng.random_range(0..5)],
            goes_down: rng.random_bool(0.5),
        }
    }

    /// `more` is lines of the scene that come before its tables.
    pub fn take(self, more: &str) -> Take {
        let height = STEPS * self.riser;
        let length = STEPS * self.tread;
        let (sin, cos) = libm::sincos(self.angle.to_radians());
        let mut start = DVec3::Z;
        let mut forward = DVec3::new(sin, 0.0, -cos);
        if self.goes_down {
            start = DVec3::new(0.0, height, -length - 1.0);
            forward = -forward;
        }
        let duration = (length + 2.0) / cos / self.speed * 1.25;
        simulate(&document(&format!(
            "duration = {duration:.1}\ntick_rate = {}\nparams.walk.speed = {}\n{more}\
            setup.position = {start}\nsetup.forward = {forward}\n\
            [[level.box]]\ncenter = [0, -0.5, 0]\nsize = [60, 1, 60]\n\
            [[level.box]]\ncenter = {}\nsize = [40, {height}, 10]\n\
            [[level.stairs]]\ncenter = {}\nsize = [40, {height}, {length}]\nsteps = {STEPS}\n\
            [[input]]\nat = 0\nmove = [0, 1]",
            self.rate,
            self.speed,
            DVec3::new(0.0, 0.5 * height, -length - 5.0),
            DVec3::new(0.0, 0.5 * height, -0.5 * length),
        )))
    }

    /// How far a point is from the surface. It is negative inside the stairs.
    fn distance(self, point: DVec3) -> f64 {
        let from_step = |step: u8| {
            let over = point.y - f64::from(step) * self.riser;
            let before =
                if step == 0 { f64::MIN } else { point.z + f64::from(step - 1) * self.tread };
            if over > 0.0 && before > 0.0 { libm::hypot(over, before) } else { over.max(before) }
        };
        (0..=STEPS as u8).map(from_step).fold(f64::MAX, f64::min)
    }

    /// Holds for any character.
    pub fn assert_sound(self, take: &Take, case: &str) {
        let rate = f64::from(self.rate);
        let heights = values(take, "feet.y");
        let climbed = (heights[take.ticks()] - heights[0]).abs();
        assert!(climbed > (STEPS - 0.5) * self.riser, "{case}: it climbed {climbed} m, {self:?}");

        // The first tick lifts the capsule by its skin. The clips' own bob is the last 0.5 m/s.
        let pelvis = &values(take, "pelvis.y")[1..];
        let fastest = pelvis.windows(2).map(|it| (it[1] - it[0]).abs() * rate).fold(0.0, f64::max);
        let most = 1.0 + 1.3 * self.speed + 0.5;
        assert!(fastest < most, "{case}: the pelvis makes {fastest} m/s, {self:?}");

        let mut gaps = Vec::new();
        let mut slips = Vec::new();
        let mut depths = Vec::new();
        for foot in ["foot_l", "foot_r"] {
            let planted = values(take, &format!("{foot}.planted"));
            let sole =
                |tick| ["heel", "toe"].map(|end| vector_at(take, &format!("{foot}.{end}"), tick));
            for tick in self.rate as usize / 3..=take.ticks() {
                let [heel, toe] = sole(tick);
                let along = (0..=20).map(|it| self.distance(heel.lerp(toe, f64::from(it) / 20.0)));
                let gap = along.fold(f64::MAX, f64::min);
                depths.push(-gap);
                if planted[tick] + planted[tick - 1] == 2.0 {
                    let [last_heel, last_toe] = sole(tick - 1);
                    gaps.push(gap);
                    slips.push(heel.distance(last_heel).min(toe.distance(last_toe)) * rate);
                }
            }
        }
        let share = gaps.len() as f64 / depths.len() as f64;
        let [gap, slip] = [gaps, slips].map(|all| percentile(all, 80));
        let deepest = percentile(depths.clone(), 100);
        let depth = percentile(depths, 95);
        println!(
            "{case}: pelvis {fastest:.2} of {most:.2} m/s, down {share:.2}, gap {gap:.4}, \
            slip {slip:.3}, depth {depth:.4} and at most {deepest:.3}, {self:.2?}"
        );
        assert!(share > 0.2, "{case}: a foot is down for {share} of the time, {self:?}");
        assert!(gap < 0.03, "{case}: a planted sole is {gap} m off, {self:?}");
        assert!(slip < 0.05, "{case}: a planted sole slips at {slip} m/s, {self:?}");
        assert!(depth < 0.01, "{case}: a sole is {depth} m into the stairs, {self:?}");
        assert!(deepest < 0.5 * self.riser, "{case}: a sole is {deepest} m in, {self:?}");
    }
}

/// The value that this many in a hundred are at or under.
pub fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) * percent / 100]
}

#[test]
fn on_any_stairs_the_pelvis_glides_and_planted_feet_stay_on_their_treads() {
    for seed in rounds(30) {
        let climb = Climb::new(&mut Pcg64::seed_from_u64(seed));
        climb.assert_sound(&climb.take(""), &format!("seed {seed}"));
    }
}

#[test]
fn at_a_walk_on_house_stairs_the_pelvis_moves_under_six_centimetres_a_tick() {
    for goes_down in [false, true] {
        let climb = Climb { riser: 0.18, tread: 0.28, speed: 1.2, angle: 0.0, rate: 60, goes_down };
        let pelvis = values(&climb.take(""), "pelvis.y");
        let most = pelvis.windows(2).map(|it| (it[1] - it[0]).abs()).fold(0.0, f64::max);
        assert!(most < 0.06, "{most} m, {climb:?}");
    }
}

#[test]
fn the_pelvis_keeps_its_height_on_a_long_ramp() {
    for (speed, rate) in [(1.2, 30), (6.0, 60), (6.0, 240)] {
        let take = simulate(&document(&format!(
            "duration = 3\ntick_rate = {rate}\nparams.walk.speed = {speed}\n\
            [[level.box]]\ncenter = [0, -0.5, 0]\nsize = [9, 1, 9]\n\
            [[level.ramp]]\ncenter = [0, 5, -16]\nsize = [9, 10, 30]\n[[input]]\nat = 0\nmove = [0, 1]"
        )));
        let top = values(&take, "feet.y")[take.ticks()];
        assert!(top > 0.5 * speed, "it climbed {top} m");
        // The rear foot is at most half a metre down a slope of one in three.
        let drop = percentile(values(&take, "pelvis_drop")[2 * rate..].to_vec(), 100);
        assert!(drop < 0.17, "{drop} m at {speed} m/s and {rate} ticks a second");
    }
}

#[test]
fn a_planted_foot_rides_with_a_moving_deck() {
    for seed in rounds(8) {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let rate = rng.random_range(30..=240);
        let travel = DVec3::from_array([(); 3].map(|()| rng.random_range(-6.0..6.0)));
        let walk = |travel: DVec3| {
            simulate(&document(&format!(
                "duration = 3\ntick_rate = {rate}\nparams.walk.speed = 1.2\n\
                [[level.box]]\ncenter = [0, -0.5, 0]\nsize = [30, 1, 30]\n\
                motion = {{ travel = {travel}, period = 9 }}\n[[input]]\nat = 0.5\nmove = [0, 1]"
            )))
        };
        let moving = walk(travel);
        let still = walk(DVec3::ZERO);
        for tick in rate..=moving.ticks() {
            for channel in ["pelvis", "foot_l.toe"] {
                let seen = |take| vector_at(take, channel, tick) - vector_at(take, "feet", tick);
                let off = seen(&moving).distance(seen(&still));
                assert!(off < 0.005, "seed {seed}, tick {tick}: {channel} is {off} m off");
            }
        }
    }
}
