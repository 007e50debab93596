//! Cuts an expression into tokens. Any text at all can be cut, so scripts are compared by their tokens too.

use std::ops::Range;

use super::signs::{Quotes, after, closing_quote, is_name_part, is_space, run_end, sign_at, skip_space};
use super::{Binary, Unit, number};
use crate::math::{Color, mix};
use crate::source::{Name, narrow};
use crate::syntax::Snippet;

/// The kinds of token.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Number {
        value: f64,
        unit: Option<Unit>,
        per: Option<Unit>,
    },
    /// Quoted text, with the place of its inside.
    Text(Range<usize>),
    Color(Color),
    Name,
    Operator(Binary),
    Not,
    /// A single `=`.
    Assign,
    Comma,
    Dot,
    Open(char),
    Close(char),
    Bad(Flaw),
    End,
}

/// What is wrong with a token.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// A number too large to hold.
    Huge,
    /// A number with an unknown unit, which starts `at` bytes into the token.
    Unit {
        at: usize,
    },
    Color,
    /// A quotation mark that lacks this partner.
    Quote(char),
    /// Another language's operator, and ours for it.
    Foreign(&'static str),
    Stray,
}

impl Flaw {
    /// Whether the token was plainly meant as one value, so that what follows it can be read as usual.
    pub fn is_whole_value(self) -> bool {
        matches!(self, Self::Huge | Self::Unit { .. } | Self::Color)
    }
}

/// A token and its place in the text.
#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
}

/// Chinese is typed without spaces, so these end a name even when nothing sets them off.
const CONJUNCTIONS: [(&str, Binary); 6] = [
    ("並且", Binary::And),
    ("并且", Binary::And),
    ("而且", Binary::And),
    ("且", Binary::And),
    ("或者", Binary::Or),
    ("或", Binary::Or),
];

/// Operators of several signs, the longer before their beginnings.
const COMPOUNDS: [(&str, Kind); 13] = [
    ("===", Kind::Bad(Flaw::Foreign("=="))),
    ("!==", Kind::Bad(Flaw::Foreign("!="))),
    ("...", Kind::Bad(Flaw::Foreign(".."))),
    ("==", Kind::Operator(Binary::Equal)),
    ("!=", Kind::Operator(Binary::NotEqual)),
    ("<=", Kind::Operator(Binary::LessOrEqual)),
    (">=", Kind::Operator(Binary::GreaterOrEqual)),
    ("&&", Kind::Operator(Binary::And)),
    ("||", Kind::Operator(Binary::Or)),
    ("..", Kind::Operator(Binary::Range)),
    ("=<", Kind::Bad(Flaw::Foreign("<="))),
    ("=>", Kind::Bad(Flaw::Foreign(">="))),
    ("<>", Kind::Bad(Flaw::Foreign("!="))),
];

fn conjunction(text: &str, at: usize) -> Option<(Kind, usize)> {
    let (word, operator) = CONJUNCTIONS.iter().find(|(word, _)| text[at..].starts_with(word))?;
    Some((Kind::Operator(*operator), at + word.len()))
}

/// The end of the word that starts at an offset.
pub fn word_end(text: &str, start: usize) -> usize {
    let ends = |&(at, character): &(usize, char)| {
        !is_name_part(character) || (!character.is_ascii() && conjunction(text, start + at).is_some())
    };
    text[start..].char_indices().find(ends).map_or(text.len(), |(at, _)| start + at)
}

/// The operator that a word spells.
pub fn keyword(word: &str) -> Option<Kind> {
    // Most words are told from the keywords by their first letter.
    if !matches!(sign_at(word, 0)?.0.to_ascii_lowercase(), 'a' | 'o' | 'i' | 'n' | '非') {
        return None;
    }
    let is =
        |keyword: &str| word.chars().map(|letter| narrow(letter).to_ascii_lowercase()).eq(keyword.chars());
    let operators = [("and", Binary::And), ("or", Binary::Or), ("in", Binary::In)];
    match operators.into_iter().find(|(name, _)| is(name)) {
        Some((_, operator)) => Some(Kind::Operator(operator)),
        None => (is("not") || is("非")).then_some(Kind::Not),
    }
}

/// The tokens of a text, one at a time, and [`Kind::End`] for ever after.
pub struct Tokens<'a> {
    text: &'a str,
    pub at: usize,
    quotes: Quotes,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, quotes: Quotes::default() }
    }

    pub fn take(&mut self) -> Token {
        let start = skip_space(self.text, self.at);
        let (kind, end) = self.read(start);
        self.at = end;
        Token { kind, range: start..end }
    }

    fn read(&mut self, start: usize) -> (Kind, usize) {
        let text = self.text;
        let Some((sign, next)) = sign_at(text, start) else { return (Kind::End, start) };
        if matches!(sign, ',' | '(' | ')' | '[' | ']') {
            // These are half of all tokens, and begin no longer one.
            (single(sign), next)
        } else if number::starts(text, start) {
            number::read(text, start)
        } else if is_name_part(sign) {
            let conjunction = if sign.is_ascii() { None } else { conjunction(text, start) };
            conjunction.unwrap_or_else(|| word(text, start))
        } else if let Some((inside, end)) = self.quotes.read(text, start) {
            (Kind::Text(inside), end)
        } else if sign == '#' {
            let end = word_end(text, next);
            (number::color(&text[next..end]).map_or(Kind::Bad(Flaw::Color), Kind::Color), end)
        } else {
            let compound =
                COMPOUNDS.iter().filter(|(signs, _)| signs.starts_with(sign)).find_map(|(signs, kind)| {
                    signs
                        .chars()
                        .try_fold(start, |at, sign| after(text, at, sign))
                        .map(|end| (kind.clone(), end))
                });
            compound.unwrap_or((single(sign), next))
        }
    }
}

/// A keyword, or a name with the number of a copy, as in `bat#3`, if it has one.
fn word(text: &str, start: usize) -> (Kind, usize) {
    let mut end = word_end(text, start);
    if let Some(keyword) = keyword(&text[start..end]) {
        return (keyword, end);
    }
    if let Some(digits) = after(text, end, '#') {
        end = Some(run_end(text, digits, |sign| sign.is_ascii_digit()))
            .filter(|&at| at > digits)
            .unwrap_or(end);
    }
    (Kind::Name, end)
}

fn single(sign: char) -> Kind {
    match sign {
        '+' => Kind::Operator(Binary::Add),
        '-' | '–' => Kind::Operator(Binary::Subtract),
        '*' | '×' => Kind::Operator(Binary::Multiply),
        '/' | '÷' => Kind::Operator(Binary::Divide),
        '%' => Kind::Operator(Binary::Remainder),
        '<' => Kind::Operator(Binary::Less),
        '>' => Kind::Operator(Binary::Greater),
        '≤' | '≦' => Kind::Operator(Binary::LessOrEqual),
        '≥' | '≧' => Kind::Operator(Binary::GreaterOrEqual),
        '≠' => Kind::Operator(Binary::NotEqual),
        '!' => Kind::Not,
        '=' => Kind::Assign,
        ',' => Kind::Comma,
        '.' => Kind::Dot,
        '(' | '[' | '{' => Kind::Open(sign),
        ')' | ']' | '}' => Kind::Close(sign),
        '&' => Kind::Bad(Flaw::Foreign("and")),
        '|' => Kind::Bad(Flaw::Foreign("or")),
        '~' => Kind::Bad(Flaw::Foreign("..")),
        _ => Kind::Bad(closing_quote(sign).map_or(Flaw::Stray, Flaw::Quote)),
    }
}

/// A hash that is equal for scripts or expressions which differ only in spacing, in the width of their
/// characters, or in letter case outside quotes.
pub fn fingerprint(snippet: &Snippet) -> u64 {
    let text = snippet.text();
    let mut tokens = Tokens::new(text);
    let mut hash = 0;
    loop {
        let Token { kind, range } = tokens.take();
        let (class, detail) = match kind {
            Kind::End => return hash,
            Kind::Text(inside) => (1, Name::exact(&text[inside]).0),
            Kind::Operator(operator) => (2, operator as u64),
            Kind::Not => (3, 0),
            // By spelling and not by value, because `jump-01.wav` is not `jump-1.wav`.
            Kind::Number { .. } => (4, Name::new(&text[range].replace(is_space, "").replace('。', ".")).0),
            _ => (5, Name::new(&text[range]).0),
        };
        hash = mix(mix(hash, class), detail);
    }
}
