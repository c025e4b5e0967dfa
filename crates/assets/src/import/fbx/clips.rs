//! Turns FBX's takes into clips. Their curves are of Euler angles, about pivots and in layers, so
//! they are baked into keys of position, rotation and scale.

use glam::{DVec4, Vec4};
use quarterstep_mechanics::skeleton::{Clip, Interpolation, Property};
use ufbx::{AnimStack, BakedNode, BakedVec3, Scene};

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
        let values = stack.layers.iter().flat_map(|layer| &layer.anim_values);
        for curve in values.flat_map(|value| value.curves.iter().flatten()) {
            if let (Some(first), Some(last)) = (curve.keyframes.first(), curve.keyframes.last()) {
                first_key = first_key.min(first.time);
                last_key = last_key.max(last.time);
            }
        }
        if first_key > last_key {
            continue;
        }
        // A take usually states the range that was exported, which its keys may overrun.
        if stack.time_end > stack.time_begin {
            let duration = stack.time_end - stack.time_begin;
            takes.push(Take { stack, start: stack.time_begin, duration });
        } else {
            takes.push(Take { stack, start: first_key, duration: last_key - first_key });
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

        let mut tracks = Vec::new();
        for node in &baked.nodes {
            let id = node.typed_id as usize;
            for (property, keys) in keys(node) {
                key_count += keys.len();
                if key_count > MAX_KEYS {
                    return Err(named(&format!("the file is over the limit of {MAX_KEYS} keys")));
                }
                if keys.is_empty() || !builder.has_node(id) {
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

/// The time and the value of each key of each property.
fn keys(node: &BakedNode) -> [(Property, Vec<(f64, Vec4)>); 3] {
    let vector_key = |key: &BakedVec3| (key.time, vector(key.value).as_vec3().extend(0.0));
    let rotation_key = |key: &ufbx::BakedQuat| {
        let ufbx::Quat { x, y, z, w } = key.value;
        (key.time, DVec4::new(x, y, z, w).as_vec4())
    };
    [
        (Property::Position, node.translation_keys.iter().map(vector_key).collect()),
        (Property::Rotation, node.rotation_keys.iter().map(rotation_key).collect()),
        (Property::Scale, node.scale_keys.iter().map(vector_key).collect()),
    ]
}
