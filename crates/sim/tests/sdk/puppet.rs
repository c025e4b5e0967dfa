//! A body that does whatever a test's function of time says, so that a fault can be planted in it.

use std::sync::{Arc, Mutex};

use quarterstep_sdk::prelude::*;
use quarterstep_sim::{Document, Take, register};

/// Its capsule is the default one.
pub const RADIUS: f32 = 0.4;
pub const STEP_HEIGHT: f32 = 0.35;

#[derive(Clone, Copy, SmartDefault)]
pub struct Frame {
    pub feet: Vec3,
    #[default(Vec3::Y)]
    pub up: Vec3,
    pub wanted: Vec3,
    pub is_airborne: bool,
    /// From the feet.
    pub pelvis: Vec3,
    /// A joint of no body.
    pub knee: Vec3,
}

impl Frame {
    pub fn at(feet: Vec3) -> Self {
        Self { feet, ..Self::default() }
    }
}

type Script = Arc<dyn Fn(f32) -> Frame + Send + Sync>;
static SCRIPTS: Mutex<Vec<Script>> = Mutex::new(Vec::new());

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Setup {
    /// Which of the scripts it follows.
    script: u32,
}

#[derive(Deserialize, JsonSchema)]
struct Input {
    /// Only the detectors read it.
    #[expect(dead_code)]
    walk: [f32; 2],
}

/// What it declares: everything, only its position, or a kind of finding of its own.
#[derive(Clone)]
struct Puppet<const DECLARES: u8> {
    script: Script,
    ticks: u32,
    origin: Vec3,
}

const ALL: u8 = 0;
const NOTHING: u8 = 1;
const OWN_KIND: u8 = 2;

impl<const DECLARES: u8> System for Puppet<DECLARES> {
    type Params = ();
    type Input = Input;
    const NAME: &str = ["puppet", "plain_puppet", "proud_puppet"][DECLARES as usize];

    fn describe(it: &mut Description) {
        it.set_setup::<Setup>();
        if DECLARES == OWN_KIND {
            it.findings.push("fell_out");
        }
        if DECLARES == ALL {
            let body = Watched::at("position")
                .solid(0.4)
                .steered_by("walk", "0")
                .with_directions(&["up"])
                .with_up("up")
                .with_joints(&["pelvis"])
                .falls_when("airborne")
                .rides_when("not airborne")
                .steady_when("not airborne")
                .climbs_steps("wanted", "0.35");
            it.watched = vec![body, Watched::joint("knee")];
        }
    }

    fn new(start: &Start, _: &()) -> Result<Self> {
        let setup: Setup = start.setup()?;
        let script = SCRIPTS.lock().unwrap()[setup.script as usize].clone();
        Ok(Self { script, ticks: 0, origin: start.local([0.0; 3]) })
    }

    fn step(&mut self, _: &(), _: &Input, cx: &mut Context) {
        self.ticks += 1;
        if DECLARES == OWN_KIND && self.ticks == 5 {
            cx.finding("fell_out", "position", "Its own.");
        }
    }

    fn record(&self, _: &(), cx: &mut Context) {
        let frame = (self.script)(self.ticks as f32 * cx.dt);
        cx.position("position", self.origin + frame.feet);
        cx.position("pelvis", self.origin + frame.feet + frame.pelvis);
        cx.position("knee", self.origin + frame.knee);
        cx.channel("up", frame.up);
        cx.channel("wanted", frame.wanted);
        cx.channel("airborne", frame.is_airborne);
    }
}

/// Four seconds of the puppet with this name. `rest` is the rest of the scene.
pub fn play_as(
    system: &str,
    rate: u32,
    rest: &str,
    script: impl Fn(f32) -> Frame + Send + Sync + 'static,
) -> Take {
    register::<Puppet<ALL>>().unwrap();
    register::<Puppet<NOTHING>>().unwrap();
    register::<Puppet<OWN_KIND>>().unwrap();
    let index = {
        let mut scripts = SCRIPTS.lock().unwrap();
        scripts.push(Arc::new(script));
        scripts.len() - 1
    };
    let text = format!(
        "format = 1\nsystem = '{system}'\nduration = 4\ntick_rate = {rate}\nsetup.script = {index}\n{rest}"
    );
    Take::simulate(Document::from_text("test.toml", &text).unwrap().scene()).unwrap()
}

pub fn play(rate: u32, rest: &str, script: impl Fn(f32) -> Frame + Send + Sync + 'static) -> Take {
    play_as("puppet", rate, rest, script)
}
