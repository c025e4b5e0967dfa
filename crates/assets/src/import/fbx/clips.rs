//! Turns FBX's takes into clips. Their curves are of Euler angles, about pivots and in layers, so
//! they are baked into keys of position, rotation and scale.

use glam::{DVec4, Vec4};
use quarterstep_mechanics::skeleton::{Clip, Interpolation, Property};
use ufbx::{AnimStack, BakedNode, Node, Scene};

use super::scene::{allocator, refusal, vector};
use crate::import::rig_file::RigBuilder;
use crate::{Error, Result};

/// Keys a second, on curves whose own keys are far apart.
const BAKE_RATE: f64 = 60.0;
/// Between two keys of a curve. Past it, the rate is lowered.
const MAX_SEGMENTS: usize = 256;
const MAX_BAKE_MEMORY: usize = 1 << 30;
/// In all the clips of a file.
const MAX_KEYS: usize = 30_000_000;

/// What FBX also calls an animation stack.
pub(super) struct Take<'a> {
    stack: &'a AnimStack,
    /// The time of the file at which it begins, in seconds.
    start: f64,
    pub duration: f64,
    /// Whether a curve goes on beyond its keys, as a cycle does.
    extrapolates: bool,
}

impl Take<'_> {
    pub fn name(&self) -> &str {
        &self.stack.element.name
    }
}

/// Those that have keys. Mixamo and others write an empty take before the real one.
pub(super) fn takes(scene: &Scene) -> Vec<Take<'_>> {
    let mut takes = Vec::new();
    for stack in &scene.anim_stacks {
        let mut first_key = f64::INFINITY;
        let mut last_key = f64::NEG_INFINITY;
        let mut extrapolates = false;
        let values = stack.layers.iter().flat_map(|layer| &layer.anim_values);
        for curve in values.flat_map(|value| value.curves.iter().flatten()) {
            if let (Some(first), Some(last)) = (curve.keyframes.first(), curve.keyframes.last()) {
                first_key = first_key.min(first.time);
                last_key = last_key.max(last.time);
                for beyond in [&curve.pre_extrapolation, &curve.post_extrapolation] {
                    extrapolates |= beyond.mode != ufbx::ExtrapolationMode::Constant;
                }
            }
        }
        if first_key > last_key {
            continue;
        }
        // A take usually states the range that was exported, which its keys may overrun.
        if stack.time_end > stack.time_begin {
            let duration = stack.time_end - stack.time_begin;
            takes.push(Take { stack, start: stack.time_begin, duration, extrapolates });
        } else {
            let duration = last_key - first_key;
            takes.push(Take { stack, start: first_key, duration, extrapolates });
        }
    }
    takes
}

pub(super) fn bake_all(scene: &Scene, builder: &mut RigBuilder) -> Result<()> {
    let mut key_count = 0;
    for take in takes(scene) {
        let name = builder.name_clip(take.name());
        let named = |cause: &str| Error::new(format!("clip `{name}`: {cause}"));
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(MAX_BAKE_MEMORY),
            result_allocator: allocator(MAX_BAKE_MEMORY),
            resample_rate: BAKE_RATE,
            max_keyframe_segments: MAX_SEGMENTS,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &take.stack.anim, options)
            .map_err(|error| named(&refusal(&error).message))?;

        // ufbx bakes only between a curve's keys, so a take that goes beyond them is sampled whole.
        let samples = (take.duration * BAKE_RATE).ceil() + 1.0;
        let mut tracks = Vec::new();
        for node in &baked.nodes {
            let id = node.typed_id as usize;
            key_count +=
                node.translation_keys.len() + node.rotation_keys.len() + node.scale_keys.len();
            if take.extrapolates {
                key_count += (3.0 * samples).min(MAX_KEYS as f64) as usize;
            }
            if key_count > MAX_KEYS {
                return Err(named(&format!("the file is over the limit of {MAX_KEYS} keys")));
            }
            if !builder.has_node(id) {
                continue;
            }
            let keys = if take.extrapolates {
                sampled_keys(&take, &scene.nodes[id], samples as usize)
            } else {
                baked_keys(node)
            };
            for (property, keys) in PROPERTIES.into_iter().zip(keys) {
                if keys.is_empty() {
                    continue;
                }
                let times = keys.iter().map(|(time, _)| (time - take.start) as f32).collect();
                let values = keys.iter().map(|&(_, value)| value).collect();
                let track = builder.track(id, property, Interpolation::Linear, times, values);
                tracks.push(track.ok_or_else(|| named("a key is not a finite number"))?);
            }
        }
        builder.file.clips.push(Clip::new(&name, take.duration as f32, tracks));
    }
    Ok(())
}

const PROPERTIES: [Property; 3] = [Property::Position, Property::Rotation, Property::Scale];

/// For each of [`PROPERTIES`], the time and the value of each key.
type Keys = [Vec<(f64, Vec4)>; 3];

fn baked_keys(node: &BakedNode) -> Keys {
    [
        node.translation_keys.iter().map(|key| (key.time, vector_value(key.value))).collect(),
        node.rotation_keys.iter().map(|key| (key.time, rotation_value(key.value))).collect(),
        node.scale_keys.iter().map(|key| (key.time, vector_value(key.value))).collect(),
    ]
}

fn sampled_keys(take: &Take, node: &Node, samples: usize) -> Keys {
    let [mut positions, mut rotations, mut scales] = Keys::default();
    for sample in 0..samples {
        let time = take.start + take.duration.min(sample as f64 / BAKE_RATE);
        let transform = ufbx::evaluate_transform(&take.stack.anim, node, time);
        positions.push((time, vector_value(transform.translation)));
        rotations.push((time, rotation_value(transform.rotation)));
        scales.push((time, vector_value(transform.scale)));
    }
    [positions, rotations, scales]
}

fn vector_value(value: ufbx::Vec3) -> Vec4 {
    vector(value).as_vec3().extend(0.0)
}

fn rotation_value(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Vec4 {
    DVec4::new(x, y, z, w).as_vec4()
}
