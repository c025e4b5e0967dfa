//! The triangles of one mesh that are near a capsule.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::closest::LocalTriangle;
use super::mesh::Block;
use super::placed::Placed;
use super::sieve::Sieve;
use super::tree::{Child, Walk};
use super::{Capsule, Contact, Triangle};
use crate::lanes::*;

/// Points this close to a plane lie on it.
const COPLANAR: f32 = 1e-4;
/// The most distinct contacts that one query gives.
pub(super) const MOST_DISTINCT: usize = 16;

/// The nearer first. Triangles that share the nearest edge tie, and the one that faces the shape wins.
pub(super) fn nearest_first(a: &Contact, b: &Contact) -> Ordering {
    let skew = |contact: &Contact| contact.normal.distance_squared(contact.face_normal);
    let by_gap = a.gap.total_cmp(&b.gap);
    by_gap.then_with(|| skew(a).total_cmp(&skew(b))).then(a.surface.cmp(&b.surface))
}

fn is_shielded(contact: &Contact, nearer: &[Contact]) -> bool {
    nearer.iter().any(|near| (contact.point - near.point).dot(near.normal) <= COPLANAR)
}

/// Of contacts that are nearest first, those that are not on or behind the plane of a nearer one.
pub(super) fn distinct(contacts: Vec<Contact>) -> Vec<Contact> {
    let mut kept = Vec::new();
    for contact in contacts {
        if kept.len() < MOST_DISTINCT && !is_shielded(&contact, &kept) {
            kept.push(contact);
        }
    }
    kept
}

/// Calls `visit` with each triangle that may be within `margin` of a capsule.
/// `enters` may keep it out of a prop.
#[inline]
pub(super) fn visit_near(
    placed: &Placed,
    capsule: Capsule,
    margin: f32,
    enters: &mut dyn FnMut(Child) -> bool,
    visit: &mut dyn FnMut(&Block, usize),
) {
    dispatch!(placed.instructions, simd => {
        let sieve = Sieve::new(simd, placed.padded_in_body(capsule.grown(margin)));
        let mut walk = Walk::new(&placed.mesh.tree);
        while let Some(leaf) = walk.next(simd, #[inline(always)] |child, node| {
            if node.is_prop && !enters(child) { 0 } else { bits(sieve.box_gaps(node).simd_le(0.0)) }
        }) {
            let block = &placed.mesh.blocks[leaf];
            let gaps = sieve.triangle_gaps(&sieve.triangles(block));
            for lane in lanes_of(bits(gaps.simd_le(0.0)) & block.used) {
                visit(block, lane);
            }
        }
    });
}

/// The contact with one triangle, if that is within `margin`.
#[inline(never)]
pub(super) fn contact(triangle: Triangle, capsule: Capsule, margin: f32) -> Option<Contact> {
    let radius = f64::from(capsule.radius);
    let local = LocalTriangle::new(triangle.corners, capsule.a);
    let approach = local.approach(capsule.axis());
    if approach.distance <= radius + f64::from(margin) {
        return Some(Contact {
            gap: (approach.distance - radius) as f32,
            point: (capsule.a.as_dvec3() + approach.point).as_vec3(),
            normal: approach.normal.as_vec3(),
            face_normal: local.normal_towards(approach.normal).as_vec3(),
            surface: triangle.surface,
        });
    }
    None
}

/// A search for distinct contacts. It finds the nearest that is not shielded, again and again, and so
/// never looks at most of a dense surface.
pub(super) struct Search<'a> {
    pub placed: &'a Placed<'a>,
    pub capsule: Capsule,
    pub margin: f32,
}

/// A part of the tree that is still to be opened.
#[derive(Clone, Copy)]
struct Unopened {
    /// The least that a contact in it can have.
    gap: f32,
    child: Child,
    /// Of a leaf, a bit for each triangle that is left.
    lanes: u32,
}

type Stack = SmallVec<[Unopened; 32]>;

impl Search<'_> {
    /// Up to `most`, nearest first.
    pub fn run(&self, most: usize) -> Vec<Contact> {
        dispatch!(self.placed.instructions, simd => self.run_with(simd, most))
    }

    #[inline(always)]
    fn run_with<S: Simd>(&self, simd: S, most: usize) -> Vec<Contact> {
        let sieve = Sieve::new(simd, self.placed.padded_in_body(self.capsule));
        let mut found = Vec::new();
        let mut contacts = SmallVec::<[Contact; 4]>::new();
        let mut pending = Stack::new();
        let mut put_off = Stack::new();
        pending.push(Unopened { gap: f32::MIN, child: Child::ROOT, lanes: u32::MAX });
        loop {
            // All that could be nearer than the nearest contact so far is opened. Of an axis that
            // pierces triangles, the sieve cannot tell which it is deepest in.
            let limit_for = |gap: f32| gap.max(-self.capsule.radius).min(self.margin);
            let mut limit = limit_for(contacts.iter().map(|it| it.gap).fold(f32::MAX, f32::min));
            while let Some(next @ Unopened { gap, child, lanes }) = pending.pop() {
                if gap > limit {
                    put_off.push(next);
                    continue;
                }
                let Some(leaf) = child.leaf() else {
                    self.open_node(&sieve, simd, child, &found, &mut pending);
                    continue;
                };
                let block = &self.placed.mesh.blocks[leaf];
                let mut left = lanes & block.used & self.unshielded(simd, &block.corners, &found);
                if left == 0 {
                    continue;
                }
                let gaps = sieve.triangle_gaps(&sieve.triangles(block));
                left &= bits(gaps.simd_le(self.margin));
                while left != 0 {
                    let lane = lowest(simd, gaps, left);
                    if gaps[lane] > limit {
                        put_off.push(Unopened { gap: gaps[lane], child, lanes: left });
                        break;
                    }
                    left &= !(1 << lane);
                    let triangle = self.placed.triangle(block, lane);
                    if let Some(contact) = contact(triangle, self.capsule, self.margin)
                        && !is_shielded(&contact, &found)
                    {
                        limit = limit.min(limit_for(contact.gap));
                        contacts.push(contact);
                    }
                }
            }

            let Some(&nearest) = contacts.iter().min_by(|a, b| nearest_first(a, b)) else {
                return found;
            };
            found.push(nearest);
            if found.len() == most {
                return found;
            }
            contacts.retain(|contact| !is_shielded(contact, &[nearest]));
            pending.extend(put_off.drain(..).rev());
        }
    }

    #[inline(always)]
    fn open_node<S: Simd>(
        &self,
        sieve: &Sieve<S>,
        simd: S,
        child: Child,
        found: &[Contact],
        pending: &mut Stack,
    ) {
        let node = self.placed.mesh.tree.node(child);
        let gaps = sieve.box_gaps(node);
        let mut near = bits(gaps.simd_le(self.margin)) & node.used;
        for contact in found {
            // The corner of each box that is furthest in front of the contact's plane.
            let normal = self.placed.direction_in_body(contact.normal);
            let side = |axis: usize| {
                if normal[axis] > 0.0 { node.greatest[axis] } else { node.least[axis] }
            };
            near &= self.unshielded(simd, &[[side(0), side(1), side(2)]], &[*contact]);
        }

        // The nearest goes last, to be opened first.
        let first = pending.len();
        for lane in lanes_of(near) {
            pending.push(Unopened { gap: gaps[lane], child: node.child(lane), lanes: u32::MAX });
            let last = pending.len() - 1;
            if last > first && pending[last - 1].gap < pending[last].gap {
                pending.swap(last - 1, last);
            }
        }
    }

    /// A bit for each lane in which some corner may be in front of each contact's plane.
    #[inline(always)]
    fn unshielded<S: Simd>(&self, simd: S, corners: &[Packed], found: &[Contact]) -> u32 {
        let mut unshielded = u32::MAX;
        for contact in found {
            let point = Vectors::splat(simd, self.placed.point_in_body(contact.point));
            let normal = self.placed.direction_in_body(contact.normal);
            let rounding =
                self.placed.rounding(contact.point) + 2e-7 * contact.point.abs().max_element();
            let mut in_front = 0;
            for corner in corners {
                let offset = Vectors::load(simd, corner) - point;
                let height = offset.along(normal) + offset.abs().max_element() * 1e-6;
                in_front |= bits(height.simd_gt(COPLANAR - rounding));
            }
            unshielded &= in_front;
        }
        unshielded
    }
}
