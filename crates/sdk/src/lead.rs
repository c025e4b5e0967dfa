use std::any::Any;

/// What [`System::lead`](crate::System::lead) worked out for one tick.
pub struct Lead(pub(crate) Box<dyn Any + Send + Sync>);

impl Lead {
    /// [`Context::lead`](crate::Context::lead) gives it back as the same type.
    pub fn of(value: impl Any + Send + Sync) -> Self {
        Self(Box::new(value))
    }
}
