//! A turret whose barrel is offset from both pivots.

mod explain;
mod layers;
mod scenery;

use quarterstep_mechanics::turret::{Params, Path, Practice, Status};
use quarterstep_sdk::findings::NOT_REACHED;
use quarterstep_sdk::prelude::*;

use crate::carry;

/// The target. The turret's base is at the origin.
#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Setup {
    /// Where it starts.
    #[default([-2.0, 2.0, -4.0])]
    #[schemars(extend("unit" = "m", "role" = "point"))]
    target: [f64; 3],
    #[serde(flatten)]
    path: Path,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Input {
    /// Carries the target along +X, along -Z and up.
    r#move: [f32; 3],
}

#[derive(Clone)]
pub(super) struct Turret {
    state: Practice,
    path: Path,
    base: Vec3,
}

impl System for Turret {
    type Params = Params;
    type Input = Input;
    const NAME: &str = "turret";

    fn describe(it: &mut Description) {
        it.set_setup::<Setup>();
        it.starter = Some(include_str!("starter.toml"));
        it.controls.insert("move", carry::keys(["target sideways", "target away", "target up"]));
        it.layers = layers::ALL.to_vec();
        it.trail = "target";
        it.bands = vec!["status"];
        it.plots = vec!["miss", "look_at_miss"];
        it.watched = vec![Watched::at("muzzle").with_directions(&["aim"])];
        it.suspects.push((NOT_REACHED, vec![explain::REACH]));
        it.suspects.extend(["aim", "muzzle"].map(|channel| (channel, vec![explain::MOTORS])));
        it.capabilities.channels_are_fixed = true;
    }

    fn new(start: &Start, _: &Params) -> Result<Self> {
        let setup: Setup = start.setup()?;
        let fresh = Practice::new(setup.target.map(|metres| metres as f32).into());
        let state = start.saved()?.unwrap_or(fresh);
        Ok(Self { state, path: setup.path, base: start.local([0.0; 3]) })
    }

    fn step(&mut self, params: &Params, input: &Input, cx: &mut Context) {
        let mut events = Vec::new();
        self.state.step(params, &self.path, carry::direction(input.r#move), cx.dt, &mut events);
        if let Some(out) = cx.explanation() {
            explain::explain(self, params, &events, out);
        }
    }

    fn record(&self, params: &Params, cx: &mut Context) {
        let Practice { angles, target, .. } = self.state;
        let status = self.state.status(params);
        let miss = self.state.miss(params, angles);
        let plain = self.state.miss(params, params.look_at(target));
        let muzzle = self.base + angles.muzzle(params);
        cx.position("muzzle", muzzle).doc("The front end of the barrel.");
        cx.channel("aim", angles.aim()).doc("The unit vector along the barrel.");
        cx.state("status", Status::NAMES, status.index()).doc("Whether it hits, and if not, why.");
        cx.position("target", self.base + target).doc("What it aims at.");
        cx.channel("yaw", angles.yaw).unit("deg").doc("To the left of -Z.");
        cx.channel("pitch", angles.pitch).unit("deg").doc("Above level.");
        cx.channel("miss", miss).unit("m").doc("How far from the target a shot passes.");
        cx.channel("look_at_miss", plain).unit("m").doc("The same, for a plain look-at.");
        if let Some(cause) = explain::failure(status) {
            cx.finding(NOT_REACHED, "miss", &format!("The target is {cause}."));
        }
    }

    fn draw(&self, params: &Params, _: &Tick, out: &mut Explanation) {
        scenery::draw(self, params, out);
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::of(&self.state))
    }
}
