//! Edits TOML by replacing ranges of its text, so that every other byte stays as it was.
//!
//! Writing a parsed document back would regroup dotted keys and change line endings.

use std::ops::Range;

use serde_json::Value;
use toml_edit::{Item, Table};

use super::source::Source;
use super::toml_text::{assignments, dotted, inline};
use crate::Result;
use crate::fields::Segment;

pub(crate) struct Patch<'a> {
    document: toml_edit::Document<&'a str>,
    text: Text<'a>,
    splices: Vec<(Range<usize>, String)>,
}

impl<'a> Patch<'a> {
    pub fn new(source: &'a Source) -> Result<Self> {
        Ok(Self { document: source.parse()?, text: Text(&source.text), splices: Vec::new() })
    }

    /// The items from the root along `path`, as far as they exist.
    fn walk(&self, path: &[Segment]) -> Vec<&Item> {
        let mut items = vec![self.document.as_item()];
        for segment in path {
            let parent = items[items.len() - 1];
            let Some(item) = (match segment {
                Segment::Name(name) => parent.get(name),
                Segment::Index(index) => parent.get(index),
            }) else {
                break;
            };
            items.push(item);
        }
        items
    }

    /// Returns whether this only replaced a value that was there.
    pub fn set(&mut self, path: &[Segment], value: &Value) -> bool {
        let items = self.walk(path);
        let value = inline(value);
        if let Some(span) = items.get(path.len()).and_then(|item| item.as_value()?.span()) {
            self.splices.retain(|(range, _)| *range != span);
            self.splices.push((span, value));
            return true;
        }
        // A dotted table has no text of its own, so the new key goes into the table round it.
        let is_dotted = |item: &&Item| item.as_table_like().is_some_and(|table| table.is_dotted());
        let depth = items.iter().take(path.len()).rposition(|item| !is_dotted(item)).unwrap_or(0);
        let assignment = |from: usize| format!("{} = {value}", dotted(&path[from..]));
        let splice = match items[depth] {
            Item::Value(table) => self.text.after_last_element(table, &[assignment(depth)]),
            Item::Table(_) if depth == 0 && items.len() == 1 && path.len() > 1 => {
                let section = format!("\n[{}]\n{}\n", dotted(&path[..1]), assignment(1));
                self.text.lines_at(self.before_timed_entries(), &section)
            }
            Item::Table(table) if depth == 0 || !table.is_implicit() => {
                let end = own_text(table).into_iter().map(|span| span.end).max().unwrap_or(0);
                self.text.lines_at(self.text.next_line(end), &(assignment(depth) + "\n"))
            }
            _ => {
                let section = format!("\n[{}]\n{}\n", dotted(&path[..depth]), assignment(depth));
                self.text.lines_at(self.text.0.len(), &section)
            }
        };
        self.splices.push(splice);
        false
    }

    /// Comments on lines of their own stay, and so does one that follows a single value.
    pub fn remove(&mut self, path: &[Segment]) {
        let items = self.walk(path);
        let Some(item) = items.get(path.len()) else { return };
        let text = self.text;
        let ranges: Vec<_> = if items[path.len() - 1].is_value() {
            inline_spans(item).into_iter().map(|span| text.element(span, path.last())).collect()
        } else if let Some(span) = item.as_value().and_then(toml_edit::Value::span) {
            let rest = &text.0[span.end..text.next_line(span.end)];
            let line = text.line_start(span.start)..span.end + rest.find('#').unwrap_or(rest.len());
            vec![line]
        } else {
            all_text(item).into_iter().map(|span| text.whole_lines(span)).collect()
        };
        self.splices.extend(ranges.into_iter().map(|range| (range, String::new())));
    }

    pub fn append(&mut self, path: &[Segment], tables: &[Value]) {
        let items = self.walk(path);
        let splice = match items.get(path.len()) {
            _ if tables.is_empty() => return,
            Some(Item::Value(list)) => {
                self.text.after_last_element(list, &tables.iter().map(inline).collect::<Vec<_>>())
            }
            None if !tables[0].is_object() || items.iter().any(|item| item.is_value()) => {
                self.set(path, &tables.into());
                return;
            }
            _ => {
                let entry = |table| {
                    let lines: String =
                        assignments(table).into_iter().map(|line| line + "\n").collect();
                    format!("\n[[{}]]\n{lines}", dotted(path))
                };
                // A header may not cut into the values of the table above it.
                let tables_above =
                    items.iter().filter_map(|item| item.as_table()).flat_map(own_text);
                let end = all_text(items[items.len() - 1])
                    .into_iter()
                    .chain(tables_above)
                    .map(|span| span.end)
                    .max();
                let at = end.map_or(self.text.0.len(), |end| self.text.next_line(end));
                self.text.lines_at(at, &tables.iter().map(entry).collect::<String>())
            }
        };
        self.splices.push(splice);
    }

    /// Where a new section goes: ahead of the input, which can be very long.
    fn before_timed_entries(&self) -> usize {
        let input = self.document.get("input").filter(|input| input.is_array_of_tables());
        let first =
            input.and_then(|input| all_text(input).into_iter().map(|span| span.start).min());
        let ends = all_text(self.document.as_item()).into_iter().map(|span| span.end);
        let previous = first.and_then(|first| ends.filter(|&end| end <= first).max());
        previous.map_or(self.text.0.len(), |end| self.text.next_line(end))
    }

    pub fn finish(mut self) -> String {
        let text = self.text.0;
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        self.splices.sort_by_key(|(range, _)| range.start);
        let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
        for (range, replacement) in self.splices {
            // One that starts inside an earlier range edits text that is already gone.
            if range.start >= copied {
                result += &text[copied..range.start];
                result += &replacement.replace('\n', newline);
            }
            copied = copied.max(range.end);
        }
        result + &text[copied..]
    }
}

/// Where a table's header and values are, leaving out the tables that have their own headers.
fn own_text(table: &Table) -> Vec<Range<usize>> {
    let has_header = !table.is_implicit() && !table.is_dotted();
    let header = table.span().filter(|span| has_header && !span.is_empty());
    let values = table.get_values().into_iter().filter_map(|(_, value)| value.span());
    header.map(|span| span.start..span.start + 1).into_iter().chain(values).collect()
}

/// Where every header and value under an item is.
fn all_text(item: &Item) -> Vec<Range<usize>> {
    let of_table = |table: &Table| {
        let nested =
            table.iter().filter(|(_, item)| !item.is_value()).flat_map(|(_, item)| all_text(item));
        own_text(table).into_iter().chain(nested).collect::<Vec<_>>()
    };
    match item {
        Item::Table(table) => of_table(table),
        Item::ArrayOfTables(tables) => tables.iter().flat_map(of_table).collect(),
        _ => item.span().into_iter().collect(),
    }
}

/// Where an item inside `{ }` or `[ ]` is. A dotted table there is only its values.
fn inline_spans(item: &Item) -> Vec<Range<usize>> {
    match item.as_inline_table().filter(|table| table.is_dotted()) {
        Some(table) => {
            table.get_values().into_iter().filter_map(|(_, value)| value.span()).collect()
        }
        None => item.span().into_iter().collect(),
    }
}

#[derive(Clone, Copy)]
struct Text<'a>(&'a str);

impl Text<'_> {
    fn line_start(self, offset: usize) -> usize {
        self.0[..offset].rfind('\n').map_or(0, |newline| newline + 1)
    }

    fn next_line(self, offset: usize) -> usize {
        self.0[offset..].find('\n').map_or(self.0.len(), |newline| offset + newline + 1)
    }

    /// The lines of `span` and, for a header, the blank line above it.
    fn whole_lines(self, span: Range<usize>) -> Range<usize> {
        let start = self.line_start(span.start);
        let above = self.line_start(start.saturating_sub(1));
        let is_header = self.0[start..].trim_start().starts_with('[');
        let blank_above = is_header && self.0[above..start].trim().is_empty();
        (if blank_above { above } else { start })..self.next_line(span.end)
    }

    fn lines_at(self, offset: usize, lines: &str) -> (Range<usize>, String) {
        let unfinished = if self.0[..offset].ends_with('\n') { "" } else { "\n" };
        (offset..offset, format!("{unfinished}{lines}"))
    }

    /// Adds to an inline table or array.
    fn after_last_element(
        self,
        parent: &toml_edit::Value,
        elements: &[String],
    ) -> (Range<usize>, String) {
        let values = parent.as_inline_table().map(|table| table.get_values()).unwrap_or_default();
        let existing = values
            .into_iter()
            .map(|(_, value)| value)
            .chain(parent.as_array().into_iter().flatten());
        match existing.filter_map(|value| Some(value.span()?.end)).max() {
            Some(end) => (end..end, format!(", {}", elements.join(", "))),
            None => {
                let inside = parent.span().map_or(0, |span| span.start + 1);
                (inside..inside, elements.join(", "))
            }
        }
    }

    /// An element of an inline table or array, with its key and one of its commas.
    fn element(self, value: Range<usize>, segment: Option<&Segment>) -> Range<usize> {
        let after = self.0[value.end..].trim_start();
        let end = after.strip_prefix(',').map(|rest| self.0.len() - rest.len());
        if let Some(Segment::Index(_)) = segment {
            return value.start..end.unwrap_or(value.end);
        }
        let separator = self.0[..value.start].rfind([',', '{', '\n']).unwrap_or(0);
        let takes_earlier_comma = end.is_none() && self.0[separator..].starts_with(',');
        separator + usize::from(!takes_earlier_comma)..end.unwrap_or(value.end)
    }
}
