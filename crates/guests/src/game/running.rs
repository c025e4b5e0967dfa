//! A game at one tick of a take. Its whole state is the run that it belongs to.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use quarterstep_sdk::explain::Explanation;
use quarterstep_sdk::host::{self, Entry, Held, Recorder, Runner, Sample};
use quarterstep_sdk::{Result, Tick};
use serde_json::Value;

use super::run::Run;
use super::survey::Survey;
use crate::recording::{Axes, Player};

/// The states of a character's `contact` channel.
const CONTACTS: [&str; 4] = ["floor", "wall", "ceiling", "air"];

#[derive(Clone)]
pub struct Running {
    run: Arc<Run>,
    origin: DVec3,
    followed: Arc<Followed>,
}

/// The channels of the body that leaves the trail.
pub struct Followed {
    position: String,
    /// The name of the player, and from its position to its feet.
    player: Option<(String, Vec3)>,
}

/// Adds the player's feet, and leaves out what says nothing when every frame is as long as the next.
struct Amended<'a> {
    followed: &'a Followed,
    recorder: &'a mut dyn Recorder,
}

impl Followed {
    pub fn of(survey: &Survey) -> Self {
        let player = survey.player.as_ref().map(|it| (it.name.clone(), Vec3::Y * it.bottom));
        Self { position: super::describe::trail(survey), player }
    }
}

impl Amended<'_> {
    fn write_own(&mut self, channel: &str, unit: &str, doc: &str, sample: Sample) {
        if let Some((player, _)) = &self.followed.player {
            let name = &format!("{player}.{channel}");
            self.recorder.channel(&Entry { name, unit, doc, limit: None, sample });
        }
    }

    /// The detectors need these from the start, even if the player comes later.
    fn begin_channels(&mut self) {
        let name = &self.followed.position.clone();
        self.channel(&Entry {
            name,
            unit: "m",
            doc: "",
            limit: None,
            sample: Sample::Position(None),
        });
        for contact in CONTACTS.map(Some).into_iter().chain([None]) {
            self.write_own(
                "contact",
                "",
                "What it touched in its last move.",
                Sample::Word(contact),
            );
        }
        let doc = "1 if its middle has just crossed a surface that should stop it.";
        self.write_own("passed_through", "", doc, Sample::Number(None));
    }
}

impl Recorder for Amended<'_> {
    fn channel(&mut self, entry: &Entry) {
        if entry.name == "frame_time" {
            return;
        }
        self.recorder.channel(entry);
        if let (Sample::Position(place), Some((_, down))) = (entry.sample, &self.followed.player)
            && entry.name == self.followed.position
        {
            let feet = Sample::Position(place.map(|place| place + *down));
            self.write_own("feet", "m", "Under its position, and as low as its shapes.", feet);
        }
    }

    fn finding(&mut self, kind: &'static str, channel: &str, message: &str) {
        self.recorder.finding(kind, channel, message);
    }
}

impl Running {
    pub fn new(run: Arc<Run>, origin: DVec3, followed: Followed) -> Self {
        Self { run, origin, followed: Arc::new(followed) }
    }

    fn player(&self) -> Player {
        let axes: Axes = self.run.reel.axes();
        Player::new(self.run.reel.clone(), axes, self.origin)
    }
}

impl Runner for Running {
    fn fork(&self) -> Box<dyn Runner> {
        Box::new(self.clone())
    }

    fn look_ahead(
        &mut self,
        coming: &mut dyn Iterator<Item = (Tick, Held)>,
        _: bool,
    ) -> Result<()> {
        for (tick, held) in coming {
            let index = host::index_of(&tick);
            if index != self.run.planned() + 1 || !self.run.plan(index, held.numbers) {
                break;
            }
        }
        Ok(())
    }

    fn step(
        &mut self,
        tick: &Tick,
        held: Held,
        _: Option<&mut dyn Recorder>,
        _: Option<&mut Explanation>,
    ) -> Result<()> {
        let index = host::index_of(tick);
        // Driving from the middle of a take gives other input than the run had.
        while !(self.run.plan(index, held.numbers) && self.run.wait_for(index)?) {
            self.run = self.run.again(index - 1)?;
        }
        Ok(())
    }

    fn record(&self, tick: &Tick, recorder: &mut dyn Recorder) {
        let mut amended = Amended { followed: &self.followed, recorder };
        if host::index_of(tick) == 0 {
            amended.begin_channels();
        }
        self.player().record(tick, &mut amended);
    }

    fn draw(&self, tick: &Tick, explanation: &mut Explanation) -> Result<()> {
        self.player().draw(tick, explanation)
    }

    fn save(&self) -> Option<Result<Value, String>> {
        Some(Err("a game can only be run from its start".to_owned()))
    }

    fn weight(&self) -> Option<usize> {
        Some(size_of::<Self>())
    }
}
