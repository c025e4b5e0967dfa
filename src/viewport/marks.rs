//! Which of an explanation's shapes are drawn, and how, given the layers and the selected step.

use std::collections::BTreeSet;
use std::ops::Range;

use quarterstep_sim::explain::{Emphasis, Explanation, Mark, Shape};

use super::sketch::Pen;
use crate::theme;

/// The alpha and the width of a plain shape.
const NORMAL: (f32, f32) = (1.0, 1.6);

/// With a step selected, the tick is shown as it stood then: that step stands out, the ones before
/// it are dimmed, and the ones after it have not happened yet.
pub struct Visible<'a> {
    marks: &'a [Mark],
    /// The selected step, and its descendants.
    span: Option<Range<usize>>,
    hidden: &'a BTreeSet<&'static str>,
    /// A layer that not even the selected step shows.
    banned: Option<&'static str>,
    /// While changes are shown, whether each step is one of those.
    changed: Option<Vec<bool>>,
    /// The layers that the selected step has stand-ins for.
    replaced: BTreeSet<&'static str>,
}

/// For each step, whether it is one of these.
pub fn flags(explanation: &Explanation, steps: impl Iterator<Item = usize>) -> Vec<bool> {
    let mut flags = vec![false; explanation.steps.len()];
    steps.for_each(|step| flags[step] = true);
    flags
}

/// Whether a mark shows where its step is, with no words or outlines that would crowd several steps.
pub fn is_plain_picture(mark: &Mark) -> bool {
    let is_thin = matches!(mark.shape, Shape::Line(..) | Shape::Arrow(..) | Shape::Point(_));
    !mark.stands_in
        && (is_thin || !mark.only_when_selected && !matches!(mark.shape, Shape::Label(..)))
}

impl<'a> Visible<'a> {
    pub fn new(
        explanation: &'a Explanation,
        selected: Option<usize>,
        hidden: &'a BTreeSet<&'static str>,
        banned: Option<&'static str>,
    ) -> Self {
        let span = selected.and_then(|step| explanation.steps.get(step)).map(|it| it.span.clone());
        let marks = &explanation.marks[..];
        let own = selected.iter().flat_map(|_| marks).filter(|mark| mark.step == selected);
        let replaced = own.filter(|mark| mark.stands_in).map(|mark| mark.layer).collect();
        Self { marks, span, hidden, banned, changed: None, replaced }
    }

    /// Makes the shapes of these steps stand out, and dims the other steps'.
    pub fn picking_out(
        self,
        explanation: &Explanation,
        steps: impl Iterator<Item = usize>,
    ) -> Self {
        Self { changed: Some(flags(explanation, steps)), ..self }
    }

    /// In the order of drawing, which has the selected step's last.
    pub fn for_each(&self, mut visit: impl FnMut(&'a Mark, Pen)) {
        // There are few layers and thousands of marks, so each name is looked up once.
        let (mut layers, mut selected) = (Vec::<(&str, Option<bool>)>::new(), Vec::new());
        for mark in self.marks {
            let is_hidden = match layers.iter().find(|it| std::ptr::eq(it.0, mark.layer)) {
                Some(known) => known.1,
                None => {
                    let is_allowed = self.banned != Some(mark.layer);
                    layers.push((mark.layer, is_allowed.then(|| self.hidden.contains(mark.layer))));
                    layers[layers.len() - 1].1
                }
            };
            let is_selected = self.span.as_ref().is_some_and(|span| mark.step == Some(span.start));
            match is_hidden.and_then(|is_hidden| self.pen(mark, is_selected, is_hidden)) {
                Some(pen) if is_selected => selected.push((mark, pen)),
                Some(pen) => visit(mark, pen),
                None => {}
            }
        }
        selected.into_iter().for_each(|(mark, pen)| visit(mark, pen));
    }

    #[inline(always)]
    fn pen(&self, mark: &Mark, is_selected: bool, is_hidden: bool) -> Option<Pen> {
        if mark.stands_in && is_hidden || mark.step.is_none() && self.replaced.contains(mark.layer)
        {
            return None;
        }
        let has_changed = self.changed.as_ref().zip(mark.step).map(|(changed, step)| changed[step]);
        let stands_out = has_changed == Some(true) && is_plain_picture(mark);
        if !is_selected && (mark.only_when_selected && !stands_out || is_hidden) {
            return None;
        }
        if !is_selected && stands_out {
            return Some(Pen { on_top: true, ..Pen::new(theme::color(mark.tone), 1.0, 2.6) });
        }
        let (alpha, width) = match mark.emphasis {
            Emphasis::Trace => (0.17, 1.0),
            Emphasis::Faint => (0.42, 1.0),
            Emphasis::Strong if matches!(mark.shape, Shape::Arrow(..)) => (1.0, 3.6),
            Emphasis::Strong => (1.0, 2.8),
            Emphasis::Normal => NORMAL,
            _ => NORMAL,
        };
        let (alpha, width) = match (mark.step, &self.span) {
            _ if is_selected => (1.0, f32::max(width, 1.6) + 0.7),
            (Some(step), Some(span)) if step >= span.end => return None,
            (Some(step), Some(span)) if step < span.start && mark.emphasis != Emphasis::Strong => {
                (0.6 * alpha, width)
            }
            _ => (alpha, width),
        };
        let alpha = if has_changed == Some(false) && !is_selected { 0.4 * alpha } else { alpha };
        let on_top = is_selected || mark.emphasis == Emphasis::Strong;
        Some(Pen { on_top, ..Pen::new(theme::color(mark.tone), alpha, width) })
    }
}
