//! A [`System`] behind the traits that erase its types.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use quarterstep_assets::{Error, Result, Rig};
use quarterstep_mechanics::collision::Capsule;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::input::Held;
use super::{Factory, Runner};
use crate::context::{Context, Recorder};
use crate::description::{Description, schema_of};
use crate::explain::Explanation;
use crate::lead::Lead;
use crate::start::Start;
use crate::system::System;
use crate::tick::Tick;

/// The factory of a system that is written in Rust.
pub struct RustSystem<S>(PhantomData<S>);

impl<S> Default for RustSystem<S> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// A table with nothing in it is also how `()` is written, and the other way round.
fn read<T: DeserializeOwned>(key: &str, value: &Value) -> Result<T> {
    let empty = json!({});
    let result = if value.is_null() || *value == empty {
        T::deserialize(&Value::Null).or_else(|_| T::deserialize(&empty))
    } else {
        T::deserialize(value)
    };
    result.map_err(|error| Error::new(error.to_string()).at_key(key))
}

impl<S: System> Factory for RustSystem<S> {
    fn describe(&self) -> Description {
        let mut description =
            Description::new(S::NAME, schema_of::<S::Params>(), schema_of::<S::Input>());
        S::describe(&mut description);
        description
    }

    fn begin(&self, params: &[(usize, Value)], start: &Start) -> Result<Box<dyn Runner>> {
        let typed = params.iter().map(|(tick, value)| Ok((*tick, read("params", value)?)));
        let params: Arc<[(usize, S::Params)]> = typed.collect::<Result<_>>()?;
        let system = S::new(start, &params[0].1)?;
        if !start.saved.is_null() && !start.saved_was_read.get() {
            let cause =
                format!("the system `{}` does not read a saved state with `Start::saved`", S::NAME);
            return Err(Error::new(cause).at_key("start.state"));
        }
        Ok(Box::new(Running { system, params, input: None, lead: None }))
    }

    fn capsule(&self, params: &Value) -> Result<Capsule> {
        Ok(S::capsule(&read("params", params)?))
    }

    fn scene_for_rig(&self, file: &str, rig: &Rig) -> Option<String> {
        S::scene_for_rig(file, rig)
    }
}

struct Running<S: System> {
    system: S,
    /// Each set of parameters, with the tick from which it holds.
    params: Arc<[(usize, S::Params)]>,
    /// The input of the last step, which most steps can use again.
    input: Option<Arc<Decoded<S::Input>>>,
    /// For the next step.
    lead: Option<Lead>,
}

struct Decoded<Input> {
    numbers: Vec<f32>,
    input: Input,
}

fn in_force<'a, P>(params: &'a [(usize, P)], tick: &Tick) -> &'a P {
    &params[super::in_force(params, tick)].1
}

impl<S: System> Running<S> {
    fn decode(&mut self, held: Held) -> Result<Arc<Decoded<S::Input>>> {
        // Bits are compared, so that -0 is not taken for 0.
        let bits = |number: &f32| number.to_bits();
        let decoded = match self.input.take() {
            Some(last) if last.numbers.iter().map(bits).eq(held.numbers.iter().map(bits)) => last,
            _ => Arc::new(Decoded {
                numbers: held.numbers.to_vec(),
                input: read("input", &held.to_value())?,
            }),
        };
        Ok(decoded)
    }
}

impl<S: System> Runner for Running<S> {
    fn fork(&self) -> Box<dyn Runner> {
        Box::new(Self {
            system: self.system.clone(),
            params: self.params.clone(),
            input: self.input.clone(),
            lead: None,
        })
    }

    fn with_params_of(&self, other: &dyn Runner) -> Option<Box<dyn Runner>> {
        let params = (other as &dyn Any).downcast_ref::<Self>()?.params.clone();
        Some(Box::new(Self {
            system: self.system.clone(),
            params,
            input: self.input.clone(),
            lead: None,
        }))
    }

    fn step(
        &mut self,
        tick: &Tick,
        held: Held,
        recorder: Option<&mut dyn Recorder>,
        explanation: Option<&mut Explanation>,
    ) -> Result<()> {
        let decoded = self.decode(held)?;
        let recorder = recorder.map(|recorder| recorder as &mut dyn Recorder);
        let mut cx = Context::new(tick, recorder, explanation);
        cx.lead = self.lead.take();
        self.system.step(in_force(&self.params, tick), &decoded.input, &mut cx);
        self.input = Some(decoded);
        Ok(())
    }

    fn lead(&mut self, tick: &Tick, held: Held) -> Option<Lead> {
        let decoded = self.decode(held).ok()?;
        let lead = self.system.lead(in_force(&self.params, tick), &decoded.input, tick);
        self.input = Some(decoded);
        lead
    }

    fn follow(&mut self, lead: Lead) {
        self.lead = Some(lead);
    }

    fn record(&self, tick: &Tick, recorder: &mut dyn Recorder) {
        let mut cx = Context::new(tick, Some(recorder), None);
        self.system.record(in_force(&self.params, tick), &mut cx);
    }

    fn draw(&self, tick: &Tick, explanation: &mut Explanation) -> Result<()> {
        self.system.draw(in_force(&self.params, tick), tick, explanation);
        Ok(())
    }

    fn save(&self) -> Option<Result<Value, String>> {
        self.system.save().map(|saved| saved.0)
    }
}
