//! Systems that a user might write, through the SDK alone.
#![allow(clippy::unwrap_used, reason = "a helper fails its test by panicking")]

mod channels;
mod context;
mod declarations;
mod detectors;
mod faults;
mod puppet;
mod sparing;
mod tools;
mod verify;

use std::sync::Arc;

use quarterstep_sdk::System;
use quarterstep_sim::{Document, Result, Scene, Take, register};

const FLOOR: &str = "[[level.box]]\ncenter = [0, -0.5, 0]\nsize = [100, 1, 100]\n";

/// Two seconds over a floor. `body` may begin with top-level keys.
fn scene<S: System>(body: &str) -> Arc<Scene> {
    register::<S>().unwrap();
    let text = format!("format = 1\nsystem = '{}'\nduration = 2\n{body}\n{FLOOR}", S::NAME);
    Document::from_text("test.toml", &text).unwrap().scene().clone()
}

fn try_take<S: System>(body: &str) -> Result<Take> {
    Take::simulate(&scene::<S>(body))
}

fn take<S: System>(body: &str) -> Take {
    try_take::<S>(body).unwrap()
}

#[track_caller]
fn assert_says(text: impl ToString, words: &str) {
    let text = text.to_string();
    assert!(text.contains(words), "{text:?} does not say {words:?}");
}

/// A system that counts its ticks. The closures are given that count, which is the tick being made.
/// Each is its own type, with its own name.
macro_rules! counter {
    ($name:literal, $type:ident $(, params: $params:ty)? $(, input: $input:ty)? $(, describe: $describe:expr)? $(, step: $step:expr)? $(, draw: $draw:expr)?) => {
        #[derive(Clone)]
        struct $type(usize);

        impl quarterstep_sdk::System for $type {
            type Params = $crate::counter!(@or $($params)?);
            type Input = $crate::counter!(@or $($input)?);
            const NAME: &str = $name;

            fn new(_: &Start, _: &Self::Params) -> Result<Self> {
                Ok(Self(0))
            }

            fn step(&mut self, _params: &Self::Params, _input: &Self::Input, cx: &mut Context) {
                self.0 += 1;
                cx.position("position", vec3(0.01 * self.0 as f32, 1.0, 0.0));
                $(
                    let step: fn(usize, &Self::Params, &Self::Input, &mut Context) = $step;
                    step(self.0, _params, _input, cx);
                )?
            }

            $(fn describe(it: &mut Description) {
                let describe: fn(&mut Description) = $describe;
                describe(it);
            })?

            $(fn draw(&self, _: &Self::Params, _: &Tick, out: &mut Explanation) {
                let draw: fn(usize, &mut Explanation) = $draw;
                draw(self.0, out);
            })?
        }
    };
    (@or) => { () };
    (@or $given:ty) => { $given };
}
use counter;
