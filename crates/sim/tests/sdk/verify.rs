//! Each kind of hidden state is found, on the tick where it was put.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use quarterstep_sdk::prelude::*;
use quarterstep_sim::Document;
use quarterstep_sim::lab::{Check, Progress, Verification, verify};

use crate::{assert_says, counter, scene};

/// From this tick on, the hidden state has an effect.
const ONSET: u32 = 70;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Hiding {
    #[default]
    Nothing,
    InAStatic,
    InASharedCell,
    InTheStart,
    InExplaining,
    OutOfTheSave,
    InAnUnseenField,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Params {
    hiding: Hiding,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Hider {
    tick: u32,
    height: f32,
    unseen: u32,
    #[serde(skip)]
    shared: Arc<AtomicU32>,
    #[serde(skip)]
    unsaved: u32,
    #[serde(skip)]
    serial: u32,
}

impl System for Hider {
    type Params = Params;
    type Input = ();
    const NAME: &str = "hider";

    fn new(start: &Start, _: &Params) -> Result<Self> {
        static STARTS: AtomicU32 = AtomicU32::new(0);
        Ok(Self { serial: STARTS.fetch_add(1, Relaxed), ..start.saved()?.unwrap_or_default() })
    }

    fn step(&mut self, params: &Params, _: &(), cx: &mut Context) {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        self.tick += 1;
        self.unsaved += 1;
        self.height += 0.001 * cx.random();
        let hidden = match params.hiding {
            _ if self.tick < ONSET => 0,
            Hiding::Nothing => 0,
            Hiding::InAStatic => CALLS.fetch_add(1, Relaxed),
            Hiding::InASharedCell => self.shared.fetch_add(1, Relaxed),
            Hiding::InTheStart => self.serial,
            Hiding::InExplaining => cx.explanation().is_some().into(),
            Hiding::OutOfTheSave => self.unsaved,
            Hiding::InAnUnseenField => {
                self.unseen = CALLS.fetch_add(1, Relaxed);
                0
            }
        };
        cx.position("position", vec3(0.0, self.height, hidden as f32));
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(self))
    }
}

fn verified<S: System>(body: &str) -> Verification {
    verify(&scene::<S>(body), &Progress::default()).unwrap()
}

#[test]
fn each_hiding_place_is_found_by_the_checks_that_can_see_it() {
    use Check::{Explained, Played, Restored, Sought, SteppedTwice};
    let cases: [(&str, &str, &[Check]); 7] = [
        ("nothing", "", &[]),
        ("in_a_static", "position.z", &[SteppedTwice, Played, Sought, Explained, Restored]),
        ("in_a_shared_cell", "position.z", &[SteppedTwice, Sought, Restored]),
        ("in_the_start", "position.z", &[Played, Explained, Restored]),
        ("in_explaining", "position.z", &[Explained]),
        ("out_of_the_save", "position.z", &[Restored]),
        ("in_an_unseen_field", "state.unseen", &[SteppedTwice]),
    ];
    for (hiding, value, expected) in cases {
        let verification = verified::<Hider>(&format!("params.hiding = '{hiding}'"));
        assert_eq!(verification.checks.len(), 5);
        let failed: Vec<_> =
            verification.checks.iter().filter(|it| it.1.is_some()).map(|it| it.0).collect();
        assert_eq!(failed, expected, "{hiding}: {verification:#?}");
        if let Some((_, first)) = verification.first_mismatch() {
            assert_eq!((first.tick, first.value.as_str()), (ONSET as usize, value), "{hiding}");
            assert_ne!(first.first, first.second);
        }
    }
}

counter!("unsaved", Unsaved, step: |tick, _, _, _| assert!(tick < 50, "enough"));

#[test]
fn what_could_not_be_checked_is_said() {
    let verification = verified::<Unsaved>("");
    assert_eq!(verification.first_mismatch(), None);
    assert_eq!(verification.ticks, 49);
    assert_eq!(verification.stop.unwrap().tick, 50);
    assert_eq!(verification.skipped[0].0, Check::Restored);
    assert_says(&verification.skipped[0].1, "implement `System::save`");
}

#[test]
fn every_built_in_system_passes_every_check() {
    for system in quarterstep_sim::systems().iter().filter(|system| system.is_built_in()) {
        let verification =
            verify(Document::starter(system).unwrap().scene(), &Progress::default()).unwrap();
        assert_eq!(verification.first_mismatch(), None, "{}", system.name);
        assert_eq!(verification.checks.len(), 5, "{}", system.name);
    }
}
