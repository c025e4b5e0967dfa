//! A mistake in a declaration is an error that names it.

use quarterstep_sdk::host::{Factory, RustSystem};
use quarterstep_sdk::prelude::*;
use quarterstep_sim::schema::Kind;
use quarterstep_sim::{Document, Take, register};

use crate::{assert_says, counter, try_take};

/// Registers a system with this one parameter, and gives the error.
macro_rules! with_param {
    ($($field:tt)*) => {{
        #[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
        #[serde(default)]
        struct Params { $($field)* }
        counter!("wrong", Wrong, params: Params);
        register::<Wrong>().unwrap_err()
    }};
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Style {
    #[default]
    Plain,
    /// Only this one has a doc comment.
    Fancy,
}

#[test]
fn a_mistake_in_a_parameter_names_its_system_its_key_and_the_fix() {
    let cases = [
        (
            with_param!(#[schemars(extend("role" = "piont"))] aim: [f32; 3]),
            "params.aim: unknown role `piont`; did you mean `point`?",
        ),
        (with_param!(#[schemars(extend("role" = "point"))] aim: bool), "holds three numbers"),
        (with_param!(#[schemars(extend("units" = "m"))] aim: [f32; 3]), "did you mean `unit`?"),
        (with_param!(speed: f32), "params.speed: a slider needs a range"),
        (
            with_param!(#[schemars(range(min = 1.0, max = 2.0))] speed: f32),
            "its default is wrong: 0.0 is outside",
        ),
        (with_param!(#[schemars(range(min = 2.0, max = 1.0))] speed: f32), "is empty"),
        (with_param!(style: Option<Style>), "params.style: it has no default"),
        (with_param!(duration: bool), "a scene has its own `duration`"),
        (with_param!(points: Vec<f32>), "put it in the setup"),
        (with_param!(pair: (f32, bool)), "params.pair: a scene cannot hold this type"),
        (with_param!(#[serde(rename = "a.b")] flag: bool), "a key must be"),
        (
            with_param!(style: Style, #[schemars(extend("only_with" = { "style": ["fansy"] }))] trim: bool),
            "did you mean `fancy`?",
        ),
        (
            with_param!(style: Style, #[schemars(extend("only_with" = { "stile": ["fancy"] }))] trim: bool),
            "did you mean `style`?",
        ),
    ];
    for (error, words) in cases {
        assert_says(&error, "system `wrong`");
        assert_says(&error, words);
    }
}

#[derive(Deserialize, JsonSchema)]
struct Input {
    walk: [f32; 2],
    jump: bool,
}

/// Gives the error of a system with this description, whether registering it or starting it fails.
macro_rules! described {
    ($name:literal, $describe:expr) => {{
        counter!($name, Wrong, input: Input, describe: $describe, step: |_, _, input, cx| {
            cx.channel("speed", Vec2::from(input.walk).length());
            cx.state("mode", &["ground", "air"], input.jump.into());
        });
        register::<Wrong>().and_then(|_| try_take::<Wrong>("")).err().unwrap()
    }};
}

#[test]
fn a_mistake_in_a_description_is_refused_before_a_take_is_shown() {
    let cases = [
        (described!("Bad Name", |_| {}), "not a name in snake case"),
        (described!("", |_| {}), "not a name in snake case"),
        (described!("turret", |_| {}), "another system has this name"),
        (described!("d1", |it| _ = it.controls.insert("jmup", vec![])), "did you mean `jump`?"),
        (
            described!("d2", |it| _ =
                it.controls.insert("jump", vec![Control::button("jump", "Spcae")])),
            "unknown key `Spcae`",
        ),
        (
            described!("d3", |it| _ =
                it.controls.insert("walk", vec![Control::axis("x", "A", "D")])),
            "it needs 2 controls",
        ),
        (described!("d4", |it| it.layers.push(Layer::FIGURE)), "`figure` is there already"),
        (described!("d5", |it| it.findings.push("pop")), "`pop` is there already"),
        (
            described!("d6", |it| it.watched.push(Watched::at("position").steered_by("jump", "1"))),
            "unknown stick `jump`",
        ),
        (described!("d7", |it| it.trail = "positon"), "did you mean `position`?"),
        (
            described!("d8", |it| it.trail = "speed"),
            "must be a `Vec3` that is written with `cx.position`",
        ),
        (
            described!("d9", |it| it.watched.push(Watched::at("feet"))),
            "watched.0: the first step wrote no channel `feet`",
        ),
        (
            described!("d10", |it| it
                .watched
                .push(Watched::at("position").with_directions(&["up"]))),
            "no channel `up`",
        ),
        (
            described!("d11", |it| it.watched.push(Watched::at("position").jumps_when("sped > 1"))),
            "in the condition `sped > 1`",
        ),
        (
            described!("d12", |it| it
                .watched
                .push(Watched::at("position").steered_by("walk", "mode == gruond"))),
            "did you mean `ground`?",
        ),
        (
            described!("d13", |it| it.capabilities.channels_are_fixed = true),
            "no channel `position`",
        ),
        (described!("d14", |_| panic!("no words")), "`describe` crashed: no words"),
    ];
    for (error, words) in cases {
        assert_says(error, words);
    }
}

#[test]
fn an_input_that_is_no_button_axis_or_stick_is_refused() {
    #[derive(Deserialize, JsonSchema)]
    struct Input {
        #[expect(dead_code, reason = "it is never stepped")]
        gear: u8,
    }
    counter!("geared", Geared, input: Input);
    assert_says(register::<Geared>().unwrap_err(), "input.gear: an input must be a bool");
}

#[test]
fn an_enum_is_a_choice_with_or_without_doc_comments() {
    #[derive(Default, Serialize, Deserialize, JsonSchema)]
    enum Bare {
        #[default]
        One,
        Two,
    }
    #[derive(Default, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    struct Params {
        style: Style,
        bare: Bare,
    }
    counter!("chooser", Chooser, params: Params);
    let system = register::<Chooser>().unwrap();
    for (key, expected) in [("style", ["plain", "fancy"]), ("bare", ["One", "Two"])] {
        let Kind::Choice(choices) = &system.params().field(key).unwrap().kind else {
            panic!("{key}")
        };
        assert_eq!(choices.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), expected);
    }
    assert_eq!(system.title, "Chooser");
    assert_eq!(Take::simulate(Document::starter(system).unwrap().scene()).unwrap().ticks(), 480);
}

#[test]
fn a_setup_that_is_not_declared_and_a_saved_state_that_is_not_read_are_refused() {
    #[derive(Clone, Deserialize)]
    struct Undeclared {}
    impl System for Undeclared {
        type Params = ();
        type Input = ();
        const NAME: &str = "undeclared";
        fn new(start: &Start, _: &()) -> Result<Self> {
            start.setup()
        }
        fn step(&mut self, _: &(), _: &(), _: &mut Context) {}
    }
    assert_says(try_take::<Undeclared>("").err().unwrap(), "call `set_setup::<");

    counter!("forgetful", Forgetful);
    let error = try_take::<Forgetful>("[start.state]\ncount = 5").err().unwrap();
    assert_says(
        &error,
        "test.toml:4: start.state: the system `forgetful` does not read a saved state",
    );
}

#[test]
fn a_description_is_data() {
    counter!("plain_data", PlainData, input: Input, describe: |it| {
        it.controls.insert("jump", vec![Control::button("a \"jump\"", "Space")]);
        it.watched.push(Watched::at("position").solid(0.5).steered_by("walk", "1"));
        it.suspects.push(("pop", vec!["slide"]));
    });
    let description = RustSystem::<PlainData>::default().describe();
    let text = serde_json::to_string(&description).unwrap();
    let value: &'static serde_json::Value = Box::leak(serde_json::from_str(&text).unwrap());
    assert_eq!(Description::deserialize(value).unwrap(), description);
}
