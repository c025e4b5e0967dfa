//! What needs a take's insides.

use super::Take;
use crate::{Document, Result};

#[test]
fn a_small_budget_thins_keyframes_and_loses_no_tick() -> Result<()> {
    let text = "format = 1\nsystem = 'locomotion'\nduration = 10\n\
        [[level.box]]\ncenter = [0, -0.5, 0]\nsize = [90, 1, 90]\n[[input]]\nat = 0\nmove = [0, 1]\n";
    let thinned = |budget| -> Result<Take> {
        let mut take = Take::begin(Document::from_text("test", text)?.scene())?;
        take.run.keyframes.interval = 1;
        take.run.keyframes.budget = budget;
        take.advance_to(600);
        Ok(take)
    };
    let full = thinned(usize::MAX)?;
    let thin = thinned(20_000)?;
    assert_eq!(full.run.keyframes.ticks().len(), 601);
    assert_eq!(thin.hash(), full.hash());
    let kept = thin.run.keyframes.ticks().len();
    assert!(kept < 100, "{kept}");
    for tick in (0..=600).step_by(7) {
        assert!(thin.explain(tick) == full.explain(tick), "tick {tick}");
    }
    Ok(())
}
