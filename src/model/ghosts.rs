//! Other takes that play beside the scene's own.

use std::cell::OnceCell;
use std::sync::Arc;

use quarterstep_sim::code::Code;
use quarterstep_sim::explain::Tone;
use quarterstep_sim::lab::{Axis, Comparison, Difference};
use quarterstep_sim::{Document, Edit, Error, Result, Scene, Simulator, Take, Variant};
use serde_json::json;

use super::explainer::{Moment, Place};
use super::simulation::simulator;
use super::task::Wake;
use crate::figures::plain;

/// Orange is left for the scene's own plots.
const TONES: [Tone; 7] =
    [Tone::Pink, Tone::Green, Tone::Yellow, Tone::Blue, Tone::Scale(0.0), Tone::Red, Tone::Grey];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A take as it once was. Later edits leave it alone.
    Pinned,
    /// The scene with some values changed. It follows every other edit.
    Tried,
    /// The same, but kept in the scene's file.
    Stored,
    /// What a game logged.
    Trace,
    /// The scene as the last version of its script or library plays it.
    LastVersion,
}

/// What can be done to one ghost.
#[derive(Clone, Debug, PartialEq)]
pub enum GhostAction {
    Toggle,
    Rename(String),
    Remove,
    /// Keeps it in the scene's file.
    Store,
    /// Makes its values the scene's own.
    Adopt,
}

pub struct Ghost {
    pub variant: Variant,
    pub origin: Origin,
    pub tone: Tone,
    pub shown: bool,
    pub take: Option<Arc<Take>>,
    pub failure: Option<Error>,
    pub differences: Vec<Difference>,
    /// Its actor, at the time of the explanation on screen.
    pub figure: Option<Moment>,
    /// What the explainer knows it by, as ghosts come and go.
    id: u64,
    simulator: Option<Simulator>,
    /// The scene that it was last set against.
    base: Option<Arc<Scene>>,
    report: OnceCell<Report>,
    /// That last version.
    code: Option<Code>,
    /// Whether it makes the same take as the newest, once that is known.
    coincides: Option<bool>,
}

/// A ghost against the scene's own take.
pub struct Report {
    pub comparison: Comparison,
    /// One for each of the take's telling metrics, or NaN.
    pub metrics: Vec<f64>,
    /// How many of the scene's expectations it fails, if it has the channels to tell.
    pub failures: Option<usize>,
}

impl Ghost {
    /// Whether it could differ from the scene's own take.
    pub fn is_distinct(&self) -> bool {
        if self.origin == Origin::LastVersion {
            return self.coincides != Some(true);
        }
        self.origin == Origin::Trace || !self.differences.is_empty()
    }

    pub fn report(&self, own: &Take) -> Option<&Report> {
        let take = self.take.as_ref()?;
        let measure =
            |metric: &String| take.measure_against(own.scene(), metric).unwrap_or(f64::NAN);
        Some(self.report.get_or_init(|| {
            Report {
                comparison: own.compare(take),
                metrics: own.telling_metrics().iter().map(measure).collect(),
                failures: take
                    .check_against(own.scene())
                    .ok()
                    .map(|checks| checks.iter().filter(|it| !it.passed).count()),
            }
        }))
    }

    /// The changes that turn the scene into it, if single values can.
    pub fn as_variant(&self) -> Option<Variant> {
        let set = self
            .differences
            .iter()
            .map(|it| it.is_settable.then(|| format!("{}={}", it.key, it.theirs)));
        match self.origin {
            Origin::Pinned => Some(Variant::new(&self.variant.name, set.collect::<Option<_>>()?)),
            Origin::Trace | Origin::LastVersion => None,
            _ => Some(self.variant.clone()),
        }
    }

    fn follow(&mut self, scene: &Arc<Scene>, playhead: usize) {
        if self.base.replace(scene.clone()).is_some_and(|base| Arc::ptr_eq(&base, scene)) {
            return;
        }
        if let (Some(code), Some(simulator)) = (&self.code, &mut self.simulator) {
            // If the scene now sets what that version does not have, its last take stays.
            if let Ok(own) = scene.with_code(code) {
                self.differences = scene.differences(&own);
                simulator.request(&own, playhead);
            }
            return;
        }
        let own = match (&mut self.simulator, &self.take) {
            (Some(simulator), _) => {
                scene.varied(&self.variant).inspect(|it| simulator.request(it, playhead))
            }
            (None, pinned) => Ok(pinned.as_deref().map_or(scene, Take::scene).clone()),
        };
        match own {
            Ok(_) if self.origin == Origin::Trace => {}
            Ok(own) => self.differences = scene.differences(&own),
            Err(error) => self.accept(Err(error)),
        }
    }

    fn accept(&mut self, result: Result<Take>) {
        self.failure = result.as_ref().err().cloned();
        self.report = OnceCell::new();
        self.coincides = None;
        self.take = result.ok().map(Arc::new);
    }
}

pub struct Ghosts {
    pub all: Vec<Ghost>,
    /// How many there have ever been.
    added: u64,
    wake: Wake,
}

impl Ghosts {
    pub fn new(wake: Wake) -> Self {
        Self { all: Vec::new(), added: 0, wake }
    }

    /// Those to draw. One that is no different would only hide the actor.
    pub fn visible(&self) -> impl Iterator<Item = (&Ghost, &Take)> {
        let shown = self.all.iter().filter(|ghost| ghost.shown && ghost.is_distinct());
        shown.filter_map(|ghost| Some((ghost, ghost.take.as_deref()?)))
    }

    fn add(&mut self, variant: Variant, origin: Origin, take: Option<Arc<Take>>) {
        let is_free = |tone: &Tone| self.all.iter().all(|ghost| ghost.tone != *tone);
        let tone = TONES.into_iter().find(is_free).unwrap_or(Tone::Grey);
        let simulator = take.is_none().then(|| simulator(&self.wake));
        self.added += 1;
        self.all.push(Ghost {
            variant,
            origin,
            tone,
            shown: true,
            take,
            failure: None,
            differences: Vec::new(),
            figure: None,
            id: self.added,
            simulator,
            base: None,
            report: OnceCell::new(),
            code: None,
            coincides: None,
        });
    }

    pub fn pin(&mut self, take: Arc<Take>) -> Result<()> {
        if self.all.len() >= Scene::MOST_VARIANTS {
            return Err(Error::new(format!(
                "There can be {} ghosts. Remove one first.",
                Scene::MOST_VARIANTS
            )));
        }
        let mut names =
            ["Baseline".to_owned()].into_iter().chain((2..).map(|number| format!("Pin {number}")));
        let name = names.find(|name| self.all.iter().all(|ghost| ghost.variant.name != *name));
        self.add(Variant::new(&name.unwrap_or_default(), Vec::new()), Origin::Pinned, Some(take));
        Ok(())
    }

    /// It takes the place of any earlier version's. `take` is its own, if that is whole, and `scene`
    /// is the same scene with the newest code.
    pub fn keep_last_version(&mut self, code: Code, take: Option<Arc<Take>>, scene: &Arc<Scene>) {
        self.all.retain(|ghost| ghost.origin != Origin::LastVersion);
        self.add(Variant::new("Last version", Vec::new()), Origin::LastVersion, None);
        let Some(ghost) = self.all.last_mut() else { return };
        ghost.code = Some(code);
        if let Some(take) = take {
            ghost.differences = scene.differences(take.scene());
            ghost.base = Some(scene.clone());
            ghost.take = Some(take);
        }
    }

    /// An edit that only adds a debug line moves nothing, and its ghost would only hide the actor.
    pub fn set_against(&mut self, own: &Take) {
        for ghost in self.all.iter_mut().filter(|ghost| ghost.origin == Origin::LastVersion) {
            if let (None, Some(take)) = (ghost.coincides, &ghost.take) {
                ghost.coincides = Some(own.compare(take).first_divergence.is_none());
            }
        }
    }

    pub fn add_trace(&mut self, name: &str, trace: Take) {
        self.add(Variant::new(name, Vec::new()), Origin::Trace, Some(Arc::new(trace)));
    }

    /// A take that cannot be made again, or not at once. It takes the place of the last such.
    pub fn keep_as_before(&mut self, take: Arc<Take>) {
        const NAME: &str = "Before";
        self.all.retain(|ghost| ghost.origin != Origin::Pinned || ghost.variant.name != NAME);
        self.add(Variant::new(NAME, Vec::new()), Origin::Pinned, Some(take));
    }

    /// The last time that a game ran. It takes the place of the time before.
    pub fn keep_last_run(&mut self, take: Arc<Take>) {
        const NAME: &str = "Last run";
        self.all.retain(|ghost| ghost.origin != Origin::Trace || ghost.variant.name != NAME);
        self.add(Variant::new(NAME, Vec::new()), Origin::Trace, Some(take));
    }

    /// These take the place of any that were being tried before.
    pub fn try_out(&mut self, variants: Vec<Variant>) {
        self.all.retain(|ghost| ghost.origin != Origin::Tried);
        for variant in variants {
            if self.all.iter().all(|ghost| ghost.variant != variant) {
                self.add(variant, Origin::Tried, None);
            }
        }
    }

    /// Tries one for each choice of a key.
    pub fn try_each_choice(&mut self, scene: &Scene, key: &str) -> Result<()> {
        let choices = Axis::choices(scene, key)?.values;
        let variant = |choice: String| Variant::new(&choice, vec![format!("{key}={choice}")]);
        self.try_out(choices.iter().map(plain).map(variant).collect());
        Ok(())
    }

    /// A stored ghost is changed by editing the document.
    pub fn act(
        &mut self,
        index: usize,
        action: GhostAction,
        document: &mut Document,
    ) -> Result<()> {
        let scene = document.scene().clone();
        let Some(ghost) = self.all.get_mut(index) else { return Ok(()) };
        let is_own_entry = |it: &Variant| *it == ghost.variant && ghost.origin == Origin::Stored;
        let entry = scene.variants().iter().position(is_own_entry);
        let variant =
            || ghost.as_variant().ok_or(Error::new("It differs in more than single values."));
        match (action, entry) {
            (GhostAction::Toggle, _) => ghost.shown ^= true,
            (GhostAction::Rename(name), Some(entry)) => {
                document.apply(Edit::set(&format!("variant.{entry}.name"), name))?;
            }
            (GhostAction::Rename(name), None) => ghost.variant.name = name,
            (GhostAction::Remove, Some(entry)) => {
                document.apply(Edit::remove(&format!("variant.{entry}")))?;
            }
            (GhostAction::Remove, None) => _ = self.all.remove(index),
            (GhostAction::Store, _) => {
                document.apply(Edit::append("variant", [json!(variant()?)]))?;
                self.all.remove(index);
            }
            (GhostAction::Adopt, _) => {
                let mut edits = Vec::new();
                for assignment in &variant()?.set {
                    edits.push(Edit::parse(&scene, assignment)?);
                }
                document.apply(Edit::all(edits))?;
            }
        }
        Ok(())
    }

    /// Has those that follow the scene read its files again.
    pub fn restart(&mut self) {
        for ghost in self.all.iter_mut().filter(|ghost| ghost.simulator.is_some()) {
            (ghost.simulator, ghost.base) = (Some(simulator(&self.wake)), None);
        }
    }

    /// Call it when the scene's own take changes.
    pub fn forget_reports(&mut self) {
        for ghost in &mut self.all {
            ghost.report = OnceCell::new();
            ghost.coincides = None;
        }
    }

    /// Keeps up with the scene, and collects what their simulators have made.
    pub fn follow(&mut self, scene: &Arc<Scene>, playhead: usize) {
        self.all.retain(|ghost| {
            ghost.origin != Origin::Stored || scene.variants().contains(&ghost.variant)
        });
        for variant in scene.variants() {
            if !self
                .all
                .iter()
                .any(|ghost| ghost.origin == Origin::Stored && ghost.variant == *variant)
            {
                self.add(variant.clone(), Origin::Stored, None);
            }
        }
        for ghost in &mut self.all {
            ghost.follow(scene, playhead);
            if let Some(result) = ghost.simulator.as_mut().and_then(Simulator::poll) {
                ghost.accept(result);
            }
        }
    }

    pub fn are_simulating(&self) -> bool {
        self.all.iter().filter_map(|ghost| ghost.simulator.as_ref()).any(Simulator::is_busy)
    }

    /// Blocks until every take is whole.
    pub fn wait(&mut self) {
        for ghost in &mut self.all {
            while let Some(result) = ghost.simulator.as_mut().and_then(Simulator::wait) {
                ghost.accept(result);
            }
        }
    }

    /// Where each visible one is at the time of a tick of the scene's own take.
    pub(super) fn places_beside(&self, own: &Take, tick: usize) -> Vec<(u64, Place)> {
        let place = |(ghost, take): (&Ghost, &Take)| {
            Some((ghost.id, Place { take: ghost.take.clone()?, tick: take.tick_beside(own, tick) }))
        };
        self.visible().filter_map(place).collect()
    }

    pub(super) fn show_figures(&mut self, mut figures: Vec<(u64, Moment)>) {
        for ghost in &mut self.all {
            let index = figures.iter().position(|(id, _)| *id == ghost.id);
            ghost.figure = index.map(|index| figures.swap_remove(index).1);
        }
    }
}
