//! A take as a CSV file in an engine's units and axes, and such a file as a take.

use std::path::Path;

use glam::{DQuat, DVec3, DVec4, Quat};
use quarterstep_assets::files::read_text;

use super::engine::{Engine, in_axes};
use super::text::{cell, rounded};
use crate::outcome::Outcome;
use crate::{Channel, ChannelKind, Error, Result};

const AXES: [&str; 3] = ["x", "y", "z"];
const ROTATION: [&str; 4] = ["qx", "qy", "qz", "qw"];

/// What a game logged.
pub(crate) struct Log {
    /// There is at least one, and a value and a rotation for each.
    pub times: Vec<f64>,
    pub channels: Vec<Logged>,
    pub rotations: Option<Vec<Quat>>,
}

/// One channel of a log, in our units and in file coordinates. A number is in `x`.
pub(crate) struct Logged {
    pub name: String,
    pub unit: &'static str,
    pub doc: &'static str,
    pub kind: ChannelKind,
    pub values: Vec<Option<DVec3>>,
}

/// Turns, torques and control vectors are left out, since engines have them in too many ways.
fn is_carried(channel: &Channel, outcome: Outcome) -> bool {
    let watched = &outcome.scene.system().description.watched;
    let is_direction = || watched.iter().any(|it| it.directions.contains(&&*channel.name));
    match channel.kind {
        ChannelKind::Vector => channel.unit.starts_with('m') || is_direction(),
        kind => kind == ChannelKind::Number || kind == ChannelKind::Position,
    }
}

/// A gap is an empty cell. A tick on which the trail has one is left out.
pub(super) fn write(outcome: Outcome, rotations: &[Quat], engine: Engine) -> String {
    let carried: Vec<_> = outcome.channels().iter().filter(|it| is_carried(it, outcome)).collect();
    let names = carried.iter().flat_map(|channel| &channel.columns).map(|it| cell(it.name()));
    let own = ["time"].into_iter().chain(AXES).chain(ROTATION).map(str::to_owned);
    let mut text = own.chain(names).collect::<Vec<_>>().join(",") + "\n";

    let number = |number: f64| rounded(number).to_string();
    let cells_of = |channel: &Channel, tick: usize| -> Vec<String> {
        let width = channel.columns.len();
        if !channel.has_value(tick) {
            return vec![String::new(); width];
        }
        let value = channel.vector_at(tick) * engine.scale(channel.unit);
        let value = if width == 3 { engine.axes() * value } else { value };
        value.to_array().into_iter().take(width).map(number).collect()
    };
    for (tick, &rotation) in rotations.iter().enumerate() {
        let Some(trail) = outcome.trail().filter(|trail| trail.has_value(tick)) else { continue };
        // Of the two quaternions for a rotation, always the same one, so that columns can be compared.
        let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
        let mut cells = vec![number(tick as f64 / f64::from(outcome.scene.tick_rate()))];
        cells.extend(cells_of(trail, tick));
        cells.extend(in_axes(rotation.as_dquat(), engine.axes()).to_array().map(number));
        cells.extend(carried.iter().flat_map(|channel| cells_of(channel, tick)));
        text += &(cells.join(",") + "\n");
    }
    text
}

/// A file's numbers, by column.
struct Table {
    names: Vec<String>,
    /// Each row with its line.
    rows: Vec<(usize, csv::StringRecord)>,
    has_decimal_commas: bool,
}

impl Table {
    /// Whatever comes before the line that names `time` is taken for a title.
    fn read(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let is_time = |name: &str| name.trim_matches([' ', '"', '\r']).eq_ignore_ascii_case("time");
        let names_time = |line: &str| {
            [',', ';', '\t']
                .into_iter()
                .find(|&by| line.contains(by) && line.split(by).any(is_time))
        };
        let delimiter = text
            .lines()
            .find_map(names_time)
            .ok_or(Error::new("no line names the columns; expected `time`, `x`, `y` and `z`"))?;
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader
            .delimiter(delimiter as u8)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let rows = reader.into_records().map(|row| {
            let row = row.map_err(|error| Error::new(error.to_string()))?;
            Ok((row.position().map_or(0, |it| it.line() as usize), row))
        });
        let rows = rows
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .filter(|(_, row)| row.iter().any(|it| !it.is_empty()));
        let mut rows = rows.skip_while(|(_, row)| !row.iter().any(is_time));
        let names = rows
            .next()
            .iter()
            .flat_map(|(_, row)| row)
            .map(|it| it.trim_start_matches('\'').to_lowercase())
            .collect();
        let rows: Vec<_> = rows.collect();
        let is_decimal = |it: &str| it.contains(',') && it.replace(',', ".").parse::<f64>().is_ok();
        let has_decimal_commas =
            delimiter != ',' && rows.iter().flat_map(|it| &it.1).any(is_decimal);
        Ok(Self { names, rows, has_decimal_commas })
    }

    /// `None` if there is no such column. If it `may_have_gaps`, an empty cell is NaN.
    fn column(&self, name: &str, may_have_gaps: bool) -> Option<Result<Vec<f64>>> {
        let index = self.names.iter().position(|other| *other == name.to_lowercase())?;
        let number = |(line, row): &(usize, csv::StringRecord)| {
            let word = row.get(index).unwrap_or_default();
            let number =
                word.replace(',', if self.has_decimal_commas { "." } else { "," }).parse().ok();
            let message = match number {
                _ if row.len() > self.names.len() => {
                    "the row has more cells than there are columns".into()
                }
                _ if self.has_decimal_commas && word.contains('.') => format!(
                    "`{word:.40}` has a point, and other numbers have decimal commas; save the file without thousands separators"
                ),
                None if may_have_gaps && word.is_empty() => return Ok(f64::NAN),
                Some(number) if f64::abs(number) < 1e12 => return Ok(number),
                _ => format!("expected a number for `{name}`, found `{word:.40}`"),
            };
            Err(error_on(*line, message))
        };
        Some(self.rows.iter().map(number).collect())
    }

    /// A row of numbers for each of the file's, if it has every one of these columns.
    fn columns(
        &self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
        may_have_gaps: bool,
    ) -> Result<Option<Vec<Vec<f64>>>> {
        let columns = names
            .into_iter()
            .map(|name| self.column(name.as_ref(), may_have_gaps))
            .collect::<Option<Result<Vec<_>>>>()
            .transpose()?;
        Ok(columns.map(|columns| {
            (0..self.rows.len()).map(|row| columns.iter().map(|it| it[row]).collect()).collect()
        }))
    }
}

fn error_on(line: usize, message: String) -> Error {
    let mut error = Error::new(message);
    error.line = Some(line);
    error
}

/// Reads those of a take's channels that a file has.
pub(crate) fn read_log(path: &Path, like: Outcome, engine: Engine) -> Result<Log> {
    let table = Table::read(&read_text(path)?)?;
    let missing =
        || Error::new("expected the columns `time`, `x`, `y` and `z`, and at least one row");
    let times = table
        .column("time", false)
        .transpose()?
        .filter(|times| !times.is_empty())
        .ok_or_else(missing)?;
    if let Some(row) = (1..times.len()).find(|&row| times[row] < times[row - 1]) {
        return Err(error_on(table.rows[row].0, "the time goes backwards".to_owned()));
    }

    let back = engine.axes().transpose();
    let mut channels = Vec::new();
    for channel in like.channels().iter().filter(|channel| is_carried(channel, like)) {
        let rows = if channel.name == like.scene.system().trail {
            Some(table.columns(AXES, false)?.ok_or_else(missing)?)
        } else {
            table.columns(
                channel.columns.iter().map(|column| column.name()),
                like.channels_may_be_absent(),
            )?
        };
        let Some(rows) = rows else { continue };
        let value = |row: &Vec<f64>| {
            let value = match row[..] {
                [x, y, z] => back * DVec3::new(x, y, z),
                _ => DVec3::X * row[0],
            };
            if value.is_nan() { None } else { Some(value / engine.scale(channel.unit)) }
        };
        let &Channel { unit, doc, kind, .. } = channel;
        channels.push(Logged {
            name: channel.name.clone(),
            unit,
            doc,
            kind,
            values: rows.iter().map(value).collect(),
        });
    }
    let turn = |row: &Vec<f64>| {
        in_axes(DQuat::from_vec4(DVec4::from_slice(row).normalize_or(DVec4::W)), back).as_quat()
    };
    let rotations = table.columns(ROTATION, false)?.map(|rows| rows.iter().map(turn).collect());
    Ok(Log { times, channels, rotations })
}
