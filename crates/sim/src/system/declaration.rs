//! Finds the mistakes in a description that can be told before the system runs.

use quarterstep_sdk::{Description, host};

use crate::fields::{Field, Kind, Role, WIDEST};
use crate::{Error, InputInfo, InputKind, Result};

/// What a `[[change]]` entry has besides the parameters.
const ENTRY_KEYS: [&str; 2] = ["at", "name"];

pub(super) fn check(
    description: &Description,
    schema: &Field,
    inputs: &[InputInfo],
    shared_findings: &[&str],
) -> Result<()> {
    check_snake_case(host::declared(description).name).map_err(|error| error.at_key("NAME"))?;
    check_params(schema)?;

    let layers: Vec<_> = description.layers.iter().map(|layer| layer.name).collect();
    check_names(&layers).map_err(|error| error.at_key("layers"))?;
    let findings = [shared_findings, &description.findings].concat();
    check_names(&findings).map_err(|error| error.at_key("findings"))?;

    let sticks =
        || inputs.iter().filter(|input| input.kind == InputKind::Axes).map(|input| input.name);
    for (stick, _) in description.watched.iter().filter_map(|watched| watched.steered) {
        if sticks().all(|name| name != stick) {
            return Err(Error::unknown("stick", stick, sticks()).at_key("watched"));
        }
    }

    let position = schema.field("setup").and_then(|setup| setup.field("position"));
    if description.capabilities.walks
        && position.is_none_or(|field| field.role != Some(Role::Point))
    {
        let cause = "a system that walks needs a `position` in its setup, with the role `point`";
        return Err(Error::new(cause).at_key("capabilities.walks"));
    }
    Ok(())
}

fn check_snake_case(name: &str) -> Result<()> {
    let is_plain = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '_');
    if name.starts_with(|letter: char| letter.is_ascii_lowercase()) && name.chars().all(is_plain) {
        return Ok(());
    }
    Err(Error::new(format!("`{name}` is not a name in snake case, such as `wall_run`")))
}

fn check_names(names: &[&str]) -> Result<()> {
    for (index, name) in names.iter().enumerate() {
        check_snake_case(name)?;
        if names[..index].contains(name) {
            return Err(Error::new(format!("`{name}` is there already")));
        }
    }
    Ok(())
}

fn check_params(schema: &Field) -> Result<()> {
    let Some(params) = schema.field("params") else { return Ok(()) };
    // Keys may leave out `params.`, so a parameter must not be named like another part of a scene.
    for Field { name, .. } in params.fields() {
        if schema.field(name).is_some() || ENTRY_KEYS.contains(&name.as_str()) {
            let cause = format!(
                "a scene has its own `{name}`; rename the parameter, or put it in a struct"
            );
            return Err(Error::new(cause).at_key(format!("params.{name}")));
        }
    }
    for (key, field) in params.leaves() {
        check_param(field).map_err(|error| error.at_key(format!("params.{key}")))?;
    }
    Ok(())
}

fn check_param(field: &Field) -> Result<()> {
    match field.kind {
        Kind::List(_) | Kind::Opaque => {
            return Err(Error::new("a slider cannot set a list; put it in the setup"));
        }
        Kind::Number(range) if range.min == -WIDEST || range.max == WIDEST => {
            let fix = "add #[schemars(range(min = .., max = ..))]";
            return Err(Error::new(format!("a slider needs a range; {fix}")));
        }
        _ => {}
    }
    if field.default.is_null() {
        let fix =
            "give its struct `Default`, `Serialize` and #[serde(default)], and use no `Option`";
        return Err(Error::new(format!("it has no default; {fix}")));
    }
    let checked = field.check(&mut field.default.clone());
    checked.map_err(|error| Error::new(format!("its default is wrong: {}", error.message)))
}
