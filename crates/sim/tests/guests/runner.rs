//! The mechanic that `new` writes, on the `System` trait. The budgets benchmark uses it too.

use quarterstep_sdk::mechanics::slide::clip_velocity;
use quarterstep_sdk::prelude::*;

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Params {
    #[default = 5.0]
    #[schemars(range(min = 0.0, max = 12.0))]
    run_speed: f32,
    #[default = 8.0]
    #[schemars(range(min = 0.0, max = 16.0))]
    jump_speed: f32,
    #[default = 20.0]
    #[schemars(range(min = 1.0, max = 60.0))]
    gravity: f32,
}

#[derive(Deserialize, JsonSchema)]
pub struct Input {
    r#move: [f32; 2],
    jump: bool,
}

#[derive(Clone)]
pub struct Runner {
    position: Vec3,
    velocity: Vec3,
    is_grounded: bool,
}

impl System for Runner {
    type Params = Params;
    type Input = Input;
    const NAME: &str = "runner_on_the_trait";

    fn new(start: &Start, _: &Params) -> Result<Self> {
        Ok(Self { position: start.position, velocity: Vec3::ZERO, is_grounded: true })
    }

    fn step(&mut self, params: &Params, input: &Input, cx: &mut Context) {
        let mut rise = if self.is_grounded { 0.0 } else { self.velocity.y };
        if self.is_grounded && input.jump {
            rise = params.jump_speed;
            self.is_grounded = false;
        }
        let run = vec3(input.r#move[0], 0.0, -input.r#move[1]) * params.run_speed;
        let pull = if self.is_grounded { 0.0 } else { params.gravity * cx.dt / 2.0 };
        let wanted = run + Vec3::Y * (rise - pull);

        let body = Self::capsule(params).moved(self.position);
        let slide = cx.slide(body, wanted * cx.dt);
        self.position += slide.capsule.a - body.a;
        self.velocity = clip_velocity(wanted, slide.planes.iter().map(|plane| plane.normal));
        self.velocity.y -= pull;

        if self.is_grounded || self.velocity.y <= 0.0 {
            let depth = if self.is_grounded { 0.3 } else { 0.0 };
            let body = Self::capsule(params).moved(self.position);
            let landed = cx.snap(body, Vec3::Y, depth, 46.0);
            if let Some((capsule, _)) = landed {
                self.position += capsule.a - body.a;
            }
            self.is_grounded = landed.is_some();
        }
    }

    fn record(&self, _: &Params, cx: &mut Context) {
        cx.position("position", self.position);
        cx.channel("velocity", self.velocity).unit("m/s");
        cx.channel("grounded", self.is_grounded);
    }
}
