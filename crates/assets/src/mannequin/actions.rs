//! The mannequin's poses other than walks, each as a function of its phase.

use glam::{Vec2, Vec3, vec3};
use quarterstep_mechanics::math::smooth_step;
use quarterstep_mechanics::skeleton::Transform;

use super::SIDES;
use super::stance::{Arm, Foot, Stance, turn, wave};

pub(super) fn idle(width: f32, phase: f32) -> Stance {
    let (mut stance, breath) = (Stance::standing(width), wave(phase));
    stance.shift += vec3(0.008 * wave(phase + 0.2), 0.002 * breath, 0.0);
    (stance.chest.x, stance.head.x) = (-1.2 * breath, breath);
    stance.arms.iter_mut().for_each(|arm| arm.out += breath);
    stance
}

/// `depth` is from 0 to 1, and `arms` is how far forward they swing.
fn crouch(depth: f32, arms: f32) -> Stance {
    Stance {
        shift: vec3(0.0, -0.012 - 0.27 * depth, 0.1 * depth),
        hips: Vec3::X * 22.0 * depth,
        chest: Vec3::X * 14.0 * depth,
        head: Vec3::X * -30.0 * depth,
        arms: [Arm::new(arms * depth, 9.0 + 14.0 * depth, 8.0, 16.0 + 25.0 * depth); 2],
        ..Stance::standing(0.14)
    }
}

/// The legs slow as they straighten. Stopping at full speed would jolt the pelvis as the boots let go.
pub(super) fn launch(phase: f32) -> Stance {
    const DEEPEST_AT: f32 = 0.55;
    let sunk = smooth_step(phase / DEEPEST_AT);
    let risen = smooth_step((phase - DEEPEST_AT) / (1.0 - DEEPEST_AT));
    crouch(sunk - risen, -40.0)
}

pub(super) fn land(phase: f32) -> Stance {
    crouch(0.85 * wave(0.5 * phase * (1.5 - 0.5 * phase)), 35.0)
}

pub(super) fn fall(phase: f32) -> Stance {
    let sway = wave(phase);
    let foot = |sign: f32, y: f32, z: f32| Foot {
        at: vec3(0.11 * sign, y, z + 0.03 * sign * sway),
        pitch: 25.0,
        yaw: 0.0,
    };
    Stance {
        chest: Vec3::X * 6.0,
        feet: [foot(-1.0, 0.17, -0.1), foot(1.0, 0.06, 0.2)],
        arms: SIDES.map(|side| Arm::new(15.0 + side.sign * (20.0 + 5.0 * sway), 40.0, 0.0, 45.0)),
        ..Stance::standing(0.0)
    }
}

/// The head and chest lead into a start towards `heading`, in degrees to the right.
pub(super) fn start(heading: f32, phase: f32) -> Stance {
    let (lead, side) = (wave(0.5 * phase), (heading / 90.0).clamp(-1.4, 1.4));
    Stance {
        chest: vec3(12.0, 20.0 * side, 6.0 * side) * lead,
        head: vec3(-8.0, 28.0 * side, 0.0) * lead,
        arms: SIDES.map(|it| {
            Arm::new(-16.0 * side * it.sign * lead, 9.0 + 10.0 * lead, 8.0, 16.0 + 30.0 * lead)
        }),
        ..Stance::standing(0.11)
    }
}

/// Afloat. `pace` goes from 0, adrift, to 1, a dart, and `veer` is to the right and up.
pub(super) fn float(pace: f32, veer: Vec2, phase: f32) -> Stance {
    let (sway, loose) = (wave(phase), 1.0 - pace);
    let pitch = 62.0 * pace * pace - veer.y * (14.0 + 10.0 * pace);
    let rotation =
        turn(Vec3::Z * veer.x * (12.0 + 24.0 * pace)) * turn(vec3(pitch, 14.0 * veer.x, 0.0));
    let foot = |sign: f32| Foot {
        at: vec3(
            (0.08 + 0.05 * loose) * sign + 0.1 * veer.x,
            loose * (0.06 + 0.04 * sign + 0.015 * sway * sign) + 0.05 * veer.y.abs() - 0.04,
            0.16 + 0.04 * sign * sway * loose - 0.14 * veer.y.max(0.0),
        ),
        pitch: 30.0 + 22.0 * pace,
        yaw: 8.0 * sign,
    };
    let arm = |sign: f32| {
        let out = 14.0
            + 16.0 * loose
            + 3.0 * sway
            + 32.0 * (-veer.x * sign).max(0.0)
            + 22.0 * veer.y.max(0.0);
        Arm::new(50.0 * loose * loose - 18.0 + 12.0 * veer.y, out, 15.0, 10.0 + 48.0 * loose)
    };
    Stance {
        chest: vec3(6.0 - 16.0 * pace - 8.0 * veer.y, 10.0 * veer.x, 10.0 * veer.x),
        head: vec3(-40.0 * pace * pace - 12.0 * veer.y, 14.0 * veer.x, -10.0 * veer.x),
        feet: SIDES.map(|side| foot(side.sign)),
        arms: SIDES.map(|side| arm(side.sign)),
        whole: Transform::new(Vec3::Y - rotation * Vec3::Y, rotation),
        ..Stance::standing(0.0)
    }
}

/// Holding a tool that is aimed this many degrees to the right and up.
pub(super) fn torch(aim: Vec2) -> Stance {
    let raised = 0.55 * aim.y;
    Stance {
        chest: vec3(4.0 - 0.35 * aim.y, 0.7 * aim.x, 0.0),
        head: vec3(6.0 - 0.5 * aim.y, 0.3 * aim.x, 0.0),
        arms: [Arm::new(48.0 + raised, 2.0, 30.0, 62.0), Arm::new(24.0 + raised, 16.0, 40.0, 92.0)],
        ..Stance::standing(0.14)
    }
}

/// One hand out in front, ready to push.
pub(super) fn push(side: usize) -> Stance {
    let mut stance = Stance::standing(0.11);
    stance.arms[side] = Arm::new(40.0, 24.0, 20.0, 75.0);
    stance
}

pub(super) fn greet(phase: f32) -> Stance {
    let (mut stance, raised) =
        (Stance::standing(0.11), smooth_step(5.0 * phase.min(1.0 - phase) + 0.4));
    stance.arms[1] = Arm::new(
        25.0 * raised,
        9.0 + 80.0 * raised,
        -75.0 * raised,
        80.0 + 24.0 * wave(3.0 * phase),
    );
    (stance.chest, stance.head) = (vec3(0.0, 8.0, -5.0) * raised, vec3(-4.0, 14.0, 0.0) * raised);
    stance
}
