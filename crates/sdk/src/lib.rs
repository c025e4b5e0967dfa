//! What a system is. A *system* is a mechanic wired to Quarterstep: implement [`System`], and it gets
//! the window and every command.
//!
//! The built-in systems use nothing but what is on these pages. Units are metres and seconds, +Y is
//! up and -Z is forward.
//!
//! ```
//! use quarterstep_sdk::prelude::*;
//!
//! #[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
//! #[serde(default)]
//! struct Params {
//!     /// More makes it fall faster.
//!     #[default = 9.8]
//!     #[schemars(range(min = 0.0, max = 40.0), extend("unit" = "m/s^2"))]
//!     gravity: f32,
//! }
//!
//! #[derive(Clone)]
//! struct Stone {
//!     position: Vec3,
//!     speed: f32,
//! }
//!
//! impl System for Stone {
//!     type Params = Params;
//!     type Input = ();
//!     const NAME: &str = "stone";
//!
//!     fn new(start: &Start, _: &Params) -> Result<Self> {
//!         Ok(Self { position: start.position + Vec3::Y * 3.0, speed: 0.0 })
//!     }
//!
//!     fn step(&mut self, params: &Params, _: &(), cx: &mut Context) {
//!         self.speed += params.gravity * cx.dt;
//!         let drop = self.speed * cx.dt;
//!         if cx.ray(self.position, Vec3::NEG_Y, drop + 0.2).is_some() {
//!             self.speed = 0.0;
//!         } else {
//!             self.position.y -= drop;
//!         }
//!         cx.position("position", self.position);
//!         cx.channel("speed", self.speed).unit("m/s");
//!     }
//! }
//! ```

pub mod character;
mod context;
mod description;
pub mod explain;
pub mod findings;
#[doc(hidden)]
pub mod host;
#[doc(hidden)]
pub mod intern;
mod lead;
mod saved;
mod start;
mod system;
mod tick;

pub use context::{ChannelEntry, ChannelValue, Context, Queries};
pub use description::{Capabilities, Control, Description, Layer, Mouse, Watched};
#[doc(hidden)]
pub use lead::Lead;
pub use quarterstep_assets::{Error, Result};
pub use quarterstep_mechanics as mechanics;
pub use saved::Saved;
pub use start::Start;
pub use system::System;
pub use tick::Tick;
pub use {glam, schemars, serde, smart_default};

/// All that most systems name.
pub mod prelude {
    pub use glam::{Quat, Vec2, Vec3, vec2, vec3};
    pub use quarterstep_mechanics::collision::Capsule;
    pub use quarterstep_mechanics::curve::Curve;
    pub use schemars::{self, JsonSchema};
    pub use serde::{Deserialize, Serialize};
    pub use smart_default::SmartDefault;

    pub use crate::explain::{Emphasis, Explanation, Shape, Tone};
    pub use crate::{
        Context, Control, Description, Layer, Result, Saved, Start, System, Tick, Watched,
    };
}
