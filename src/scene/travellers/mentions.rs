//! The names that imported lines may use, which decide what else a traveller brings along.
//!
//! Lines are imported before they are compiled, since compiling needs every name to be declared. So the names
//! are taken from each value's tree of brackets and texts, and doubt is settled by taking too many: a spare
//! prototype is never seen, while a missing one breaks the game. In particular a quoted text is data, and any
//! word of it may come to name something, as in `wear(hat, {hats[i]})` or after Rhai has split it. The
//! exception is a text that is there to be read, such as the value of `text` or the argument of `log`: its
//! words are prose, and only its `{expressions}` count, and the whole of it, which a script can read back.

use crate::scene::outline::{Group, Setting};
use crate::script::{Flow, Kind, Vocabulary};
use crate::source::{Name, NameMap};
use crate::syntax::Written;
use crate::syntax::grammar::nesting::{self, Bracket, Nested, Part, Template};
use crate::syntax::grammar::{UnclosedQuote, is_name_part};

/// Where a name stands. The later variants say more, and win.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    /// In the head of an event, where it is a mere tag.
    Event,
    Value,
    /// First in the brackets of `spawn`.
    Spawned,
}

/// What a quoted text is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Data,
    Prose,
}

pub struct Mentions<'a> {
    vocabulary: &'a Vocabulary,
    names: NameMap<Position>,
    has_grown: bool,
}

impl<'a> Mentions<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Self {
        Self { vocabulary, names: NameMap::default(), has_grown: false }
    }

    /// Reads a line of an actor's section.
    pub fn read_actor_line(&mut self, line: &Setting) {
        let key = self.vocabulary.key(line.key.name).filter(|_| line.group == Group::Key);
        let is_text = key.is_some_and(|(_, key)| key.kind == Kind::Text);
        self.read_line(line, if is_text { Purpose::Prose } else { Purpose::Data });
    }

    /// Reads a global, a named script or a line of a sheet, whose name is the author's own even if it is `text`.
    pub fn read(&mut self, line: &Setting) {
        self.read_line(line, Purpose::Data);
    }

    /// Whether a line has been read since the last call.
    pub fn has_grown(&mut self) -> bool {
        std::mem::take(&mut self.has_grown)
    }

    pub fn has(&self, name: Name) -> bool {
        self.names.contains_key(&name)
    }

    pub fn has_in_value(&self, name: Name) -> bool {
        self.names.get(&name).is_some_and(|&position| position >= Position::Value)
    }

    pub fn is_spawned(&self, name: Name) -> bool {
        self.names.get(&name) == Some(&Position::Spawned)
    }

    fn read_line(&mut self, line: &Setting, purpose: Purpose) {
        self.has_grown = true;
        let head = &*line.key.text;
        if line.group == Group::On {
            self.add_words(head, Position::Event);
        } else if head.contains(['(', '（']) {
            // The defaults of a named script's parameters are values.
            self.add_words(head, Position::Value);
        }
        self.read_value(&line.value, purpose);
    }

    fn read_value(&mut self, value: &Written, purpose: Purpose) {
        match value {
            Written::List(items, _) => items.iter().for_each(|item| self.read_value(item, purpose)),
            Written::Text(snippet, _) => {
                let text = snippet.text();
                if purpose == Purpose::Prose {
                    self.read_template(text, &nesting::nest_text(text, UnclosedQuote::IsASign), purpose);
                } else {
                    self.add(text, Position::Value);
                    for part in nesting::nest_code(text, UnclosedQuote::IsASign) {
                        self.read_part(text, &part, Purpose::Data);
                    }
                }
            }
        }
    }

    fn read_part(&mut self, text: &str, part: &Part, purpose: Purpose) {
        let mut at = part.range.start;
        for nested in &part.nested {
            self.add_words(&text[at..nested.inside().start], Position::Value);
            at = nested.inside().end;
            match nested {
                Nested::Bracket(bracket) => self.read_bracket(text, bracket),
                Nested::Text(template) => self.read_template(text, template, purpose),
            }
        }
        self.add_words(&text[at..part.range.end], Position::Value);
    }

    fn read_bracket(&mut self, text: &str, bracket: &Bracket) {
        let step =
            self.vocabulary.step(Name::new(&text[bracket.function_name.clone()])).map(|(_, step)| step);
        if step.is_some_and(|step| step.flow == Some(Flow::Spawn))
            && let Some(first) = words(&text[bracket.inside.clone()]).next()
        {
            self.add(first, Position::Spawned);
        }
        let takes_prose = step.is_some_and(
            |step| matches!(&*step.parameters, [only] if matches!(only.kind, Kind::Text | Kind::Loose)),
        );
        for part in &bracket.parts {
            self.read_part(text, part, if takes_prose { Purpose::Prose } else { Purpose::Data });
        }
    }

    fn read_template(&mut self, text: &str, template: &Template, purpose: Purpose) {
        let inside = &text[template.inside.clone()];
        self.add(inside, Position::Value);
        // Without a space it is no sentence, and may be a path such as `cape.back`.
        if purpose == Purpose::Data || !inside.contains(char::is_whitespace) {
            self.add_words(inside, Position::Value);
        }
        template.braces.iter().for_each(|brace| self.read_bracket(text, brace));
    }

    /// Adds each way to cut a text into names, since only a compiler knows if `big-boss` is one or two.
    fn add_words(&mut self, text: &str, position: Position) {
        let hyphenated = text.split(|sign| sign != '-' && !is_name_part(sign));
        let in_expression = nesting::names(text).map(|name| &text[name]);
        for word in words(text).chain(hyphenated).chain(in_expression) {
            self.add(word, position);
        }
    }

    fn add(&mut self, word: &str, position: Position) {
        let known = self.names.entry(Name::new(word.trim())).or_insert(position);
        *known = position.max(*known);
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|sign| !is_name_part(sign)).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Registry;
    use crate::source::{FileId, Span};
    use crate::syntax::{Quoting, Snippet, Word};

    #[test]
    fn code_and_data_mention_names_and_prose_does_not() {
        let registry = Registry::new();
        for (key, value, mentioned, unmentioned, spawned) in [
            ("text", "The slime has {hp} left", "hp", "slime left", ""),
            ("text", "cap", "cap", "", ""),
            ("script", "log(\"a slime at {x}\"), wear(hat, big-hat)", "x big-hat hat", "slime", ""),
            ("script", "set(hats = [\"cap\", \"helmet hood\"])", "cap helmet hood", "", ""),
            ("script", "if(hp且mp, spawn （bat, owner = moth）)", "hp mp moth", "", "bat"),
            ("tags", "spawn, bat", "bat", "", ""),
        ] {
            let key = Word::new(key, Span::default());
            let text = Snippet::verbatim(FileId(0), &value.into(), 0..value.len());
            let line =
                Setting { group: Group::Key, id: key.name, key, value: Written::Text(text, Quoting::Bare) };
            let mut mentions = Mentions::new(&registry.catalog.vocabulary);
            mentions.read_actor_line(&line);
            assert!(
                mentioned.split_whitespace().all(|word| mentions.has_in_value(Name::new(word))),
                "{value}"
            );
            assert!(!unmentioned.split_whitespace().any(|word| mentions.has(Name::new(word))), "{value}");
            let found: Vec<_> = words(value).filter(|word| mentions.is_spawned(Name::new(word))).collect();
            assert_eq!(found.join(" "), spawned, "{value}");
        }
    }
}
