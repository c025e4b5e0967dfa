//! The results of `check` as JUnit XML, which build servers show.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, Event};

pub enum Outcome {
    Passed,
    Failed(String),
    /// The scene could not be opened, or its checks could not be read.
    Broken(String),
    Skipped(String),
}

pub struct Case {
    pub scene: String,
    pub name: String,
    pub outcome: Outcome,
}

/// XML has no way to write most control characters.
fn printable(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

impl Outcome {
    /// The element that says so, and its message.
    fn element(&self) -> Option<(&'static str, &str)> {
        match self {
            Self::Passed => None,
            Self::Failed(message) => Some(("failure", message)),
            Self::Broken(message) => Some(("error", message)),
            Self::Skipped(message) => Some(("skipped", message)),
        }
    }
}

pub fn report(cases: &[Case]) -> io::Result<Vec<u8>> {
    let count = |element: &str| {
        let is_such = |case: &&Case| case.outcome.element().is_some_and(|it| it.0 == element);
        cases.iter().filter(is_such).count().to_string()
    };
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let suite = writer.create_element("testsuite").with_attributes([
        ("name", "quarterstep check"),
        ("tests", &cases.len().to_string()),
        ("failures", &count("failure")),
        ("errors", &count("error")),
        ("skipped", &count("skipped")),
    ]);
    suite
        .write_inner_content(|writer| cases.iter().try_for_each(|case| write_case(case, writer)))?;
    Ok(writer.into_inner())
}

fn write_case(case: &Case, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
    let names = [("classname", &*printable(&case.scene)), ("name", &printable(&case.name))];
    let test = writer.create_element("testcase").with_attributes(names);
    let Some((element, message)) = case.outcome.element() else {
        return test.write_empty().map(drop);
    };
    test.write_inner_content(|writer| {
        writer
            .create_element(element)
            .with_attribute(("message", &*printable(message)))
            .write_empty()
            .map(drop)
    })?;
    Ok(())
}
