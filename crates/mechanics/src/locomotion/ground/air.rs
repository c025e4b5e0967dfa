//! Rising and falling under gravity.

use super::{Ground, Stance};
use crate::Observer;
use crate::collision::{Capsule, Collision};
use crate::locomotion::{Event, Footing, Stage};

/// In metres a second.
const TERMINAL_SPEED: f32 = 55.0;

impl<W: Collision + ?Sized, O: Observer<Event>> Ground<'_, W, O> {
    /// One tick of gravity. `speed` is downwards.
    pub(super) fn fall(&mut self, capsule: Capsule, speed: &mut f32, dt: f32) -> Stance {
        // The mean of the two speeds gives the same arc at every tick rate.
        let speed_before = *speed;
        *speed = (speed_before + self.params.walk.gravity * dt).min(TERMINAL_SPEED);
        let drop = 0.5 * (speed_before + *speed) * dt;

        self.begin(Stage::Fall);
        let stance = if drop < 0.0 {
            Stance::in_the_air(self.slide_vertically(capsule, drop))
        } else {
            self.descend(capsule, drop)
        };
        self.end();

        // A floor ends the fall. So does a ceiling, or a crack too narrow to fall down.
        let dropped = (capsule.a - stance.capsule.a).dot(self.up);
        let is_blocked = dropped.abs() < 0.01 * drop.abs();
        if stance.floor.is_some() || is_blocked {
            *speed = 0.0;
        }
        stance
    }

    /// Moves down by `drop`, stopping on a floor and sliding off anything steeper.
    fn descend(&mut self, capsule: Capsule, drop: f32) -> Stance {
        // The sweep always reaches a floor that is being touched, however slow the fall.
        let just_below = 2.0 * self.params.slide.skin;
        let landed = self.sweep_down(capsule, drop.max(just_below), None);
        if landed.floor.is_some() {
            return landed;
        }
        if landed.footing == Footing::Nothing {
            return Stance::in_the_air(capsule.moved(-self.up * drop));
        }

        let slid = self.slide_vertically(capsule, drop);
        let landed = self.sweep_down(slid, just_below, None);
        if landed.floor.is_some() {
            return landed;
        }
        Stance::in_the_air(slid)
    }

    fn slide_vertically(&mut self, capsule: Capsule, drop: f32) -> Capsule {
        let slide = self.mover.slide(capsule, -self.up * drop, self.observer);
        self.report.count(&slide);
        slide.capsule
    }
}
