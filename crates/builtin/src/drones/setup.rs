use glam::{DVec3, Vec3};
use quarterstep_mechanics::math::sphere_directions;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::nodes::NodeSetup;
use crate::local;
use quarterstep_sdk::{Error, Result};

const MOST_DRONES: u32 = 2000;

/// The drones, their tree, and the player's ship.
#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Setup {
    /// A drone, or a group that shares a route.
    pub drone: Vec<DroneSetup>,
    /// A node of the behaviour tree, after its parent. With none, the standard tree is used.
    pub node: Vec<NodeSetup>,
    /// The player's ship.
    pub ship: ShipSetup,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct DroneSetup {
    /// Stands in for the entry's index in keys.
    name: String,
    /// Its centre, or the middle of the group.
    #[default([0.0, 2.0, 0.0])]
    #[schemars(extend("unit" = "m", "role" = "point"))]
    position: [f64; 3],
    /// The points that it flies through, round and round.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    patrol: Vec<[f64; 3]>,
    /// How many drones. Each has the route shifted as its start is from the middle.
    #[default = 1]
    #[schemars(range(min = 1, max = MOST_DRONES))]
    count: u32,
    /// The radius of the ball that a group starts on.
    #[default = 2.0]
    #[schemars(range(min = 0.0, max = 100.0), extend("unit" = "m", "role" = "scale"))]
    spread: f32,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct ShipSetup {
    /// Its centre. Without it, there is no ship.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub position: Option<[f64; 3]>,
    /// Where its nose points. Without it, along -Z.
    #[schemars(extend("role" = "direction"))]
    pub forward: Option<[f64; 3]>,
    /// With any, a pilot flies through them until the first steering or throttle.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub waypoints: Vec<[f64; 3]>,
}

impl Setup {
    /// The start and the route of every drone.
    pub fn drones(&self, origin: DVec3) -> Result<Vec<(Vec3, Vec<Vec3>)>> {
        let total: u64 = self.drone.iter().map(|group| u64::from(group.count)).sum();
        if total > MOST_DRONES.into() {
            let error = format!("there are {total} drones, and the limit is {MOST_DRONES}");
            return Err(Error::new(error).at_key("setup.drone"));
        }
        let lone = [DroneSetup::default()];
        let groups = if self.drone.is_empty() { &lone[..] } else { &self.drone };
        let members = groups.iter().flat_map(|group| {
            let spread = if group.count > 1 { group.spread } else { 0.0 };
            sphere_directions(group.count).into_iter().map(move |direction| {
                let place = |&point: &[f64; 3]| local(point, origin) + direction * spread;
                (place(&group.position), group.patrol.iter().map(place).collect())
            })
        });
        Ok(members.collect())
    }
}
