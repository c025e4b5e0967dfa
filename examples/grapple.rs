//! A grappling hook: run, jump, and hold the hook to swing from whatever is above and ahead.

use quarterstep::character::{Figure, mannequin};
use quarterstep::mechanics::math::{facing, turn_about};
use quarterstep::mechanics::{skeleton::Transform, slide::clip_velocity};
use quarterstep::prelude::*;

const MODES: &[&str] = &["ground", "air", "swing"];
const ROPE_BLOCKED: &str = "rope_blocked";
/// From the feet up to where the rope is tied.
const CHEST: Vec3 = vec3(0.0, 1.3, 0.0);

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, crate = "quarterstep::serde")]
struct Params {
    /// On the ground. More carries more speed into a swing.
    #[default = 6.0]
    #[schemars(range(min = 1.0, max = 12.0), extend("unit" = "m/s"))]
    run_speed: f32,
    /// More makes a shorter jump and a faster swing.
    #[default = 18.0]
    #[schemars(range(min = 4.0, max = 40.0), extend("unit" = "m/s^2"))]
    gravity: f32,
    /// How far the hook flies. Too little finds no anchor.
    #[default = 14.0]
    #[schemars(range(min = 2.0, max = 30.0), extend("unit" = "m"))]
    range: f32,
    /// How fast the rope shortens. Too little swings low, into the far wall.
    #[default = 2.5]
    #[schemars(range(min = 0.0, max = 8.0), extend("unit" = "m/s"))]
    reel_speed: f32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(crate = "quarterstep::serde")]
struct Input {
    /// Runs along +X and along -Z.
    run: [f32; 2],
    /// Jumps from the ground.
    jump: bool,
    /// Looks for an anchor and holds on to it, while it is true.
    hook: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(crate = "quarterstep::serde")]
struct Grapple {
    feet: Vec3,
    velocity: Vec3,
    heading: Vec3,
    is_grounded: bool,
    anchor: Option<Vec3>,
    length: f32,
    /// How far it has run, which times the figure's steps.
    distance: f32,
}

impl Grapple {
    /// Casts from low to high along the heading, and takes the lowest hit on an underside.
    fn find_anchor(&self, params: &Params, cx: &mut Context) -> Option<Vec3> {
        let right = self.heading.cross(Vec3::Y);
        for degrees in [25.0_f32, 33.0, 41.0, 49.0, 57.0, 65.0, 73.0] {
            let direction = turn_about(right, degrees.to_radians()) * self.heading;
            let Some(hit) = cx.ray(self.feet + CHEST, direction, params.range) else { continue };
            if hit.normal.y < -0.5 {
                cx.this_stage().summary(Tone::Green, format!("{:.1} m away", hit.distance));
                return Some(hit.point);
            }
        }
        cx.this_stage().summary(Tone::Red, "nothing overhead is in range");
        None
    }

    /// A rope only pulls: it takes away the part of the move that would stretch it.
    fn swing(&mut self, anchor: Vec3, params: &Params, cx: &mut Context) -> f32 {
        self.length = (self.length - params.reel_speed * cx.dt).max(2.0);
        let chest = self.feet + CHEST;
        let to_anchor = anchor - (chest + self.velocity * cx.dt);
        let stretch = (to_anchor.length() - self.length).max(0.0);
        // The limit keeps a body that a wall holds back from being flung when it comes free.
        let pull = to_anchor.normalize_or_zero() * (stretch / (cx.dt * cx.dt)).min(150.0);
        self.velocity += pull * cx.dt;
        cx.this_stage().number("length", self.length, "m").vector("pull", pull);
        cx.this_stage().shape(Tone::Orange, Shape::Arrow(chest, pull * 0.04));
        if cx.ray(chest, anchor - chest, chest.distance(anchor) - 0.1).is_some() {
            cx.finding(ROPE_BLOCKED, "rope", "The rope passes through the level.");
        }
        pull.length()
    }
}

impl System for Grapple {
    type Params = Params;
    type Input = Input;
    const NAME: &str = "grapple";

    fn describe(it: &mut Description) {
        it.findings.push(ROPE_BLOCKED);
        it.watched.push(Watched::at("position").solid(0.4).steered_by("run", "mode == ground"));
        it.capabilities.walks = true;
    }

    fn new(start: &Start, _: &Params) -> Result<Self> {
        let fresh = Self { feet: start.position, heading: Vec3::NEG_Z, ..Self::default() };
        Ok(start.saved()?.unwrap_or(fresh))
    }

    fn step(&mut self, params: &Params, input: &Input, cx: &mut Context) {
        let stick = vec3(input.run[0], 0.0, -input.run[1]).clamp_length_max(1.0);
        if self.is_grounded {
            self.velocity = self.velocity.move_towards(stick * params.run_speed, 40.0 * cx.dt);
            self.heading = stick.normalize_or(self.heading);
            self.distance += self.velocity.length() * cx.dt;
            if input.jump {
                self.velocity.y = 6.0;
            }
        }
        self.velocity.y -= params.gravity * cx.dt;

        if !input.hook {
            self.anchor = None;
        } else if self.anchor.is_none() {
            self.anchor = cx.stage("Find an anchor", |cx| self.find_anchor(params, cx));
            self.length = self.anchor.map_or(0.0, |anchor| anchor.distance(self.feet + CHEST));
        }
        // With no rope there is no tension, and the channel has a gap.
        let tension = self.anchor.map(|at| cx.stage("Swing", |cx| self.swing(at, params, cx)));
        cx.channel("tension", tension).unit("m/s^2");

        let body = Self::capsule(params).moved(self.feet);
        let slide = cx.slide(body, self.velocity * cx.dt);
        self.feet += slide.capsule.a - body.a;
        self.velocity = clip_velocity(self.velocity, slide.planes.iter().map(|it| it.normal));
        self.is_grounded = slide.planes.iter().any(|plane| plane.normal.y > 0.7);
    }

    fn record(&self, _: &Params, cx: &mut Context) {
        let mode = if self.anchor.is_some() { 2 } else { usize::from(!self.is_grounded) };
        cx.position("position", self.feet);
        cx.state("mode", MODES, mode);
        cx.channel("speed", self.velocity.length()).unit("m/s");
        cx.channel("rope", self.anchor.map(|_| self.length)).unit("m");
    }

    fn draw(&self, _: &Params, _: &Tick, out: &mut Explanation) {
        // The figure hangs along the rope, about the point where that is tied.
        let chest = self.feet + CHEST;
        let up = self.anchor.map_or(Vec3::Y, |anchor| (anchor - chest).normalize_or(Vec3::Y));
        let rotation = facing(up, self.heading);
        let actor = Transform::new(chest - rotation * CHEST, rotation);
        let figure = Figure::new(mannequin::rig(), actor);
        let motion = if self.is_grounded { "speed" } else { "fall" };
        let phase = (self.distance / 2.7).fract();
        figure.draw(&figure.pose(motion, Vec3::Z * self.velocity.length(), phase), out);
        if let Some(anchor) = self.anchor {
            let rope = Shape::Limb(chest, anchor, 0.04);
            out.draw(Layer::FIGURE.name, Tone::Yellow, Emphasis::Normal, rope);
        }
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(self))
    }
}

fn main() -> std::process::ExitCode {
    let chasm = include_str!("grapple.toml");
    quarterstep::App::new().system::<Grapple>().sample("chasm", chasm).run()
}
