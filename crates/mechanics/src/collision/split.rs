//! Divides boxes into groups that a query seldom has to enter both of: the surface area heuristic.
//!
//! parry's builder weighs a box by its volume. A floor or a wall has none, so on a level that makes a
//! poor tree.

use glam::{Vec3, Vec4};

use crate::lanes::LANES;

/// Along each axis, a cut is tried between each two of so many slices.
const BINS: usize = 8;
/// Three of space, and size. A cut by size parts a prop from the wall that it stands against.
const AXES: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    /// Four numbers, which compile to one instruction. The last is not used.
    least: [f32; 4],
    greatest: [f32; 4],
}

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub bounds: Bounds,
    /// Its centre and its size.
    place: [f32; AXES],
    pub index: u32,
}

#[derive(Clone, Copy)]
struct Bin {
    bounds: Bounds,
    count: u32,
}

impl Bounds {
    const EMPTY: Self = Self { least: [f32::MAX; 4], greatest: [f32::MIN; 4] };

    pub fn of(items: &[Item]) -> Self {
        items.iter().fold(Self::EMPTY, |all, item| all.with(item.bounds))
    }

    fn with(mut self, other: Self) -> Self {
        for axis in 0..4 {
            let least = self.least[axis];
            let greatest = self.greatest[axis];
            self.least[axis] = if other.least[axis] < least { other.least[axis] } else { least };
            self.greatest[axis] =
                if other.greatest[axis] > greatest { other.greatest[axis] } else { greatest };
        }
        self
    }

    pub fn least(self) -> Vec3 {
        Vec3::from_slice(&self.least)
    }

    pub fn greatest(self) -> Vec3 {
        Vec3::from_slice(&self.greatest)
    }

    pub fn longest_side(self) -> f32 {
        (self.greatest() - self.least()).max_element()
    }

    pub fn half_area(self) -> f32 {
        let size = self.greatest() - self.least();
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

impl Item {
    pub fn new([least, greatest]: [Vec3; 2], index: u32) -> Self {
        let bounds =
            Bounds { least: least.extend(0.0).into(), greatest: greatest.extend(0.0).into() };
        let place = least.midpoint(greatest).extend(bounds.longest_side().sqrt());
        Self { bounds, place: place.into(), index }
    }
}

impl Bin {
    const EMPTY: Self = Self { bounds: Bounds::EMPTY, count: 0 };

    fn with(self, other: Self) -> Self {
        Self { bounds: self.bounds.with(other.bounds), count: self.count + other.count }
    }

    /// The chance that a query enters it, times the leaves that it then has to test.
    fn cost(self) -> f32 {
        self.bounds.half_area() * self.count.div_ceil(LANES as u32) as f32
    }
}

/// Reorders two or more items into two groups, and returns the size of the first. Neither is empty.
pub(super) fn split(items: &mut [Item]) -> usize {
    let Some((axis, place)) = choose_cut(items) else { return items.len() / 2 };
    let mut below = 0;
    for index in 0..items.len() {
        // No branch, since which side an item is on cannot be predicted.
        let is_below = items[index].place[axis] < place;
        items.swap(below, index);
        below += usize::from(is_below);
    }
    // Rounding can put the cut beside them all.
    if below == 0 || below == items.len() { items.len() / 2 } else { below }
}

/// An axis and a place along it. There is none if the items are all alike.
fn choose_cut(items: &[Item]) -> Option<(usize, f32)> {
    let mut places = Bounds::EMPTY;
    for item in items {
        places = places.with(Bounds { least: item.place, greatest: item.place });
    }

    // Each item falls into one bin along each axis.
    let least = Vec4::from(places.least);
    let scale = BINS as f32 / (Vec4::from(places.greatest) - least).max(Vec4::splat(1e-9));
    let mut bins = [[Bin::EMPTY; BINS]; AXES];
    for item in items {
        let slices = ((Vec4::from(item.place) - least) * scale).to_array();
        for (row, slice) in bins.iter_mut().zip(slices) {
            let bin = &mut row[usize::from(slice as u8).min(BINS - 1)];
            *bin = bin.with(Bin { bounds: item.bounds, count: 1 });
        }
    }
    let (axis, first_above) = cheapest_cut(&bins)?;
    Some((axis, least[axis] + first_above as f32 / scale[axis]))
}

/// Its axis, and the first bin above it.
fn cheapest_cut(bins: &[[Bin; BINS]; AXES]) -> Option<(usize, usize)> {
    let mut cheapest = None;
    let mut least_cost = f32::INFINITY;
    for (axis, row) in bins.iter().enumerate() {
        let mut above = *row;
        for bin in (0..BINS - 1).rev() {
            above[bin] = above[bin].with(above[bin + 1]);
        }
        let mut below = Bin::EMPTY;
        for bin in 1..BINS {
            below = below.with(row[bin - 1]);
            if below.count == 0 || row[bin].count == 0 {
                continue;
            }
            let cost = below.cost() + above[bin].cost();
            if cost < least_cost {
                least_cost = cost;
                cheapest = Some((axis, bin));
            }
        }
    }
    cheapest
}
