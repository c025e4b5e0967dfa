//! The way from a compiler's or a script's message to a line of one of the scene's files.

use std::path::{Path, PathBuf};

use quarterstep_sdk::explain::SourceLine;

/// The file that a step or a message calls `name`, which may be relative to any folder.
pub fn file_named<'a>(name: &str, files: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let name = name.replace('\\', "/");
    let name = Path::new(&name);
    let shared = |file: &&PathBuf| {
        let ends = file.components().rev().zip(name.components().rev());
        ends.take_while(|(own, other)| own == other).count()
    };
    // Of two that end alike, the shallower is the one that needs no more folders to be named.
    let best =
        files.iter().min_by_key(|file| (usize::MAX - shared(file), file.components().count()));
    best.filter(|file| shared(file) > 0)
}

/// The first place such as `jump.c:12` or `jump.c(12` that is in one of `files`. Warnings that come
/// before an error are passed over.
pub fn line_named_in(message: &str, files: &[PathBuf]) -> Option<SourceLine> {
    let from_the_error = message.lines().skip_while(|line| !line.contains("error"));
    from_the_error.chain(message.lines()).find_map(|line| place_in(line, files))
}

fn place_in(text: &str, files: &[PathBuf]) -> Option<SourceLine> {
    for (at, _) in text.match_indices([':', '(']) {
        let after = &text[at + 1..];
        let digits = after.split(|letter: char| !letter.is_ascii_digit()).next()?;
        let Ok(line) = digits.parse() else { continue };
        // A name may have spaces in it, so each word before the number may be its first.
        let starts = text[..at].match_indices(' ').map(|(space, _)| space + 1);
        let mut names = [0].into_iter().chain(starts).map(|start| &text[start..at]).rev();
        if let Some(name) = names.find(|name| file_named(name, files).is_some()) {
            return Some(SourceLine::new(name, line));
        }
    }
    None
}
