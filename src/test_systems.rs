//! Small systems as a user might write them, with what the built-in ones never have.

use std::sync::{Condvar, Mutex};

use quarterstep_sdk::prelude::*;

/// With no `position`, so that bare levels in other tests do not open with these systems.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct NoSetup {}

/// Registers them all, and gives four seconds of one on a floor, with `more` lines in its scene.
pub fn scene_text(system: &str, more: &str) -> String {
    quarterstep_sim::register::<Kite>().unwrap();
    quarterstep_sim::register::<Pebble>().unwrap();
    quarterstep_sim::register::<Sleeper>().unwrap();
    let floor = "[[level.box]]\ncenter = [0, -0.5, 0]\nsize = [20, 1, 20]";
    format!("format = 1\nsystem = '{system}'\nduration = 4\n{more}\n{floor}\n")
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct KiteParams {
    /// How fast it rises.
    #[default = 0.5]
    #[schemars(range(min = 0.0, max = 2.0))]
    lift: f32,
    /// What carries it along.
    #[default([1.0, 0.0, 0.0])]
    #[schemars(inner(range(min = -5.0, max = 5.0)))]
    wind: [f32; 3],
    /// The name of its state.
    #[default = "aloft"]
    word: String,
}

/// It has flat parameters and no inputs, and writes nothing on [`Kite::HIDDEN`].
#[derive(Clone)]
pub struct Kite {
    tick: usize,
    position: Vec3,
}

impl Kite {
    pub const HIDDEN: std::ops::Range<usize> = 60..120;
}

impl System for Kite {
    type Params = KiteParams;
    type Input = ();
    const NAME: &str = "kite";

    fn describe(description: &mut Description) {
        description.set_setup::<NoSetup>();
    }

    fn new(_: &Start, _: &KiteParams) -> Result<Self> {
        Ok(Self { tick: 0, position: Vec3::Y })
    }

    fn step(&mut self, params: &KiteParams, _: &(), cx: &mut Context) {
        self.tick += 1;
        self.position += (Vec3::from(params.wind) + Vec3::Y * params.lift) * cx.dt;
        if !Self::HIDDEN.contains(&self.tick) {
            cx.position("position", self.position);
            cx.channel("height", self.position.y);
            cx.channel("mode", params.word.as_str());
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct PebbleInput {
    kick: bool,
}

/// It has no parameters, a figure of lines alone, and a channel only while it is kicked.
#[derive(Clone)]
pub struct Pebble {
    position: Vec3,
}

impl System for Pebble {
    type Params = ();
    type Input = PebbleInput;
    const NAME: &str = "pebble";

    fn describe(description: &mut Description) {
        description.set_setup::<NoSetup>();
        description.controls.insert("kick", vec![Control::button("kick", "W")]);
    }

    fn new(_: &Start, _: &()) -> Result<Self> {
        Ok(Self { position: Vec3::Y })
    }

    fn step(&mut self, _: &(), input: &PebbleInput, cx: &mut Context) {
        self.position.z -= cx.dt;
        cx.position("position", self.position);
        if input.kick {
            cx.channel("spin", 3.0);
        }
    }

    fn draw(&self, _: &(), _: &Tick, out: &mut Explanation) {
        out.draw(
            Layer::FIGURE.name,
            Tone::White,
            Emphasis::Normal,
            Shape::Sphere(self.position, 0.3),
        );
    }
}

/// The numbers of the gates that are shut.
static SHUT: Mutex<Vec<u32>> = Mutex::new(Vec::new());
static OPENED: Condvar = Condvar::new();

/// While it lives, a [`Sleeper`] with this `gate` blocks in every step, as if at a breakpoint.
pub struct ShutGate(u32);

impl ShutGate {
    pub fn new(gate: u32) -> Self {
        SHUT.lock().unwrap().push(gate);
        Self(gate)
    }
}

impl Drop for ShutGate {
    fn drop(&mut self) {
        SHUT.lock().unwrap().retain(|gate| *gate != self.0);
        OPENED.notify_all();
    }
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SleeperParams {
    /// Each test has its own.
    #[schemars(range(min = 0, max = 99))]
    gate: u32,
}

/// Each tick has the steps "Look" and "Leap". [`Sleeper::FAULT`] has a finding too.
#[derive(Clone)]
pub struct Sleeper {
    tick: usize,
}

impl Sleeper {
    pub const FAULT: usize = 90;
}

impl System for Sleeper {
    type Params = SleeperParams;
    type Input = PebbleInput;
    const NAME: &str = "sleeper";

    fn describe(description: &mut Description) {
        description.set_setup::<NoSetup>();
        description.findings.push("stumble");
    }

    fn new(_: &Start, _: &SleeperParams) -> Result<Self> {
        Ok(Self { tick: 0 })
    }

    fn step(&mut self, params: &SleeperParams, _: &PebbleInput, cx: &mut Context) {
        drop(OPENED.wait_while(SHUT.lock().unwrap(), |shut| shut.contains(&params.gate)));
        self.tick += 1;
        cx.position("position", vec3(self.tick as f32 * cx.dt, 1.0, 0.0));
        cx.step("Look");
        cx.step("Leap");
        if self.tick == Self::FAULT {
            cx.finding("stumble", "", "It stumbled.");
        }
    }
}
