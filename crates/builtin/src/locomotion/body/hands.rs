//! The arms: on the tool in blowtorch mode, and on debris in zero-G.

use std::sync::LazyLock;

use glam::{Mat3, Quat, Vec3, vec3};
use quarterstep_mechanics::collision::Capsule;
use quarterstep_mechanics::debris::{self, Piece};
use quarterstep_mechanics::ik::{Chain, Goal, Outcome};
use quarterstep_mechanics::locomotion::Mode;
use quarterstep_mechanics::math::{approach, project_on_plane, smooth_step, turn_towards};
use quarterstep_mechanics::skeleton::Transform;
use serde::{Deserialize, Serialize};

use super::limbs::Solver;
use super::{Posed, State, Wearer};
use quarterstep_sdk::Tick;
use quarterstep_sdk::character::mannequin::{self, HEAD, PALM_DEPTH, PELVIS, SIDES, Side};

/// Along the hand, from the wrist to the middle of the palm.
const PALM_LENGTH: f32 = 0.075;
const TORSO_RADIUS: f32 = 0.2;
/// For each hand, in the tool's frame: where its palm goes, the normal there, and its fingers' way.
const GRIPS: [[Vec3; 3]; 2] = [
    [vec3(0.0, -0.028, -0.41), Vec3::NEG_Y, vec3(0.6, 0.0, -0.8)],
    [vec3(0.018, -0.085, -0.31), Vec3::X, vec3(0.0, 0.3, -0.95)],
];

static ARMS: LazyLock<[Option<Chain>; 2]> = LazyLock::new(|| {
    SIDES.map(|side| {
        let links = side.arm.map(|joint| (joint, mannequin::limit(joint)));
        Chain::new(mannequin::rig().skeleton(), links.into()).ok()
    })
});

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Hand {
    /// The piece that it is going out to, or coming back from.
    pub piece: usize,
    pub is_out: bool,
    pub fade: f32,
    /// While it is on the piece it follows through, though the piece is no longer closing.
    is_pushing: bool,
}

/// The middle of the palm, from the wrist.
pub(super) fn palm_offset(side: Side) -> Vec3 {
    side.palm() * PALM_DEPTH + Vec3::NEG_Y * PALM_LENGTH
}

impl Wearer<'_> {
    /// The tool lies along the aim, whatever the body does, so that its flame is where the ray is.
    pub(super) fn tool(&self) -> Transform {
        let chest = self.character.capsule(&self.params.character.capsule).b;
        Transform::new(chest, self.character.look_rotation())
    }

    pub(super) fn grip(&self, side: usize) -> Vec3 {
        self.tool().point(GRIPS[side][0])
    }
}

/// Lays a palm on a point, with the fingers pointing as nearly along `fingers` as that allows.
fn reach(
    solver: &mut Solver,
    index: usize,
    [point, normal, fingers]: [Vec3; 3],
    fade: f32,
) -> Outcome {
    let (side, weight) = (SIDES[index], smooth_step(fade) * solver.wearer.params.hands.weight);
    let (x, wrist) = (normal * side.sign, solver.figure.world(&solver.pose)[side.arm[2]]);
    let y = -project_on_plane(fingers, x).normalize_or(x.any_orthonormal_vector());
    let rotation = Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize();
    // Planting keeps the heading that it is given.
    let turn = wrist.rotation.conjugate() * turn_towards(wrist.rotation, rotation, weight);
    solver.pose[side.arm[2]].rotation *= turn;
    let goal = Goal::at(point - rotation * (palm_offset(side) * wrist.scale));
    let Some(chain) = &ARMS[index] else { return Outcome::default() };
    solver.solve(
        ["Left arm", "Right arm"][index],
        chain,
        goal.planted(side.palm(), normal).weighted(weight),
    )
}

impl State {
    pub(super) fn place_hands(&mut self, solver: &mut Solver, posed: &mut Posed, tick: &Tick) {
        let wearer = solver.wearer;
        let has_torch = wearer.character.mode == Mode::Blowtorch;
        self.grip = approach(self.grip, has_torch.into(), wearer.params.hands.fade_time, tick.dt);
        if self.grip > 0.0 && wearer.model.is_mannequin() {
            for (side, [_, normal, fingers]) in GRIPS.into_iter().enumerate() {
                let rotation = wearer.tool().rotation;
                let grip = [wearer.grip(side), rotation * normal, rotation * fingers];
                posed.arms[side] = reach(solver, side, grip, self.grip);
            }
        }
        if self.debris.is_empty() {
            return;
        }

        // A user's rig has no torso that is known, so debris meets its capsule, and no hand.
        let world = solver.figure.world(&solver.pose);
        let mut torso = wearer.character.capsule(&wearer.params.character.capsule);
        if wearer.model.is_mannequin() {
            let radius = TORSO_RADIUS * solver.figure.actor.scale.x;
            torso = Capsule { a: world[PELVIS].position, b: world[HEAD].position, radius };
        }
        for piece in &mut self.debris {
            let body = (torso, wearer.character.velocity);
            posed.is_bumped |= piece.drift(&wearer.params.debris, body, &tick.world, tick.dt);
        }
        if wearer.model.is_mannequin() {
            for (index, side) in SIDES.iter().enumerate() {
                self.fend_off(index, world[side.arm[0]].position, solver, posed, tick.dt);
            }
        }
    }

    fn fend_off(
        &mut self,
        index: usize,
        shoulder: Vec3,
        solver: &mut Solver,
        posed: &mut Posed,
        dt: f32,
    ) {
        let (Wearer { character, params, .. }, side) = (*solver.wearer, SIDES[index]);
        let (hand, actor) = (&mut self.hands[index], solver.figure.actor);
        let is_mine = |piece: &Piece| {
            let seen = actor.inverse().point(piece.position);
            character.mode == Mode::ZeroG && seen.z < -0.15 && (seen.x >= 0.0) == (side.sign > 0.0)
        };
        let threat =
            debris::threat(&self.debris, &params.debris, (shoulder, character.velocity), is_mine);
        // A hand comes back before it goes out to another piece, so that it never jumps.
        hand.piece = threat.filter(|_| hand.fade == 0.0).unwrap_or(hand.piece);
        hand.is_out = std::mem::take(&mut hand.is_pushing) || threat == Some(hand.piece);
        hand.fade = approach(hand.fade, hand.is_out.into(), params.hands.fade_time, dt);
        let Some(piece) = self.debris.get_mut(hand.piece).filter(|_| hand.fade > 0.0) else {
            return;
        };
        let (point, normal) = piece.facing(shoulder);
        posed.arms[index] =
            reach(solver, index, [point, normal, actor.rotation * Vec3::Y], hand.fade);
        let palm = solver.figure.world(&solver.pose)[side.arm[2]].point(palm_offset(side));
        posed.pushes[index] =
            piece.push(&params.debris, palm, actor.rotation * Vec3::X * side.sign, dt);
        hand.is_pushing = posed.pushes[index].is_some() && is_mine(piece);
    }
}
