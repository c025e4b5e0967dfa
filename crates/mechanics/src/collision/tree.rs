//! A bounding volume hierarchy with eight boxes to a node and eight items to a leaf.

use std::ops::Range;

use glam::Vec3;
use smallvec::SmallVec;

use super::split::{Bounds, Item, split};
use crate::lanes::*;

/// Deeper than this, groups are cut into equal parts, so that no level can make a build recurse far.
const DEEPEST_SPLIT: usize = 12;
/// Equal parts need at most ten more levels. A walk leaves up to seven children behind on each.
const MOST_PENDING: usize = (DEEPEST_SPLIT + 11) * (LANES - 1) + 2 * LANES;

/// A group is *dense* if it has at least so many items, ...
const DENSE_COUNT: usize = 256;
/// ... at least so many to each square metre of three sides of its box, ...
const DENSE_PER_AREA: f32 = 100.0;
/// ... and no side longer than this, in metres.
const DENSE_SIDE: f32 = 4.0;

/// A node or a leaf.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Child(u32);

impl Child {
    pub const ROOT: Self = Self(0);
    const LEAF: u32 = 1 << 31;

    /// Its index, if it is a leaf.
    #[inline(always)]
    pub fn leaf(self) -> Option<usize> {
        if self.0 & Self::LEAF == 0 { None } else { Some((self.0 & !Self::LEAF) as usize) }
    }
}

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Node {
    pub least: Packed,
    pub greatest: Packed,
    children: [u32; LANES],
    /// A bit for each lane that has a child.
    pub used: u32,
    /// The longest side of the box round it all.
    pub size: f32,
    /// All that are under it.
    pub leaves: Range<u32>,
    /// Whether it is dense, and no node above it is.
    pub is_prop: bool,
}

impl Node {
    #[inline(always)]
    pub fn child(&self, lane: usize) -> Child {
        Child(self.children[lane % LANES])
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    /// The items of each leaf.
    pub(super) leaves: Vec<SmallVec<[u32; LANES]>>,
}

/// The items under one child of a node, and the box round them.
struct Group<'a> {
    bounds: Bounds,
    items: &'a mut [Item],
}

impl<'a> Group<'a> {
    fn of(items: &'a mut [Item]) -> Self {
        Self { bounds: Bounds::of(items), items }
    }

    fn is_dense(&self) -> bool {
        let count = self.items.len();
        count >= DENSE_COUNT
            && count as f32 >= DENSE_PER_AREA * self.bounds.half_area()
            && self.bounds.longest_side() <= DENSE_SIDE
    }

    /// Up to eight groups. The one with the largest box is split each time, since most queries enter it.
    fn divide(self, depth: usize, is_in_prop: bool) -> SmallVec<[Self; LANES]> {
        if depth > DEEPEST_SPLIT {
            let share = self.items.len().div_ceil(LANES);
            return self.items.chunks_mut(share).map(Self::of).collect();
        }
        let mut groups = SmallVec::<[Self; LANES]>::new();
        if !self.items.is_empty() {
            groups.push(self);
        }
        while groups.len() < LANES {
            // A prop gets a node of its own, so that it can be simplified as a whole.
            let can_split = |at: &usize| {
                groups[*at].items.len() > LANES && (is_in_prop || !groups[*at].is_dense())
            };
            let area = |at: &usize| groups[*at].bounds.half_area();
            let largest =
                (0..groups.len()).filter(can_split).max_by(|a, b| area(a).total_cmp(&area(b)));
            let Some(largest) = largest else { break };
            let whole = groups.swap_remove(largest).items;
            let middle = split(whole);
            let (first, second) = whole.split_at_mut(middle);
            groups.push(Self::of(first));
            groups.push(Self::of(second));
        }
        groups
    }
}

impl Tree {
    /// Each box is its least corner and its greatest.
    pub fn new(boxes: impl Iterator<Item = [Vec3; 2]>) -> Self {
        let mut items: Vec<_> =
            boxes.zip(0..).map(|(corners, index)| Item::new(corners, index)).collect();
        let mut tree = Self::default();
        tree.add_node(Group::of(&mut items), 0, false);
        tree
    }

    fn add_node(&mut self, whole: Group, depth: usize, is_in_prop: bool) -> Child {
        let index = self.nodes.len();
        let first_leaf = self.leaves.len() as u32;
        let is_prop = !is_in_prop && whole.is_dense();
        let mut node = Node { size: whole.bounds.longest_side(), is_prop, ..Node::default() };
        self.nodes.push(Node::default());

        for (lane, group) in whole.divide(depth, is_in_prop || is_prop).into_iter().enumerate() {
            set_lane(&mut node.least, lane, group.bounds.least());
            set_lane(&mut node.greatest, lane, group.bounds.greatest());
            node.used |= 1 << lane;
            if group.items.len() > LANES {
                node.children[lane] = self.add_node(group, depth + 1, is_in_prop || is_prop).0;
            } else {
                node.children[lane] = Child::LEAF | self.leaves.len() as u32;
                self.leaves.push(group.items.iter().map(|item| item.index).collect());
            }
        }
        node.leaves = first_leaf..self.leaves.len() as u32;
        self.nodes[index] = node;
        Child(index as u32)
    }

    #[inline(always)]
    pub(super) fn node(&self, child: Child) -> &Node {
        &self.nodes[child.0 as usize]
    }

    pub(super) fn props(&self) -> impl Iterator<Item = Child> {
        (0..self.nodes.len() as u32).map(Child).filter(|&child| self.node(child).is_prop)
    }
}

/// A way through the leaves of a tree that a query may reach.
pub(super) struct Walk<'a> {
    tree: &'a Tree,
    /// A stack of what is still to be entered, and the rank of each.
    children: [u32; MOST_PENDING],
    ranks: [f32; MOST_PENDING],
    count: usize,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, children: [Child::ROOT.0; MOST_PENDING], ranks: [0.0; MOST_PENDING], count: 1 }
    }

    /// Pushes the children whose bits are set, with no branch for each.
    #[inline(always)]
    fn push<S: Simd>(&mut self, simd: S, node: &Node, lanes: u32) {
        let children = fearless_simd::u32x8::load_array_ref(simd, &node.children);
        let chosen = children.compress(Mask::from_bitmask(simd, lanes.into()));
        chosen.store_slice(&mut self.children[self.count..][..LANES]);
        self.count += lanes.count_ones() as usize;
    }

    /// The next leaf whose box, like all those above it, has its bit set by `wanted`.
    #[inline(always)]
    pub fn next<S: Simd>(
        &mut self,
        simd: S,
        mut wanted: impl FnMut(Child, &Node) -> u32,
    ) -> Option<usize> {
        loop {
            self.count = self.count.checked_sub(1)?;
            let child = Child(self.children[self.count]);
            if let Some(leaf) = child.leaf() {
                return Some(leaf);
            }
            let node = self.tree.node(child);
            self.push(simd, node, wanted(child, node) & node.used);
        }
    }

    /// The next leaf whose box has a `rank` no higher than `limit`, and that rank. Low ranks tend to
    /// come first, so that the caller can lower the limit early.
    #[inline(always)]
    pub fn next_by_rank<S: Simd>(
        &mut self,
        simd: S,
        limit: f32,
        rank: impl Fn(&Node) -> Floats<S>,
    ) -> Option<(usize, f32)> {
        loop {
            self.count = self.count.checked_sub(1)?;
            let mut child = Child(self.children[self.count]);
            let mut own_rank = self.ranks[self.count];

            // Go down by the nearest child each time. Sorting the others costs more than it saves.
            while own_rank <= limit {
                if let Some(leaf) = child.leaf() {
                    return Some((leaf, own_rank));
                }
                let node = self.tree.node(child);
                let ranks = rank(node);
                let within = bits(ranks.simd_le(limit)) & node.used;
                if within == 0 {
                    break;
                }
                let lane = lowest(simd, ranks, within);
                let others = within & !(1 << lane);
                ranks
                    .compress(Mask::from_bitmask(simd, others.into()))
                    .store_slice(&mut self.ranks[self.count..][..LANES]);
                self.push(simd, node, others);
                child = node.child(lane);
                own_rank = ranks[lane];
            }
        }
    }
}
