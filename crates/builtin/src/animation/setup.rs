//! Clips, blend spaces and cues as a scene writes them.

use quarterstep_mechanics::animation::{Blend, Library};
use quarterstep_mechanics::skeleton::Transform;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::rigged::clips::{self, ClipSetup};
use quarterstep_sdk::character::Rig;
use quarterstep_sdk::{Error, Result};

/// The rig, and what it plays.
#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Setup {
    /// A glTF, GLB, FBX or BVH file. Without one, it is the mannequin.
    #[schemars(extend("role" = "rig"))]
    pub(super) rig: String,
    /// Metres in one of the file's units.
    #[default = 1.0]
    #[schemars(range(min = 0.0001, max = 10000.0), extend("role" = "scale"))]
    pub(super) rig_scale: f32,
    /// Parts of the rig that are not drawn, by the names of their mesh nodes.
    #[schemars(extend("role" = "hidden_parts"))]
    pub(super) hide: Vec<String>,
    /// Where the actor starts. It faces -Z.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub(super) position: [f64; 3],
    /// The clip or blend space that plays first. Without one, it is the rig's first clip.
    #[schemars(extend("role" = "motion"))]
    motion: String,
    /// Clips that are cut from the rig's own, or given root motion.
    clip: Vec<ClipSetup>,
    /// Blend spaces, each of which is a motion.
    space: Vec<SpaceSetup>,
    /// What to play, and when.
    pub(super) cue: Vec<Cue>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct SpaceSetup {
    /// What cues call it.
    #[schemars(extend("role" = "motion_name"))]
    name: String,
    /// Those with the same third number make one layer.
    sample: Vec<Sample>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Sample {
    /// A clip.
    #[schemars(extend("role" = "motion"))]
    clip: String,
    /// The control vector at which it plays alone.
    #[schemars(inner(range(min = -1000.0, max = 1000.0)))]
    at: [f32; 3],
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Slot {
    /// Fades in over the queue, and loops.
    #[default]
    Queue,
    /// Plays once on top of the queue.
    Once,
    /// Loops on top of the queue for a while.
    Hold,
}

#[derive(Clone, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Cue {
    /// When it begins.
    #[schemars(range(min = 0.0, max = 3600.0), extend("unit" = "s"))]
    pub at: f32,
    /// A clip or a blend space.
    #[schemars(extend("role" = "motion"))]
    pub play: String,
    /// How it plays.
    pub slot: Slot,
    /// Makes `once` or `hold` an overlay, which moves only this joint and those below it.
    #[schemars(extend("role" = "joint"))]
    pub mask: String,
    /// How long `hold` lasts.
    #[default = 2.0]
    #[schemars(range(min = 0.0, max = 3600.0), extend("unit" = "s"))]
    pub seconds: f32,
}

impl Setup {
    /// The rig's motions with the scene's own, and the name of the one that plays first.
    /// `facing` takes the file's space into the actor's.
    pub(super) fn library(&self, rig: &Rig, facing: Transform) -> Result<(Library, String)> {
        let clips = clips::with_own(rig, &self.clip, facing)?;
        let mut library = Library::new(rig.skeleton().clone(), clips);
        for name in rig.library.names().filter(|name| rig.clip(name).is_err()) {
            rig.library.motion(name).map(|blend| library.add(name, blend.clone()));
        }
        for (index, space) in self.space.iter().enumerate() {
            let blend = space.build(&library, &format!("setup.space.{index}"))?;
            library.add(&space.name, blend);
        }

        let known = |name: &str, key: String| match library.motion(name) {
            Some(_) => Ok(()),
            None => Err(Error::unknown_among_many("motion", name, library.names()).at_key(key)),
        };
        for (index, cue) in self.cue.iter().enumerate() {
            known(&cue.play, format!("setup.cue.{index}.play"))?;
            let key = format!("setup.cue.{index}.mask");
            match (cue.mask.as_str(), cue.slot) {
                ("", _) => {}
                (_, Slot::Queue) => {
                    return Err(Error::new("a mask needs the slot `once` or `hold`").at_key(key));
                }
                (mask, _) => _ = rig.joint(mask).map_err(|error| error.at_key(key))?,
            }
        }
        let first = match self.motion.as_str() {
            "" => library.clips().first().map(|clip| clip.name.clone()).unwrap_or_default(),
            name => known(name, "setup.motion".into()).map(|()| name.to_owned())?,
        };
        Ok((library, first))
    }
}

impl SpaceSetup {
    fn build(&self, library: &Library, key: &str) -> Result<Blend> {
        if self.name.is_empty() {
            return Err(Error::new("a blend space needs a name").at_key(key));
        }
        let names = || library.clips().iter().map(|clip| clip.name.as_str());
        let samples = self.sample.iter().enumerate().map(|(index, sample)| {
            let unknown = || Error::unknown_among_many("clip", &sample.clip, names());
            let clip = names().position(|name| name == sample.clip).ok_or_else(unknown);
            Ok((
                clip.map_err(|error| error.at_key(format!("{key}.sample.{index}.clip")))?,
                sample.at.into(),
            ))
        });
        let faulty =
            || Error::new("a blend space needs samples, each in a place of its own").at_key(key);
        Blend::new(samples.collect::<Result<Vec<_>>>()?).ok_or_else(faulty)
    }
}
