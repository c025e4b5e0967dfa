//! Makes a tick the start of its scene.

use serde_json::{Value, json};

use super::conditions::Conditions;
use crate::Edit;
use crate::scene::InputTrack;

/// Stores `state`, which is that at `tick`, and trims all that has a time to match.
pub(super) fn edit(conditions: &Conditions, tick: usize, state: Value) -> Edit {
    let scene = &conditions.scene;
    let shifted = |at: usize| scene.time_of(at.saturating_sub(tick));
    let mut edits = vec![Edit::set("duration", shifted(scene.ticks()))];

    for (index, expectation) in scene.common.expect.iter().enumerate() {
        for (key, time) in [("from", expectation.from), ("to", expectation.to)] {
            edits.extend(
                time.map(|t| {
                    Edit::set(&format!("expect.{index}.{key}"), shifted(scene.tick_at(t)))
                }),
            );
        }
    }
    let is_over =
        |index: &usize| scene.common.expect[*index].to.is_some_and(|to| scene.tick_at(to) < tick);
    edits.push(Edit::remove_items("expect", (0..scene.common.expect.len()).filter(is_over)));

    let bookmarks = scene.bookmarks().iter().enumerate();
    for (index, bookmark) in bookmarks.clone() {
        for (key, time) in [("at", Some(bookmark.at)), ("to", bookmark.to)] {
            edits.extend(time.map(|it| {
                Edit::set(&format!("bookmark.{index}.{key}"), shifted(scene.tick_at(it)))
            }));
        }
    }
    let past = bookmarks.filter(|(_, it)| scene.tick_at(it.to.unwrap_or(it.at)) < tick);
    edits.push(Edit::remove_items("bookmark", past.map(|(index, _)| index)));

    let callouts = scene.common.callout.iter().enumerate();
    for (index, callout) in callouts.clone() {
        for (key, time) in [("at", callout.at), ("from", callout.from), ("to", callout.to)] {
            edits.extend(time.map(|it| {
                Edit::set(&format!("callout.{index}.{key}"), shifted(scene.tick_at(it)))
            }));
        }
    }
    let past =
        callouts.filter(|(_, it)| it.at.or(it.to).is_some_and(|end| scene.tick_at(end) < tick));
    edits.push(Edit::remove_items("callout", past.map(|(index, _)| index)));
    let view = scene.view();
    edits.extend(view.moment.map(|it| Edit::set("view.moment", shifted(scene.tick_at(it)))));
    if !view.poses.is_empty() {
        let later = view.poses.iter().map(|&it| scene.tick_at(it)).filter(|&it| it >= tick);
        edits.push(Edit::set("view.poses", later.map(shifted).collect::<Vec<_>>()));
    }

    for list in ["input", "change"] {
        let (mut past, future): (Vec<_>, Vec<_>) =
            scene.entries_by_tick(list).into_iter().partition(|(at, _)| *at <= tick);
        edits.extend(
            future.iter().map(|(at, index)| Edit::set(&format!("{list}.{index}.at"), shifted(*at))),
        );
        // The newest past input entry stays, to say what is being held at the new start.
        if let Some((_, index)) = past.pop_if(|_| list == "input") {
            let frame = conditions.input.at(tick);
            let mut held =
                InputTrack::difference(scene.system().inputs, &vec![0.0; frame.len()], frame);
            held.insert("at".to_owned(), 0.0.into());
            edits.push(Edit::set(&format!("input.{index}"), held));
        }
        edits.push(Edit::remove_items(list, past.into_iter().map(|(_, index)| index)));
    }
    let params = scene.params_by_tick().into_iter().skip(1).rfind(|(from, _)| *from <= tick);
    edits.extend(params.map(|(_, params)| Edit::set("params", params)));

    let time = scene.time_of(scene.tick_at(scene.common.start.time) + tick);
    let start = json!({ "time": time, "origin": conditions.level.origin(), "state": state });
    edits.extend([Edit::remove("start"), Edit::set("start", start)]);
    Edit::all(edits)
}
