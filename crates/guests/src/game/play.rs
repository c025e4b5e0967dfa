//! A person plays the game in Godot's own window.

use glam::DVec3;
use quarterstep_sdk::host::{Entry, Recorder, Sample};
use quarterstep_sdk::{Error, Result};

use super::link::Message;
use super::{Game, Given};
use crate::recording::Player;

pub struct Played {
    /// For each step, one number for each control.
    pub held: Vec<Vec<f32>>,
    /// Where the followed body was on each tick, in file coordinates.
    pub path: Vec<Option<DVec3>>,
    /// How it ended, unless it quit or was told to.
    pub failure: Option<Error>,
}

/// Picks one position out of a frame.
struct Picker<'a> {
    channel: &'a str,
    place: Option<DVec3>,
}

impl Recorder for Picker<'_> {
    fn channel(&mut self, entry: &Entry) {
        if let Sample::Position(Some(place)) = entry.sample
            && entry.name == self.channel
        {
            self.place = Some(place.as_dvec3());
        }
    }

    fn finding(&mut self, _: &'static str, _: &str, _: &str) {}
}

impl Game {
    /// Returns once the game has ended, has made `most_ticks`, or `should_stop`.
    pub fn play(
        &self,
        given: &Given,
        most_ticks: usize,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Played> {
        let (mut link, reel) = self.launcher.in_window(given.rate, &self.job("play", given))?;
        let mut played = Played { held: Vec::new(), path: Vec::new(), failure: None };
        while reel.frames() <= most_ticks && !should_stop() {
            match link.poll(&reel) {
                Ok(Some(Message::Held(numbers))) => played.held.push(numbers),
                Ok(Some(Message::Quit)) => break,
                Ok(_) => {}
                // What was played up to a crash is the way to reproduce it.
                Err(error) => {
                    played.failure = Some(error);
                    break;
                }
            }
        }
        if played.held.is_empty() {
            return Err(played.failure.unwrap_or_else(|| link.failure("nothing was played")));
        }
        drop(link);

        let player = Player::new(reel.clone(), reel.axes(), DVec3::ZERO);
        for frame in 0..reel.frames() {
            let mut picker = Picker { channel: self.description.trail, place: None };
            player.record_frame(frame, &mut picker)?;
            played.path.push(picker.place);
        }
        Ok(played)
    }
}
