use eframe::egui::{Pos2, Rect, pos2};
use glam::camera::rh::proj::opengl::{orthographic, perspective};
use glam::{EulerRot, Mat4, Quat, Vec3};

const FIELD_OF_VIEW: f32 = 42.0;
/// A scene is framed for a wide picture. Between panels, the camera keeps that picture's width.
const FRAMED_ASPECT: f32 = 1.65;
pub const MAX_PITCH: f32 = 89.0;

/// An orbit round a target. It never collides with anything.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub target: Vec3,
    /// In degrees, as in a scene's `[view]`.
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
    /// With no perspective, what is at the target's distance keeps its size.
    pub is_orthographic: bool,
}

impl Camera {
    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw.to_radians(), -self.pitch.to_radians(), 0.0)
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    /// Backs off until a sphere round `center` fits the view.
    pub fn frame(&mut self, center: Vec3, radius: f32) {
        (self.target, self.distance) =
            (center, radius.max(0.1) / (0.5 * FIELD_OF_VIEW).to_radians().sin());
    }

    /// Part of the way to another, turning the short way round.
    pub fn towards(self, other: Self, share: f32) -> Self {
        Self {
            target: self.target.lerp(other.target, share),
            yaw: self.yaw + share * ((other.yaw - self.yaw + 180.0).rem_euclid(360.0) - 180.0),
            pitch: self.pitch + share * (other.pitch - self.pitch),
            distance: self.distance * (other.distance / self.distance).powf(share),
            is_orthographic: other.is_orthographic,
        }
    }

    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint {
            eye: self.eye(),
            rotation: self.rotation(),
            field_of_view: FIELD_OF_VIEW,
            least_aspect: FRAMED_ASPECT,
            focus: self.distance,
            is_orthographic: self.is_orthographic,
        }
    }
}

/// Where a picture is taken from: the free camera, or the game's.
pub struct Viewpoint {
    pub eye: Vec3,
    pub rotation: Quat,
    pub field_of_view: f32,
    /// A view that is narrower than this sees further up and down, so that its sides are not cut off.
    pub least_aspect: f32,
    /// How far away the thing of interest is.
    pub focus: f32,
    pub is_orthographic: bool,
}

impl Viewpoint {
    /// `furthest` is how far away anything can be.
    pub fn lens(&self, rect: Rect, furthest: f32) -> Lens {
        let Self { eye, rotation, .. } = *self;
        let (near, far) = (0.02 * self.focus.clamp(0.2, 50.0), 2.0 * furthest + 100.0);
        let aspect = rect.width().max(1.0) / rect.height().max(1.0);
        let half_height =
            (0.5 * self.field_of_view).to_radians().tan() / (aspect / self.least_aspect).min(1.0);
        let projection = if self.is_orthographic {
            // Zooming in must not cut the level, so what is behind the eye is drawn too.
            let top = half_height * self.focus;
            orthographic(-top * aspect, top * aspect, -top, top, -far, far)
        } else {
            perspective(2.0 * half_height.atan(), aspect, near, far)
        };
        let clip_from_world = projection * Mat4::from_rotation_translation(rotation, eye).inverse();
        Lens {
            rect,
            eye,
            rotation,
            clip_from_world,
            flat_depth: if self.is_orthographic { Some(self.focus) } else { None },
            focus: self.focus,
            near,
            far,
            focal_length: 0.5 * rect.height().max(1.0) / half_height,
        }
    }
}

/// A camera on a part of the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub rect: Rect,
    pub eye: Vec3,
    pub rotation: Quat,
    pub clip_from_world: Mat4,
    /// In an orthographic view, the depth at which everything is taken to be.
    pub flat_depth: Option<f32>,
    /// How far away the thing of interest is.
    pub focus: f32,
    near: f32,
    far: f32,
    /// In points.
    focal_length: f32,
}

/// All that is behind one point of the screen.
#[derive(Clone, Copy)]
pub struct Sight {
    pub origin: Vec3,
    /// A unit vector, away from the eye.
    pub direction: Vec3,
}

impl Sight {
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// How far along it a plane is.
    pub fn distance_to_plane(self, point: Vec3, normal: Vec3) -> f32 {
        (point - self.origin).dot(normal) / self.direction.dot(normal)
    }
}

impl Lens {
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Where a point is on the screen, unless it is behind the camera.
    #[inline]
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let seen = self.rotation.conjugate() * (point - self.eye);
        let depth = self.flat_depth.unwrap_or(-seen.z);
        let scale = self.focal_length / depth;
        let center = self.rect.center();
        (depth > self.near).then(|| pos2(center.x + seen.x * scale, center.y - seen.y * scale))
    }

    pub fn sight(&self, screen: Pos2) -> Sight {
        let offset = screen - self.rect.center();
        let through = self.rotation * Vec3::new(offset.x, -offset.y, -self.focal_length);
        let Some(depth) = self.flat_depth else {
            return Sight { origin: self.eye, direction: through.normalize() };
        };
        let in_focus = self.eye + through * depth / self.focal_length;
        Sight { origin: in_focus - self.forward() * 0.5 * self.far, direction: self.forward() }
    }

    /// From a point to where it is seen from.
    #[inline]
    pub fn towards_eye(&self, point: Vec3) -> Vec3 {
        match self.flat_depth {
            Some(depth) => self.forward() * -depth,
            None => self.eye - point,
        }
    }

    /// How many metres one point of the screen covers at `point`.
    pub fn metres_per_point(&self, point: Vec3) -> f32 {
        (-self.towards_eye(point)).dot(self.forward()).max(self.near) / self.focal_length
    }
}
