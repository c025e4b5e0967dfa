//! Work that a take is spared: the ticks before an edit, and what a leader has done.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use quarterstep_sdk::Lead;
use quarterstep_sdk::prelude::*;
use quarterstep_sim::{Document, Edit, Simulator, register};
use serde_json::json;

static STEPS: AtomicUsize = AtomicUsize::new(0);
static LED: AtomicUsize = AtomicUsize::new(0);

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Params {
    backwards: bool,
    /// Its leader panics from the first second on.
    frail: bool,
}

#[derive(Clone)]
struct Odometer(f32);

impl Odometer {
    fn next(&self, params: &Params) -> f32 {
        self.0 + if params.backwards { -0.25 } else { 0.25 }
    }
}

impl System for Odometer {
    type Params = Params;
    type Input = ();
    const NAME: &str = "odometer";

    fn new(_: &Start, _: &Params) -> Result<Self> {
        Ok(Self(0.0))
    }

    fn lead(&mut self, params: &Params, _: &(), tick: &Tick) -> Option<Lead> {
        assert!(!params.frail || tick.time < 1.0, "the leader fell over");
        self.0 = self.next(params);
        Some(Lead::of(self.0))
    }

    fn step(&mut self, params: &Params, _: &(), cx: &mut Context) {
        let led = cx.lead();
        STEPS.fetch_add(1, Relaxed);
        LED.fetch_add(led.is_some().into(), Relaxed);
        self.0 = led.unwrap_or_else(|| self.next(params));
        cx.position("position", Vec3::X * self.0);
    }
}

#[test]
fn only_the_ticks_after_an_edit_are_made_again_and_a_leader_makes_most() {
    register::<Odometer>().unwrap();
    let document =
        Document::from_text("odometer", "format = 1\nsystem = 'odometer'\nduration = 100\n")
            .unwrap();
    let mut simulator = Simulator::new(|| ());
    let mut end_and_steps = |edit: Edit| {
        STEPS.store(0, Relaxed);
        simulator.request(&document.scene().with(edit).unwrap(), 0);
        let take = std::iter::from_fn(|| simulator.wait()).last().unwrap().unwrap();
        (take.column("position.x").unwrap().at(6000), STEPS.load(Relaxed))
    };
    assert_eq!(end_and_steps(Edit::all([])), (1500.0, 6000));
    assert!(LED.load(Relaxed) > 0);

    let (end, steps) =
        end_and_steps(Edit::append("change", [json!({ "at": 90, "backwards": true })]));
    assert_eq!(end, 1350.0 - 150.0);
    assert!((600..700).contains(&steps), "{steps} steps");

    assert_eq!(end_and_steps(Edit::set("backwards", true)), (-1500.0, 6000));
    assert_eq!(end_and_steps(Edit::set("frail", true)), (1500.0, 6000));
}
