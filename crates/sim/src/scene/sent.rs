//! A designer's values on their way back: a preset with a note, as a file or as text.

use std::path::Path;

use serde_json::Value;

use super::Scene;
use super::preset::{Presets, assignment_lines};
use crate::fields::is_same;
use crate::format::{FORMAT, Variant};
use crate::text::{Source, inline};
use crate::{Error, Result};

/// A preset, as a change to the scene that read it.
#[doc(hidden)]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sent {
    pub variant: Variant,
    pub note: String,
}

#[doc(hidden)]
impl Scene {
    /// The text of a preset. It has each parameter and each featured value that differs from `opened`.
    pub fn values_to_send(&self, opened: &Scene, note: &str) -> String {
        let has_changed = |key: &str| !is_same(self.value(key), opened.value(key));
        let leaves = self.system().params().leaves();
        let keys = leaves.iter().map(|(key, _)| (key.as_str(), format!("params.{key}")));
        let changed = keys.filter(|(_, whole)| has_changed(whole));
        let params = assignment_lines(changed.map(|(key, whole)| (key, self.value(&whole))));

        let is_parameter =
            |key: &str| key.starts_with("params.") || self.field(&format!("params.{key}")).is_ok();
        let mut others = String::new();
        for key in self.view().featured.iter().filter(|key| has_changed(key) && !is_parameter(key))
        {
            others += &format!("{} = {}\n", inline(&key.as_str().into()), inline(self.value(key)));
        }

        let [system, note] =
            [self.system().name, note.trim()].map(|text| inline(&Value::from(text)));
        let text =
            format!("format = {FORMAT}\nsystem = {system}\nnote = {note}\n\n[params]\n{params}");
        if others.is_empty() { text } else { format!("{text}\n[others]\n{others}") }
    }

    pub fn sent_in_file(&self, path: &Path) -> Result<Sent> {
        self.sent_in(&path.file_stem().unwrap_or_default().to_string_lossy(), &Source::read(path)?)
    }

    pub fn sent_in_text(&self, name: &str, text: &str) -> Result<Sent> {
        if !text.contains("[params]") {
            return Err(Error::new("what was pasted is not a preset, which has `[params]`"));
        }
        // In a chat, it is often sent as a block of code.
        let text = text.trim().trim_start_matches("```toml").trim_matches('`');
        self.sent_in(name, &Source { name: name.to_owned(), text: text.to_owned() })
    }

    fn sent_in(&self, name: &str, source: &Source) -> Result<Sent> {
        let values = Presets::of(self).read(source)?;
        let set = values.iter().map(|(key, value)| format!("{key}={}", inline(value))).collect();
        let note = source.values()?["note"].as_str().unwrap_or_default().to_owned();
        Ok(Sent { variant: Variant::new(name, set), note })
    }
}
