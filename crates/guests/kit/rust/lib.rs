//! A runner who can jump. Save a change, and it is built and the whole take is made again.

mod quarterstep;

use quarterstep::{Context, Description, Mechanic, Vec3, vec3};

#[derive(Default)]
struct Params {
    run_speed: f32,
    jump_speed: f32,
    gravity: f32,
}

#[derive(Default)]
struct Input {
    stick: Vec3,
    jump: bool,
}

/// All that changes goes in here. Its bytes are copied, so it holds no reference.
#[derive(Clone, Copy)]
struct Runner {
    position: Vec3,
    velocity: Vec3,
    travelled: f32,
    grounded: bool,
}

impl Runner {
    fn run(&self) -> Vec3 {
        vec3(self.velocity.x, 0.0, self.velocity.z)
    }
}

impl Mechanic for Runner {
    type Params = Params;
    type Input = Input;

    fn describe<'a>(it: &mut Description<'a>, params: &'a mut Params, input: &'a mut Input) {
        it.number(
            "run_speed",
            &mut params.run_speed,
            5.0,
            0.0..=12.0,
            "m/s",
            "More jumps further.",
        );
        it.number(
            "jump_speed",
            &mut params.jump_speed,
            8.0,
            0.0..=16.0,
            "m/s",
            "More jumps higher.",
        );
        it.number("gravity", &mut params.gravity, 20.0, 1.0..=60.0, "m/s^2", "More lands sooner.");
        it.stick("move", &mut input.stick, "Runs along +X and along -Z.");
        it.button("jump", &mut input.jump, "Jumps from the ground.");
    }

    fn new(_: &Params, cx: &mut Context) -> Self {
        Self { position: cx.start(), velocity: Vec3::default(), travelled: 0.0, grounded: true }
    }

    fn step(&mut self, params: &Params, input: &Input, cx: &mut Context) {
        let mut rise = if self.grounded { 0.0 } else { self.velocity.y };
        if self.grounded && input.jump {
            rise = params.jump_speed;
            self.grounded = false;
        }
        self.velocity = vec3(input.stick.x, 0.0, -input.stick.y) * params.run_speed;
        self.travelled += self.run().length() * cx.dt();

        // Half of gravity before the move and half after gives the same arc at any tick rate.
        let pull = if self.grounded { 0.0 } else { params.gravity * cx.dt() / 2.0 };
        self.velocity.y = rise - pull;
        cx.slide(None, &mut self.position, &mut self.velocity);
        self.velocity.y -= pull;

        // Follow the floor down slopes and steps, but never out of a jump.
        if self.grounded || self.velocity.y <= 0.0 {
            let depth = if self.grounded { 0.3 } else { 0.0 };
            self.grounded = cx.snap(None, &mut self.position, depth).is_some();
        }
    }

    fn record(&self, _: &Params, cx: &mut Context) {
        cx.position("position", self.position);
        cx.vector("velocity", self.velocity, "m/s");
        cx.channel("grounded", f32::from(self.grounded), "");
    }

    fn draw(&self, _: &Params, cx: &mut Context) {
        let motion = if self.grounded { "run" } else { "fall" };
        let up = vec3(0.0, 1.0, 0.0);
        cx.mannequin(
            self.position,
            self.run(),
            up,
            motion,
            self.run().length(),
            self.travelled / 2.7,
        );
    }
}

quarterstep::export!(Runner);
