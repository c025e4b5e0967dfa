//! A bounding volume hierarchy with four boxes to a node, which are tested at once.

use std::cell::Cell;
use std::ops::ControlFlow::{self, Continue};

use glam::Vec3;
use smallvec::SmallVec;
use wide::f32x4;

use super::split::{Bounds, Leaf, split};

/// Marks a child that is a triangle, and not a node.
const LEAF: u32 = 1 << 31;
/// The least corner of an unused box, whose greatest is the negative of it.
const NOWHERE: f32 = 1e30;
/// Deeper than this, groups are simply halved, so that no level can make a query recurse far.
const DEEPEST_SPLIT: usize = 32;

/// Four boxes, each in one lane. An unused one is inside out, so it holds no point.
#[derive(Clone, Debug)]
pub(crate) struct Boxes {
    /// The least corner and the greatest, each by axis.
    pub corners: [[f32x4; 3]; 2],
}

#[derive(Clone, Debug)]
struct Node {
    boxes: Boxes,
    children: [u32; 4],
}

#[derive(Clone, Debug)]
pub(crate) struct Tree(Vec<Node>);

impl Boxes {
    /// The square of the distance from each to the box with these corners.
    #[inline]
    pub fn gaps_squared(&self, least: Vec3, greatest: Vec3) -> f32x4 {
        let gap = |axis: usize| {
            let (below, above) =
                (self.corners[0][axis] - greatest[axis], least[axis] - self.corners[1][axis]);
            let gap = below.fast_max(above).fast_max(f32x4::ZERO);
            gap * gap
        };
        gap(0) + gap(1) + gap(2)
    }

    /// Sets the lane of each that is within `range` of that box, and never of an unused one.
    #[inline]
    pub fn within(&self, least: Vec3, greatest: Vec3, range: f32) -> f32x4 {
        self.gaps_squared(least, greatest).simd_le(f32x4::splat((range * range).min(f32::MAX)))
    }
}

/// The index of each bit that is set.
pub(super) fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The leaves under one child of a node, and the box round them.
type Group<'a> = (Bounds, &'a mut [Leaf]);

/// Up to four groups. The one with the largest box is split each time, since most queries enter it.
fn groups_of(leaves: &mut [Leaf], depth: usize) -> SmallVec<[Group<'_>; 4]> {
    if leaves.len() <= 4 {
        return leaves.chunks_mut(1).map(|one| (one[0].bounds, one)).collect();
    }
    if depth > DEEPEST_SPLIT {
        let quarter = leaves.len().div_ceil(4);
        return leaves.chunks_mut(quarter).map(|part| (Bounds::of(part), part)).collect();
    }
    let mut groups = SmallVec::<[Group; 4]>::new();
    groups.push((Bounds::of(leaves), leaves));
    while groups.len() < 4 {
        let divisible = (0..groups.len()).filter(|&at| groups[at].1.len() > 1);
        let area = |at: &usize| groups[*at].0.half_area();
        let Some(largest) = divisible.max_by(|a, b| area(a).total_cmp(&area(b))) else { break };
        let (_, whole) = groups.swap_remove(largest);
        let middle = split(whole);
        let (first, second) = whole.split_at_mut(middle);
        groups.push((Bounds::of(first), first));
        groups.push((Bounds::of(second), second));
    }
    groups
}

impl Tree {
    /// Each box is its least corner and its greatest.
    pub fn new(boxes: &[[Vec3; 2]]) -> Self {
        let mut leaves = Vec::with_capacity(boxes.len());
        for (&[least, greatest], index) in boxes.iter().zip(0..) {
            let bounds = Bounds { least: least.into(), greatest: greatest.into() };
            leaves.push(Leaf { bounds, index });
        }
        let mut tree = Self(Vec::new());
        tree.add_node(&mut leaves, 0);
        tree
    }

    /// Adds a node over these leaves, and all the nodes under it. Returns its index.
    fn add_node(&mut self, leaves: &mut [Leaf], depth: usize) -> u32 {
        let groups = groups_of(leaves, depth);
        let mut least = [[NOWHERE; 4]; 3];
        let mut greatest = [[-NOWHERE; 4]; 3];
        for (lane, (bounds, _)) in groups.iter().enumerate() {
            for axis in 0..3 {
                least[axis][lane] = bounds.least[axis];
                greatest[axis][lane] = bounds.greatest[axis];
            }
        }
        let corners = [least.map(f32x4::from_array), greatest.map(f32x4::from_array)];
        let index = self.0.len();
        self.0.push(Node { boxes: Boxes { corners }, children: [0; 4] });

        for (lane, (_, group)) in groups.into_iter().enumerate() {
            self.0[index].children[lane] = match group {
                [only] => LEAF | only.index,
                several => self.add_node(several, depth + 1),
            };
        }
        index as u32
    }

    /// Visits each leaf whose box has its lane set by `wanted`, which must refuse an unused one.
    pub fn visit(&self, wanted: impl Fn(&Boxes) -> f32x4, mut visitor: impl FnMut(u32)) {
        _ = self.try_visit(wanted, |leaf| {
            visitor(leaf);
            Continue(())
        });
    }

    /// The same, until the visitor breaks off.
    pub fn try_visit(
        &self,
        wanted: impl Fn(&Boxes) -> f32x4,
        mut visitor: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.visit_under(0, &wanted, &mut visitor)
    }

    fn visit_under(
        &self,
        mut index: u32,
        wanted: &impl Fn(&Boxes) -> f32x4,
        visitor: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        while index & LEAF == 0 {
            let node = &self.0[index as usize];
            let mut children = lanes(wanted(&node.boxes).to_bitmask());

            // One child needs no call of its own, and most often it is the only one.
            let Some(first) = children.next() else { return Continue(()) };
            for lane in children {
                self.visit_under(node.children[lane & 3], wanted, visitor)?;
            }
            index = node.children[first & 3];
        }
        visitor(index & !LEAF)
    }

    /// Visits each leaf whose box has a `rank` no higher than `limit`, which may fall meanwhile.
    /// Low ranks go first, so that it falls early.
    pub fn visit_in_order(
        &self,
        rank: impl Fn(&Boxes) -> f32x4,
        limit: &Cell<f32>,
        mut visitor: impl FnMut(u32),
    ) {
        self.visit_in_order_under(0, &rank, limit, &mut visitor);
    }

    fn visit_in_order_under(
        &self,
        mut index: u32,
        rank: &impl Fn(&Boxes) -> f32x4,
        limit: &Cell<f32>,
        visitor: &mut impl FnMut(u32),
    ) {
        while index & LEAF == 0 {
            let node = &self.0[index as usize];
            let ranks = rank(&node.boxes);
            // An unused box has an infinite rank, which not even an infinite limit may let in.
            let within = || ranks.simd_le(f32x4::splat(limit.get().min(f32::MAX))).to_bitmask();
            let mut left = within();

            // The last child that is left needs no call of its own, and most often it is the only one.
            while left & left.wrapping_sub(1) != 0 {
                let lane = lowest(ranks, left);
                self.visit_in_order_under(node.children[lane & 3], rank, limit, visitor);
                left &= within() & !(1 << lane);
            }
            if left == 0 {
                return;
            }
            index = node.children[left.trailing_zeros() as usize & 3];
        }
        visitor(index & !LEAF);
    }
}

/// The lane with the lowest rank, of those whose bits are set in `mask`.
#[inline]
fn lowest(ranks: f32x4, mask: u32) -> usize {
    let ranks = ranks.as_array();
    let mut lowest = mask.trailing_zeros() as usize;
    for lane in lanes(mask & (mask - 1)) {
        if ranks[lane & 3] < ranks[lowest & 3] {
            lowest = lane;
        }
    }
    lowest
}
