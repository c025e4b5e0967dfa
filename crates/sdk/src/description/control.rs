use serde::{Deserialize, Serialize};

/// One number of an input, and how it is driven live.
///
/// A key is a capital letter other than R, which stops driving, or a digit, or one of `Space`, `Enter`,
/// `Left`, `Right`, `Up` and `Down`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Control {
    /// What it does.
    pub label: &'static str,
    /// The name of the key that sets it to -1.
    pub negative: Option<&'static str>,
    /// The name of the key that sets it to 1.
    pub positive: Option<&'static str>,
    /// What of the mouse adds to it.
    pub mouse: Option<Mouse>,
}

/// Something that the mouse does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mouse {
    /// Moving to the right.
    Right,
    /// Moving away from the user.
    Up,
    /// Holding the main button.
    Click,
}

impl Control {
    /// A number that one key sets to -1 and another to 1.
    pub const fn axis(label: &'static str, negative: &'static str, positive: &'static str) -> Self {
        Self { label, negative: Some(negative), positive: Some(positive), mouse: None }
    }

    /// A button that a key holds.
    pub const fn button(label: &'static str, key: &'static str) -> Self {
        Self { label, negative: None, positive: Some(key), mouse: None }
    }

    /// A number or a button that only a scene's input sets.
    pub const fn unbound(label: &'static str) -> Self {
        Self { label, negative: None, positive: None, mouse: None }
    }

    /// The same, driven by the mouse as well.
    #[must_use]
    pub const fn with_mouse(self, mouse: Mouse) -> Self {
        Self { mouse: Some(mouse), ..self }
    }
}
