//! A take as a CSV file in an engine's units and axes, and such a file as a take.

use std::path::Path;

use glam::{DQuat, DVec3, DVec4, Quat};
use quarterstep_assets::files::read_text;
use quarterstep_guests::recording::table::{Table, error_on};

use super::engine::{Axes, Engine};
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
pub(super) fn write(outcome: Outcome, rotations: &[Quat], engine: Engine, axes: Axes) -> String {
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
        let value = if width == 3 { engine.axes(axes) * value } else { value };
        value.to_array().into_iter().take(width).map(number).collect()
    };
    for (tick, &rotation) in rotations.iter().enumerate() {
        let Some(trail) = outcome.trail().filter(|trail| trail.has_value(tick)) else { continue };
        // Of the two quaternions for a rotation, always the same one, so that columns can be compared.
        let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
        let mut cells = vec![number(outcome.scene.seconds_at(tick))];
        cells.extend(cells_of(trail, tick));
        cells.extend(engine.rotation_from_ours(rotation.as_dquat(), axes).to_array().map(number));
        cells.extend(carried.iter().flat_map(|channel| cells_of(channel, tick)));
        text += &(cells.join(",") + "\n");
    }
    text
}

/// A row of numbers for each of the file's, if it has every one of these columns. If they
/// `may_have_gaps`, an empty cell is NaN.
fn columns(
    table: &Table,
    names: impl IntoIterator<Item = impl AsRef<str>>,
    may_have_gaps: bool,
) -> Result<Option<Vec<Vec<f64>>>> {
    let found = names.into_iter().map(|name| table.find(name.as_ref()));
    let Some(found) = found.collect::<Option<Vec<_>>>() else { return Ok(None) };
    let number = |row: usize, column: usize| {
        if may_have_gaps && table.cell(row, column).is_empty() {
            return Ok(f64::NAN);
        }
        table.number(row, column)
    };
    let numbers = |row: usize| found.iter().map(|&column| number(row, column)).collect();
    (0..table.rows.len()).map(numbers).collect::<Result<_>>().map(Some)
}

/// Reads those of a take's channels that a file has.
pub(crate) fn read_log(path: &Path, like: Outcome, engine: Engine, axes: Axes) -> Result<Log> {
    let unnamed = Error::new("no line names the columns; expected `time`, `x`, `y` and `z`");
    let table = Table::read(&read_text(path)?)?.ok_or(unnamed)?;
    let missing =
        || Error::new("expected the columns `time`, `x`, `y` and `z`, and at least one row");
    let times = columns(&table, ["time"], false)?.filter(|rows| !rows.is_empty());
    let times = times.ok_or_else(missing)?.concat();
    if let Some(row) = (1..times.len()).find(|&row| times[row] < times[row - 1]) {
        return Err(error_on(table.rows[row].0, "the time goes backwards".to_owned()));
    }

    let back = engine.axes(axes).transpose();
    let mut channels = Vec::new();
    for channel in like.channels().iter().filter(|channel| is_carried(channel, like)) {
        let rows = if channel.name == like.scene.system().trail {
            Some(columns(&table, AXES, false)?.ok_or_else(missing)?)
        } else {
            columns(
                &table,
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
        let rotation = DQuat::from_vec4(DVec4::from_slice(row).normalize_or(DVec4::W));
        engine.rotation_to_ours(rotation, axes).as_quat()
    };
    let rotations = columns(&table, ROTATION, false)?.map(|rows| rows.iter().map(turn).collect());
    Ok(Log { times, channels, rotations })
}
