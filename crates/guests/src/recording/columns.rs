//! What the columns of a CSV log mean, going by their names and their cells.

use quarterstep_sdk::{Error, Result};

use super::table::Table;

/// The names that a game gives an actor's own place.
const POSITIONS: [&str; 5] = ["", "position", "pos", "location", "loc"];
const LOGS: [&str; 2] = ["log", "message"];
/// What people write for no value.
const BLANKS: [&str; 6] = ["", "-", "n/a", "null", "nil", "none"];

pub enum Meaning {
    Position([usize; 3]),
    Vector([usize; 3]),
    Rotation([usize; 4]),
    Number(usize),
    State(usize),
    Log(usize),
}

pub struct Column {
    /// Whose it is, if its name says so, as `drone.position.x` does.
    pub actor: Option<String>,
    pub name: String,
    pub unit: String,
    pub meaning: Meaning,
}

/// A cell of a column of numbers. `None` is a gap.
pub fn number(table: &Table, row: usize, column: usize) -> Result<Option<f64>> {
    if let Some(number) = table.any_number(row, column)? {
        return Ok(Some(number));
    }
    match table.cell(row, column).to_ascii_lowercase().as_str() {
        "true" => Ok(Some(1.0)),
        "false" => Ok(Some(0.0)),
        // Microsoft's C library writes a NaN so.
        "nan(ind)" | "-nan(ind)" => Ok(Some(f64::NAN)),
        cell if BLANKS.contains(&cell) => Ok(None),
        _ => Err(table.not_a_number(row, column)),
    }
}

/// One word among numbers is a slip, to be refused by its line, and does not make them states.
fn is_of_states(table: &Table, column: usize) -> bool {
    let mut words = 0;
    let mut numbers = 0;
    for row in 0..table.rows.len() {
        match number(table, row, column) {
            Ok(value) => numbers += usize::from(value.is_some()),
            Err(_) if table.cell(row, column).contains(char::is_alphabetic) => words += 1,
            Err(_) => numbers += 1,
        }
    }
    words > 0 && words >= numbers
}

/// The columns whose names are `stem` and then each of these letters, unless one is used already.
fn components<const COUNT: usize>(
    table: &Table,
    stem: &str,
    letters: [char; COUNT],
    is_used: &[bool],
) -> Option<[usize; COUNT]> {
    let mut columns = [0; COUNT];
    for (column, letter) in columns.iter_mut().zip(letters) {
        *column = table.find(&format!("{stem}{letter}")).filter(|found| !is_used[*found])?;
    }
    Some(columns)
}

/// `drone.position` is the actor `drone` and the name `position`.
fn owner_and_name(name: &str) -> (Option<&str>, &str) {
    name.rsplit_once('.').map_or((None, name), |(owner, own)| (Some(owner), own))
}

/// The vector, place or rotation whose first component is this column.
fn compound(table: &Table, column: usize, is_used: &mut [bool]) -> Option<Column> {
    let heading = &table.headings[column];
    let stem = heading.name.strip_suffix(['x', 'X'])?;
    let whole_name = stem.trim_end_matches(['.', '_', ' ']);
    let (owner, name) = owner_and_name(whole_name);
    let lower = name.to_lowercase();
    let mut found = Column {
        actor: owner.map(str::to_owned),
        name: String::new(),
        unit: heading.unit.clone(),
        meaning: Meaning::Number(column),
    };

    let is_rotation = ["q", "rotation", "rot", "quat"].contains(&lower.as_str());
    if is_rotation && let Some(own) = components(table, stem, ['x', 'y', 'z', 'w'], is_used) {
        own.iter().for_each(|it| is_used[*it] = true);
        found.meaning = Meaning::Rotation(own);
        return Some(found);
    }
    let own = components(table, stem, ['x', 'y', 'z'], is_used)?;
    own.iter().for_each(|it| is_used[*it] = true);
    found.meaning = Meaning::Position(own);
    if !POSITIONS.contains(&lower.as_str()) {
        found.actor = None;
        found.name = whole_name.to_owned();
        if !lower.ends_with("position") && !lower.ends_with("_pos") {
            found.meaning = Meaning::Vector(own);
        }
    }
    Some(found)
}

/// Every column but those in `taken`, in the file's order.
pub fn of(table: &Table, taken: &[usize]) -> Result<Vec<Column>> {
    for (index, heading) in table.headings.iter().enumerate() {
        if !heading.name.is_empty() && table.find(&heading.name) != Some(index) {
            return Err(Error::new(format!("two columns are called `{}`", heading.name)));
        }
    }
    let mut is_used: Vec<_> = table.headings.iter().map(|it| it.name.is_empty()).collect();
    taken.iter().for_each(|column| is_used[*column] = true);
    let mut compounds: Vec<_> =
        (0..is_used.len()).map(|column| compound(table, column, &mut is_used)).collect();

    let mut columns = Vec::new();
    for (index, heading) in table.headings.iter().enumerate() {
        columns.extend(compounds[index].take());
        if is_used[index] {
            continue;
        }
        let meaning = if !is_of_states(table, index) {
            Meaning::Number(index)
        } else if LOGS.contains(&heading.name.to_lowercase().as_str()) {
            Meaning::Log(index)
        } else {
            Meaning::State(index)
        };
        let name = heading.name.clone();
        columns.push(Column { actor: None, name, unit: heading.unit.clone(), meaning });
    }

    // `drone.speed` is the drone's if there is a `drone.position`.
    let actors: Vec<_> = columns.iter().filter_map(|column| column.actor.clone()).collect();
    for column in columns.iter_mut().filter(|column| column.actor.is_none()) {
        if let (Some(owner), name) = owner_and_name(&column.name)
            && actors.iter().any(|actor| actor == owner)
        {
            column.actor = Some(owner.to_owned());
            column.name = name.to_owned();
        }
    }
    Ok(columns)
}
