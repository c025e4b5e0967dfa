//! A platformer who attracts and repels magnets.
//!
//! A magnet offers a direction, from the sum of its six normals, and a strength. The player turns
//! those into a force. Kinds of magnet move the normals, reshape the strength, or push directly.

mod influence;
mod magnet;
mod params;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::collision::Collision;
use crate::platformer::{self, Push};
use crate::{Observer, slide};
pub use influence::{Direct, Influence, Probe};
pub use magnet::{Face, Kind, Magnet, Polarity};
pub use params::{
    DiagonalParams, ForceParams, JumpRepelParams, Params, PriorityParams, Reading, SafetyNetParams,
    SlideLaunchParams, SlideWallParams, SwingParams, WallParams,
};

/// All that the player remembers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct State {
    /// The body.
    pub player: platformer::State,
    /// What it is doing.
    pub polarity: Polarity,
    /// The magnets that it is in range of.
    pub visits: Vec<Visit>,
}

/// A stay in one magnet's range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Visit {
    /// The magnet's index.
    pub magnet: usize,
    /// How long it has lasted.
    pub seconds: f32,
}

/// One tick of the player's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// The stick and the jump.
    pub player: platformer::Input,
    /// Which of attract and repel is held.
    pub polarity: Polarity,
}

/// What happens in a tick, in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A magnet in range had its say.
    #[non_exhaustive]
    Influenced {
        /// Which, and for how long it has been in range.
        visit: Visit,
        /// Its effect.
        influence: Box<Influence>,
        /// What time priority multiplies that by.
        weight: f32,
    },
    /// A repel after a jump was given the speed that the jump had cost it.
    #[non_exhaustive]
    Compensated {
        /// Upward speed before and after.
        speeds: [f32; 2],
    },
    /// All the magnets together.
    #[non_exhaustive]
    Totalled {
        /// The body's middle.
        position: Vec3,
        /// The force, and any speed cap.
        push: Push,
    },
    /// Part of the move.
    Slide(slide::Event),
}

impl From<slide::Event> for Event {
    fn from(event: slide::Event) -> Self {
        Self::Slide(event)
    }
}

impl Input {
    /// These controls.
    pub fn new(player: platformer::Input, polarity: Polarity) -> Self {
        Self { player, polarity }
    }
}

impl State {
    /// A player at rest.
    pub fn new(feet: Vec3) -> Self {
        Self { player: platformer::State::new(feet), ..Self::default() }
    }

    /// What a magnet and its particles show, or `None` if the player is out of its range.
    pub fn shown_by(&self, params: &Params, magnet: &Magnet) -> Option<Polarity> {
        let shown =
            if magnet.kind.responds_to(self.polarity) { self.polarity } else { Polarity::Neutral };
        (magnet.distance(self.player.center(&params.player)) < magnet.range).then_some(shown)
    }

    /// Advances by one tick of `dt` seconds, and returns what the magnets did. `world` should have
    /// the magnets' boxes in it, if they are to be solid.
    pub fn step<W: Collision + ?Sized>(
        &mut self,
        params: &Params,
        magnets: &[Magnet],
        input: Input,
        world: &W,
        dt: f32,
        observer: &mut impl Observer<Event>,
    ) -> Push {
        let (position, before) = (
            self.player.center(&params.player),
            std::mem::replace(&mut self.polarity, input.polarity),
        );
        let probe = Probe {
            position,
            velocity: self.player.velocity,
            grounded: self.player.floor.is_some(),
            polarity: self.polarity,
        };
        self.note_visits(params, magnets, position, dt);

        let mut push = Push::default();
        for &visit in &self.visits {
            let magnet = &magnets[visit.magnet];
            let (influence, weight) =
                (magnet.influence(params, probe), self.weight(params, magnets, visit));
            push.acceleration += influence.total() * weight;
            push.slips |= influence.direct.iter().any(|(cause, _)| *cause == Direct::Centering);
            if magnet.kind == Kind::SlideLaunch && influence.distance < magnet.range {
                push.speed_cap = Some(params.slide_launch.max_speed);
            }
            observer.observe(|| Event::Influenced {
                visit,
                influence: Box::new(influence),
                weight,
            });
        }
        push.acceleration = push.acceleration.clamp_length_max(params.force.max);
        if params.jump_repel.enabled
            && self.polarity == Polarity::Repel
            && before != Polarity::Repel
        {
            self.compensate_for_jump(params, magnets, probe, observer);
        }
        observer.observe(|| Event::Totalled { position, push });
        self.player.step(&params.player, input.player, push, world, dt, observer);
        push
    }

    fn note_visits(&mut self, params: &Params, magnets: &[Magnet], position: Vec3, dt: f32) {
        let is_within =
            |magnet: &Magnet, margin: f32| magnet.distance(position) < magnet.range + margin;
        self.visits.retain(|visit| {
            magnets.get(visit.magnet).is_some_and(|m| is_within(m, params.priority.exit_margin))
        });
        self.visits.iter_mut().for_each(|visit| visit.seconds += dt);
        for (index, magnet) in magnets.iter().enumerate() {
            if is_within(magnet, 0.0) && self.visits.iter().all(|visit| visit.magnet != index) {
                self.visits.push(Visit { magnet: index, seconds: 0.0 });
            }
        }
    }

    /// Each magnet that was entered later, and is doing something, turns this one down.
    fn weight(&self, params: &Params, magnets: &[Magnet], visit: Visit) -> f32 {
        let priority = &params.priority;
        let outranks = |other: &&Visit| {
            priority.enabled
                && other.seconds < visit.seconds
                && magnets[other.magnet].kind.responds_to(self.polarity)
        };
        let handed_over = |other: &Visit| (other.seconds / priority.blend_time.max(1e-6)).min(1.0);
        self.visits
            .iter()
            .filter(outranks)
            .map(|other| 1.0 + (priority.older_weight - 1.0) * handed_over(other))
            .product()
    }

    /// Gives the upward speed that repelling from the ground would have built up by this height.
    fn compensate_for_jump(
        &mut self,
        params: &Params,
        magnets: &[Magnet],
        probe: Probe,
        observer: &mut impl Observer<Event>,
    ) {
        const SAMPLES: u8 = 8;
        let Some(rise) =
            self.player.jumped_from.take().map(|from| (self.player.feet.y - from).max(0.0))
        else {
            return;
        };
        let lift_at = |sample: u8| {
            let position =
                probe.position - Vec3::Y * rise * (f32::from(sample) + 0.5) / f32::from(SAMPLES);
            let force = |&visit: &Visit| {
                magnets[visit.magnet].influence(params, Probe { position, ..probe }).total()
                    * self.weight(params, magnets, visit)
            };
            self.visits.iter().map(force).sum::<Vec3>().clamp_length_max(params.force.max).y
        };
        let energy = ((0..SAMPLES).map(lift_at).sum::<f32>() / f32::from(SAMPLES)
            - params.player.gravity)
            * rise;
        let speeds = [self.player.velocity.y, (2.0 * energy.max(0.0)).sqrt()];
        if energy > 0.0 && speeds[1] > speeds[0] {
            self.player.velocity.y = speeds[1];
            observer.observe(|| Event::Compensated { speeds });
        }
    }
}
