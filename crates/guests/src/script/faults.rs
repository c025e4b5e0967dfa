//! Finds the line that a script is on, and words its errors.

use mlua::{Lua, Value};
use quarterstep_sdk::Error;

use super::limits::Breach;
use super::sources::{Sources, at_line, split_line, uses};

/// Our own Luau, whose lines mean nothing to the user.
pub const PRELUDE: &str = "=prelude";
pub const KEEP_IT_IN_STATE: &str = "all that changes must be in `state`";
/// The libraries that a script might look for, and does not have.
const MISSING: [&str; 5] = ["os", "io", "debug", "coroutine", "buffer"];

/// The file and the line of the innermost call that is in one of the script's own files.
pub fn current_line(lua: &Lua) -> Option<(String, usize)> {
    for level in 0.. {
        let place = lua.inspect_stack(level, |frame| {
            let line = frame.current_line()?;
            let chunk = frame.source().source.filter(|chunk| chunk != PRELUDE)?;
            Some((chunk.strip_prefix('=')?.to_owned(), line))
        })?;
        if place.is_some() {
            return place;
        }
    }
    None
}

fn root_cause(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause, .. } => root_cause(cause),
        mlua::Error::RuntimeError(message) | mlua::Error::MemoryError(message) => message.clone(),
        other => other.to_string(),
    }
}

/// An error that is being raised. The calls that led to it are still on the stack.
pub fn describe(lua: &Lua, raised: &Value, sources: &Sources) -> Error {
    let mut cause = match raised {
        Value::Error(error) => root_cause(error),
        Value::String(text) => text.to_string_lossy(),
        Value::Integer(_) | Value::Number(_) => raised.to_string().unwrap_or_default(),
        other => format!("it raised {}", super::args::in_words(other)),
    };
    cause.truncate(cause.floor_char_boundary(1000));

    // Luau begins a message with its place, which `error(message, 2)` makes the caller's.
    let texts = sources.texts();
    let mut place = current_line(lua);
    for (name, _) in &texts {
        let rest = cause.strip_prefix(name.as_str()).and_then(|rest| rest.strip_prefix(':'));
        if let Some((line, rest)) = rest.and_then(split_line) {
            place = Some((name.clone(), line));
            cause = rest.to_owned();
            break;
        }
    }
    let Some((file, line)) = place else {
        return Error::new(reword(cause, "")).in_source(sources.main());
    };
    let text = texts.iter().find(|(name, _)| *name == file).map_or("", |(_, text)| text);
    let code = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    at_line(Error::new(reword(cause, code)), &file, Some(line))
}

/// Says what Luau's own words mean here. `code` is the line at fault.
fn reword(cause: String, code: &str) -> String {
    if cause.contains("readonly table") || cause.contains("table is readonly") {
        return format!(
            "this changes a global, a parameter, or a table that was made when the script loaded; \
             {KEEP_IT_IN_STATE}, or in a `local` of the function"
        );
    }
    if cause == "not enough memory" {
        return Breach::Memory.cause();
    }
    if cause.ends_with("stack overflow") {
        return format!("{cause}; does a function call itself for ever?");
    }
    if cause.starts_with("attempt to index nil")
        && let Some(name) = MISSING.iter().find(|name| code.contains(&format!("{name}.")))
    {
        return format!("a script has no `{name}`, so that every run of it is the same");
    }
    cause
}

/// A variable outside the state has changed, in or below a function that begins on `first_line`.
pub fn hidden_state(sources: &Sources, file: &str, first_line: usize, name: &str) -> Error {
    let cause =
        format!("`{name}` is declared outside the function, and changed; {KEEP_IT_IN_STATE}");
    let error = at_line(Error::new(cause), file, Some(first_line));
    let texts = sources.texts();
    let Some((_, text)) = texts.iter().find(|(own, _)| own == file) else { return error };

    // Only its value is watched, so the line that assigns it is looked for in the text.
    let is_assignment = |code: &str| {
        uses(code, name).any(|(at, after)| {
            let value = after.trim_start_matches(['+', '-', '*', '/', '%', '^', '.']);
            let is_declaration = code[..at].trim_end().ends_with("local");
            value.starts_with('=') && !value.starts_with("==") && !is_declaration
        })
    };
    let lines = text.lines().zip(1..);
    let mut nearest_first = lines.clone().skip(first_line.saturating_sub(1)).chain(lines);
    match nearest_first.find(|(code, _)| is_assignment(code)) {
        Some((_, line)) => at_line(error, file, Some(line)),
        None => error,
    }
}
