//! Channels as CSV.

use std::io::{self, Write};

use quarterstep_sim::Take;

/// Keeps the kind of an I/O error, by which a closed pipe is told from a full disk.
pub fn csv_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// Words of the user's that a spreadsheet will not take for a formula.
pub fn as_text(words: &str) -> String {
    let is_formula = words.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{words}", if is_formula { "'" } else { "" })
}

/// A row for each tick, of the `wanted` channels or of all. Each ghost's columns follow the take's.
pub fn write(
    take: &Take,
    wanted: Option<&[String]>,
    ghosts: &[(&str, &Take)],
    out: impl Write,
) -> io::Result<()> {
    let (mut names, mut columns) = (vec!["tick".to_owned(), "time".to_owned()], Vec::new());
    for (ghost, source) in
        [(None, take)].into_iter().chain(ghosts.iter().map(|&(name, it)| (Some(name), it)))
    {
        let channels = source.channels().iter();
        for channel in channels.filter(|it| wanted.is_none_or(|wanted| wanted.contains(&it.name))) {
            for column in &channel.columns {
                let suffix = ghost.map(|name| format!(" ({name})")).unwrap_or_default();
                names.push(as_text(column.name()) + &suffix);
                columns.push((source, channel, column));
            }
        }
    }
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(names).map_err(csv_error)?;
    for tick in 0..=take.ticks() {
        let time = take.scene().seconds_at(tick);
        let cells = columns.iter().map(|(source, channel, column)| {
            let tick = source.tick_beside(take, tick);
            channel.state_at(tick).map_or_else(|| column.text_at(tick), str::to_owned)
        });
        let row = [tick.to_string(), format!("{time:.6}")].into_iter().chain(cells);
        writer.write_record(row).map_err(csv_error)?;
    }
    writer.flush()
}
