//! What the body is made of: the mannequin or the user's rig, with its legs and its motions.
//! Places are in the rig's own space and units.

mod cycle;
mod legs;
mod motions;
mod names;
mod stride;

use std::borrow::Cow;
use std::f32::consts::PI;
use std::sync::{Arc, LazyLock};

use glam::Vec3;
use quarterstep_mechanics::animation::Library;
use quarterstep_mechanics::locomotion::Params;
use quarterstep_mechanics::locomotion::gait::SpeedCurve;
use quarterstep_mechanics::math::axis_angle;
use quarterstep_mechanics::skeleton::Transform;

use crate::locomotion::setup::Setup;
use crate::rigged::{clips, size};
pub(super) use legs::Leg;
pub(in crate::locomotion) use motions::MotionsSetup;
use quarterstep_sdk::character::{Rig, mannequin};
use quarterstep_sdk::{Error, Result, Start};
pub(super) use stride::{Blended, Stride};

/// The motions that walk.
pub(super) const WALKS: [&str; 3] = ["strafe", "turn_to_move", "magboots"];

pub(in crate::locomotion) struct Model {
    pub(super) rig: Arc<Rig>,
    /// Its motions, under the names that the mannequin's have.
    pub(super) library: Library,
    /// The left and the right.
    pub(super) legs: [Leg; 2],
    pub(super) pelvis: usize,
    /// What the feet do in each clip of the library that is part of a walk.
    strides: Vec<Option<Stride>>,
    /// From a user's rig into the character's frame. The mannequin is sized by the capsule.
    pub(super) facing: Transform,
    /// The walks that go only forward, so that the figure must turn to face its way.
    pub(super) forward_only: Vec<&'static str>,
    /// Whether any clip walks.
    pub(super) can_walk: bool,
}

impl Model {
    pub fn new(setup: &Setup, start: &Start) -> Result<Arc<Self>> {
        static MANNEQUIN: LazyLock<Arc<Model>> = LazyLock::new(|| Arc::new(Model::mannequin()));

        let rig = start.rig(&setup.rig).map_err(|error| error.at_key("setup.rig"))?;
        let shown = rig.without(&setup.hide).map_err(|error| error.at_key("setup.hide"))?;
        if rig.is_mannequin() {
            refuse_keys_of_a_rig(setup)?;
            return Ok(MANNEQUIN.clone());
        }
        let scale = Vec3::splat(setup.rig_scale.unwrap_or_else(|| size::scale(&rig)));
        let facing = Transform { position: Vec3::ZERO, rotation: axis_angle(Vec3::Y, PI), scale };
        let clips = clips::with_own(&rig, &setup.clip, facing)?;
        let chosen = setup.motions.choose(&clips)?;
        let legs = legs::find(&rig, [&setup.left_leg, &setup.right_leg], chosen.on_the_floor())?;
        let motions = chosen.build(&rig, &legs, facing)?;
        Ok(Arc::new(Self {
            strides: measure_walks(&rig, &motions.library, &legs),
            library: motions.library,
            legs,
            pelvis: rig.pelvis(),
            facing,
            forward_only: motions.forward_only,
            can_walk: motions.can_walk,
            rig: shown,
        }))
    }

    fn mannequin() -> Self {
        let rig = mannequin::rig().clone();
        let legs = mannequin::SIDES.map(Leg::of_mannequin);
        Self {
            library: rig.library.clone(),
            strides: measure_walks(&rig, &rig.library, &legs),
            legs,
            pelvis: mannequin::PELVIS,
            facing: Transform::IDENTITY,
            forward_only: Vec::new(),
            can_walk: true,
            rig,
        }
    }

    /// Only the mannequin has arms that are solved, overlays and hair.
    pub fn is_mannequin(&self) -> bool {
        self.rig.is_mannequin()
    }

    /// A user's clips travel at an even speed, so the mannequin's speed curves are not for them.
    pub fn tuning<'a>(&self, params: &'a Params) -> Cow<'a, Params> {
        if self.is_mannequin() || !params.root_motion.enabled {
            return Cow::Borrowed(params);
        }
        let mut params = params.clone();
        let curves = &mut params.root_motion.curves;
        for curve in [&mut curves.strafe, &mut curves.turn_to_move, &mut curves.magboots] {
            *curve = SpeedCurve(vec![1.0]);
        }
        Cow::Owned(params)
    }

    /// What the feet do in a walk at this control vector, if it takes steps there.
    pub(super) fn stride(&self, motion: &str, control: Vec3) -> Option<Blended<'_>> {
        if !WALKS.contains(&motion) {
            return None;
        }
        let mut parts = Vec::new();
        for share in self.library.shares(motion, control) {
            parts.push((self.strides[share.clip].as_ref()?, share.weight));
        }
        Blended::new(parts)
    }
}

fn measure_walks(rig: &Rig, library: &Library, legs: &[Leg; 2]) -> Vec<Option<Stride>> {
    let mut strides: Vec<Option<Stride>> = library.clips().iter().map(|_| None).collect();
    let layers = WALKS.iter().filter_map(|name| library.motion(name)).flat_map(|it| it.layers());
    for &(clip, _) in layers.flat_map(|layer| &layer.samples) {
        strides[clip].get_or_insert_with(|| Stride::measure(rig, &library.clips()[clip], legs));
    }
    strides
}

/// These would do nothing to the mannequin.
fn refuse_keys_of_a_rig(setup: &Setup) -> Result<()> {
    let keys = [
        ("rig_scale", setup.rig_scale.is_some()),
        ("left_leg", !setup.left_leg.is_empty()),
        ("right_leg", !setup.right_leg.is_empty()),
        ("motions", setup.motions != MotionsSetup::default()),
        ("clip", !setup.clip.is_empty()),
    ];
    for (key, is_set) in keys {
        if is_set {
            let message = "this is for your own character; name its file in `setup.rig`";
            return Err(Error::new(message).at_key(format!("setup.{key}")));
        }
    }
    Ok(())
}
