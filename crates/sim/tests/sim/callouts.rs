//! Callouts, against a jump whose figures are known.

use glam::dvec3;
use quarterstep_sim::{Callout, Take};

use crate::{all_samples, try_scene};

/// It leaves the ground at 6 m/s under 12 m/s², so it rises 1.5 m in half a second. It jumps twice.
fn callouts(entry: &str) -> Vec<Callout> {
    let presses = [0.5, 2.5].map(|at| {
        format!("[[input]]\nat = {at}\njump = true\n[[input]]\nat = {}\njump = false\n", at + 1.2)
    });
    let scene = format!(
        "duration = 4\ntick_rate = 1000\nparams.player = {{ jump_speed = 6, gravity = 12 }}\n\
         [[level.box]]\ncenter = [0, -0.5, 0]\nsize = [9, 1, 9]\n{}[[callout]]\n{entry}",
        presses.concat()
    );
    try_scene("magnets", &scene).unwrap().callouts(None, 200)
}

#[test]
fn a_dimension_line_at_a_peak_gives_the_jumps_height() {
    let found = callouts("text = '{length}'\npeak = 'player.position.y'\nto = 2\nheight_over = 0");
    assert_eq!(found.len(), 1);
    let height: f64 = found[0].text.as_ref().unwrap().parse().unwrap();
    assert!((height - 1.5).abs() < 0.03, "{height}");
    assert!(found[0].place.distance(dvec3(0.0, 1.5, 0.0)) < 0.03, "{found:?}");
    assert_eq!(found[0].line_to, Some(found[0].place.with_y(0.0)));
}

#[test]
fn a_condition_is_pinned_each_time_that_it_begins_to_hold() {
    let found = callouts("text = '{time} s'\nwhen = 'player.velocity.y > 1'");
    let texts: Vec<_> = found.into_iter().map(|it| it.text.unwrap()).collect();
    assert_eq!(texts, ["0.5 s", "2.5 s"]);
    assert_eq!(callouts("text = 'never'\nwhen = 'player.position.y > 2'"), []);
}

#[test]
fn with_no_time_it_goes_with_the_playhead_within_its_range() {
    assert_eq!(callouts("text = '{tick}, {max(time)}'\nto = 1")[0].text, Ok("200, 1".into()));
    assert_eq!(callouts("text = 'later'\nfrom = 1"), []);
}

#[test]
fn a_mistake_is_shown_with_its_cause() {
    for (entry, cause) in [
        ("text = '{player.sped}'", "player.speed"),
        ("text = '{time'", "a brace is not closed"),
        ("text = ''\nat = 1\npeak = 'time'", "only one of"),
        ("text = ''\nchannel = 'head'", "unknown position"),
    ] {
        let error = callouts(entry)[0].text.clone().unwrap_err().to_string();
        assert!(error.contains(cause), "{entry}: {error}");
    }
}

#[test]
fn every_sample_has_a_tour_and_each_of_its_callouts_shows_at_its_moment() {
    for sample in all_samples() {
        let scene = sample.scene();
        let name = scene.name();
        assert!(!scene.tour().is_empty(), "{name}");
        let tick = scene.view().tick.or(scene.view().moment.map(|at| scene.tick_at(at)));
        let tick = tick.unwrap_or_else(|| panic!("{name} names no moment"));

        let mut shown = Take::simulate(scene).unwrap().callouts(None, tick);
        for variant in scene.variants() {
            let ghost = Take::simulate(&scene.varied(variant).unwrap()).unwrap();
            shown.extend(ghost.callouts(Some(&variant.name), tick));
        }
        let written = scene.value("callout").as_array().map_or(0, Vec::len);
        assert!(shown.len() >= written, "{name}: {shown:?}");
        assert!(shown.iter().all(|callout| callout.text.is_ok()), "{name}: {shown:?}");
    }
}
