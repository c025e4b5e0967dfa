use std::sync::{Arc, Mutex, PoisonError};

/// How far a level has loaded, for another thread to show. Clones tell the same story.
#[derive(Clone, Debug, Default)]
pub struct Loading(Arc<Mutex<Option<(String, f32)>>>);

impl Loading {
    /// What is being done, and about what share of the whole is behind it. `None` between loads.
    pub fn stage(&self) -> Option<(String, f32)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    #[doc(hidden)]
    pub fn report(&self, doing: impl Into<String>, share: f32) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some((doing.into(), share));
    }

    #[doc(hidden)]
    pub fn finish(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}
