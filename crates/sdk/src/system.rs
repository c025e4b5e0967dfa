use glam::Vec3;
use quarterstep_assets::{Result, Rig};
use quarterstep_mechanics::collision::Capsule;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::context::Context;
use crate::description::Description;
use crate::explain::Explanation;
use crate::lead::Lead;
use crate::saved::Saved;
use crate::start::Start;
use crate::tick::Tick;

/// A mechanic that Quarterstep can step, scrub and tune. A value of it is its state at one tick.
///
/// Scrubbing clones a state and steps the clone, so all that changes must be in `self`, and a clone
/// must share nothing that changes. Put large things that stay the same behind an `Arc`. The
/// `verify` command finds state that is kept anywhere else.
pub trait System: Clone + Send + Sync + 'static {
    /// What the sliders set: a struct of numbers, flags, choices, vectors and further structs.
    /// Each field needs a default, and each number a range. `()` has none.
    type Params: JsonSchema + DeserializeOwned + Send + Sync;

    /// What the player holds during a tick: a struct whose fields are buttons (`bool`), axes
    /// (`f32`, from -1 to 1) and sticks (`[f32; 2]` or `[f32; 3]`). `()` has none.
    type Input: JsonSchema + DeserializeOwned + Send + Sync;

    /// What a scene writes after `system =`, in snake case.
    const NAME: &'static str;

    /// The state at tick 0.
    fn new(start: &Start, params: &Self::Params) -> Result<Self>;

    /// Advances one tick. It must come out the same whether or not the tick is being explained.
    fn step(&mut self, params: &Self::Params, input: &Self::Input, cx: &mut Context);

    /// Makes the part of a step that the rest cannot affect, such as the motion without the figure.
    ///
    /// A copy of the state may run ahead through this on another core. [`Self::step`] then gets each
    /// result from [`Context::lead`], and need not work it out. The take must be the same either way.
    /// Only the built-in systems use it, and it is not promised.
    #[doc(hidden)]
    fn lead(&mut self, _params: &Self::Params, _input: &Self::Input, _tick: &Tick) -> Option<Lead> {
        None
    }

    /// Changes what the defaults do not suit: the title, keys, layers, plots and so on.
    fn describe(_description: &mut Description) {}

    /// Writes channels and findings that follow from the state alone. It runs at tick 0 as well as
    /// after each step, so they have a value from the very start.
    fn record(&self, _params: &Self::Params, _cx: &mut Context) {}

    /// Adds the shapes that belong to no step. It runs only for the tick in view. Where nothing is
    /// drawn on [`Layer::FIGURE`](crate::Layer::FIGURE), a ball marks the trail's position.
    fn draw(&self, _params: &Self::Params, _tick: &Tick, _out: &mut Explanation) {}

    /// The state in a form that a scene file can hold, for "Start from here" and for short hunt
    /// scenes. [`Self::new`] must then read it back with [`Start::saved`].
    fn save(&self) -> Option<Saved> {
        None
    }

    /// The body that needs room at a start, standing on the origin. By default it is a person's.
    fn capsule(_params: &Self::Params) -> Capsule {
        const RADIUS: f32 = 0.4;
        const HEIGHT: f32 = 1.8;
        let lower = Vec3::Y * RADIUS;
        Capsule { a: lower, b: lower + Vec3::Y * (HEIGHT - 2.0 * RADIUS), radius: RADIUS }
    }

    /// If it can show a rig that was opened with no scene: what that scene has after `format` and
    /// `system`. `file` is the rig's name, beside the scene.
    fn scene_for_rig(_file: &str, _rig: &Rig) -> Option<String> {
        None
    }
}
