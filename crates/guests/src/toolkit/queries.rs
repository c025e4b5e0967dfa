//! Questions about the level. Each checks its arguments, so that a NaN is reported where it is used.

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec3;
use quarterstep_mechanics::collision::{Capsule, Collision, Contact, Filter, Hit, Surface};
use quarterstep_mechanics::math::sphere_directions;
use quarterstep_mechanics::slide::clip_velocity;
use quarterstep_sdk::{Context, Error, Result};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{is_sane, is_sane_size};

/// In one fan.
pub const MOST_RAYS: usize = 4096;
/// A longer cast, such as one of infinite length, is cut to this many metres.
const LONGEST_CAST: f32 = 100_000.0;

/// A capsule, a sphere or a point.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rod {
    pub a: Vec3,
    pub b: Vec3,
    pub radius: f32,
}

/// An upright capsule that is placed by its feet.
#[derive(Clone, Copy, Debug, SmartDefault, Serialize, Deserialize)]
pub struct Body {
    #[default = 0.4]
    pub radius: f32,
    /// If it is less than twice the radius, the body is a ball.
    #[default = 1.8]
    pub height: f32,
    #[default(Vec3::Y)]
    pub up: Vec3,
    /// The steepest floor, in degrees.
    #[default = 46.0]
    pub max_slope: f32,
}

/// Where a query met the level.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// For an overlap it is the gap, which is negative inside a surface.
    pub distance: f32,
    pub point: Vec3,
    pub normal: Vec3,
    pub face_normal: Vec3,
    /// Of the surface at that point.
    pub velocity: Vec3,
    /// Which direction of a fan it was.
    pub index: usize,
}

/// Where a slide ended, and the normal of each kind of surface that stopped it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slid {
    pub feet: Vec3,
    pub velocity: Vec3,
    pub floor: Option<Vec3>,
    pub wall: Option<Vec3>,
    pub ceiling: Option<Vec3>,
}

/// A query as data. A worker sends those of an explained tick, and the app makes their steps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Query {
    Cast(Rod, Vec3, f32),
    Fan(Rod, Vec<Vec3>, f32),
    Overlap(Rod),
    Closest(Vec3, f32),
    Slide(Body, Vec3, Vec3),
    Snap(Body, Vec3, f32),
}

fn check(name: &str, vector: Vec3) -> Result<Vec3> {
    if is_sane(vector) {
        return Ok(vector);
    }
    Err(Error::new(format!("the {name} is {vector}, which is not finite or is too large")))
}

fn reach(name: &str, length: f32) -> Result<f32> {
    if length >= 0.0 {
        return Ok(length.min(LONGEST_CAST));
    }
    Err(Error::new(format!("the {name} is {length}, and must be 0 or more")))
}

/// Directions that are spread evenly over the sphere. A mechanic asks for the same ones on every tick.
pub fn even_directions(count: u32) -> Rc<[Vec3]> {
    thread_local! {
        static LAST: RefCell<Rc<[Vec3]>> = RefCell::default();
    }
    LAST.with_borrow_mut(|last| {
        if last.len() != count as usize {
            *last = sphere_directions(count).into();
        }
        last.clone()
    })
}

fn velocity_of(cx: &Context, surface: Surface, point: Vec3) -> Vec3 {
    let mut bodies = cx.tick().world.moving_bodies().iter();
    match bodies.find(|motion| motion.body == surface.body) {
        Some(motion) => motion.displacement(point) / cx.dt,
        None => Vec3::ZERO,
    }
}

impl Touch {
    fn of_hit(cx: &Context, hit: Hit, index: usize) -> Self {
        let Hit { distance, point, normal, face_normal, surface, .. } = hit;
        let velocity = velocity_of(cx, surface, point);
        Self { distance, point, normal, face_normal, velocity, index }
    }

    fn of_contact(cx: &Context, contact: Contact) -> Self {
        let Contact { gap, point, normal, face_normal, surface, .. } = contact;
        let velocity = velocity_of(cx, surface, point);
        Self { distance: gap, point, normal, face_normal, velocity, index: 0 }
    }
}

impl Rod {
    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Self { a: center, b: center, radius }
    }

    fn capsule(self) -> Result<Capsule> {
        if !is_sane_size(self.radius) {
            return Err(Error::new(format!(
                "the radius is {}, and must be 0 or more",
                self.radius
            )));
        }
        let a = check("position", self.a)?;
        let b = check("position", self.b)?;
        Ok(Capsule { a, b, radius: self.radius })
    }

    /// A ray if it is a point, and otherwise a sweep. A direction of zero hits nothing.
    pub fn cast(self, cx: &Context, direction: Vec3, length: f32) -> Result<Option<Touch>> {
        let capsule = self.capsule()?;
        let direction = check("direction", direction)?;
        let length = reach("length", length)?;
        let is_point = self.radius == 0.0 && self.a == self.b;
        let hit = if is_point {
            cx.ray(self.a, direction, length)
        } else {
            cx.sweep(capsule, direction, length)
        };
        Ok(hit.map(|hit| Touch::of_hit(cx, hit, 0)))
    }

    /// Sweeps its first end along each direction, and gives those that hit.
    pub fn fan(self, cx: &Context, directions: &[Vec3], length: f32) -> Result<Vec<Touch>> {
        let capsule = self.capsule()?;
        let length = reach("length", length)?;
        if directions.len() > MOST_RAYS {
            return Err(Error::new(format!("a fan can have {MOST_RAYS} directions")));
        }
        let mut units = Vec::with_capacity(directions.len());
        for direction in directions {
            let Some(unit) = direction.try_normalize() else {
                return Err(Error::new(format!("a direction of the fan is {direction}")));
            };
            units.push(unit);
        }
        let hits = cx.collision().fan(capsule.a, capsule.radius, &units, length, Filter::All);
        let mut touches = Vec::with_capacity(hits.len());
        for (index, hit) in hits.into_iter().enumerate() {
            touches.extend(hit.map(|hit| Touch::of_hit(cx, hit, index)));
        }
        Ok(touches)
    }

    /// One for each triangle that it reaches into, deepest first.
    pub fn overlap(self, cx: &Context) -> Result<Vec<Touch>> {
        let contacts = cx.overlap(self.capsule()?, 0.0);
        Ok(contacts.into_iter().map(|contact| Touch::of_contact(cx, contact)).collect())
    }

    pub fn closest(cx: &Context, point: Vec3, range: f32) -> Result<Option<Touch>> {
        let point = check("position", point)?;
        let contact = cx.collision().closest_point(point, reach("range", range)?, Filter::All);
        Ok(contact.map(|contact| Touch::of_contact(cx, contact)))
    }
}

impl Body {
    fn unit_up(self) -> Result<Vec3> {
        let up = self.up.try_normalize();
        up.ok_or_else(|| Error::new(format!("the body's up is {}", self.up)))
    }

    pub fn capsule(self, feet: Vec3) -> Result<Capsule> {
        if !(0.001..=1000.0).contains(&self.radius) || !(0.0..=1000.0).contains(&self.height) {
            return Err(Error::new("a body's radius and height must be from 0.001 to 1000 m"));
        }
        let up = self.unit_up()?;
        let a = check("position", feet)? + up * self.radius;
        let b = a + up * (self.height - 2.0 * self.radius).max(0.0);
        Ok(Capsule { a, b, radius: self.radius })
    }

    /// Moves it at `velocity` for one tick, and takes out of the velocity what goes into a surface.
    pub fn slide(self, cx: &mut Context, feet: Vec3, velocity: Vec3) -> Result<Slid> {
        let capsule = self.capsule(feet)?;
        let slide = cx.slide(capsule, check("velocity", velocity)? * cx.dt);
        let normals = slide.planes.iter().map(|plane| plane.normal);
        let mut slid = Slid {
            feet: feet + (slide.capsule.a - capsule.a),
            velocity: clip_velocity(velocity, normals.clone()),
            ..Slid::default()
        };
        let up = self.unit_up()?;
        let least_rise = libm::cosf(self.max_slope.to_radians());
        for normal in normals {
            let rise = normal.dot(up);
            if rise >= least_rise {
                slid.floor = Some(normal);
            } else if rise <= -least_rise {
                slid.ceiling = Some(normal);
            } else {
                slid.wall = Some(normal);
            }
        }
        Ok(slid)
    }

    /// Puts it on a floor within `depth` below, if there is one. Returns its feet, and that floor.
    pub fn snap(self, cx: &mut Context, feet: Vec3, depth: f32) -> Result<(Vec3, Option<Touch>)> {
        let capsule = self.capsule(feet)?;
        match cx.snap(capsule, self.unit_up()?, reach("depth", depth)?, self.max_slope) {
            Some((landed, floor)) => {
                Ok((feet + (landed.a - capsule.a), Some(Touch::of_hit(cx, floor, 0))))
            }
            None => Ok((feet, None)),
        }
    }
}

impl Query {
    /// Makes it for the sake of its step. The level and the code are the worker's, and so is the answer.
    pub fn explain(&self, cx: &mut Context) -> Result<()> {
        match *self {
            Self::Cast(rod, direction, length) => rod.cast(cx, direction, length).map(drop),
            Self::Fan(rod, ref directions, length) => rod.fan(cx, directions, length).map(drop),
            Self::Overlap(rod) => rod.overlap(cx).map(drop),
            Self::Closest(point, range) => Rod::closest(cx, point, range).map(drop),
            Self::Slide(body, feet, velocity) => body.slide(cx, feet, velocity).map(drop),
            Self::Snap(body, feet, depth) => body.snap(cx, feet, depth).map(drop),
        }
    }
}
