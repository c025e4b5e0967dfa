//! Numbers and values as people read them.

use serde_json::Value;

/// What is shown for a tick on which a channel has no value.
pub const NO_VALUE: &str = "–";

/// To four figures, with no exponent unless it is tiny or huge.
pub fn figure(number: f64) -> String {
    let rounded: f64 = format!("{number:.3e}").parse().unwrap_or(number) + 0.0;
    match rounded.abs() {
        size if size.is_nan() => "none".to_owned(),
        size if size == 0.0 || (1e-4..1e7).contains(&size) => rounded.to_string(),
        _ => format!("{rounded:.1e}"),
    }
}

/// Text without its quotes, and anything else as JSON has it.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A finding's message, with quotes in place of its code marks.
pub fn sentence(message: &str) -> String {
    message.replace('`', "\"")
}

/// How low and how high a tuned value was seen to pass.
pub fn room_in_words([least, greatest]: [f64; 2]) -> String {
    if least == greatest {
        return "has no room either way".to_owned();
    }
    format!("passes from {} to {}", figure(least), figure(greatest))
}

/// Such as "5 m/s²" or "20°".
pub fn with_unit(number: &str, unit: &str) -> String {
    format!("{number} {unit}").replace(" deg", "°").replace("^2", "²").trim_end().to_owned()
}
