//! A system's own names, which must be names in the engine's language too.

use std::collections::BTreeMap;

use super::{Export, Parameter};
use crate::{Error, Result};

/// `taken` has the words that no member may be called, with a space between each two.
pub(super) fn check(export: &Export, name_of: fn(&Parameter) -> String, taken: &str) -> Result<()> {
    let mut keys = BTreeMap::new();
    for parameter in &export.parameters {
        let name = name_of(parameter);
        let is_word = |choice: &&str| {
            choice.starts_with(|letter: char| letter.is_ascii_alphabetic())
                && choice.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        };
        let cause = if taken.split(' ').any(|word| word == name) {
            format!("this engine already has a meaning for `{name}`")
        } else if let Some(other) = keys.insert(name.clone(), &parameter.key) {
            format!("it and `{other}` would both be `{name}` in this engine")
        } else if let Some(choice) = parameter.choices().iter().find(|choice| !is_word(choice)) {
            format!("its choice `{choice}` is not a name in this engine")
        } else {
            continue;
        };
        let error = Error::new(format!("{cause}; rename it to export it"));
        return Err(error.at_key(format!("params.{}", parameter.key)));
    }
    Ok(())
}
