//! Expressions over a take's channels, such as `speed > 20 and mode == zero_g`.

use super::channel::{Channel, ChannelKind};
use crate::clock::Clock;
use crate::{Error, Result};

/// This also bounds how deeply they nest.
const MOST_TOKENS: usize = 200;
/// How deeply `delta` may nest. Each level doubles the work.
const MOST_DELTAS: usize = 4;
/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 5] =
    [&["or"], &["and"], &["<=", ">=", "==", "!=", "<", ">"], &["+", "-"], &["*", "/"]];
const COMPARISON: usize = 2;
const SYMBOLS: [(&str, &str); 16] = [
    ("<=", "<="),
    (">=", ">="),
    ("==", "=="),
    ("!=", "!="),
    ("&&", "and"),
    ("||", "or"),
    ("<", "<"),
    (">", ">"),
    ("=", "=="),
    ("!", "not"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("(", "("),
    (")", ")"),
];

/// Why a text is not a query.
pub(crate) struct Misread {
    pub error: Error,
    /// Whether it only names a channel or a state that this take does not have, and another might.
    pub may_be_absent: bool,
}

impl From<Error> for Misread {
    fn from(error: Error) -> Self {
        Self { error, may_be_absent: false }
    }
}

/// A number at each tick, unless a channel has a gap there. True is 1, and false is 0.
#[derive(Clone, Debug)]
pub(crate) enum Query {
    Number(f64),
    /// The seconds at a tick.
    Clock(Clock),
    /// The index of a channel, and of its column.
    Column(usize, usize),
    /// The length of a channel of vectors.
    Length(usize),
    /// How far a channel of vectors is from where it was a tick before.
    Moved(usize),
    /// A number, less what it was a tick before.
    Delta(Box<Self>),
    Abs(Box<Self>),
    Binary(&'static str, Box<[Self; 2]>),
}

struct Parser<'a> {
    tokens: std::iter::Peekable<std::vec::IntoIter<&'a str>>,
    channels: &'a [Channel],
    clock: &'a Clock,
    /// Whether the error that it is about to give is [such a name](Misread::may_be_absent).
    may_be_absent: bool,
    /// How many `delta`s it is inside.
    deltas: usize,
}

fn tokens(mut text: &str) -> Result<Vec<&str>> {
    let mut tokens = Vec::new();
    while let Some(first) = text.trim_start().chars().next() {
        text = text.trim_start();
        let is_word = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
        let word = text.find(|letter| !is_word(letter)).unwrap_or(text.len());
        let symbol = SYMBOLS.iter().find(|(written, _)| text.starts_with(written));
        let (token, length) = match (first, symbol) {
            ('"' | '\'', _) => {
                let end = text[1..].find(first).ok_or(Error::new("a quote is not closed"))?;
                (&text[1..=end], end + 2)
            }
            (_, Some((written, meant))) => (*meant, written.len()),
            _ if word == 0 => return Err(Error::new(format!("`{first}` has no meaning here"))),
            // The sign of an exponent, as in 1e-3, belongs to its number.
            _ if first.is_ascii_digit()
                && text[..word].ends_with('e')
                && text[word..].starts_with('-') =>
            {
                let rest = &text[word + 1..];
                let end = word + 1 + rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
                (&text[..end], end)
            }
            _ => (&text[..word], word),
        };
        tokens.push(token);
        text = &text[length..];
        if tokens.len() > MOST_TOKENS {
            return Err(Error::new(format!("the limit is {MOST_TOKENS} words and signs")));
        }
    }
    Ok(tokens)
}

impl Parser<'_> {
    fn binary(&mut self, level: usize) -> Result<Query> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        if level == COMPARISON && self.tokens.next_if_eq(&"not").is_some() {
            return Ok(Query::Binary("==", [self.binary(level)?, Query::Number(0.0)].into()));
        }
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|it| self.tokens.next_if_eq(*it).is_some())
        {
            let right = match self.state_after(&left, level) {
                Some(state) => state?,
                None => self.binary(level + 1)?,
            };
            left = Query::Binary(operator, [left, right].into());
        }
        Ok(left)
    }

    /// A channel of states is compared with the name of one.
    fn state_after(&mut self, left: &Query, level: usize) -> Option<Result<Query>> {
        let &Query::Column(channel, _) = left else { return None };
        let ChannelKind::State(names) = self.channels[channel].kind else { return None };
        let word = self.tokens.next_if(|_| level == COMPARISON)?;
        let index = names.iter().position(|name| name.eq_ignore_ascii_case(word));
        self.may_be_absent = index.is_none() && self.channels[channel].states_since.is_some();
        let unknown = || Error::unknown("state", word, names.iter().copied());
        Some(index.map(|index| Query::Number(index as f64)).ok_or_else(unknown))
    }

    /// What follows an opening bracket, and the closing one.
    fn bracketed(&mut self) -> Result<Query> {
        let inner = self.binary(0)?;
        self.tokens.next_if_eq(&")").ok_or(Error::new("a bracket is not closed"))?;
        Ok(inner)
    }

    fn delta(&mut self) -> Result<Query> {
        if self.deltas == MOST_DELTAS {
            return Err(Error::new(format!("`delta` may be nested up to {MOST_DELTAS} deep")));
        }
        self.deltas += 1;
        let inner = self.bracketed()?;
        self.deltas -= 1;
        match inner {
            Query::Length(channel) => Ok(Query::Moved(channel)),
            _ => Ok(Query::Delta(inner.into())),
        }
    }

    fn operand(&mut self) -> Result<Query> {
        let word = self
            .tokens
            .next()
            .ok_or(Error::new("it ends where a number or a channel should be"))?;
        // Without a bracket, it may be a channel's name.
        if word == "delta" && self.tokens.next_if_eq(&"(").is_some() {
            return self.delta();
        }
        for (index, channel) in self.channels.iter().enumerate() {
            match channel.columns.iter().position(|column| column.name() == word) {
                Some(column) => return Ok(Query::Column(index, column)),
                None if channel.name == word => return Ok(Query::Length(index)),
                None => {}
            }
        }
        Ok(match word {
            "(" => self.bracketed()?,
            "delta" => return Err(Error::new("`delta` needs brackets, as in `delta(speed)`")),
            "-" => Query::Binary("-", [Query::Number(0.0), self.operand()?].into()),
            "abs" => Query::Abs(self.operand()?.into()),
            "tick" => Query::Clock(Clock::Fixed(1)),
            "time" => Query::Clock(self.clock.clone()),
            _ => {
                let names = self.channels.iter().flat_map(|it| &it.columns).map(|it| it.name());
                let number = word.parse().ok().filter(|number: &f64| number.is_finite());
                self.may_be_absent = number.is_none() && word.starts_with(char::is_alphabetic);
                Query::Number(number.ok_or_else(|| Error::unknown("channel", word, names))?)
            }
        })
    }
}

impl Query {
    pub fn parse(text: &str, channels: &[Channel], clock: &Clock) -> Result<Self, Misread> {
        let tokens = tokens(text)?.into_iter().peekable();
        let mut parser = Parser { tokens, channels, clock, may_be_absent: false, deltas: 0 };
        let query = parser
            .binary(0)
            .map_err(|error| Misread { error, may_be_absent: parser.may_be_absent })?;
        match parser.tokens.next() {
            None => Ok(query),
            Some(extra) => {
                Err(Error::new(format!("expected `and`, `or` or a sign, found `{extra}`")).into())
            }
        }
    }

    /// As a condition, which does not hold in a gap.
    pub fn holds(&self, channels: &[Channel], tick: usize) -> bool {
        self.at(channels, tick).is_some_and(|value| value != 0.0)
    }

    pub fn at(&self, channels: &[Channel], tick: usize) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Clock(clock) => Some(clock.seconds_at(tick)),
            Self::Column(channel, column) => {
                let column = &channels[*channel].columns[*column];
                column.has_value(tick).then(|| column.at(tick))
            }
            Self::Length(channel) => {
                let channel = &channels[*channel];
                channel.has_value(tick).then(|| channel.vector_at(tick).length())
            }
            Self::Moved(channel) => {
                let channel = &channels[*channel];
                let before = tick.checked_sub(1)?;
                if !channel.has_value(before) || !channel.has_value(tick) {
                    return None;
                }
                Some(channel.vector_at(tick).distance(channel.vector_at(before)))
            }
            Self::Delta(inner) => {
                let before = inner.at(channels, tick.checked_sub(1)?)?;
                Some(inner.at(channels, tick)? - before)
            }
            Self::Abs(inner) => inner.at(channels, tick).map(f64::abs),
            Self::Binary("or", operands) => {
                Some(operands.iter().any(|it| it.holds(channels, tick)).into())
            }
            Self::Binary("and", operands) => {
                Some(operands.iter().all(|it| it.holds(channels, tick)).into())
            }
            Self::Binary(operator, operands) => {
                let a = operands[0].at(channels, tick)?;
                let b = operands[1].at(channels, tick)?;
                // Channels are stored in `f32`, in which 0.1 is not quite what is typed.
                let is_equal = a as f32 == b as f32;
                Some(match *operator {
                    "+" => a + b,
                    "-" => a - b,
                    "*" => a * b,
                    "/" => a / b,
                    "==" => is_equal.into(),
                    "!=" => (!is_equal).into(),
                    "<" => (!is_equal && a < b).into(),
                    ">" => (!is_equal && a > b).into(),
                    "<=" => (is_equal || a < b).into(),
                    _ => (is_equal || a > b).into(),
                })
            }
        }
    }
}
