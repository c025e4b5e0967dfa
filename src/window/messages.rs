//! What the window has to tell the user, or to ask.

use std::path::Path;

use crate::panels::dialogs::Dialog;

pub struct Messages {
    pub dialog: Option<Dialog>,
    /// What the last command did, or why it did nothing.
    pub notice: Option<Result<String, String>>,
}

impl Messages {
    pub fn wrote(&mut self, path: &Path) {
        self.notice = Some(Ok(format!("Wrote {}", path.display())));
    }

    /// Shows the error, if it is one.
    pub fn report(&mut self, result: quarterstep_sim::Result<()>) {
        if let Err(error) = result {
            self.notice = Some(Err(error.to_string()));
        }
    }
}
