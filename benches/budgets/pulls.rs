//! Dragging the trail: a pointer goes to a place that can be reached, and each of its moves is one round.

use anyhow::{Context, Result};
use quarterstep_sim::lab::{Goal, Pull, Spot};
use quarterstep_sim::{Document, Edit, Take};

use crate::{report, samples_folder, timed};

const MOVES: u32 = 30;

pub fn drags() -> Result<()> {
    for (name, spot, change) in [
        ("magnet_gap", Spot::Landing(0), "force.strength=60"),
        ("magnet_gap", Spot::Tick(100), "force.strength=60"),
        ("script_jump", Spot::Peak(0), "height=2.4"),
        ("script_jump", Spot::Tick(84), "height=2.4"),
    ] {
        let document = Document::open(&samples_folder().join(format!("{name}.toml")))?;
        let scene = document.scene();
        let place =
            |edit| spot.place_in(&Take::simulate(&scene.with(edit)?)?).context("no such point");
        let from = place(Edit::all([]))?;
        let to = place(Edit::parse(scene, change)?)?;

        let mut pull = Pull::grab(scene, spot)?;
        let mut slowest = 0.0_f64;
        for step in 1..=MOVES {
            let goal = Goal::at(from.lerp(to, f64::from(step) / f64::from(MOVES)));
            slowest = slowest.max(timed(|| pull.round(goal)).0);
        }
        report(&format!("pull {name} {spot:?}: slowest solve"), slowest, "ms", 100.0);
        report(
            &format!("pull {name} {spot:?}: miss"),
            100.0 * pull.solve(Goal::at(to)).miss,
            "cm",
            5.0,
        );
    }
    Ok(())
}
