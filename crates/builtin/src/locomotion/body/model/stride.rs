//! What the feet do in a cycle of two steps that plays on the spot: when each is down, and where.

use glam::Vec3;
use quarterstep_mechanics::skeleton::{Clip, Transform};

use super::Leg;
use crate::rigged::clips::pose_at;
use quarterstep_sdk::character::Rig;

const SAMPLES: usize = 48;
/// The floor is within this share of the leg's length from the lowest that a foot dips.
const DIP: f32 = 0.1;
/// A foot that is down is within this share from the floor.
const LOW: f32 = 0.025;
/// And it makes at least this share of the floor's speed.
const LEAST_PACE: f32 = 0.4;
/// In a walk, each foot is down for at least this share of the cycle, half a cycle after the other.
const LEAST_DUTY: f32 = 0.1;
const MOST_LIMP: f32 = 0.15;
/// A clip whose floor passes by less than this share of the leg in a cycle takes no steps.
const LEAST_STRIDE: f32 = 0.1;

/// When a foot is down, as phases of the cycle.
#[derive(Clone, Copy, Default)]
pub(in crate::locomotion) struct Contact {
    pub middle: f32,
    /// The share of the cycle that it lasts.
    pub duty: f32,
}

impl Contact {
    pub fn start(self) -> f32 {
        self.middle - 0.5 * self.duty
    }
}

/// One foot at evenly spaced phases.
struct Path {
    ankles: Vec<Vec3>,
    heels: Vec<Vec3>,
    /// How far its lower end moves along the floor, from each phase to the next.
    slides: Vec<Vec3>,
    /// From heel to toe when it lies flat.
    sole: Vec3,
    contact: Option<Contact>,
    /// The height of the floor under it, and how far that passes in a cycle.
    floor: f32,
    floor_travel: Vec3,
}

pub(in crate::locomotion) struct Stride {
    feet: [Path; 2],
}

impl Stride {
    pub fn measure(rig: &Rig, clip: &Clip, legs: &[Leg; 2]) -> Self {
        let frame = |sample: usize| {
            let time = clip.duration * sample as f32 / SAMPLES as f32;
            rig.skeleton().world(&pose_at(rig, clip, time), Transform::IDENTITY)
        };
        let frames: Vec<_> = (0..SAMPLES).map(frame).collect();
        Self { feet: legs.each_ref().map(|leg| Path::measure(&frames, leg)) }
    }

    /// When the left foot is down, if it takes steps.
    pub fn left_contact(&self) -> Option<Contact> {
        self.feet[0].contact
    }

    /// The height of the floor that it walks on.
    pub fn floor(&self) -> f32 {
        0.5 * (self.feet[0].floor + self.feet[1].floor)
    }

    /// How far a character must go in a cycle for its feet not to slide. `None` unless the feet
    /// take turns, and go the same way.
    pub fn travel(&self) -> Option<Vec3> {
        let [left, right] = &self.feet;
        let contacts = [left.contact?, right.contact?];
        let limp = (contacts[1].middle - contacts[0].middle).rem_euclid(1.0) - 0.5;
        if limp.abs() > MOST_LIMP || contacts.iter().any(|contact| contact.duty < LEAST_DUTY) {
            return None;
        }
        let travel = -0.5 * (left.floor_travel + right.floor_travel);
        if left.floor_travel.distance(right.floor_travel) > 0.5 * travel.length() {
            return None;
        }
        Some(travel)
    }
}

impl Path {
    fn measure(frames: &[Vec<Transform>], leg: &Leg) -> Self {
        let ends: Vec<[Vec3; 2]> = frames.iter().map(|world| leg.ends(world)).collect();
        let mut heights = Vec::new();
        let mut slides = Vec::new();
        for (sample, now) in ends.iter().enumerate() {
            let next = ends[(sample + 1) % SAMPLES];
            let lower = usize::from(now[1].y + next[1].y < now[0].y + next[0].y);
            heights.push(now[lower].y.max(next[lower].y));
            slides.push((next[lower] - now[lower]).with_y(0.0));
        }

        // The floor passes the way that the foot goes while it is low.
        let mean_height = heights.iter().sum::<f32>() / SAMPLES as f32;
        let by_lowness = slides.iter().zip(&heights).map(|(slide, it)| slide * (mean_height - it));
        let way = by_lowness.sum::<Vec3>().normalize_or_zero();
        let paces: Vec<f32> = slides.iter().map(|slide| slide.dot(way)).collect();

        // A toe can dip through the floor, and a swinging foot can skim it, so medians are taken.
        let lowest = heights.iter().copied().fold(f32::MAX, f32::min);
        let may_be_down = |it: &usize| paces[*it] > 0.0 && heights[*it] < lowest + DIP * leg.length;
        let floor = median((0..SAMPLES).filter(may_be_down).map(|it| heights[it]));
        let pace = median((0..SAMPLES).filter(may_be_down).map(|it| paces[it]));
        let is_down =
            |it: usize| heights[it] < floor + LOW * leg.length && paces[it] > LEAST_PACE * pace;
        let (first, count) = longest_run(is_down);

        let slid: Vec3 = (first..first + count).map(|sample| slides[sample % SAMPLES]).sum();
        let duty = count as f32 / SAMPLES as f32;
        let floor_travel = slid / duty.max(1e-6);
        let mut contact = None;
        if floor_travel.length() > LEAST_STRIDE * leg.length {
            let middle = (first as f32 / SAMPLES as f32 + 0.5 * duty).fract();
            contact = Some(Contact { middle, duty });
        }

        let height = |[heel, toe]: &[Vec3; 2]| heel.y.max(toe.y);
        let flattest = ends.iter().min_by(|a, b| height(a).total_cmp(&height(b)));
        Self {
            ankles: frames.iter().map(|world| world[leg.joints[2]].position).collect(),
            heels: ends.iter().map(|[heel, _]| *heel).collect(),
            slides,
            sole: flattest.map_or(Vec3::ZERO, |[heel, toe]| toe - heel),
            contact,
            floor,
            floor_travel,
        }
    }

    /// How far its lower end moves along the floor during `contact`.
    fn slid_in(&self, contact: Contact) -> Vec3 {
        let from = contact.start() * SAMPLES as f32;
        let to = from + contact.duty * SAMPLES as f32;
        let mut slid = Vec3::ZERO;
        for sample in from.floor() as i32..to.ceil() as i32 {
            let share = to.min(sample as f32 + 1.0) - from.max(sample as f32);
            slid += self.slides[sample.rem_euclid(SAMPLES as i32) as usize] * share;
        }
        slid
    }
}

pub(super) fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// The first sample and the length of the longest run that holds, round the cycle.
fn longest_run(holds: impl Fn(usize) -> bool) -> (usize, usize) {
    let length = |first: usize| (0..SAMPLES).take_while(|it| holds((first + it) % SAMPLES)).count();
    (0..SAMPLES).map(|first| (first, length(first))).max_by_key(|run| run.1).unwrap_or_default()
}

fn at_phase(samples: &[Vec3], phase: f32) -> Vec3 {
    let place = phase.rem_euclid(1.0) * SAMPLES as f32;
    let before = place as usize;
    samples[before % SAMPLES].lerp(samples[(before + 1) % SAMPLES], place.fract())
}

/// The strides of the clips in a blend, each with its weight.
pub(in crate::locomotion) struct Blended<'a> {
    parts: Vec<(&'a Stride, f32)>,
    /// Of the left foot and the right.
    pub contacts: [Contact; 2],
}

impl<'a> Blended<'a> {
    /// `None` if none of them takes steps. One that stands still shortens the others' steps, and
    /// has no say in their timing.
    pub(super) fn new(parts: Vec<(&'a Stride, f32)>) -> Option<Self> {
        let mut contacts = [Contact::default(); 2];
        for (side, blended) in contacts.iter_mut().enumerate() {
            let mut total = 0.0;
            for (stride, weight) in &parts {
                let Some(contact) = stride.feet[side].contact else { continue };
                blended.middle += contact.middle * weight;
                blended.duty += contact.duty * weight;
                total += weight;
            }
            if total <= 0.0 {
                return None;
            }
            blended.middle /= total;
            blended.duty /= total;
        }
        Some(Self { parts, contacts })
    }

    fn mean(&self, side: usize, value: impl Fn(&Path) -> Vec3) -> Vec3 {
        self.parts.iter().map(|(stride, weight)| value(&stride.feet[side]) * weight).sum()
    }

    /// The ankle as a foot is put down, and the heel and the toe once it lies flat.
    pub fn footfall(&self, side: usize) -> (Vec3, [Vec3; 2]) {
        let phase = self.contacts[side].start();
        let ankle = self.mean(side, |path| at_phase(&path.ankles, phase));
        let heel = self.mean(side, |path| at_phase(&path.heels, phase));
        (ankle, [heel, heel + self.mean(side, |path| path.sole)])
    }

    /// The distance that one cycle must cover for a foot to end its contact where it began.
    pub fn length(&self) -> f32 {
        let of = |side: usize| {
            let contact = self.contacts[side];
            self.mean(side, |path| path.slid_in(contact)).length() / contact.duty
        };
        0.5 * (of(0) + of(1))
    }
}
