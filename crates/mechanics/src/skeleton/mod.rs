//! Joints, poses and clips. A pose is one [`Transform`] for each joint, relative to its parent.

mod clip;
mod transform;

pub use clip::{Clip, Interpolation, Property, Track};
pub use transform::Transform;

/// One joint of a [`Skeleton`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// What scenes and masks call it.
    pub name: String,
    /// The index of its parent, which comes before it.
    pub parent: Option<usize>,
    /// Where it is in the rest pose, relative to its parent.
    pub rest: Transform,
}

/// A tree of joints, with parents before their children.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skeleton {
    joints: Vec<Joint>,
}

impl Skeleton {
    /// Adds a joint and returns its index. A parent that does not exist yet counts as none.
    pub fn add(&mut self, name: &str, parent: Option<usize>, rest: Transform) -> usize {
        let parent = parent.filter(|&parent| parent < self.joints.len());
        self.joints.push(Joint { name: name.to_owned(), parent, rest });
        self.joints.len() - 1
    }

    /// Its joints.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// The index of the first joint with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.joints.iter().position(|joint| joint.name == name)
    }

    /// The rest pose.
    pub fn rest(&self) -> Vec<Transform> {
        self.joints.iter().map(|joint| joint.rest).collect()
    }

    /// `joint`, its parent, and so on up to a root.
    pub fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&joint| self.joints.get(joint)?.parent)
    }

    /// Where each joint of `pose` is in the world, for a character placed at `actor`.
    #[inline]
    pub fn world(&self, pose: &[Transform], actor: Transform) -> Vec<Transform> {
        let mut world: Vec<Transform> = Vec::with_capacity(pose.len());
        for (joint, local) in self.joints.iter().zip(pose) {
            world.push(joint.parent.map_or(actor, |parent| world[parent]) * *local);
        }
        world
    }
}
