//! A quick count of the parts in a scene's values, so that one far too long is refused without being compiled.
//!
//! The compiler keeps the true count, but takes seconds to reach the limit. This one only cuts the values into
//! tokens, and leaves out whatever it is unsure of. Nearly every scene is too short to need it at all.

use crate::scene::Key;
use crate::scene::outline::{Group, Outline, Setting};
use crate::script::{Flow, Kind, MOST_PARTS, PARTS_PER_STEP, Vocabulary};
use crate::source::{Name, Span};
use crate::syntax::grammar::{Binary, TokenKind, Tokens};
use crate::syntax::{Quoting, Written};

/// A number is a part as it is read, and another as a constant.
const PARTS_PER_NUMBER: usize = 2;
/// No text makes more parts from a byte than `a,a,a` does as a script.
const MOST_PARTS_PER_BYTE: usize = PARTS_PER_STEP / 2;

/// The value at which the scene has surely passed the limit on parts.
pub fn first_too_many(outline: &Outline, vocabulary: &Vocabulary) -> Option<Span> {
    let length = |setting: &Setting| (setting.value.span().end - setting.value.span().start) as usize;
    if outline.settings.iter().map(length).sum::<usize>() * MOST_PARTS_PER_BYTE <= MOST_PARTS {
        return None;
    }
    let setting = |id: &u32| &outline.settings[*id as usize];
    let globals = outline.vars.iter().map(|id| (setting(id), Kind::Any));
    let scripts = outline.scripts.iter().map(|id| (setting(id), Kind::Script));
    let mut of_actors: Vec<u32> = outline.nodes.iter().flat_map(|node| &node.settings).copied().collect();
    of_actors.sort_unstable();
    of_actors.dedup();
    let of_actors =
        of_actors.iter().map(setting).filter_map(|setting| Some((setting, kind_of(setting, vocabulary)?)));
    let mut parts = 0;
    for (setting, kind) in globals.chain(scripts).chain(of_actors) {
        parts += in_value(&setting.value, kind, vocabulary);
        if parts > MOST_PARTS {
            return Some(setting.value.span());
        }
    }
    None
}

/// The kind of an actor's line, if it is sure to be a script or an expression.
fn kind_of(setting: &Setting, vocabulary: &Vocabulary) -> Option<Kind> {
    match setting.group {
        Group::On => Some(Kind::Script),
        Group::Var => Some(Kind::Any),
        Group::Key => {
            let kind = Key::from(vocabulary.key(setting.key.name)?.0).declaration().kind;
            matches!(kind, Kind::Script | Kind::Number | Kind::Distance | Kind::Points).then_some(kind)
        }
        _ => None,
    }
}

fn in_value(value: &Written, kind: Kind, vocabulary: &Vocabulary) -> usize {
    match value {
        Written::List(items, _) => items.iter().map(|item| in_value(item, kind, vocabulary)).sum(),
        // A var's string may be a text.
        Written::Text(_, Quoting::Quoted) if kind == Kind::Any => 0,
        Written::Text(text, _) => in_text(text.text(), kind == Kind::Script, vocabulary),
    }
}

/// What stands inside a pair of brackets.
#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Steps,
    /// A condition or a count, and then steps.
    StepsAfterComma,
    Values,
}

fn in_text(text: &str, is_script: bool, vocabulary: &Vocabulary) -> usize {
    let (mut tokens, mut parts, mut last_name) = (Tokens::new(text), 0, None);
    let (mut inside, mut outer) = (if is_script { Inside::Steps } else { Inside::Values }, Vec::new());
    loop {
        let token = tokens.take();
        let name = last_name.take();
        match token.kind {
            TokenKind::End => return parts,
            TokenKind::Name => {
                parts += if inside == Inside::Steps { PARTS_PER_STEP } else { 1 };
                last_name = Some(&text[token.range]);
            }
            // The name was an argument's.
            TokenKind::Assign if name.is_some() => {
                parts -= if inside == Inside::Steps { PARTS_PER_STEP } else { 1 }
            }
            TokenKind::Number { .. } => parts += PARTS_PER_NUMBER,
            TokenKind::Operator(Binary::Add | Binary::Subtract | Binary::Multiply)
                if inside != Inside::Steps =>
            {
                parts += 1
            }
            TokenKind::Comma if inside == Inside::StepsAfterComma => inside = Inside::Steps,
            TokenKind::Open(_) => {
                outer.push(inside);
                inside = match (inside, name) {
                    (Inside::Steps, None) => Inside::Steps,
                    (Inside::Steps, Some(step)) => inside_of(step, vocabulary),
                    _ => Inside::Values,
                };
            }
            TokenKind::Close(_) => inside = outer.pop().unwrap_or(inside),
            _ => {}
        }
    }
}

fn inside_of(step: &str, vocabulary: &Vocabulary) -> Inside {
    match vocabulary.step(Name::new(step)).and_then(|(_, declaration)| declaration.flow) {
        Some(Flow::Forever | Flow::OneOf | Flow::Run) => Inside::Steps,
        Some(Flow::Repeat | Flow::Until | Flow::If | Flow::With | Flow::Each | Flow::For | Flow::While) => {
            Inside::StepsAfterComma
        }
        _ => Inside::Values,
    }
}
