//! Characters as the grammar sees them: what makes a name, where quoted text ends, how brackets pair up.

use std::ops::Range;

use crate::source::narrow;

/// White space, and the invisible characters that come along with pasted text.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// Whether a name may hold this character. Beyond ASCII that is all but punctuation, since many
/// languages spell words with marks that are not letters.
pub fn is_name_part(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || character == '_';
    }
    match narrow(character) {
        '_' | '\u{200c}' | '\u{200d}' => true,
        other @ ('\0'..='\u{ff}'
        | '\u{2000}'..='\u{25ff}'
        | '\u{3000}'..='\u{303f}'
        | '\u{fe10}'..='\u{fe6f}'
        | '\u{ff5f}'..='\u{ff65}') => other.is_alphanumeric(),
        other => !is_space(other),
    }
}

/// The character at an offset, in its ASCII form if it has one, and the offset after it.
pub fn sign_at(text: &str, at: usize) -> Option<(char, usize)> {
    text[at..].chars().next().map(|character| (narrow(character), at + character.len_utf8()))
}

/// The offset after the next character, if that is `wanted`.
pub fn after(text: &str, at: usize, wanted: char) -> Option<usize> {
    sign_at(text, at).filter(|&(sign, _)| sign == wanted).map(|(_, end)| end)
}

/// The end of the run of characters from `at` that pass a test.
pub fn run_end(text: &str, at: usize, test: impl Fn(char) -> bool) -> usize {
    text[at..].find(|character| !test(narrow(character))).map_or(text.len(), |length| at + length)
}

/// The offset of the next character that is not a space.
pub fn skip_space(text: &str, at: usize) -> usize {
    run_end(text, at, is_space)
}

/// A range without the spaces at its ends.
pub fn trim(text: &str, range: Range<usize>) -> Range<usize> {
    let start = skip_space(&text[..range.end], range.start);
    start..start + text[start..range.end].trim_end_matches(is_space).len()
}

const OPENERS: [char; 3] = ['(', '[', '{'];
const CLOSERS: [char; 3] = [')', ']', '}'];

/// The marks that open a quoted text, and those that close it. Input methods alternate the curly ones
/// blindly, so either way round will do.
const QUOTES: [(&str, &str); 6] =
    [("\"", "\""), ("“”", "”“"), ("「", "」"), ("『", "』"), ("'", "'"), ("‘’", "’")];

fn quote_kind(sign: char) -> Option<usize> {
    if sign.is_ascii() && sign != '"' && sign != '\'' {
        return None;
    }
    QUOTES.iter().position(|(openers, _)| openers.contains(sign))
}

/// The mark that would close a text opened by `sign`, if that is a quotation mark.
pub fn closing_quote(sign: char) -> Option<char> {
    QUOTES[quote_kind(sign)?].1.chars().next()
}

/// What to make of a quotation mark that has no partner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UnclosedQuote {
    /// It is a character like any other, as it may be in a file name. This is how files load.
    #[default]
    IsASign,
    /// It opens a text that is still being typed.
    RunsToTheEnd,
}

/// Finds the ends of quoted texts. It remembers searches that failed, so a pass over a value stays linear.
#[derive(Default)]
pub struct Quotes {
    unclosed: [bool; QUOTES.len()],
    unpaired_brace: bool,
    when_unclosed: UnclosedQuote,
}

impl Quotes {
    pub fn new(when_unclosed: UnclosedQuote) -> Self {
        Self { when_unclosed, ..Self::default() }
    }

    /// If a quoted text starts at `at`: its inside, and the offset after its closing mark.
    ///
    /// A mark inside `{braces}` belongs to the expression there, as in `"{if(a, "x", "y")}"`. But if the brace
    /// turns out never to close, the first such mark ends the text after all.
    pub fn read(&mut self, text: &str, at: usize) -> Option<(Range<usize>, usize)> {
        let (opener, start) = sign_at(text, at)?;
        let kind = quote_kind(opener).filter(|&kind| !self.unclosed[kind])?;
        let single = matches!(opener, '\'' | '‘' | '’');
        // As in `it's` and `a 5" nail`.
        let part_of_word = text[..at].chars().next_back().is_some_and(|before| {
            if single {
                opener != '‘' && is_name_part(before)
            } else {
                opener == '"' && before.is_ascii_digit()
            }
        });
        if part_of_word {
            return None;
        }
        let (mut next, mut braces, mut first) = (start, 0, None);
        while let Some((sign, mut end)) = sign_at(text, next) {
            let following = text[end..].chars().next().unwrap_or(' ');
            match text.as_bytes()[next] {
                b'\\' if matches!(following, '\\' | '"') => end += 1,
                b'{' if braces == 0 && following == '{' => end += 1,
                b'{' if !self.unpaired_brace => braces += 1,
                b'}' if braces > 0 => braces -= 1,
                _ if single && following.is_ascii_alphabetic() => {}
                _ if sign == opener && kind == 0 && text[next..end] != text[at..start] => {}
                _ if QUOTES[kind].1.contains(sign) && braces == 0 => return Some((start..next, end)),
                _ if QUOTES[kind].1.contains(sign) => _ = first.get_or_insert((start..next, end)),
                _ => {}
            }
            next = end;
        }
        if first.is_none() && self.when_unclosed == UnclosedQuote::RunsToTheEnd {
            return Some((start..text.len(), text.len()));
        }
        self.unpaired_brace |= first.is_some();
        self.unclosed[kind] = first.is_none();
        first
    }
}

/// A character outside quoted text, or a whole quoted text, which reads as `"`.
pub struct Sign {
    pub sign: char,
    pub start: usize,
    pub end: usize,
    /// How many brackets stand round it. A bracket does not count itself.
    pub depth: usize,
}

/// Walks over text of any kind, file names and prose too, and keeps count of brackets.
pub struct Signs<'a> {
    text: &'a str,
    at: usize,
    quotes: Quotes,
    open: Vec<u8>,
    open_of_kind: [usize; 3],
}

impl<'a> Signs<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::with(text, UnclosedQuote::IsASign)
    }

    pub fn with(text: &'a str, quotes: UnclosedQuote) -> Self {
        Self { text, at: 0, quotes: Quotes::new(quotes), open: Vec::new(), open_of_kind: [0; 3] }
    }

    /// Goes on from a later offset, with no bracket open.
    pub fn resume(&mut self, at: usize) -> &mut Self {
        self.at = at;
        self.open.clear();
        self.open_of_kind = [0; 3];
        self
    }

    /// Closes the innermost bracket of a kind, and any that were left open inside it.
    fn close(&mut self, kind: usize) {
        while self.open_of_kind[kind] > 0 {
            let Some(inner) = self.open.pop().map(usize::from) else { break };
            self.open_of_kind[inner] -= 1;
            if inner == kind {
                break;
            }
        }
    }
}

impl Iterator for Signs<'_> {
    type Item = Sign;

    fn next(&mut self) -> Option<Sign> {
        let start = self.at;
        let (sign, end) = match self.quotes.read(self.text, start) {
            Some((_, end)) => ('"', end),
            None => sign_at(self.text, start)?,
        };
        self.at = end;
        if let Some(kind) = CLOSERS.iter().position(|&closer| closer == sign) {
            self.close(kind);
        }
        let depth = self.open.len();
        if let Some(kind) = OPENERS.iter().position(|&opener| opener == sign) {
            self.open.push(kind as u8);
            self.open_of_kind[kind] += 1;
        }
        Some(Sign { sign, start, end, depth })
    }
}
