//! The modes, and the ways between them.
//!
//! Walk leads nowhere. Magboots and zero-G lead to each other, through timed transitions. The
//! blowtorch is entered from magboots and returns to it.

mod blowtorch;
mod landing;
mod launch;
mod schemes;
mod walking;
mod zero_g;

pub use super::data::mode_params::{
    BlowtorchParams, LandingParams, LaunchParams, Scheme, ZeroGParams,
};
pub use super::data::modes::{
    Cause, Decision, Flight, HeadingSource, Landing, Mode, Refusal, Transition,
};
use super::gait::{AnimationSet, Style};
use super::{Event, Params, State, Tick};
use crate::Observer;
use crate::collision::Collision;

impl Mode {
    /// The modes that this one leads to.
    pub fn exits(self) -> &'static [Self] {
        match self {
            Self::Walk => &[],
            Self::Magboots => &[Self::ZeroG, Self::Blowtorch],
            Self::ZeroG | Self::Blowtorch => &[Self::Magboots],
        }
    }

    /// The clips that it plays.
    pub fn animation_set(self, params: &Params) -> AnimationSet {
        match (self, params.walk.style) {
            (Self::Walk | Self::Magboots, Style::TurnToMove) => AnimationSet::TurnToMove,
            (Self::Walk, Style::Strafe) => AnimationSet::Strafe,
            (Self::Magboots, Style::Strafe) => AnimationSet::Magboots,
            (Self::ZeroG, _) => AnimationSet::ZeroG,
            (Self::Blowtorch, _) => AnimationSet::Blowtorch,
        }
    }
}

pub(super) fn step<W: Collision + ?Sized, O: Observer<Event>>(
    state: &mut State,
    tick: &mut Tick<W, O>,
) {
    // A button may ask for another mode, which may be refused.
    if let Some(to) = asked_for(state, tick) {
        let from = state.mode;
        let outcome = match (from, to) {
            _ if !from.exits().contains(&to) => Err(Refusal::NoRoute),
            _ if state.transition.is_some() => Err(Refusal::Busy),
            (_, Mode::ZeroG) => launch::begin(state),
            (Mode::ZeroG, _) => landing::begin_on_request(state, tick),
            (_, Mode::Blowtorch) => blowtorch::light(state, tick),
            _ => blowtorch::put_out(state),
        };
        tick.decide(from, to, outcome.map(|()| Cause::Pressed));
    }

    // A transition that is under way takes the place of the mode.
    if let Some(transition) = state.transition {
        match transition.landing {
            Some(pose) => landing::step(state, transition.progress, pose, tick),
            None => launch::step(state, transition.progress, tick),
        }
        return;
    }
    match state.mode {
        Mode::Walk | Mode::Magboots => walking::step(state, tick),
        Mode::ZeroG => zero_g::step(state, tick),
        Mode::Blowtorch => blowtorch::step(state, tick),
    }
}

/// The other mode that the buttons ask for.
fn asked_for<W: ?Sized, O>(state: &State, tick: &Tick<W, O>) -> Option<Mode> {
    match state.mode {
        Mode::Blowtorch if tick.pressed.torch => Some(Mode::Magboots),
        _ if tick.pressed.torch => Some(Mode::Blowtorch),
        Mode::ZeroG | Mode::Walk if tick.pressed.land => Some(Mode::Magboots),
        Mode::ZeroG => None,
        _ if tick.pressed.launch => Some(Mode::ZeroG),
        _ => None,
    }
}

impl<W: ?Sized, O: Observer<Event>> Tick<'_, W, O> {
    fn decide(&mut self, from: Mode, to: Mode, outcome: Result<Cause, Refusal>) {
        let decision = Decision { from, to, outcome };
        self.report.decision = Some(decision);
        self.observer.observe(|| Event::Decided(decision));
    }
}
