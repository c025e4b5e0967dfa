use serde::Serialize;
use serde_json::Value;

/// A system's state, as a scene file holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Saved(pub(crate) Result<Value, String>);

impl Saved {
    /// `state` must be a struct with named fields. Every `f32` in it comes back exactly.
    pub fn of(state: &impl Serialize) -> Self {
        // Going through text gives each `f32` its own shortest digits, and not those of an `f64`.
        let value = serde_json::to_string(state).and_then(|text| serde_json::from_str(&text));
        Self(match value {
            Ok(table @ Value::Object(_)) => Ok(table),
            Ok(_) => Err("it is not a struct with named fields".to_owned()),
            Err(error) => Err(error.to_string()),
        })
    }
}
