//! A ball on a spring, which chases a target that you steer.
use quarterstep::prelude::*;

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, crate = "quarterstep::serde")]
struct Params {
    /// How hard the spring pulls. Too little lags, and too much overshoots.
    #[default = 20.0]
    #[schemars(range(min = 1.0, max = 200.0), extend("unit" = "1/s^2"))]
    stiffness: f32,
    /// How fast its speed dies away. Too little swings to and fro.
    #[default = 4.0]
    #[schemars(range(min = 0.0, max = 30.0), extend("unit" = "1/s"))]
    damping: f32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(crate = "quarterstep::serde")]
struct Input {
    steer: [f32; 2],
}

#[derive(Clone)]
struct Follower {
    position: Vec3,
    velocity: Vec3,
    target: Vec3,
}

impl System for Follower {
    type Params = Params;
    type Input = Input;
    const NAME: &str = "follower";

    fn new(start: &Start, _: &Params) -> Result<Self> {
        let position = start.position + Vec3::Y * 0.5;
        Ok(Self { position, velocity: Vec3::ZERO, target: position })
    }

    fn step(&mut self, params: &Params, input: &Input, cx: &mut Context) {
        self.target += vec3(input.steer[0], 0.0, -input.steer[1]) * 4.0 * cx.dt;
        let stretch = self.target - self.position;
        let push = stretch * params.stiffness - self.velocity * params.damping;
        cx.step("Spring").vector("stretch", stretch).vector("push", push);
        let wanted = (self.velocity + push * cx.dt) * cx.dt;
        let slide = cx.slide(Capsule::sphere(self.position, 0.22), wanted);
        self.velocity = (slide.capsule.a - self.position) / cx.dt;
        self.position = slide.capsule.a;
        cx.draw(Tone::Orange, Shape::Arrow(self.position, self.target - self.position));
        cx.position("position", self.position);
        cx.channel("lag", stretch.length()).unit("m");
        if stretch.length() > 3.0 {
            cx.finding("not_reached", "lag", "The ball is left more than 3 m behind.");
        }
    }
}

fn main() -> std::process::ExitCode {
    quarterstep::App::new().system::<Follower>().run()
}
