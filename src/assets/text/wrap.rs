//! Breaks text into lines by the Unicode rules, which keep 。，」 off the start of a line and 「 off its end.

use std::ops::Range;

use unicode_linebreak::{BreakClass, BreakOpportunity, break_property, linebreaks};

use super::letters::Letter;

/// How many marks may hang past the edge of a line that is too narrow for them and their letter.
const HANGING: usize = 2;

impl Letter {
    /// Whether it takes no room at the end of a line.
    fn is_space(&self) -> bool {
        self.letter.is_whitespace() && self.letter != '\u{A0}'
    }

    fn class(&self) -> BreakClass {
        break_property(self.letter.into())
    }

    fn may_start_line(&self) -> bool {
        use BreakClass::*;
        !self.is_space()
            && !self.is_joined
            // With the closing quotes and the wave go the Thai and Lao signs that end a syllable.
            && !matches!(self.letter, '”' | '’' | '～' | 'ะ' | 'า' | 'ๅ' | 'ๆ' | 'ฯ' | 'ະ' | 'າ' | 'ໆ')
            && !matches!(
                self.class(),
                ClosePunctuation
                    | CloseParenthesis
                    | Exclamation
                    | InfixSeparator
                    | NonStarter
                    | CombiningMark
            )
    }

    fn may_end_line(&self) -> bool {
        self.class() != BreakClass::OpenPunctuation && !is_leading_vowel(self.letter)
    }
}

/// A Thai or Lao vowel that is written before the consonant that it belongs to.
fn is_leading_vowel(letter: char) -> bool {
    matches!(letter, 'เ'..='ไ' | 'ເ'..='ໄ')
}

/// Thai and Lao have no spaces between words, and finding those takes a dictionary. But spelling alone shows where
/// some syllables start, and most of these start a word: at a leading vowel, and after a sign that ends a syllable.
fn starts_syllable(before: char, letter: char) -> bool {
    let is_consonant = matches!(letter, 'ก'..='ฮ' | 'ກ'..='ຮ');
    is_leading_vowel(letter) && matches!(before, 'ก'..='ໍ') && !is_leading_vowel(before)
        || is_consonant && matches!(before, 'ำ' | 'ๆ' | 'ຳ' | 'ໆ')
}

/// The lines of `text`, as ranges of its `letters` without trailing spaces. There is at least one.
pub(super) fn lines(text: &str, letters: &[Letter], width: f64) -> Vec<Range<usize>> {
    let breaks = breaks(text, letters);
    let mut lines = Vec::new();
    let mut start = 0;
    while start < letters.len() {
        let end = start + line_length(&letters[start..], &breaks[start..], width);
        let spaces = letters[start..end].iter().rev().take_while(|letter| letter.is_space()).count();
        lines.push(start..end - spaces);
        start = end;
    }
    if lines.is_empty() || text.ends_with('\n') {
        lines.push(start..start);
    }
    lines
}

/// For each character, whether a line may or must start with it.
fn breaks(text: &str, letters: &[Letter]) -> Vec<Option<BreakOpportunity>> {
    let mut found = linebreaks(text).peekable();
    let mut before = ' ';
    let opportunity = |letter: &Letter| {
        let own = found.next_if(|next| next.0 == letter.byte as usize).map(|next| next.1);
        let own = own.or(starts_syllable(before, letter.letter).then_some(BreakOpportunity::Allowed));
        // Unicode takes ～ for a Chinese character, but it draws out the sound of the one before.
        let is_drawl = letter.letter == '～' && !before.is_whitespace();
        before = letter.letter;
        own.filter(|own| {
            *own == BreakOpportunity::Mandatory || !(letter.is_joined || letter.stays || is_drawl)
        })
    };
    letters.iter().map(opportunity).collect()
}

/// How many of `letters` the next line takes; at least one.
fn line_length(letters: &[Letter], breaks: &[Option<BreakOpportunity>], width: f64) -> usize {
    let (mut pen, mut last_chance) = (0.0, None);
    for (at, letter) in letters.iter().enumerate() {
        match breaks[at] {
            Some(BreakOpportunity::Mandatory) if at > 0 => return at,
            Some(BreakOpportunity::Allowed) if at > 0 => last_chance = Some(at),
            _ => {}
        }
        pen += letter.advance;
        // The allowance lets letters that fill a line exactly fit in spite of rounding.
        if at > 0 && pen > width + 1e-6 && letter.advance > 0.0 && !letter.is_space() {
            return last_chance.unwrap_or_else(|| split_word(letters, breaks, at));
        }
    }
    letters.len()
}

/// Where to split a word that is longer than a line, whose letter `over` is the first not to fit.
fn split_word(letters: &[Letter], breaks: &[Option<BreakOpportunity>], over: usize) -> usize {
    let is_fair = |at: usize| letters[at].may_start_line() && letters[at - 1].may_end_line();
    if let Some(at) = (1..=over).rev().find(|&at| is_fair(at)) {
        return at;
    }
    let ends_word = |at: usize| letters.get(at).is_none_or(Letter::is_space);
    let Some(end) = (over + 1..=over + HANGING).find(|&at| ends_word(at) || is_fair(at)) else {
        return over + letters[over..].iter().take_while(|letter| letter.is_joined).count();
    };
    // The spaces and the line end after hanging marks belong to their line.
    let trails = |&at: &usize| letters[at].is_space() && breaks[at] != Some(BreakOpportunity::Mandatory);
    end + (end..letters.len()).take_while(trails).count()
}
