//! Colours for source code. It knows only comments, strings, numbers and words.

use std::ops::Range;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Plain,
    Comment,
    Text,
    Number,
    Keyword,
    /// A call of Quarterstep's own.
    Ours,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Syntax {
    line_comment: &'static str,
    block_comment: [&'static str; 2],
    quotes: &'static [char],
    keywords: &'static str,
}

const LUAU: Syntax = Syntax {
    line_comment: "--",
    block_comment: ["--[[", "]]"],
    quotes: &['"', '\'', '`'],
    keywords: "and break continue do else elseif end export false for function if in local nil not or \
        repeat return then true type until while",
};
/// C, C++ and Rust. A lone `'` begins a lifetime in Rust, so it begins no string.
const BRACES: Syntax = Syntax {
    line_comment: "//",
    block_comment: ["/*", "*/"],
    quotes: &['"'],
    keywords: "NULL as auto bool break case char class const constexpr continue default define do double \
        else enum extern false float fn for if impl in include inline int let loop match mod mut namespace \
        new nullptr pub return self sizeof static static_cast struct switch template trait true type \
        typedef unsigned use using void while",
};

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl Syntax {
    pub fn of(file: &Path) -> Self {
        if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("luau")) {
            LUAU
        } else {
            BRACES
        }
    }

    /// They cover the whole text, in order.
    pub fn tokens(self, text: &str) -> Vec<(Range<usize>, Token)> {
        let mut tokens: Vec<(Range<usize>, Token)> = Vec::new();
        let mut at = 0;
        while let Some(first) = text[at..].chars().next() {
            let (length, token) = self.next(&text[..at], first, &text[at..]);
            match tokens.last_mut() {
                Some((range, last)) if *last == token => range.end += length,
                _ => tokens.push((at..at + length, token)),
            }
            at += length;
        }
        tokens
    }

    /// The length and the kind of the token that `rest` begins with.
    fn next(self, before: &str, first: char, rest: &str) -> (usize, Token) {
        let line_end = || rest.find('\n').unwrap_or(rest.len());
        let [open, close] = self.block_comment;
        if let Some(inside) = rest.strip_prefix(open) {
            let end = inside.find(close).map_or(rest.len(), |end| open.len() + end + close.len());
            return (end, Token::Comment);
        }
        if rest.starts_with(self.line_comment) {
            return (line_end(), Token::Comment);
        }
        if self.quotes.contains(&first) {
            let mut is_escaped = false;
            for (at, letter) in rest.char_indices().skip(1) {
                if letter == '\n' {
                    return (at, Token::Text);
                }
                if letter == first && !is_escaped {
                    return (at + 1, Token::Text);
                }
                is_escaped = letter == '\\' && !is_escaped;
            }
            return (rest.len(), Token::Text);
        }
        if first.is_ascii_digit() {
            return (
                rest.find(|it| !is_word(it) && it != '.').unwrap_or(rest.len()),
                Token::Number,
            );
        }
        if !is_word(first) {
            return (first.len_utf8(), Token::Plain);
        }
        let word = rest.split(|letter| !is_word(letter)).next().unwrap_or(rest);
        let is_ours =
            before.ends_with("cx:") || word.starts_with("qsm_") || word.starts_with("QSM_");
        if is_ours {
            return (word.len(), Token::Ours);
        }
        let is_keyword = self.keywords.split(' ').any(|keyword| keyword == word);
        (word.len(), if is_keyword { Token::Keyword } else { Token::Plain })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coloured(syntax: Syntax, text: &str) -> Vec<(&str, Token)> {
        let tokens = syntax.tokens(text);
        let whole: String = tokens.iter().map(|(range, _)| &text[range.clone()]).collect();
        assert_eq!(whole, text);
        let tokens = tokens.into_iter().filter(|(_, token)| *token != Token::Plain);
        tokens.map(|(range, token)| (&text[range], token)).collect()
    }

    #[test]
    fn comments_and_strings_hide_what_is_in_them() {
        let luau = "local é = cx:ray(1.5, \"a \\\" -- b\") --[[ if\n]] x2 -- end";
        let expected = [
            ("local", Token::Keyword),
            ("ray", Token::Ours),
            ("1.5", Token::Number),
            ("\"a \\\" -- b\"", Token::Text),
            ("--[[ if\n]]", Token::Comment),
            ("-- end", Token::Comment),
        ];
        assert_eq!(coloured(LUAU, luau), expected);
        let unfinished = [("\"open", Token::Text), ("/* never closed", Token::Comment)];
        assert_eq!(coloured(BRACES, "\"open\nx-- /* never closed"), unfinished);
    }
}
