//! Eight numbers or vectors at once, one in each *lane*.
//!
//! The widest instructions that the processor has are chosen at run time. Nothing here is fused or
//! approximated, so every processor computes the same bits. A function that takes lanes must be
//! inlined into the `dispatch!` that chose the instructions, or it is compiled without them.

use std::ops::{Add, Mul, Sub};

pub(crate) use fearless_simd::prelude::*;
pub(crate) use fearless_simd::{Level as Instructions, dispatch};
use glam::Vec3;

pub(crate) const LANES: usize = 8;

pub(crate) type Floats<S> = fearless_simd::f32x8<S>;
pub(crate) type Mask<S> = fearless_simd::mask32x8<S>;
/// Eight vectors in memory, by axis and then by lane.
pub(crate) type Packed = [[f32; LANES]; 3];

#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    pub z: Floats<S>,
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, number: f32) -> Floats<S> {
    Floats::splat(simd, number)
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, numbers: &[f32; LANES]) -> Floats<S> {
    Floats::load_array_ref(simd, numbers)
}

/// A bit for each lane that is set.
#[inline(always)]
pub(crate) fn bits<S: Simd>(mask: Mask<S>) -> u32 {
    mask.to_bitmask() as u32
}

/// The index of each bit that is set.
#[inline(always)]
pub(crate) fn lanes_of(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let lane = bits.trailing_zeros() as usize % LANES;
        bits &= bits - 1;
        Some(lane)
    })
}

/// The lane with the lowest number, of those whose bits are set. None of those may be NaN.
#[inline(always)]
pub(crate) fn lowest<S: Simd>(simd: S, numbers: Floats<S>, mut lanes: u32) -> usize {
    if lanes & lanes.wrapping_sub(1) != 0 {
        let among =
            Mask::from_bitmask(simd, lanes.into()).select(numbers, splat(simd, f32::INFINITY));
        lanes &= bits(numbers.simd_eq(among.reduce_min()));
    }
    lanes.trailing_zeros() as usize % LANES
}

/// The bits of the first `count` lanes.
pub(crate) fn first_lanes(count: usize) -> u32 {
    (1 << count.min(LANES)) - 1
}

pub(crate) fn set_lane(packed: &mut Packed, lane: usize, vector: Vec3) {
    packed[0][lane] = vector.x;
    packed[1][lane] = vector.y;
    packed[2][lane] = vector.z;
}

#[inline(always)]
pub(crate) fn get_lane(packed: &Packed, lane: usize) -> Vec3 {
    Vec3::new(packed[0][lane], packed[1][lane], packed[2][lane])
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3) -> Self {
        Self { x: splat(simd, vector.x), y: splat(simd, vector.y), z: splat(simd, vector.z) }
    }

    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &Packed) -> Self {
        Self { x: load(simd, x), y: load(simd, y), z: load(simd, z) }
    }

    #[inline(always)]
    pub fn pack(self) -> Packed {
        [self.x.to_array(), self.y.to_array(), self.z.to_array()]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// With the same vector in every lane.
    #[inline(always)]
    pub fn along(self, vector: Vec3) -> Floats<S> {
        self.x * vector.x + self.y * vector.y + self.z * vector.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - other.y * self.z,
            y: self.z * other.x - other.z * self.x,
            z: self.x * other.y - other.x * self.y,
        }
    }

    #[inline(always)]
    pub fn length(self) -> Floats<S> {
        self.dot(self).sqrt()
    }

    /// A vector of zero stays so.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        self * (self.length() + 1e-18).recip()
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self { x: self.x.min(other.x), y: self.y.min(other.y), z: self.z.min(other.z) }
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self { x: self.x.max(other.x), y: self.y.max(other.y), z: self.z.max(other.z) }
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }

    /// Axis by axis.
    #[inline(always)]
    pub fn scaled(self, other: Self) -> Self {
        Self { x: self.x * other.x, y: self.y * other.y, z: self.z * other.z }
    }

    #[inline(always)]
    pub fn max_element(self) -> Floats<S> {
        self.x.max(self.y).max(self.z)
    }

    #[inline(always)]
    pub fn min_element(self) -> Floats<S> {
        self.x.min(self.y).min(self.z)
    }

    #[inline(always)]
    pub fn element_sum(self) -> Floats<S> {
        self.x + self.y + self.z
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, if_set: Self, otherwise: Self) -> Self {
        Self {
            x: mask.select(if_set.x, otherwise.x),
            y: mask.select(if_set.y, otherwise.y),
            z: mask.select(if_set.z, otherwise.z),
        }
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<Floats<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Floats<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}
