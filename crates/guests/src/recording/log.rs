//! A CSV log as a stream, so that one reader plays both.

use std::collections::{HashMap, HashSet};

use quarterstep_sdk::{Error, Result};

use super::columns::{self, Column, Meaning};
use super::index::MOST_FRAMES;
use super::table::{Table, error_on};
use super::wire;

const MOST_COLUMNS: usize = 4000;

/// A stream that is being written.
struct Stream {
    bytes: Vec<u8>,
    ids: HashMap<String, u32>,
    /// The records of the frame so far.
    frame: Vec<u8>,
}

impl Stream {
    fn id(&mut self, text: &str) -> [u8; 4] {
        if let Some(id) = self.ids.get(text) {
            return id.to_le_bytes();
        }
        let id = self.ids.len() as u32;
        self.ids.insert(text.to_owned(), id);
        wire::write(&mut self.bytes, wire::TEXT, &[&id.to_le_bytes(), text.as_bytes()]);
        id.to_le_bytes()
    }

    fn end_frame(&mut self, seconds: f64) {
        wire::write(&mut self.bytes, wire::FRAME, &[&seconds.to_le_bytes(), &self.frame]);
        self.frame.clear();
    }

    /// A column's value on a row. An empty cell adds nothing, and so is a gap.
    fn add(&mut self, table: &Table, row: usize, column: &Column) -> Result<()> {
        let name = self.id(&column.name);
        let (tag, cells) = match &column.meaning {
            Meaning::Position(cells) => (wire::POSITION, &cells[..]),
            Meaning::Vector(cells) => (wire::VECTOR, &cells[..]),
            Meaning::Rotation(cells) => (wire::ROTATION, &cells[..]),
            Meaning::Number(cell) => (wire::NUMBER, std::slice::from_ref(cell)),
            Meaning::State(cell) | Meaning::Log(cell) => {
                let text = table.cell(row, *cell);
                if !text.is_empty() && matches!(column.meaning, Meaning::Log(_)) {
                    wire::write(&mut self.frame, wire::LOG, &[&[0], text.as_bytes()]);
                } else if !text.is_empty() {
                    let state = self.id(text);
                    wire::write(&mut self.frame, wire::STATE, &[&name, &state]);
                }
                return Ok(());
            }
        };
        let mut body = if tag == wire::ROTATION { Vec::new() } else { name.to_vec() };
        for &cell in cells {
            let Some(number) = columns::number(table, row, cell)? else { return Ok(()) };
            if tag == wire::POSITION {
                body.extend(number.to_le_bytes());
            } else {
                body.extend((number as f32).to_le_bytes());
            }
        }
        wire::write(&mut self.frame, tag, &[&body]);
        Ok(())
    }

    /// The metres in a unit of its places, and the units of its other columns.
    fn declare_units(&mut self, columns: &[Column]) -> Result<()> {
        let mut places = columns.iter().filter(|it| matches!(it.meaning, Meaning::Position(_)));
        let unit = places.clone().next().map_or("", |column| column.unit.as_str());
        if places.any(|column| column.unit != unit) {
            return Err(Error::new("its positions are not all in one unit"));
        }
        let metres: f64 = match unit {
            "" | "m" => 1.0,
            "cm" => 0.01,
            "mm" => 0.001,
            _ => return Err(Error::unknown("unit of length", unit, ["m", "cm", "mm"])),
        };
        let our_axes = [1, 2, 3, (-3_i8).cast_unsigned()];
        wire::write(&mut self.bytes, wire::GAME, &[&our_axes, &metres.to_le_bytes()]);

        for column in columns.iter().filter(|column| !column.unit.is_empty()) {
            let name = self.id(&column.name);
            let unit = self.id(&column.unit);
            wire::write(&mut self.bytes, wire::UNIT, &[&name, &unit]);
        }
        Ok(())
    }
}

/// Each row's seconds and its number, in order of time. One actor's rows may follow all of another's.
fn rows_by_time(table: &Table, time: usize, actor: Option<usize>) -> Result<Vec<(f64, usize)>> {
    let seconds_in_unit = match table.headings[time].unit.as_str() {
        "" | "s" | "sec" | "seconds" => 1.0,
        "ms" => 0.001,
        unit => return Err(Error::unknown("unit of time", unit, ["s", "ms"])),
    };
    let mut rows = Vec::new();
    let mut latest = HashMap::new();
    for row in 0..table.rows.len() {
        let seconds = table.number(row, time)? * seconds_in_unit;
        let before = latest.insert(actor.map(|column| table.cell(row, column)), seconds);
        if before.is_some_and(|before| seconds < before) {
            return Err(error_on(table.rows[row].0, "the time goes backwards".to_owned()));
        }
        rows.push((seconds, row));
    }
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(rows)
}

pub fn to_stream(text: &str) -> Result<Vec<u8>> {
    let no_time = || Error::new("no line names the columns; one of them must be `time`");
    let mut table = Table::read(text)?.ok_or_else(no_time)?;
    let time = table.find("time").ok_or_else(no_time)?;
    if table.headings.len() > MOST_COLUMNS {
        return Err(Error::new(format!("the limit is {MOST_COLUMNS} columns")));
    }
    // A game that was killed leaves part of a row.
    let width = table.headings.len();
    table.rows.pop_if(|(_, cells)| cells.len() < width && !text.ends_with(['\n', '\r']));
    if table.rows.is_empty() {
        return Err(Error::new("there are no rows under the names of the columns"));
    }

    let actor = table.find("actor");
    let taken: Vec<_> = [time].into_iter().chain(actor).collect();
    let rows = rows_by_time(&table, time, actor)?;
    let columns = columns::of(&table, &taken)?;
    let ids = HashMap::from([(String::new(), 0)]);
    let mut stream = Stream { bytes: wire::opening(), ids, frame: Vec::new() };
    stream.declare_units(&columns)?;

    // The rows of different actors at one time are one frame.
    let mut frames = 1;
    let mut frame_seconds = rows[0].0;
    let mut in_frame = HashSet::new();
    for (seconds, row) in rows {
        let own_actor = actor.map_or("", |column| table.cell(row, column));
        if seconds != frame_seconds || in_frame.contains(own_actor) {
            stream.end_frame(frame_seconds);
            frame_seconds = seconds;
            in_frame.clear();
            frames += 1;
        }
        if frames > MOST_FRAMES {
            return Err(error_on(table.rows[row].0, format!("the limit is {MOST_FRAMES} frames")));
        }
        in_frame.insert(own_actor);
        let mut current = None;
        for column in &columns {
            let owner = column.actor.as_deref().unwrap_or(own_actor);
            if current.replace(owner) != Some(owner) {
                let id = stream.id(owner);
                wire::write(&mut stream.frame, wire::ACTOR, &[&id]);
            }
            stream.add(&table, row, column)?;
        }
    }
    stream.end_frame(frame_seconds);
    Ok(stream.bytes)
}
