//! The lab, the editor and the exports, on a system that they have never seen.

use quarterstep_sdk::findings::STUCK;
use quarterstep_sdk::prelude::*;
use quarterstep_sim::export::Engine;
use quarterstep_sim::lab::{Hunt, Progress};
use quarterstep_sim::{Document, Edit, Take, Variant};

use crate::{assert_says, counter, scene, take};

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Size {
    #[default = 1.8]
    #[schemars(range(min = 0.3, max = 4.0))]
    height: f32,
}

/// Reports where it starts as a finding, and saves no state.
#[derive(Clone)]
struct Stander(Vec3, usize);

impl System for Stander {
    type Params = Size;
    type Input = ();
    const NAME: &str = "stander";

    fn describe(it: &mut Description) {
        it.capabilities.walks = true;
    }

    fn capsule(size: &Size) -> Capsule {
        Capsule { a: Vec3::Y * 0.15, b: Vec3::Y * (size.height - 0.15), radius: 0.15 }
    }

    fn new(start: &Start, _: &Size) -> Result<Self> {
        Ok(Self(start.position, 0))
    }

    fn step(&mut self, _: &Size, _: &(), cx: &mut Context) {
        self.1 += 1;
        cx.position("position", self.0);
        if self.1 == 200 {
            cx.finding(STUCK, "position", "Here it stands.");
        }
    }
}

#[test]
fn a_hunt_starts_only_where_the_scenes_own_capsule_has_room() {
    let rooms = "format = 1\nsystem = 'stander'\nsetup.position = [500, 0, 0]\n\
        [[level.room]]\ncenter = [-20, 0.5, 0]\nsize = [12, 1, 12]\n\
        [[level.room]]\ncenter = [0, 1.25, 0]\nsize = [12, 2.5, 12]\n\
        [[level.room]]\ncenter = [20, 2.5, 0]\nsize = [12, 5, 12]\n";
    quarterstep_sim::register::<Stander>().unwrap();
    for (height, expected) in [(0.5, &[-1, 0, 1][..]), (1.8, &[0, 1]), (3.5, &[1])] {
        let scene = Document::from_text("rooms", rooms)
            .unwrap()
            .scene()
            .with(Edit::set("height", height))
            .unwrap();
        let mut hunt = Hunt::new(&scene, 60);
        hunt.seconds = 6.0;
        let catches = hunt.run(&Progress::default()).unwrap();
        let mut rooms: Vec<_> = catches
            .iter()
            .map(|it| (it.place.x / 20.0).round() as i32)
            .filter(|&room| room < 5)
            .collect();
        rooms.sort_unstable();
        rooms.dedup();
        assert_eq!(rooms, expected, "{height} m tall");

        // With no saved state, a catch's scene keeps its start and loses only its end.
        let catch = Take::simulate(&catches[0].scene).unwrap();
        assert_eq!((catch.findings()[0].tick, catch.ticks()), (200, 290));
    }
}

#[test]
fn start_from_here_is_refused_with_its_reason() {
    let take = take::<Stander>("");
    assert!(!take.can_start_from());
    assert_says(
        take.scene().with(take.start_from(10)).unwrap_err(),
        "`stander` does not save its state",
    );
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Zone {
    #[schemars(extend("role" = "point"))]
    middle: [f64; 3],
    #[schemars(extend("role" = "rotation"))]
    angles: [f64; 3],
    #[schemars(extend("role" = "radius", "unit" = "m"))]
    reach: f32,
    /// It has the name of a size, and not the role.
    height: f32,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Area {
    zone: Vec<Zone>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Map {
    area: Vec<Area>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Setup {
    map: Map,
}

counter!("zoned", Zoned, describe: |it| it.set_setup::<Setup>());

#[test]
fn handles_follow_roles_and_owners_follow_the_tree() {
    let scene =
        scene::<Zoned>("[[setup.map.area]]\n[[setup.map.area.zone]]\nreach = 2\nheight = 1");
    let handles = scene.handles(&Explanation::default());
    let handle = handles.iter().find(|it| it.key == "setup.map.area.0.zone.0.middle").unwrap();
    assert_eq!(handle.owner, "setup.map.area.0");
    let edits = [handle.scaled(None, 1.5, None), handle.turned(glam::DVec3::Y, 30.0)];
    let edited = scene.with(Edit::all(edits)).unwrap();
    let value = |key: &str| edited.value(&format!("setup.map.area.0.zone.0.{key}")).as_f64();
    assert_eq!(["reach", "height", "angles.y"].map(value), [Some(3.0), Some(1.0), Some(30.0)]);
}

#[derive(Deserialize, JsonSchema)]
struct Stick {
    r#move: [f32; 2],
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Shared {
    capsule: Size,
}

counter!("rival", Rival, params: Shared, input: Stick, step: |_, params, input, cx| {
    cx.channel("height", params.capsule.height);
    cx.channel("forward_stick", input.r#move[1]);
});

#[test]
fn a_variant_of_another_system_gets_the_level_and_the_keys_that_both_have() {
    quarterstep_sim::register::<Rival>().unwrap();
    let text = "format = 1\nsystem = 'locomotion'\nduration = 2\nview.plots = ['speed']\n\
        params = { walk.speed = 4, capsule.height = 1.5 }\n[[level.box]]\n\
        [[input]]\nat = 1\nmove = [0, 0.5]\nlaunch = true\n";
    let ours = Document::from_text("ours", text).unwrap().scene().clone();
    let varied = |ours: &quarterstep_sim::Scene, set: &[&str]| {
        ours.varied(&Variant::new("rival", set.iter().map(|&it| it.to_owned()).collect()))
    };

    let theirs = varied(&ours, &["system=rival"]).unwrap();
    let take = Take::simulate(&theirs).unwrap();
    assert_eq!(take.level().triangles().len(), 12);
    assert_eq!(take.measure("max(height)").unwrap(), 1.5);
    assert_eq!(take.search("forward_stick == 0.5").unwrap(), [61..=120]);
    assert_eq!(ours.differences(&theirs)[0].key, "system");
    assert!(Take::simulate(&ours).unwrap().compare(&take).widest_gap > 0.5);

    assert_eq!(
        varied(&ours, &["capsule.height=2", "system = 'rival'"]).unwrap().value("capsule.height"),
        2
    );
    assert_says(varied(&ours, &["system=rivel"]).unwrap_err(), "did you mean `rival`?");
    // A number that the other stick has no room for is never dropped unseen.
    let rising = ours.with(Edit::set("input.0.move", vec![0, 0, 1])).unwrap();
    assert_says(varied(&rising, &["system=rival"]).unwrap_err(), "input.0.move");
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Gait {
    #[default]
    Trot,
}

#[derive(Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Varied {
    /// Ends a comment: */ #error
    #[default([1.0, 2.0, 3.0])]
    #[schemars(extend("unit" = "m", "role" = "offset"))]
    muzzle: [f32; 3],
    #[default("say \"hi\"\n")]
    greeting: String,
    gait: Gait,
}

counter!("exported", Exported, params: Varied, step: |tick, _, _, cx| {
    cx.channel("sometimes", (tick % 3 == 0).then_some(2.0)).unit("m");
});

#[test]
fn vectors_text_and_gaps_are_exported() {
    let take = take::<Exported>("");
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();

    take.export(Engine::Bevy, folder.path()).unwrap();
    assert_eq!(ron::from_str::<Varied>(&read("exported_default.ron")).unwrap(), Varied::default());

    take.export(Engine::Unreal, folder.path()).unwrap();
    let rows: serde_json::Value = serde_json::from_str(&read("ExportedParams.json")).unwrap();
    // Unreal's X is our forward, its Y our right and its Z our up, in centimetres.
    assert_eq!(
        ["MuzzleX", "MuzzleY", "MuzzleZ"].map(|name| rows[0][name].as_f64().unwrap()),
        [-300.0, 100.0, 200.0]
    );
    assert_eq!(rows[0]["Greeting"], Varied::default().greeting);
    let header = read("ExportedParams.h");
    assert_eq!(header.matches("/*").count(), header.matches("*/").count(), "{header}");
    assert_says(header, r#"FString Greeting = TEXT("say \u0022hi\u0022\u000a");"#);

    let trace = take.read_trace(&folder.path().join("exported_trace.csv"), Engine::Unreal).unwrap();
    assert_eq!(
        trace.search("sometimes == 2").unwrap().len(),
        take.search("sometimes == 2").unwrap().len()
    );
}

#[test]
fn a_parameter_that_an_engine_cannot_name_is_refused() {
    #[derive(Default, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    struct Params {
        lock: bool,
        signal: bool,
        #[serde(rename = "Title")]
        heading: String,
    }
    counter!("reserved", Reserved, params: Params);
    let take = take::<Reserved>("");
    let folder = tempfile::tempdir().unwrap();
    for (engine, key) in
        [(Engine::Unity, "lock"), (Engine::Godot, "signal"), (Engine::Unreal, "Title")]
    {
        assert_says(take.export(engine, folder.path()).unwrap_err(), &format!("params.{key}: "));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
