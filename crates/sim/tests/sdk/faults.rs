//! A system that crashes or misuses its context ends its own take, and is named for it.

use quarterstep_sdk::prelude::*;
use quarterstep_sim::{Recording, Take};

use crate::{assert_says, counter, take, try_take};

const FAULT_TICK: usize = 100;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Fault {
    #[default]
    None,
    Starting,
    Stepping,
    Recording,
    Drawing,
    Cloning,
    NotFinite,
    OtherKind,
    UnknownState,
    UnknownFinding,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Params {
    fault: Fault,
}

#[derive(Serialize, Deserialize)]
struct Faulty {
    tick: usize,
    fault: Fault,
}

impl Faulty {
    fn is(&self, fault: Fault) -> bool {
        self.fault == fault && self.tick == FAULT_TICK
    }
}

impl Clone for Faulty {
    fn clone(&self) -> Self {
        assert!(self.fault != Fault::Cloning || self.tick < FAULT_TICK, "the boots fell off");
        Self { ..*self }
    }
}

impl System for Faulty {
    type Params = Params;
    type Input = ();
    const NAME: &str = "faulty";

    fn new(start: &Start, params: &Params) -> Result<Self> {
        assert!(params.fault != Fault::Starting, "the boots fell off");
        Ok(start.saved()?.unwrap_or(Self { tick: 0, fault: params.fault }))
    }

    fn step(&mut self, _: &Params, _: &(), cx: &mut Context) {
        self.tick += 1;
        cx.step("Count");
        assert!(!self.is(Fault::Stepping), "the boots fell off");
        if self.is(Fault::UnknownFinding) {
            cx.finding("stuk", "", "It is stuck.");
        }
    }

    fn record(&self, _: &Params, cx: &mut Context) {
        cx.position("position", vec3(0.01 * self.tick as f32, 1.0, 0.0));
        assert!(!self.is(Fault::Recording), "the boots fell off");
        cx.channel("extra", if self.is(Fault::NotFinite) { f32::NAN } else { 0.0 });
        cx.state("mode", &["only"], self.is(Fault::UnknownState).into());
        if self.is(Fault::OtherKind) {
            cx.channel("extra", Vec3::X);
        }
    }

    fn draw(&self, _: &Params, _: &Tick, _: &mut Explanation) {
        assert!(!self.is(Fault::Drawing), "the boots fell off");
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(self))
    }
}

fn with_fault(fault: &str) -> Take {
    take::<Faulty>(&format!(
        "params.fault = '{fault}'\n[[expect]]\nmetric = 'max(position.x)'\nmax = 100"
    ))
}

#[test]
fn a_fault_stops_the_take_on_its_tick_and_keeps_all_before_it() {
    let sound = with_fault("none");
    assert!(sound.check().unwrap()[0].passed);
    assert_eq!(sound.stopped_by(), None);
    for (fault, kind, cause) in [
        ("stepping", "crash", "The system `faulty` crashed: the boots fell off, at crates"),
        ("recording", "crash", "The system `faulty` crashed: the boots fell off"),
        ("not_finite", "non_finite", "`extra`"),
        (
            "other_kind",
            "crash",
            "`faulty` wrote a vector to the channel `extra`, which holds a number",
        ),
        ("unknown_state", "crash", "`faulty` wrote state 1 to `mode`, which has 1"),
        ("unknown_finding", "crash", "did you mean `stuck`?"),
    ] {
        let take = with_fault(fault);
        let [finding] = take.findings() else { panic!("{:?}", take.findings()) };
        assert_eq!((finding.kind, finding.tick, take.ticks()), (kind, FAULT_TICK, FAULT_TICK));
        assert_says(&finding.message, cause);
        assert!(!finding.message.contains("Quarterstep"), "{}", finding.message);
        assert_eq!(take.stopped_by(), Some(finding));
        assert!(take.is_finished(), "{fault}");
        assert!(!take.check().unwrap()[0].passed, "{fault}");
        for (own, other) in take.columns().zip(sound.columns()) {
            assert!((0..FAULT_TICK).all(|tick| own.at(tick) == other.at(tick)), "{fault}");
        }

        let explanation = take.explain(FAULT_TICK);
        assert_eq!(explanation.steps[0].label, "Count");
        assert_eq!(explanation.subject, sound.explain(FAULT_TICK - 1).subject);
        assert_eq!(take.figure(FAULT_TICK).subject, explanation.subject);
        take.scene().with(take.start_from(FAULT_TICK)).unwrap();

        let mut recording = Recording::begin(&take, FAULT_TICK - 2);
        let advances = (0..5).filter(|_| recording.advance(&[])).count();
        assert_eq!((advances, recording.take().stopped_by()), (2, Some(finding)));
    }
}

#[test]
fn a_panic_while_explaining_is_that_ticks_last_step() {
    for fault in ["stepping", "recording", "drawing"] {
        let take = with_fault(fault);
        assert_says(take.explain(FAULT_TICK).steps.pop().unwrap().summary, "the boots fell off");
        assert_eq!(take.explain(FAULT_TICK - 1).steps.len(), 1, "{fault}");
    }
}

#[test]
fn a_panic_in_new_or_in_clone_names_the_system_too() {
    let error = try_take::<Faulty>("params.fault = 'starting'").err().unwrap();
    assert_says(error, "The system `faulty` crashed: the boots fell off");

    let take = with_fault("cloning");
    let mut recording = Recording::begin(&take, FAULT_TICK - 1);
    assert_eq!((0..5).filter(|_| recording.advance(&[])).count(), 2);
    assert_says(&recording.take().stopped_by().unwrap().message, "The system `faulty` crashed");
}

#[test]
fn a_panic_in_drawing_refuses_an_export() {
    let folder = tempfile::tempdir().unwrap();
    let exported = with_fault("drawing").export("godot".parse().unwrap(), folder.path());
    assert_says(exported.unwrap_err(), "The system `faulty` crashed");
}

counter!("painter", Painter, draw: |_, out| {
    out.draw("ropes", Tone::White, Emphasis::Normal, Shape::Point(Vec3::ZERO));
});

#[test]
fn a_shape_on_a_layer_that_is_not_listed_is_reported() {
    assert_says(take::<Painter>("").explain(3).steps.pop().unwrap().summary, "draws on `ropes`");
}

counter!("namer", Namer, step: |tick, _, _, cx| {
    for part in 0..3 {
        cx.channel("mode", format!("state {tick} {part}").as_str());
    }
});

#[test]
fn states_without_end_stop_the_take() {
    assert_says(
        &take::<Namer>("").stopped_by().unwrap().message,
        "over 256 different states to `mode`",
    );
}
