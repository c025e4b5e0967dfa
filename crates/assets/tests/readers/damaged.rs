//! The FBX and Draco readers are given damaged copies of good input. They may accept or refuse
//! them, and no more.

use std::panic::catch_unwind;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::{fbx, gltf, model, posed, rig, skin};

const NUMBERS: [&str; 14] = [
    "0",
    "1",
    "2",
    "3",
    "9",
    "-1",
    "-3",
    "1e30",
    "1e-30",
    "1e308",
    "nan",
    "inf",
    "2147483647",
    "9223372036854775807",
];

pub fn damage_bytes(good: &[u8], rng: &mut Pcg64) -> Vec<u8> {
    let mut bytes = good.to_vec();
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=bytes.len());
        let span = start..(start + rng.random_range(1..5)).min(bytes.len());
        match rng.random_range(0..12) {
            0 => bytes.truncate(start),
            1 => _ = bytes.drain(span),
            2 => bytes[span].fill(0xff),
            3 => bytes[span].fill(0),
            _ => bytes[span].iter_mut().take(1).for_each(|byte| *byte = rng.random()),
        }
    }
    bytes
}

/// Swaps whole numbers and lines, so that the syntax survives and more code is reached.
fn damage_text(good: &str, rng: &mut Pcg64) -> Vec<u8> {
    let mut lines: Vec<_> = good.lines().map(str::to_owned).collect();
    for _ in 0..rng.random_range(1..6) {
        let at = rng.random_range(0..lines.len());
        let mut fields: Vec<_> = lines[at].split(',').collect();
        if fields.len() > 1 && rng.random_bool(0.8) {
            let field = rng.random_range(1..fields.len());
            fields[field] = NUMBERS.choose(rng).unwrap();
            lines[at] = fields.join(",");
        } else if !lines[at].contains(['{', '}']) {
            lines[at] = lines.choose(rng).unwrap().replace(['{', '}'], "");
        }
    }
    lines.join("\n").into_bytes()
}

/// Both outcomes must occur, or the damage is not reaching the reader. `QUARTERSTEP_EFFORT`
/// multiplies the rounds.
pub fn survives(name: &str, rounds: u64, make: impl Fn(&mut Pcg64) -> Vec<u8>) {
    let effort: u64 = std::env::var("QUARTERSTEP_EFFORT").map_or(1, |it| it.parse().unwrap());
    let mut accepted = 0;
    for round in 0..rounds * effort {
        let bytes = make(&mut Pcg64::seed_from_u64(round));
        let read = || {
            if let Ok(rig) = rig(name, &bytes) {
                for clip in 0..rig.library.clips().len() {
                    std::hint::black_box(skin(&rig, &posed(&rig, clip, 0.5)));
                }
                std::hint::black_box(rig.rest_size());
            }
            let Ok(model) = model(name, &bytes) else { return false };
            let z_is_up = quarterstep_assets::fit::z_is_up(&model);
            std::hint::black_box(quarterstep_assets::fit::unit(&model, z_is_up));
            true
        };
        let outcome = catch_unwind(read);
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("round {round} crashed")));
    }
    assert_ne!(accepted, 0);
    assert_ne!(accepted, rounds * effort);
}

#[test]
fn text_fbx() {
    survives("a.fbx", 2000, |rng| damage_text(fbx::ARM, rng));
    survives("a.fbx", 500, |rng| damage_text(&fbx::cycling_arm(), rng));
    survives("a.fbx", 1000, |rng| damage_bytes(fbx::ARM.as_bytes(), rng));
}

#[test]
fn binary_fbx() {
    let good = fbx::binary();
    survives("a.fbx", 2000, |rng| damage_bytes(&good, rng));
}

#[test]
fn draco() {
    let streams = gltf::draco_pyramids();
    survives("a.gltf", 3000, |rng| {
        let stream = damage_bytes(streams.choose(rng).unwrap(), rng);
        gltf::draco_file(&stream).to_string().into_bytes()
    });
}
