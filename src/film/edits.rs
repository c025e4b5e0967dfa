//! A movie of edits to a script: each version beside the one before, with its changed lines marked.

use std::ops::Range;

use anyhow::{Context, Result};
use quarterstep_sim::code::Texts;

use crate::model::{Origin, Session};
use crate::viewport::{Excerpt, Studio};

/// The lines of `after`, from 1, between what it shares with `before` at its start and at its end.
fn changed_lines(before: &str, after: &str) -> Range<usize> {
    let [before, after] = [before, after].map(|text| text.lines().collect::<Vec<_>>());
    let start = before.iter().zip(&after).take_while(|(old, new)| old == new).count();
    let ends = before[start..].iter().rev().zip(after[start..].iter().rev());
    let end = ends.take_while(|(old, new)| old == new).count();
    start + 1..after.len() - end + 1
}

pub fn show(
    versions: &[String],
    version: usize,
    studio: &mut Studio,
    session: &mut Session,
) -> Result<()> {
    let file =
        session.scene().code().files().into_iter().next().context("the scene has no script")?;
    // A palette is made from frames of every version first, so they do not come in order.
    for played in [version.saturating_sub(1), version] {
        session.ghosts.all.retain(|ghost| ghost.origin != Origin::LastVersion);
        let typed = Texts::from([(file.clone(), versions[played].clone())]);
        session.use_code(session.scene().reread_code(&typed), version > 0);
        if let Some(broken) = session.coding.broken.take() {
            return Err(broken.error).context(format!("edit {played} does not load"));
        }
        session.wait_for_take()?;
    }

    // The first version shows the place where the first edit is about to be made.
    let edit = version.max(1).min(versions.len() - 1);
    let lines = changed_lines(&versions[edit.saturating_sub(1)], &versions[edit]);
    let marked = if version == 0 { 0..0 } else { lines.clone() };
    studio.excerpt =
        Some(Excerpt { file, text: versions[version].clone(), middle: lines.start, marked });
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::changed_lines;

    #[test]
    fn the_changed_lines_are_those_of_the_newer_text() {
        assert_eq!(changed_lines("a\nb\nc", "a\nX\nc"), 2..3);
        assert_eq!(changed_lines("a\nc", "a\nX\nY\nc"), 2..4);
        assert_eq!(changed_lines("a\na", "a\na\na"), 3..4);
        assert!(changed_lines("a\nb\nc", "a\nc").is_empty());
    }
}
