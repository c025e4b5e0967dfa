//! A user's clips, made into the motions that each mode plays.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec2, Vec3};
use quarterstep_mechanics::animation::{Blend, Library};
use quarterstep_mechanics::skeleton::{Clip, Transform};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cycle::Cutter;
use super::{Leg, names};
use quarterstep_sdk::character::Rig;
use quarterstep_sdk::{Error, Result};

const MOST_WALKS: usize = 32;
/// Two walks whose velocities differ by less than this share are in one place of the blend space.
const SAME_PLACE: f32 = 0.05;

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(in crate::locomotion) struct MotionsSetup {
    /// Standing still.
    #[schemars(extend("role" = "motion"))]
    idle: String,
    /// Walks and runs, in any order and any direction. Each is measured and placed by its feet.
    #[schemars(extend("role" = "motion"))]
    walk: Vec<String>,
    /// The same, for magboots and the blowtorch. Without any, they are those of `walk`.
    #[schemars(extend("role" = "motion"))]
    magboots: Vec<String>,
    /// Floating.
    #[schemars(extend("role" = "motion"))]
    zero_g: String,
    /// In the air, under gravity.
    #[schemars(extend("role" = "motion"))]
    fall: String,
    /// Played once on touching down.
    #[schemars(extend("role" = "motion"))]
    land: String,
    /// Pushing off into zero-G.
    #[schemars(extend("role" = "motion"))]
    launch: String,
}

/// A clip that is to walk, and the key that names it unless it is a guess.
type Walk<'a> = (&'a Clip, Option<String>);

/// The clip for each purpose, as the scene names it or as it is guessed.
pub(super) struct Chosen<'a> {
    idle: Option<&'a Clip>,
    walk: Vec<Walk<'a>>,
    magboots: Vec<Walk<'a>>,
    zero_g: Option<&'a Clip>,
    fall: Option<&'a Clip>,
    land: Option<&'a Clip>,
    launch: Option<&'a Clip>,
}

pub(super) struct Motions {
    pub library: Library,
    pub forward_only: Vec<&'static str>,
    pub can_walk: bool,
}

fn named<'a>(clips: &'a [Clip], name: &str, key: &str) -> Result<&'a Clip> {
    let known = clips.iter().map(|clip| clip.name.as_str());
    let found = clips.iter().find(|clip| clip.name == name);
    found.ok_or_else(|| Error::unknown_among_many("clip", name, known).at_key(key))
}

impl MotionsSetup {
    pub(super) fn choose<'a>(&self, clips: &'a [Clip]) -> Result<Chosen<'a>> {
        let single = |name: &str, key: &str, guesses: &[&[&str]]| {
            if name.is_empty() {
                return Ok(names::single(clips, guesses));
            }
            named(clips, name, &format!("setup.motions.{key}")).map(Some)
        };
        let list = |given: &[String], key: &str| {
            let key = format!("setup.motions.{key}");
            if given.len() > MOST_WALKS {
                return Err(Error::new(format!("the limit is {MOST_WALKS} clips")).at_key(key));
            }
            given.iter().map(|name| Ok((named(clips, name, &key)?, Some(key.clone())))).collect()
        };
        let mut walk: Vec<Walk> = list(&self.walk, "walk")?;
        if walk.is_empty() {
            walk = names::walks(clips).into_iter().map(|clip| (clip, None)).collect();
        }
        Ok(Chosen {
            idle: single(&self.idle, "idle", &[&["idle"], &["stand"]])?,
            walk,
            magboots: list(&self.magboots, "magboots")?,
            zero_g: single(&self.zero_g, "zero_g", &[&["float"], &["swim", "idle"], &["fly"]])?,
            fall: single(&self.fall, "fall", &[&["fall"], &["jump", "loop"], &["jump", "idle"]])?,
            land: single(&self.land, "land", &[&["land"]])?,
            launch: single(&self.launch, "launch", &[&["launch"], &["jump", "start"]])?,
        })
    }
}

/// The index of each clip, and its velocity in m/s, right and forward.
type Placed = Vec<(usize, Vec2)>;

impl Chosen<'_> {
    /// A clip in which each foot is flat on the floor at some time.
    pub fn on_the_floor(&self) -> Option<&Clip> {
        self.idle.or(self.walk.first().map(|walk| walk.0))
    }

    /// `facing` takes the rig's space into the character's.
    pub fn build(&self, rig: &Rig, legs: &[Leg; 2], facing: Transform) -> Result<Motions> {
        let cutter = Cutter { rig, legs };
        let mut clips = Vec::new();
        let walks = place(&self.walk, &cutter, facing, &mut clips)?;
        let mut boots = place(&self.magboots, &cutter, facing, &mut clips)?;
        if boots.is_empty() {
            boots.clone_from(&walks);
        }

        // A still pose is the middle of each blend space. The idle would play at the steps' pace.
        let idle = self.idle.map(|clip| cutter.idle(clip));
        let still = cutter.stand(idle.as_ref(), clips.first());
        let mut keep = |clip: Clip| {
            clips.push(clip);
            clips.len() - 1
        };
        let stand = keep(still);
        let idle = idle.map_or(stand, &mut keep);
        let fall = self.fall.cloned().map_or(idle, &mut keep);
        let zero_g = self.zero_g.cloned().map_or(fall, &mut keep);
        let land = self.land.cloned().map(&mut keep);
        let launch = self.launch.cloned().map(&mut keep);

        let mut spaces: Vec<(&str, Vec<(usize, Vec3)>)> = Vec::new();
        let singles = [("idle", idle), ("boots_idle", idle), ("fall", fall), ("zero_g", zero_g)];
        for (name, clip) in singles {
            spaces.push((name, vec![(clip, Vec3::ZERO)]));
        }
        for (name, clip) in [("land", land), ("launch", launch)] {
            spaces.extend(clip.map(|clip| (name, vec![(clip, Vec3::ZERO)])));
        }
        let mut forward_only = Vec::new();
        for (name, placed) in [("strafe", &walks), ("magboots", &boots)] {
            let mut samples = vec![(stand, Vec3::ZERO)];
            if goes_every_way(placed) {
                samples.extend(placed.iter().map(|&(clip, at)| (clip, at.extend(0.0))));
            } else {
                samples.extend(forward(placed).map(|(clip, speed)| (clip, Vec3::Y * speed)));
                forward_only.push(name);
            }
            spaces.push((name, samples));
        }
        let by_speed = forward(&walks).map(|(clip, speed)| (clip, Vec3::Z * speed));
        spaces.push(("turn_to_move", by_speed.chain([(stand, Vec3::ZERO)]).collect()));

        let mut library = Library::new(rig.skeleton().clone(), clips);
        for (name, samples) in spaces {
            let faulty = || Error::new("these clips make no blend space").at_key("setup.motions");
            library.add(name, Blend::new(samples).ok_or_else(faulty)?);
        }
        Ok(Motions { library, forward_only, can_walk: forward(&walks).next().is_some() })
    }
}

/// Adds a cycle to `clips` for each walk. A guess that is no use is left out.
fn place(
    walks: &[Walk],
    cutter: &Cutter,
    facing: Transform,
    clips: &mut Vec<Clip>,
) -> Result<Placed> {
    let mut placed = Placed::new();
    for (source, key) in walks {
        let name = &source.name;
        let refuse = |message: String| match key {
            Some(key) => Err(Error::new(message).at_key(key)),
            None => Ok(()),
        };
        let Some(cycle) = cutter.cycle(source) else {
            refuse(format!("`{name}` takes no steps: its feet do not take turns on the floor"))?;
            continue;
        };
        let velocity = nearest_of_eight(facing.point(cycle.velocity));
        let is_same =
            |other: &&(usize, Vec2)| other.1.distance(velocity) < SAME_PLACE * velocity.length();
        if let Some(&(other, _)) = placed.iter().find(is_same) {
            refuse(format!("`{name}` goes the same way as `{}`, and as fast", clips[other].name))?;
            continue;
        }
        placed.push((clips.len(), velocity));
        clips.push(cycle.clip);
    }
    if let Some((_, Some(key))) = walks.first()
        && forward(&placed).next().is_none()
    {
        return Err(Error::new("none of these clips walks forward, along the rig's +Z").at_key(key));
    }
    Ok(placed)
}

/// Right and forward, along one of eight ways. Clips that are nearly in line would make slivers.
fn nearest_of_eight(velocity: Vec3) -> Vec2 {
    let eighths = (libm::atan2f(velocity.x, -velocity.z) / FRAC_PI_4).round();
    let (sin, cos) = libm::sincosf(eighths * FRAC_PI_4);
    Vec2::new(sin, cos).round().normalize() * velocity.length()
}

/// The clips that go straight ahead, and their speeds.
fn forward(placed: &Placed) -> impl Iterator<Item = (usize, f32)> {
    placed.iter().filter(|(_, at)| at.x == 0.0 && at.y > 0.0).map(|&(clip, at)| (clip, at.y))
}

fn goes_every_way(placed: &Placed) -> bool {
    let ways = [Vec2::Y, Vec2::X, Vec2::NEG_Y, Vec2::NEG_X];
    ways.iter().all(|way| placed.iter().any(|(_, at)| at.dot(*way) > 0.0))
}
