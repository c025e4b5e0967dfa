//! Root motion that turns, against the circle that the clip was drawn on.

use glam::{DQuat, DVec3};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::biped::saved;
use crate::{joints, rounds, try_scene, vector_at};

/// A walk that starts along +Z and bends to its left by `degrees` in `seconds`.
#[derive(Clone, Copy, Debug)]
struct Arc {
    radius: f64,
    degrees: f64,
    seconds: f64,
}

impl Arc {
    fn turn(self, time: f64) -> DQuat {
        DQuat::from_rotation_y(self.degrees.to_radians() * time / self.seconds)
    }

    fn place(self, time: f64) -> DVec3 {
        let center = DVec3::X * self.radius * self.degrees.signum();
        center - self.turn(time) * center
    }

    /// The capture begins at `start`, and has a nose a metre ahead of its hips.
    fn capture(self, start: DVec3) -> String {
        let mut text = format!(
            "HIERARCHY\nROOT Hips\n{{\nOFFSET 0 0 0\n\
            CHANNELS 4 Xposition Yposition Zposition Yrotation\nEnd Site\n{{\nOFFSET 0 0 1\n}}\n}}\n\
            MOTION\nFrames: 121\nFrame Time: {}\n",
            self.seconds / 120.0
        );
        for frame in 0..=120 {
            let share = f64::from(frame) / 120.0;
            let at = start + self.place(share * self.seconds);
            text += &format!("{} 1 {} {}\n", at.x, at.z, share * self.degrees);
        }
        text
    }
}

/// The actor faces -Z, where the file faces +Z.
fn in_scene(point: DVec3) -> DVec3 {
    DVec3::new(-point.x, point.y, -point.z)
}

#[test]
fn a_looped_turning_clip_follows_its_circle_and_faces_along_it() {
    for seed in rounds(30) {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let degrees =
            [rng.random_range(10.0..400.0), 360.0, 180.0][(seed % 5).saturating_sub(2) as usize];
        let arc = Arc {
            radius: if seed % 7 == 0 { 0.0 } else { rng.random_range(0.3..4.0) },
            degrees: if rng.random_bool(0.5) { degrees } else { -degrees },
            seconds: rng.random_range(0.8..3.0),
        };
        let rate = rng.random_range(30..=240);
        let start = DVec3::new(rng.random_range(-5.0..5.0), 0.0, rng.random_range(-5.0..5.0));
        let from = if seed % 3 == 0 { 0.25 * arc.seconds } else { 0.0 };
        let folder = tempfile::tempdir().unwrap();
        let rig = saved(&folder, "arc.bvh", &arc.capture(start));
        let clip = format!("of = 'arc'\nroot = 'Hips'\nturns = true\nrange = [{from}, 9]");
        let scene = format!("duration = 8\ntick_rate = {rate}\n{rig}[[setup.clip]]\n{clip}");
        let take = try_scene("animation", &scene).unwrap();
        for tick in (0..=take.ticks()).step_by(17) {
            let time = from + tick as f64 / f64::from(rate);
            let hips = in_scene(arc.place(time) - arc.place(from)) + DVec3::Y;
            let off = vector_at(&take, "pelvis", tick).distance(hips);
            assert!(off < 0.01, "seed {seed}, tick {tick}: the hips are {off} m off, {arc:?}");
            let found = joints(&take, tick);
            let nose = found["Hips_end"] - found["Hips"];
            let off = nose.angle_between(in_scene(arc.turn(time) * DVec3::Z)).to_degrees();
            assert!(off < 0.1, "seed {seed}, tick {tick}: it faces {off} degrees off, {arc:?}");
        }
    }
}

#[test]
fn a_blend_with_a_straight_walk_turns_by_its_share_and_keeps_the_hips_over_the_actor() {
    let arc = Arc { radius: 2.0, degrees: 90.0, seconds: 1.0 };
    let folder = tempfile::tempdir().unwrap();
    let rig = saved(&folder, "arc.bvh", &arc.capture(DVec3::ZERO));
    let scene = format!(
        "duration = 3\n{rig}setup.motion = 'both'\nparams.mixer.control_half_life = 0\n\
        [[input]]\nat = 0\ncontrol = [0.25]\n\
        [[setup.clip]]\nname = 'bend'\nof = 'arc'\nroot = 'Hips'\nturns = true\n\
        [[setup.clip]]\nname = 'chord'\nof = 'arc'\nroot = 'Hips'\nrange = [0, 0.001]\n\
        [[setup.space]]\nname = 'both'\nsample = [{{ clip = 'bend' }}, {{ clip = 'chord', at = [1, 0, 0] }}]"
    );
    let take = try_scene("animation", &scene).unwrap();
    for tick in 0..=take.ticks() {
        let off = vector_at(&take, "pelvis", tick) - vector_at(&take, "actor", tick) - DVec3::Y;
        assert!(off.length() < 1e-3, "tick {tick}: {off}");
    }
    // Three quarters of the turn, in a play that is three quarters as long.
    let forward = vector_at(&take, "forward", 60);
    assert!(forward.distance(DVec3::NEG_X) < 0.01, "{forward}");
}

#[test]
fn a_turn_needs_a_root() {
    let error = try_scene("animation", "[[setup.clip]]\nof = 'wave'\nturns = true").err().unwrap();
    assert!(error.to_string().contains("setup.clip.0.turns: name the joint"), "{error}");
}
