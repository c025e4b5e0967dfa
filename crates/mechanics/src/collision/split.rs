//! Divides boxes into groups that a query seldom has to enter both of: the surface area heuristic.
//!
//! parry's builder weighs a box by its volume. A floor or a wall has none, so on a level that makes a
//! poor tree.

use glam::Vec3A;

/// Along each axis, a cut is tried between each two of so many slices.
const BINS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub least: Vec3A,
    pub greatest: Vec3A,
}

#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub bounds: Bounds,
    pub index: u32,
}

#[derive(Clone, Copy)]
struct Bin {
    bounds: Bounds,
    count: u32,
}

impl Bounds {
    const EMPTY: Self = Self { least: Vec3A::MAX, greatest: Vec3A::MIN };

    pub fn of(leaves: &[Leaf]) -> Self {
        leaves.iter().fold(Self::EMPTY, |all, leaf| all.with(leaf.bounds))
    }

    fn with(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest) }
    }

    fn center(self) -> Vec3A {
        0.5 * (self.least + self.greatest)
    }

    pub fn half_area(self) -> f32 {
        let size = self.greatest - self.least;
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

impl Bin {
    const EMPTY: Self = Self { bounds: Bounds::EMPTY, count: 0 };

    fn with(self, other: Self) -> Self {
        Self { bounds: self.bounds.with(other.bounds), count: self.count + other.count }
    }

    /// The chance that a query enters it, times the work that it then has.
    fn cost(self) -> f32 {
        self.bounds.half_area() * self.count as f32
    }
}

/// Reorders two or more leaves into two groups, and returns the size of the first. Neither is empty.
pub(super) fn split(leaves: &mut [Leaf]) -> usize {
    let Some((axis, place)) = choose_cut(leaves) else { return leaves.len() / 2 };
    let mut below = 0;
    for index in 0..leaves.len() {
        // No branch, since which side a leaf is on cannot be predicted.
        let is_below = leaves[index].bounds.center()[axis] < place;
        leaves.swap(below, index);
        below += usize::from(is_below);
    }
    // Rounding can put the cut beside them all.
    if below == 0 || below == leaves.len() { leaves.len() / 2 } else { below }
}

/// An axis and a place along it. There is none if the leaves all have one centre.
fn choose_cut(leaves: &[Leaf]) -> Option<(usize, f32)> {
    let mut centers = Bounds::EMPTY;
    for leaf in leaves {
        let center = leaf.bounds.center();
        centers = centers.with(Bounds { least: center, greatest: center });
    }

    // Each leaf falls into one bin along each axis, by its centre.
    let scale = BINS as f32 / (centers.greatest - centers.least).max(Vec3A::splat(1e-9));
    let mut bins = [[Bin::EMPTY; BINS]; 3];
    for leaf in leaves {
        let places = (leaf.bounds.center() - centers.least) * scale;
        for (axis, row) in bins.iter_mut().enumerate() {
            let bin = &mut row[usize::from(places[axis] as u8).min(BINS - 1)];
            *bin = bin.with(Bin { bounds: leaf.bounds, count: 1 });
        }
    }
    let (axis, first_above) = cheapest_cut(&bins)?;
    Some((axis, centers.least[axis] + first_above as f32 / scale[axis]))
}

/// Its axis, and the first bin above it.
fn cheapest_cut(bins: &[[Bin; BINS]; 3]) -> Option<(usize, usize)> {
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
