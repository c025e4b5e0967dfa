//! One mechanic in every language, against each other and against its closed form.

use glam::DVec3;
use quarterstep_sim::code::Language;
use quarterstep_sim::{Document, Edit, Take, Variant};
use serde_json::json;

use crate::runner::Runner;
use crate::{Folder, assert_is_pure, take_of};

/// A body rests this far above a floor.
const SKIN: f64 = 0.01;

fn widest_gap(take: &Take, expected: impl Fn(usize) -> DVec3, ticks: usize) -> f64 {
    let position = take.channel("position").unwrap();
    (1..=ticks).map(|tick| position.vector_at(tick).distance(expected(tick))).fold(0.0, f64::max)
}

#[test]
fn the_new_mechanic_agrees_in_every_language_and_with_the_parabola() {
    quarterstep_sim::register::<Runner>().unwrap();
    for language in Language::ALL {
        let folder = Folder::new();
        let scene =
            Document::write_new_mechanic(&folder.path("My Runner"), language).unwrap().remove(0);
        quarterstep_sim::trust(&folder.path(""));
        let mut document = Document::open(&scene).unwrap();
        assert_eq!(document.scene().system().name, "my_runner");
        let take = take_of(&document);
        assert_eq!(take.findings(), [], "{language:?}");
        assert!(take.check().unwrap().iter().all(|verdict| verdict.passed), "{language:?}");
        assert_is_pure(&document);

        // It starts to run at 0.2 s and jumps at 1.1 s, and is compared until just before it lands.
        for (rate, gravity) in [(30, 20.0), (60, 20.0), (240, 14.0)] {
            let edit = Edit::all([Edit::set("tick_rate", rate), Edit::set("gravity", gravity)]);
            let take = Take::simulate(&document.scene().with(edit).unwrap()).unwrap();
            let closed_form = |tick: usize| {
                let time = tick as f64 / f64::from(rate);
                let flight = (time - 1.1).max(0.0);
                let height = 8.0 * flight - 0.5 * gravity * flight * flight;
                DVec3::new(0.0, SKIN + height, -5.0 * (time - 0.2).max(0.0))
            };
            let landing = ((1.1 + 16.0 / gravity) * f64::from(rate)) as usize;
            let gap = widest_gap(&take, closed_form, landing - 1);
            assert!(gap < 0.001, "{language:?} at {rate} Hz is {gap} m off the parabola");
        }

        // Up a ramp, along a wall and over a moving piece, beside the same on the Rust trait.
        let pieces = [
            Edit::append("level.ramp", [json!({ "center": [0, 0.3, -11], "size": [5, 0.6, 3] })]),
            Edit::append(
                "level.box",
                [
                    json!({ "center": [0.9, 1, -3], "size": [0.5, 2, 4], "rotation": [0, 12, 0] }),
                    json!({ "center": [0, 0, -1.5], "size": [3, 0.1, 1], "motion": { "travel": [0, 0.1, 0], "period": 2 } }),
                ],
            ),
        ];
        document.apply(Edit::all(pieces)).unwrap();
        let take = take_of(&document);
        let variant = Variant::new("trait", vec!["system=runner_on_the_trait".to_owned()]);
        let reference = Take::simulate(&document.scene().varied(&variant).unwrap()).unwrap();
        let expected = reference.channel("position").unwrap();
        assert!(expected.vector_at(take.ticks()).x < -0.05, "the wall was not met");
        let gap = widest_gap(&take, |tick| expected.vector_at(tick), take.ticks());
        assert!(gap < 0.001, "{language:?} is {gap} m from the Rust system");
    }
}
