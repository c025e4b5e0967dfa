//! A level file's named objects: in steps, hidden, left out of collision, and by convention.

use std::fmt::Write;

use quarterstep_sim::explain::Reading;
use quarterstep_sim::{Document, Edit, LevelFile, ObjectSwitch, Take};

use crate::{HEAD, simulate, vector_at};

const MESH: &str = "level.mesh.0";
const DECKS: [(&str, f32); 3] = [("Floor", 0.0), ("Grate_03", 1.0), ("Roof", 8.0)];

/// A file of squares, each with a name and a height, and a scene that drops an actor from 4 m.
struct Decks(tempfile::TempDir);

impl Decks {
    fn new(decks: &[(&str, f32)]) -> Self {
        let mut text = String::new();
        for (name, y) in decks {
            writeln!(text, "o {name}\nusemtl paint_{y}").unwrap();
            writeln!(text, "v -9 {y} 9\nv 9 {y} 9\nv 9 {y} -9\nv -9 {y} -9").unwrap();
            // The first face has no area, so the level's numbers run behind the file's.
            writeln!(text, "f -4 -4 -3\nf -4 -3 -2\nf -4 -2 -1").unwrap();
        }
        let decks = Self(tempfile::tempdir().unwrap());
        std::fs::write(decks.file(), text).unwrap();
        decks
    }

    fn file(&self) -> std::path::PathBuf {
        self.0.path().join("decks.obj")
    }

    fn scene(&self, mesh_keys: &str) -> Document {
        let path = self.0.path().join("scene.toml");
        let setup = "duration = 2\n[setup]\nmode = 'walk'\nposition = [2, 4, 3]";
        let text = format!("{HEAD}{setup}\n[[level.mesh]]\npath = 'decks.obj'\n{mesh_keys}\n");
        std::fs::write(&path, text).unwrap();
        Document::open(&path).unwrap()
    }
}

#[track_caller]
fn assert_lands_at(take: &Take, height: f64) {
    let feet = vector_at(take, "feet", take.ticks()).y;
    assert!((feet - height).abs() < 0.03, "{feet}");
}

/// The height of each pair of triangles that is drawn, in the file's order.
fn drawn_heights(take: &Take) -> Vec<f32> {
    let triangles = take.level().drawn().into_iter().flat_map(|batch| batch.triangles);
    triangles.step_by(2).map(|corners| corners[0].y).collect()
}

#[test]
fn a_step_names_the_object_the_triangle_and_the_material() {
    let decks = Decks::new(&DECKS);
    let far_box = "[[level.box]]\ncenter = [40, 0, 0]";
    // A box has twelve triangles, and a moving body numbers its own.
    for (keys, first) in [
        ("", 2),
        (far_box, 14),
        ("motion.travel = [0.1, 0, 0]", 2),
        ("collision_off = ['Floor']", 0),
    ] {
        let take = simulate(&decks.scene(keys));
        let mut said = Vec::new();
        for tick in 1..=take.ticks() {
            for (name, reading) in take.explain(tick).steps.into_iter().flat_map(|it| it.values) {
                if let ("surface" | "material", Reading::Text(words)) = (name, reading) {
                    said.push(words);
                }
            }
        }
        said.sort();
        said.dedup();
        // The actor lands on the half of the square that has the greater x + z: its first.
        assert_eq!(said, [format!("Grate_03, triangle {first}"), "paint_1".into()], "{keys}");
    }
}

#[test]
fn hiding_changes_only_the_picture_and_collision_off_only_the_take() {
    let decks = Decks::new(&DECKS);
    let whole = simulate(&decks.scene(""));
    assert_lands_at(&whole, 1.0);
    assert_eq!(drawn_heights(&whole), [0.0, 1.0, 8.0]);

    let hidden = simulate(&decks.scene("hide = ['Grate_03', 'Roof']"));
    assert_eq!((hidden.hash(), drawn_heights(&hidden)), (whole.hash(), vec![0.0]));
    let [above, below] = [20.0, -20.0].map(|y| glam::vec3(2.0, y, 3.0));
    assert!(hidden.level().pick(above, below, 0.0, "").unwrap().1.y.abs() < 1e-4);

    let open = simulate(&decks.scene("collision_off = ['Grate_03']"));
    assert_lands_at(&open, 0.0);
    assert_eq!(drawn_heights(&open), [0.0, 1.0, 8.0]);
}

#[test]
fn what_is_drawn_of_a_plain_level_is_what_collides() {
    let decks = Decks::new(&DECKS);
    let placed = "scale = 0.5\nup = 'z'\ncenter = [700, 2, 3]\nrotation = [10, 20, 30]";
    let take = simulate(&decks.scene(placed));
    let [drawn] = &take.level().drawn()[..] else { panic!("one batch") };
    assert_eq!(drawn.triangles, take.level().triangles());
    let (model, indices) = drawn.source.as_ref().unwrap();
    let objects: Vec<_> =
        indices.iter().map(|&at| &*model.section_of(at).unwrap().object).collect();
    assert_eq!(objects, ["Floor", "Floor", "Grate_03", "Grate_03", "Roof", "Roof"]);
}

#[test]
fn conventions_apply_only_when_asked_for() {
    // Each name, whether it is then shown, and whether it collides.
    let expected = [
        ("floor", true, true),
        ("guide-noimp", false, false),
        ("nav-navmesh", false, false),
        ("Nav_NavMesh2", false, false),
        ("wall-colonly.001", false, true),
        ("ramp$convcolonly_big", false, true),
        ("blind-occonly", false, false),
        ("crate-col", true, true),
        ("noimpact_zone", true, true),
        ("door_02", true, false),
        ("door", true, true),
        ("UCX_door_02_00", false, true),
        ("Pillar", true, false),
        ("UBX_Pillar", false, true),
        ("rock_LOD0", true, true),
        ("rock_LOD1", false, false),
        ("tree_LOD2", true, true),
    ];
    let decks = Decks::new(&expected.map(|(name, ..)| (name, 0.0)));
    let plain = simulate(&decks.scene(""));
    assert!(plain.level().objects(MESH).iter().all(|it| it.is_shown && it.collides));

    let take = simulate(&decks.scene("conventions = true"));
    for (name, is_shown, collides) in expected {
        let object = take.level().objects(MESH).iter().find(|it| *it.name == *name).unwrap();
        assert_eq!((object.is_shown, object.collides), (is_shown, collides), "{name}");
    }
}

#[test]
fn a_level_that_is_imported_or_opened_starts_on_its_floor_and_not_its_navigation_mesh() {
    let decks = Decks::new(&[("floor", 0.0), ("guide-noimp", 3.0), ("nav-navmesh", 0.4)]);
    let opened = simulate(&Document::open(&decks.file()).unwrap());
    assert!(vector_at(&opened, "feet", 20).y.abs() < 0.03);

    let file = LevelFile::open(&decks.file()).unwrap();
    let fit = file.guess();
    assert_eq!((fit.scale, fit.conventions, file.marked_objects()), (1.0, true, 2));
    let mut document = decks.scene("");
    assert_lands_at(&simulate(&document), 3.0);
    document.apply(file.edit(document.scene(), fit, true).unwrap()).unwrap();
    assert_lands_at(&simulate(&document), 0.0);
}

#[test]
fn a_switch_overrides_a_convention_and_leaves_no_trace_once_it_is_back() {
    let decks = Decks::new(&[("floor", 0.0), ("nav-navmesh", 0.4)]);
    let mut document = decks.scene("conventions = true");
    let text = document.text().to_owned();
    let mut set = |switch: ObjectSwitch, index: usize, is_on: bool| {
        let take = simulate(&document);
        let object = &take.level().objects(MESH)[index];
        document.apply(switch.edit(document.scene(), MESH, &[object], is_on)).unwrap();
        (simulate(&document), document.text().to_owned())
    };
    assert_lands_at(&set(ObjectSwitch::Collides, 1, true).0, 0.4);
    assert_eq!(drawn_heights(&set(ObjectSwitch::Shown, 1, true).0), [0.0, 0.4]);
    assert_eq!(drawn_heights(&set(ObjectSwitch::Shown, 0, false).0), [0.4]);
    set(ObjectSwitch::Shown, 0, true);
    set(ObjectSwitch::Shown, 1, false);
    assert_eq!(set(ObjectSwitch::Collides, 1, false).1, text);
}

#[test]
fn a_wrong_name_is_refused_with_the_near_ones() {
    let decks = Decks::new(&DECKS);
    let error = |keys| Take::simulate(decks.scene(keys).scene()).err().unwrap().to_string();
    let unknown = error("hide = ['Grate_3']");
    assert!(unknown.contains("`Grate_3`") && unknown.contains("`Grate_03`"), "{unknown}");
    assert!(error("hide = ['Roof']\nshow = ['Roof']").contains("also in `level.mesh.0.hide`"));

    let mut document = decks.scene("");
    let all = DECKS.map(|(name, _)| name).to_vec();
    document.apply(Edit::set("level.mesh.0.collision_off", all)).unwrap();
    let take = simulate(&document);
    assert!(vector_at(&take, "feet", take.ticks()).y < -5.0);
}
