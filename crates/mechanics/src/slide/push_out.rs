//! Finds the surfaces that a capsule touches, and restores its skin of clearance from them.

use std::sync::Mutex;

use glam::{DVec3, Vec3};

use super::planes::nearest_allowed;
use super::{Event, Mover};
use crate::Observer;
use crate::collision::{Capsule, Collision, Contact};
use crate::polygon::HalfSpace;

/// A surface within this many skins counts as touching.
const TOUCHING: f32 = 1.1;
/// A gap of this many skins is close enough. Without the allowance, rounding would cause jitter.
const CLEAR: f32 = 0.98;
const MAX_ROUNDS: usize = 8;
/// How many of the latest places are looked through.
const REMEMBERED: usize = 8;

/// The stages of one tick ask again and again what the capsule touches in the same few places.
#[derive(Debug, Default)]
pub(crate) struct RecentContacts(Mutex<Vec<(Capsule, Vec<Contact>)>>);

impl<W: Collision + ?Sized> Mover<'_, W> {
    /// The distinct surfaces that `capsule` touches, nearest first.
    pub(crate) fn touching(&self, capsule: Capsule) -> Vec<Contact> {
        let find =
            || self.world.distinct_contacts(capsule, self.params.skin * TOUCHING, self.filter);
        let Some(Ok(mut recent)) = self.recent.map(|recent| recent.0.lock()) else { return find() };
        if let Some((_, contacts)) = recent.iter().rev().take(REMEMBERED).find(|it| it.0 == capsule)
        {
            return contacts.clone();
        }
        let contacts = find();
        recent.push((capsule, contacts.clone()));
        contacts
    }

    /// Moves `capsule` the least distance that clears it. Also returns what it then touches.
    pub(crate) fn push_out<E: From<Event>>(
        &self,
        mut capsule: Capsule,
        observer: &mut impl Observer<E>,
    ) -> (Capsule, Vec<Contact>) {
        let skin = self.params.skin;
        let mut contacts = self.touching(capsule);
        for _ in 0..MAX_ROUNDS {
            if contacts.first().is_none_or(|nearest| nearest.gap >= skin * CLEAR) {
                break;
            }
            // Where a whole skin does not fit on both sides, settle for less.
            let push = [skin, skin * 0.6, 0.0].into_iter().find_map(|gap| push_for(&contacts, gap));
            if push.is_some_and(|push| push.length() < skin * (1.0 - CLEAR)) {
                break;
            }
            observer
                .observe(|| Event::PushedOut { capsule, contacts: contacts.clone(), push }.into());
            let Some(push) = push else { break };
            capsule = capsule.moved(push);
            contacts = self.touching(capsule);
        }
        (capsule, contacts)
    }
}

/// The shortest push that opens `gap` at every contact.
fn push_for(contacts: &[Contact], gap: f32) -> Option<Vec3> {
    let planes: Vec<_> = contacts
        .iter()
        .map(|c| HalfSpace { normal: c.normal.as_dvec3(), offset: f64::from(gap - c.gap) })
        .collect();
    let deepest = planes.iter().map(|plane| plane.offset).fold(0.0, f64::max);
    // Nearly parallel walls meet far away, and a push is not swept, so it must stay short.
    nearest_allowed(DVec3::ZERO, &planes, 1e-7)
        .filter(|push| push.length() <= 8.0 * deepest)
        .map(|push| push.as_vec3())
}
