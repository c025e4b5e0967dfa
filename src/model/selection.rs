//! The selected object or input key, and the edits that add, copy and remove one.

use glam::DVec3;
use quarterstep_sim::{Document, Edit, Error, Result, Scene};
use serde_json::json;

#[derive(Default)]
pub struct Selection(Option<String>);

impl Selection {
    pub fn set(&mut self, key: Option<String>) {
        self.0 = key;
    }

    /// Its key, unless an undo has taken that away.
    pub fn key(&self, scene: &Scene) -> Option<&str> {
        self.0.as_deref().filter(|key| scene.field(key).is_ok())
    }

    /// The same, if it is an item of a list.
    pub fn item(&self, scene: &Scene) -> Option<&str> {
        let key = self.key(scene)?;
        let (_, last_word) = key.rsplit_once('.')?;
        if last_word.parse::<usize>().is_ok() { Some(key) } else { None }
    }

    pub fn add(&mut self, document: &mut Document, list: &str, near: DVec3) -> Result<()> {
        let (edit, key) = document.scene().addition(list, near)?;
        document.apply(edit)?;
        self.0 = Some(key);
        Ok(())
    }

    /// If the tick has a key already, that one is selected.
    pub fn add_input_key(&mut self, document: &mut Document, tick: usize) -> Result<()> {
        let keys = document.scene().entries_by_tick("input");
        if let Some((_, index)) = keys.iter().rfind(|(at, _)| *at == tick) {
            self.0 = Some(format!("input.{index}"));
            return Ok(());
        }
        let at = document.scene().time_of(tick);
        document.apply(Edit::append("input", [json!({ "at": at })]))?;
        self.0 = Some(format!("input.{}", keys.len()));
        Ok(())
    }

    /// An input key's copy goes to the playhead.
    pub fn duplicate(&mut self, document: &mut Document, playhead: usize) -> Result<()> {
        let Some(key) = self.item(document.scene()) else {
            return Err(Error::new("Select something to duplicate."));
        };
        let (edit, copy) = document.scene().duplication(key)?;
        document.end_gesture();
        document.apply_in_gesture(edit)?;
        if copy.starts_with("input.") {
            let at = document.scene().time_of(playhead);
            document.apply_in_gesture(Edit::set(&format!("{copy}.at"), at))?;
        }
        document.end_gesture();
        self.0 = Some(copy);
        Ok(())
    }

    pub fn delete(&mut self, document: &mut Document) -> Result<()> {
        let Some(key) = self.item(document.scene()) else {
            return Err(Error::new("Select something to delete."));
        };
        document.apply(Edit::remove(key))?;
        self.0 = None;
        Ok(())
    }
}
