//! The shots that the ship and the drones trade.

use quarterstep_mechanics::collision::{Collision, Filter};
use quarterstep_mechanics::drones::Drone;
use quarterstep_mechanics::flight::{Ship, Shot};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

const SHOT_RADIUS: f32 = 0.14;

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Guns {
    /// Of every shot. Drones do not lead their aim, so slow shots miss a moving ship.
    #[default = 22.0]
    #[schemars(range(min = 2.0, max = 150.0), extend("unit" = "m/s"))]
    shot_speed: f32,
    /// Of a drone's shot, as a share of the ship's.
    #[default = 0.02]
    #[schemars(range(min = 0.0, max = 0.5))]
    shot_mass: f32,
    /// Between the ship's shots.
    #[default = 0.2]
    #[schemars(range(min = 0.05, max = 3.0), extend("unit" = "s"))]
    reload: f32,
    /// The ship's gun aims itself at a drone this near its nose.
    #[default = 20.0]
    #[schemars(range(min = 0.0, max = 90.0), extend("unit" = "deg"))]
    auto_aim: f32,
    /// What a hit adds to a drone's speed.
    #[default = 5.0]
    #[schemars(range(min = 0.0, max = 20.0), extend("unit" = "m/s"))]
    knock: f32,
}

/// The ship's gun, and its shots.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Gun {
    pub shots: Vec<Shot>,
    pub hits: u32,
    reload: f32,
}

impl Guns {
    pub fn shot_from(&self, drone: &Drone) -> Shot {
        Shot::new(drone.position, drone.facing * self.shot_speed, SHOT_RADIUS, self.shot_mass)
    }
}

impl Gun {
    pub fn fire(&mut self, guns: &Guns, ship: &Ship, drones: &[Drone], world: &impl Collision) {
        if self.reload > 0.0 {
            return;
        }
        let in_sight = drones.iter().filter_map(|drone| {
            let flight = drone.position.distance(ship.position) / guns.shot_speed;
            let lead = drone.position + drone.velocity * flight - ship.position;
            let (aim, distance) = lead.normalize_and_length();
            let is_ahead = aim.dot(ship.forward()) > libm::cosf(guns.auto_aim.to_radians());
            (is_ahead && world.ray(ship.position, aim, distance, Filter::All).is_none())
                .then_some((distance, aim))
        });
        let aim = in_sight.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(ship.forward(), |near| near.1);
        self.shots.push(Shot::new(ship.position, aim * guns.shot_speed, SHOT_RADIUS, 0.0));
        self.reload = guns.reload;
    }

    /// Flies the shots. Each that meets a drone of this radius knocks it, and is spent.
    pub fn step(
        &mut self,
        guns: &Guns,
        drones: &mut [Drone],
        radius: f32,
        world: &impl Collision,
        dt: f32,
    ) {
        self.reload = (self.reload - dt).max(0.0);
        self.shots.retain_mut(|shot| {
            let times =
                drones.iter().map(|drone| shot.meets(drone.position, drone.velocity, radius));
            let met = times.enumerate().filter_map(|(index, time)| Some((time?, index)));
            if let Some((_, index)) =
                met.filter(|met| met.0 <= dt).min_by(|a, b| a.0.total_cmp(&b.0))
            {
                drones[index].velocity += shot.velocity.normalize_or_zero() * guns.knock;
                (drones[index].was_hit, self.hits) = (true, self.hits.saturating_add(1));
                return false;
            }
            let survives = shot.survives(world, dt);
            shot.position += shot.velocity * dt;
            survives
        });
    }
}
