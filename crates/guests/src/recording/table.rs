//! The cells of a CSV file that a game or a spreadsheet wrote.

use quarterstep_sdk::{Error, Result};

/// No time or place is this large.
const LARGEST: f64 = 1e12;

pub struct Table {
    pub headings: Vec<Heading>,
    /// Each row with its line.
    pub rows: Vec<(usize, csv::StringRecord)>,
    has_decimal_commas: bool,
}

/// `speed (m/s)` is the name `speed` and the unit `m/s`.
pub struct Heading {
    pub name: String,
    pub unit: String,
}

impl Heading {
    fn of(cell: &str) -> Self {
        // A spreadsheet's quote keeps a cell from being taken for a formula.
        let cell = cell.trim_matches([' ', '"', '\r']).trim_start_matches('\'');
        let bracketed = cell.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
        let (name, unit) = bracketed.filter(|(name, _)| name.ends_with(' ')).unwrap_or((cell, ""));
        Self { name: name.trim().to_owned(), unit: unit.trim().to_owned() }
    }
}

fn is_time(cell: &str) -> bool {
    Heading::of(cell).name.eq_ignore_ascii_case("time")
}

/// A game that opens its log again may write the names again.
fn is_heading(row: &csv::StringRecord, headings: &[Heading]) -> bool {
    let is_name = |(cell, heading): (&str, &Heading)| cell.starts_with(&heading.name);
    row.len() == headings.len() && row.iter().zip(headings).all(is_name)
}

pub fn error_on(line: usize, message: String) -> Error {
    let mut error = Error::new(message);
    error.line = Some(line);
    error
}

impl Table {
    /// Whatever comes before the line that names `time` is taken for a title. `None` if no line does.
    pub fn read(text: &str) -> Result<Option<Self>> {
        let text = text.trim_start_matches('\u{feff}');
        let delimiter_of = |line: &str| {
            let splits = |by: &char| line.contains(*by) && line.split(*by).any(is_time);
            [',', ';', '\t'].into_iter().find(splits)
        };
        let lone_column = || text.lines().find(|line| is_time(line)).map(|_| ';');
        let Some(delimiter) = text.lines().find_map(delimiter_of).or_else(lone_column) else {
            return Ok(None);
        };

        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter as u8).has_headers(false).flexible(true).trim(csv::Trim::All);
        let mut headings = Vec::new();
        let mut rows = Vec::new();
        for row in reader.from_reader(text.as_bytes()).into_records() {
            let row = row.map_err(|error| Error::new(error.to_string()))?;
            if headings.is_empty() {
                if row.iter().any(is_time) {
                    headings = row.iter().map(Heading::of).collect();
                }
            } else if row.iter().any(|cell| !cell.is_empty()) && !is_heading(&row, &headings) {
                rows.push((row.position().map_or(0, |it| it.line() as usize), row));
            }
        }

        let is_decimal = |it: &str| it.contains(',') && it.replace(',', ".").parse::<f64>().is_ok();
        let has_decimal_commas =
            delimiter != ',' && rows.iter().flat_map(|it| &it.1).any(is_decimal);
        Ok(Some(Self { headings, rows, has_decimal_commas }))
    }

    /// The first column with this name, in any case.
    pub fn find(&self, name: &str) -> Option<usize> {
        let name = name.to_lowercase();
        self.headings.iter().position(|heading| heading.name.to_lowercase() == name)
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.rows[row].1.get(column).unwrap_or_default()
    }

    /// `None` if the cell is no number. It may be one that is not finite.
    pub fn any_number(&self, row: usize, column: usize) -> Result<Option<f64>> {
        let (line, cells) = &self.rows[row];
        let cell = self.cell(row, column);
        if cells.len() > self.headings.len() {
            return Err(error_on(*line, "the row has more cells than there are columns".into()));
        }
        if !self.has_decimal_commas {
            return Ok(cell.parse().ok());
        }
        if cell.contains('.') && !cell.contains(char::is_alphabetic) {
            let cause = format!(
                "`{cell:.40}` has a point, and other numbers have decimal commas; save the file without thousands separators"
            );
            return Err(error_on(*line, cause));
        }
        Ok(cell.replace(',', ".").parse().ok())
    }

    /// A cell that must be a plain number.
    pub fn number(&self, row: usize, column: usize) -> Result<f64> {
        let number = self.any_number(row, column)?.filter(|number| number.abs() < LARGEST);
        number.ok_or_else(|| self.not_a_number(row, column))
    }

    pub fn not_a_number(&self, row: usize, column: usize) -> Error {
        let name = &self.headings[column].name;
        let cell = self.cell(row, column);
        error_on(self.rows[row].0, format!("expected a number for `{name}`, found `{cell:.40}`"))
    }
}
