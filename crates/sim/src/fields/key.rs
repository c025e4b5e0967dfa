//! The one grammar for naming a value: `walk.speed`, `level.box.floor.size`, `setup.position.y`.

use serde_json::Value;

use super::{Field, Kind, Range};
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Segment {
    Name(String),
    Index(usize),
}

pub(crate) fn join(path: &[Segment]) -> String {
    let text = |segment: &Segment| match segment {
        Segment::Name(name) => name.clone(),
        Segment::Index(index) => index.to_string(),
    };
    path.iter().map(text).collect::<Vec<_>>().join(".")
}

/// The value at `path`, or null.
pub(crate) fn lookup<'a>(root: &'a Value, path: &[Segment]) -> &'a Value {
    path.iter().fold(root, |value, segment| match segment {
        Segment::Name(name) => &value[name],
        Segment::Index(index) => &value[index],
    })
}

/// Where a key leads.
pub(crate) struct Place<'a> {
    pub path: Vec<Segment>,
    pub field: &'a Field,
    /// Which number of a vector, if the key ends in `x`, `y` or `z`.
    pub component: Option<usize>,
}

impl Field {
    /// Follows `key` from this root field, whose values are `root`. `params.` may be left out.
    pub(crate) fn resolve(&self, root: &Value, key: &str) -> Result<Place<'_>> {
        let mut parts: Vec<_> = key.split('.').collect();
        if self.field(parts[0]).is_none() {
            parts.insert(0, "params");
        }
        let mut place = Place { path: Vec::new(), field: self, component: None };
        for part in parts {
            match &place.field.kind {
                Kind::Table(_) => {
                    let table = place.field;
                    place.field =
                        table.field(part).ok_or_else(|| self.unknown(table, part, key))?;
                    place.path.push(Segment::Name(part.to_owned()));
                }
                Kind::Opaque => place.path.push(Segment::Name(part.to_owned())),
                Kind::List(item) => {
                    let index =
                        find_item(lookup(root, &place.path), part).map_err(|e| e.at_key(key))?;
                    place.field = item;
                    place.path.push(Segment::Index(index));
                }
                &Kind::Vector { len, .. } if place.component.is_none() => {
                    let axes = ["x", "y", "z"].into_iter().take(len);
                    let unknown = || Error::unknown("component", part, axes.clone()).at_key(key);
                    place.component =
                        Some(axes.clone().position(|a| a == part).ok_or_else(unknown)?);
                }
                Kind::Curve(_) => {
                    return Err(
                        Error::new("a curve is set as a whole, with all its keys").at_key(key)
                    );
                }
                _ => return Err(Error::new(format!("a single value has no `{part}`")).at_key(key)),
            }
        }
        Ok(place)
    }

    /// What `key` may be, if it is one number.
    pub(crate) fn range_of(&self, root: &Value, key: &str) -> Result<Range> {
        let place = self.resolve(root, key)?;
        match place.field.kind {
            Kind::Number(range) => Ok(range),
            Kind::Vector { range, .. } if place.component.is_some() => Ok(range),
            Kind::Vector { .. } => {
                Err(Error::new(format!("this is a vector; name a part, as in `{key}.x`"))
                    .at_key(key))
            }
            _ => Err(Error::new("this is not a number").at_key(key)),
        }
    }

    /// Suggests a whole key where one is near, since that is what the user must retype.
    fn unknown(&self, table: &Field, part: &str, key: &str) -> Error {
        let leaves = self.leaves();
        let keys = leaves.iter().map(|(key, _)| key.strip_prefix("params.").unwrap_or(key));
        let whole = Error::new(format!("unknown key `{key}`")).or_suggest(key, keys);
        if whole.suggestion.is_some() && !table.name.is_empty() {
            return whole;
        }
        table.unknown_key(part).at_key(key)
    }
}

fn find_item(list: &Value, part: &str) -> Result<usize> {
    let items = list.as_array().map_or(&[][..], Vec::as_slice);
    match part.parse() {
        Ok(index) if index < items.len() => Ok(index),
        Ok(index) => {
            Err(Error::new(format!("there is no item {index} in a list of {}", items.len())))
        }
        Err(_) => items.iter().position(|item| item["name"] == part).ok_or_else(|| {
            Error::unknown("name", part, items.iter().filter_map(|item| item["name"].as_str()))
        }),
    }
}
