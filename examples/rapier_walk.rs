//! Rapier's own `KinematicCharacterController` as a system, playing as a ghost beside our walk.
//!
//! Its keys have the names of locomotion's, so a variant that sets `system` gives it the same start,
//! parameters and input. Moving pieces are obstacles to it, and do not carry it.

use std::sync::Arc;

use quarterstep::character::{Figure, mannequin};
use quarterstep::mechanics::collision::{BodyId, Collision, Mesh};
use quarterstep::mechanics::locomotion::CapsuleParams;
use quarterstep::mechanics::math::{facing, turn_about};
use quarterstep::mechanics::skeleton::Transform;
use quarterstep::prelude::*;
use quarterstep::{Error, findings};
use rapier3d::control::{
    CharacterAutostep, CharacterCollision, CharacterLength, KinematicCharacterController,
};
use rapier3d::parry::shape;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, Pose, SharedShape, TriMeshFlags};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Params {
    /// Moving over the ground.
    walk: Walk,
    /// What only Rapier has.
    rapier: Rapier,
    /// The body's size.
    capsule: CapsuleParams,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Walk {
    /// At full stick.
    #[default = 3.0]
    #[schemars(range(min = 0.0, max = 20.0), extend("unit" = "m/s"))]
    speed: f32,
    /// How fast the heading turns at full stick.
    #[default = 180.0]
    #[schemars(range(min = 0.0, max = 1080.0), extend("unit" = "deg/s"))]
    turn_rate: f32,
    /// The steepest slope that it climbs.
    #[default = 46.0]
    #[schemars(range(min = 5.0, max = 80.0), extend("unit" = "deg"))]
    max_slope: f32,
    /// The highest step that it climbs, and the deepest that it snaps down.
    #[default = 0.35]
    #[schemars(range(min = 0.0, max = 1.0), extend("unit" = "m"))]
    step_height: f32,
    /// How fast it falls.
    #[default = 9.81]
    #[schemars(range(min = 0.0, max = 50.0), extend("unit" = "m/s^2"))]
    gravity: f32,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Rapier {
    /// The gap that it keeps from the level. Too little sticks.
    #[default = 0.01]
    #[schemars(range(min = 0.001, max = 0.2), extend("unit" = "m"))]
    offset: f32,
    /// The room that it needs on top of a step. Too much refuses narrow stairs.
    #[default = 0.1]
    #[schemars(range(min = 0.0, max = 1.0), extend("unit" = "m"))]
    tread: f32,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Setup {
    /// Where the feet are.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    position: [f64; 3],
    /// Where the body faces.
    #[default([0.0, 0.0, -1.0])]
    #[schemars(extend("role" = "direction"))]
    forward: [f32; 3],
}

#[derive(Deserialize, JsonSchema)]
struct Input {
    /// The stick: right and forward.
    r#move: [f32; 2],
    /// The rate of yaw to the right. Its second number, pitch, is ignored.
    turn: [f32; 2],
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    feet: Vec3,
    forward: Vec3,
    velocity: Vec3,
    fall_speed: f32,
    is_grounded: bool,
    distance: f32,
}

#[derive(Clone)]
struct RapierWalk {
    state: State,
    /// The level's meshes never change, so every copy of the state shares them.
    shapes: Arc<[(BodyId, SharedShape)]>,
}

fn trimesh(mesh: &Mesh) -> Result<SharedShape> {
    let corners = mesh.triangles().as_flattened().to_vec();
    let indices = (0..mesh.triangles().len() as u32).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]);
    SharedShape::trimesh_with_flags(corners, indices.collect(), TriMeshFlags::FIX_INTERNAL_EDGES)
        .map_err(|error| Error::new(format!("Rapier refuses the level: {error}")).at_key("level"))
}

fn controller(params: &Params) -> KinematicCharacterController {
    let step_height = CharacterLength::Absolute(params.walk.step_height);
    KinematicCharacterController {
        offset: CharacterLength::Absolute(params.rapier.offset),
        autostep: Some(CharacterAutostep {
            max_height: step_height,
            min_width: CharacterLength::Absolute(params.rapier.tread),
            include_dynamic_bodies: false,
        }),
        snap_to_ground: Some(step_height),
        max_slope_climb_angle: params.walk.max_slope.to_radians(),
        ..Default::default()
    }
}

/// Rapier makes its own casts, so the steps come from what it reports of them.
fn explain(collision: &CharacterCollision, cx: &mut Context) {
    let point = collision.hit.witness1;
    let normal = collision.hit.normal1;
    cx.step("Collision")
        .summary(Tone::Green, format!("after {:.3} m", collision.translation_applied.length()))
        .point("point", point)
        .vector("normal", normal)
        .vector("remaining", collision.translation_remaining)
        .shape(Tone::Green, Shape::Arrow(point, normal * 0.4));
}

impl RapierWalk {
    /// Made afresh on each tick, so that no state hides in Rapier's world.
    fn physics(&self, tick: &Tick) -> PhysicsWorld {
        let mut physics = PhysicsWorld::new();
        for (body, shape) in self.shapes.iter() {
            let motion = tick.world.moving_bodies().iter().find(|motion| motion.body == *body);
            let pose = motion.map(|motion| motion.after).unwrap_or_default();
            let pose = Pose::from_parts(pose.position, pose.rotation);
            physics.insert_collider(ColliderBuilder::new(shape.clone()).position(pose), None);
        }
        physics.step();
        physics
    }
}

impl System for RapierWalk {
    type Params = Params;
    type Input = Input;
    const NAME: &str = "rapier_walk";

    fn describe(it: &mut Description) {
        it.title = "Rapier's controller";
        it.set_setup::<Setup>();
        it.trail = "pivot";
        it.watched.push(Watched::at("pivot").solid(0.0).steered_by("move", "footing == grounded"));
        it.capabilities.walks = true;
    }

    fn capsule(params: &Params) -> Capsule {
        let CapsuleParams { radius, height, .. } = params.capsule;
        Capsule { a: Vec3::Y * radius, b: Vec3::Y * (height - radius).max(radius), radius }
    }

    fn new(start: &Start, _: &Params) -> Result<Self> {
        let setup: Setup = start.setup()?;
        let mut shapes = Vec::new();
        for (body, mesh) in start.tick.world.meshes() {
            if !mesh.triangles().is_empty() {
                shapes.push((body, trimesh(mesh)?));
            }
        }
        let fresh = State {
            feet: start.position,
            forward: Vec3::from(setup.forward).with_y(0.0).normalize_or(Vec3::NEG_Z),
            ..State::default()
        };
        Ok(Self { state: start.saved()?.unwrap_or(fresh), shapes: shapes.into() })
    }

    fn step(&mut self, params: &Params, input: &Input, cx: &mut Context) {
        let physics = self.physics(cx.tick());
        let state = &mut self.state;

        // The controller only resolves a move, so steering and gravity are the caller's.
        let yaw = input.turn[0] * params.walk.turn_rate.to_radians() * cx.dt;
        state.forward = (turn_about(Vec3::Y, -yaw) * state.forward).normalize();
        let stick = Vec2::from(input.r#move).clamp_length_max(1.0);
        let heading = state.forward.cross(Vec3::Y) * stick.x + state.forward * stick.y;
        state.fall_speed += params.walk.gravity * cx.dt;
        let wanted = (heading * params.walk.speed - Vec3::Y * state.fall_speed) * cx.dt;

        let body = Self::capsule(params);
        let moved = cx.stage("move_shape", |cx| {
            let moved = controller(params).move_shape(
                cx.dt,
                &physics.query_pipeline(),
                &shape::Capsule::new(body.a, body.b, body.radius),
                &Pose::from_translation(state.feet),
                wanted,
                |collision| explain(&collision, cx),
            );
            cx.this_stage().vector("wanted", wanted).vector("moved", moved.translation);
            moved
        });
        state.feet += moved.translation;
        state.velocity = moved.translation / cx.dt;
        state.is_grounded = moved.grounded;
        if moved.grounded {
            state.fall_speed = 0.0;
            state.distance += moved.translation.length();
        }
    }

    fn record(&self, params: &Params, cx: &mut Context) {
        let state = &self.state;
        let body = Self::capsule(params).moved(state.feet);
        let depth = cx.overlap(body, 0.0).first().map_or(0.0, |contact| -contact.gap);
        cx.position("feet", state.feet);
        cx.position("pivot", body.a).doc("The middle of the capsule's lower end.");
        cx.state("footing", &["airborne", "grounded"], state.is_grounded.into());
        cx.channel("speed", state.velocity.length()).unit("m/s");
        cx.channel(findings::PENETRATION, depth).unit("m");
    }

    fn draw(&self, params: &Params, _: &Tick, out: &mut Explanation) {
        let state = &self.state;
        let mut actor = Transform::new(state.feet, facing(Vec3::Y, state.forward));
        actor.scale = Vec3::splat(params.capsule.height / mannequin::HEIGHT);
        let figure = Figure::new(mannequin::rig(), actor);
        let phase = (state.distance / 1.9).fract();
        figure.draw(&figure.pose("speed", Vec3::Z * state.velocity.length(), phase), out);
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(&self.state))
    }
}

fn main() -> std::process::ExitCode {
    let beside = include_str!("rapier_walk.toml");
    quarterstep::App::new().system::<RapierWalk>().sample("beside_rapier", beside).run()
}
