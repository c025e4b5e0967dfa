//! Godot's text format, which `project.godot`, scenes and resources share: headings in square
//! brackets, each followed by lines of `key = value`. An edit leaves every other byte as it is.

use std::ops::Range;

pub struct Section<'a> {
    /// With its brackets. It is empty for the lines before the first heading.
    pub heading: &'a str,
    /// Where its heading ends, and where its last value does.
    pub heading_end: usize,
    pub end: usize,
    /// Each key, and where its value is.
    values: Vec<(&'a str, Range<usize>)>,
}

/// Where each heading or `key = value` is. A value may run over many lines.
fn statements(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut current: Option<Range<usize>> = None;
    let mut depth = 0_usize;
    let mut is_quoted = false;
    let mut is_escaped = false;
    let mut is_comment = false;
    for (place, letter) in text.char_indices() {
        if is_quoted {
            is_quoted = is_escaped || letter != '"';
            is_escaped = !is_escaped && letter == '\\';
        } else if letter == '\n' {
            is_comment = false;
            if depth == 0 {
                found.extend(current.take());
            }
            continue;
        } else if is_comment || letter == ';' {
            is_comment = true;
            continue;
        } else {
            match letter {
                '"' => is_quoted = true,
                '[' | '(' | '{' => depth += 1,
                ']' | ')' | '}' => depth = depth.saturating_sub(1),
                _ if letter.is_whitespace() || letter == '\u{feff}' => continue,
                _ => {}
            }
        }
        current.get_or_insert(place..place).end = place + letter.len_utf8();
    }
    found.extend(current);
    found
}

pub fn sections(text: &str) -> Vec<Section<'_>> {
    let begun = |at: Range<usize>| Section {
        heading: &text[at.clone()],
        heading_end: at.end,
        end: at.end,
        values: Vec::new(),
    };
    let mut all = Vec::new();
    let mut current = begun(0..0);
    for at in statements(text) {
        let statement = &text[at.clone()];
        if statement.starts_with('[') {
            all.push(std::mem::replace(&mut current, begun(at)));
        } else if let Some((key, value)) = statement.split_once('=') {
            let value_start = at.end - value.trim_start().len();
            current.values.push((key.trim().trim_matches('"'), value_start..at.end));
            current.end = at.end;
        }
    }
    all.push(current);
    all
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Adds lines after the one that holds `place`, with the file's own line ends.
pub fn insert_after(text: &str, place: usize, lines: &str) -> String {
    let rest = &text[place..];
    let end = place + rest.find(['\r', '\n']).unwrap_or(rest.len());
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    format!("{}{line_end}{}{}", &text[..end], lines.replace('\n', line_end), &text[end..])
}

impl Section<'_> {
    /// The first word of its heading.
    pub fn kind(&self) -> &str {
        self.heading.split(['[', ']', ' ']).nth(1).unwrap_or_default()
    }

    /// Whether its heading has `name="value"`.
    pub fn has(&self, name: &str, value: &str) -> bool {
        // Godot escapes an apostrophe in a node's name.
        self.heading.replace("\\'", "'").contains(&format!(" {name}={}", quoted(value)))
    }

    /// The text in `name="..."` in its heading, or none.
    pub fn attribute(&self, name: &str) -> &str {
        let after = self.heading.split_once(&format!(" {name}=\"")).unwrap_or_default().1;
        after.split('"').next().unwrap_or_default()
    }

    /// Of two values of one key, the last counts.
    pub fn place_of(&self, key: &str) -> Option<Range<usize>> {
        self.values.iter().rfind(|(own, _)| *own == key).map(|(_, place)| place.clone())
    }

    /// `text` is the file that it is a section of.
    pub fn with_value(&self, text: &str, key: &str, value: &str) -> String {
        match self.place_of(key) {
            Some(old) => format!("{}{value}{}", &text[..old.start], &text[old.end..]),
            None if key.is_ascii() => insert_after(text, self.end, &format!("{key} = {value}")),
            None => insert_after(text, self.end, &format!("{} = {value}", quoted(key))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCENE: &str = "[node name=\"A\"]\r\nnote = \"one\r\n[node name=\\\"B\\\"]\r\nspeed = 1\"\r\n\
        list = [1,\r\n[2]]\r\nspeed = 2.0 ; it's \"fast\r\n\r\n[node name=\"B\" parent=\".\"]\r\n";

    #[test]
    fn text_that_looks_like_a_heading_or_a_value_is_neither() {
        let all = sections(SCENE);
        assert_eq!(all.iter().map(Section::kind).collect::<Vec<_>>(), ["", "node", "node"]);
        let changed = all[1].with_value(SCENE, "speed", "3.5");
        assert_eq!(changed, SCENE.replace("speed = 2.0", "speed = 3.5"));
    }

    #[test]
    fn a_new_value_comes_last_in_its_section_with_the_same_line_ends() {
        let all = sections(SCENE);
        let changed = all[1].with_value(SCENE, "rise", "1");
        assert_eq!(changed, SCENE.replace("fast\r\n", "fast\r\nrise = 1\r\n"));
        assert_eq!(all[2].with_value(SCENE, "rise", "1"), format!("{SCENE}rise = 1\r\n"));
    }
}
