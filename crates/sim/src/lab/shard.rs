//! One of several equal shares of a job, for spreading it over machines.

use std::fmt;
use std::hash::Hasher;
use std::path::Path;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Result, Take};

const MOST_SHARDS: usize = 100_000;

/// Shard K of N has every Nth take, from the Kth on, so each gets as many of the slow ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// From 1.
    number: usize,
    count: usize,
}

impl Shard {
    /// The one shard that is all of a job.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// The index of each of its takes, out of so many.
    pub fn takes(self, total: usize) -> Vec<usize> {
        (self.number - 1..total).step_by(self.count).collect()
    }
}

impl FromStr for Shard {
    type Err = Error;

    /// Reads `K/N`.
    fn from_str(text: &str) -> Result<Self> {
        let expected = || {
            Error::new(format!(
                "expected K/N, as in 2/8, with K from 1 to N and N up to {MOST_SHARDS}"
            ))
        };
        let (number, count) = text.split_once('/').ok_or_else(expected)?;
        let number = number.trim().parse().map_err(|_| expected())?;
        let count = count.trim().parse().map_err(|_| expected())?;
        if number == 0 || number > count || count > MOST_SHARDS {
            return Err(expected());
        }
        Ok(Self { number, count })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

/// What one shard found. It is of use only to a join of the same job by the same version.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// Tells one job from another.
    job: String,
    shard: Shard,
    /// One for each of the shard's takes.
    results: Vec<Value>,
    /// The file that it was read from.
    #[serde(skip)]
    name: String,
}

/// Names a job by its settings, its scene, its level and its `first` take. That take stands for the
/// system's code.
pub(super) fn job_name(settings: &Value, first: &Take) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(
        format!("{} {settings} {}", env!("CARGO_PKG_VERSION"), first.scene().values).as_bytes(),
    );
    for corner in first.level().triangles().iter().flatten() {
        corner.to_array().iter().for_each(|number| hasher.write(&number.to_le_bytes()));
    }
    format!("{:016x}{:016x}", hasher.finish(), first.hash())
}

impl Part {
    pub(super) fn new<T: Serialize>(job: String, shard: Shard, results: &[T]) -> Self {
        let results = results.iter().map(|result| serde_json::json!(result)).collect();
        Self { job, shard, results, name: format!("shard {shard}") }
    }

    /// Reads a file that holds [`Self::to_text`].
    pub fn read(path: &Path) -> Result<Self> {
        let failed = |cause: String| Error::new(cause).in_source(path.display());
        let file = std::fs::File::open(path)
            .map_err(|error| failed(format!("cannot read it: {error}")))?;
        let part: Self = serde_json::from_reader(std::io::BufReader::new(file))
            .map_err(|error| failed(format!("this is not a whole file from --part: {error}")))?;
        Ok(Self { name: path.display().to_string(), ..part })
    }

    /// As JSON.
    pub fn to_text(&self) -> String {
        format!("{}\n", serde_json::json!(self))
    }

    /// The result of each of a job's `total` takes, in order. Each shard must be there once.
    pub(super) fn join<T: DeserializeOwned>(
        parts: &[Self],
        job: &str,
        total: usize,
    ) -> Result<Vec<T>> {
        let count = parts.first().ok_or(Error::new("there are no parts to join"))?.shard.count;
        let mut by_shard: Vec<Option<&Self>> = vec![None; count];
        for part in parts {
            let refuse = |cause: String| Err(Error::new(cause).in_source(&part.name));
            if part.job != job {
                return refuse("this is a part of another job: the command, the scene, the level or the mechanic differs".to_owned());
            }
            if part.shard.count != count {
                return refuse(format!(
                    "this is shard {}, and {} is one of {count}",
                    part.shard, parts[0].name
                ));
            }
            if part.results.len() != part.shard.takes(total).len() {
                return refuse("it does not have a result for each of its takes".to_owned());
            }
            if let Some(other) = by_shard[part.shard.number - 1].replace(part) {
                return refuse(format!("this is shard {}, and so is {}", part.shard, other.name));
            }
        }
        if let Some(missing) = by_shard.iter().position(Option::is_none) {
            let lacking = count - parts.len();
            return Err(Error::new(format!(
                "{lacking} of {count} parts are missing, the first being shard {}/{count}",
                missing + 1
            )));
        }

        let by_shard: Vec<_> = by_shard.into_iter().flatten().collect();
        let result = |take: usize| {
            let part = by_shard[take % count];
            T::deserialize(&part.results[take / count]).map_err(|error| {
                Error::new(format!("it is damaged: {error}")).in_source(&part.name)
            })
        };
        (0..total).map(result).collect()
    }
}
