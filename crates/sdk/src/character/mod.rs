//! Bodies to draw a mechanic with: the built-in mannequin, or a rig from a file.

mod look;

use glam::Vec3;
use quarterstep_mechanics::skeleton::Transform;

use crate::description::Layer;
use crate::explain::{Emphasis, Explanation, Shape, Subject, Tone};
pub use look::Look;
pub use quarterstep_assets::{Rig, mannequin};

/// The layer of a figure's bones, which [`Figure::draw_as_subject`] draws on.
pub const SKELETON: Layer =
    Layer::hidden("skeleton", "Skeleton", Tone::Grey, "Every bone of the rig, helpers too.");

/// A rig, placed in the world. A *pose* is each joint's transform relative to its parent.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Figure<'a> {
    /// Its skeleton, clips and skin.
    pub rig: &'a Rig,
    /// Where the rig's origin is.
    pub actor: Transform,
    /// How it is dressed, if it is the mannequin.
    pub look: Look,
}

impl<'a> Figure<'a> {
    /// A figure in the plain look.
    pub fn new(rig: &'a Rig, actor: Transform) -> Self {
        Self { rig, actor, look: Look::default() }
    }

    /// The pose of a clip or a blend space, a share `phase` of the way through it. `control` is
    /// the place in a blend space: for the mannequin's `speed`, its z is a speed in m/s.
    pub fn pose(&self, motion: &str, control: Vec3, phase: f32) -> Vec<Transform> {
        let shares = self.rig.library.shares(motion, control);
        self.rig.library.mean_pose(shares.iter().map(|share| (share.clip, phase, share.weight)))
    }

    /// Where each joint of a pose is in the world.
    pub fn world(&self, pose: &[Transform]) -> Vec<Transform> {
        self.rig.skeleton().world(pose, self.actor)
    }

    /// Its skin in a pose or, if it has none, a limb for each bone.
    pub fn shapes(&self, pose: &[Transform]) -> Vec<(Tone, Shape)> {
        look::shapes(self.rig, &self.world(pose), self.look)
    }

    /// A line for each bone of a pose.
    pub fn sticks(&self, pose: &[Transform]) -> Vec<Shape> {
        let world = self.world(pose);
        let stick = |(joint, parent): (usize, usize)| {
            Shape::Line(world[parent].position, world[joint].position)
        };
        self.rig.links().map(stick).collect()
    }

    /// Draws it on [`Layer::FIGURE`].
    pub fn draw(&self, pose: &[Transform], out: &mut Explanation) {
        for (tone, shape) in self.shapes(pose) {
            out.draw(Layer::FIGURE.name, tone, Emphasis::Normal, shape);
        }
    }

    /// Also draws it on [`SKELETON`], offers its joints for picking, and has the camera follow it.
    pub fn draw_as_subject(&self, pose: &[Transform], out: &mut Explanation) {
        let rig = self.rig;
        let world = self.world(pose);
        self.draw(pose, out);
        out.joints = rig.bones().map(|it| (rig.name(it).to_owned(), world[it].position)).collect();
        let dots = rig.bones().map(|joint| Shape::Point(world[joint].position));
        for shape in self.sticks(pose).into_iter().chain(dots) {
            out.draw(SKELETON.name, Tone::Grey, Emphasis::Strong, shape);
        }
        // The rest pose's size holds still, so the camera does not bob with the steps.
        let (least, greatest) = rig.bounds(&self.world(&rig.skeleton().rest()));
        let mut size = (greatest - least).max_element();
        if !rig.is_mannequin() {
            size = (rig.rest_size() * self.actor.scale).max_element();
        }
        let radius = (0.55 * size).max(0.1);
        let center = self.actor.position + self.actor.rotation * Vec3::Y * radius;
        out.subject = Subject::new(center, self.actor.rotation, radius, self.actor.position);
    }
}
