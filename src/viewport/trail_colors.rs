//! The colour of the trail at each tick, and what the colours mean.

use eframe::egui::Color32;
use quarterstep_sim::explain::Tone;
use quarterstep_sim::{Channel, ChannelKind};

use crate::figures::{figure, with_unit};
use crate::model::Session;
use crate::theme;

/// For states. The first is the trail's own, so that the usual state looks as usual.
const STATES: [Color32; 6] = [
    theme::TRAIL,
    Color32::from_rgb(255, 214, 150),
    Color32::from_rgb(120, 240, 232),
    Color32::from_rgb(190, 236, 120),
    Color32::from_rgb(255, 150, 170),
    Color32::from_rgb(170, 170, 170),
];

pub enum TrailColors<'a> {
    Plain(Color32),
    /// With the indices of the states that the take has, in the order that they come.
    States(&'a Channel, Vec<usize>),
    /// With the least and the greatest value.
    Scale(&'a Channel, [f64; 2]),
}

/// A vector counts as its length.
pub fn magnitude(channel: &Channel, tick: usize) -> f64 {
    match &channel.columns[..] {
        [only] => only.at(tick),
        _ => channel.vector_at(tick).length(),
    }
}

impl<'a> TrailColors<'a> {
    /// As the scene's `view.trail_color` has it.
    pub fn of(session: &'a Session) -> Self {
        let take = &session.shown().take;
        let name = session.scene().view().trail_color.as_deref();
        let Some(channel) = name.and_then(|name| take.channel(&session.of_focus(name, 0))) else {
            return Self::Plain(theme::TRAIL);
        };
        let values = (0..=take.ticks()).filter(|&tick| channel.has_value(tick));
        let values = values.map(|tick| magnitude(channel, tick));
        if let ChannelKind::State(_) = channel.kind {
            let mut seen = Vec::new();
            for state in values.map(|value| value as usize) {
                if !seen.contains(&state) {
                    seen.push(state);
                }
            }
            return Self::States(channel, seen);
        }
        let ends = values.fold([f64::NAN; 2], |[least, most], it| [least.min(it), most.max(it)]);
        Self::Scale(channel, ends)
    }

    pub fn at(&self, tick: usize) -> Color32 {
        match self {
            Self::Plain(color) => *color,
            Self::States(channel, _) | Self::Scale(channel, _) if !channel.has_value(tick) => {
                theme::DIM_TEXT
            }
            Self::States(channel, seen) => {
                let place =
                    seen.iter().position(|&state| state == magnitude(channel, tick) as usize);
                STATES[place.unwrap_or(0).min(STATES.len() - 1)]
            }
            Self::Scale(channel, [least, most]) => {
                let share = (magnitude(channel, tick) - least) / (most - least).max(1e-9);
                theme::color(Tone::Scale(share as f32))
            }
        }
    }

    /// The legend's rows for it, each with its colours.
    pub fn key(&self) -> Vec<(String, Vec<Color32>)> {
        match self {
            Self::Plain(_) => Vec::new(),
            Self::States(channel, seen) => {
                let ChannelKind::State(names) = channel.kind else { return Vec::new() };
                let name = |state: &usize| names.get(*state).unwrap_or(&"").replace('_', " ");
                let mut rows: Vec<_> =
                    seen.iter().zip(STATES).map(|(it, color)| (name(it), vec![color])).collect();
                if seen.len() > STATES.len() {
                    "any other".clone_into(&mut rows[STATES.len() - 1].0);
                }
                rows
            }
            Self::Scale(channel, ends) => {
                let [least, most] = ends.map(|end| figure((end * 10.0).round() / 10.0));
                let ramp = (0..5_u8).map(|step| theme::color(Tone::Scale(f32::from(step) / 4.0)));
                vec![(format!("{least} to {}", with_unit(&most, channel.unit)), ramp.collect())]
            }
        }
    }

    /// The legend's name for the trail.
    pub fn title(&self) -> Option<String> {
        let (Self::States(channel, _) | Self::Scale(channel, _)) = self else { return None };
        Some(format!("Trail, by {}", channel.name.rsplit('.').next()?.replace('_', " ")))
    }
}
