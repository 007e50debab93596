//! A map's legend: what each symbol of a text grid, or each class of a Tiled map, stands for.

use super::Blocking;
use super::names::Finder;
use super::read::settings_of;
use super::tile_info::SOLID;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::DefId;
use crate::scene::outline::{Group, Outline};
use crate::script::{Choice, choices};
use crate::source::{Name, narrow};
use crate::syntax::grammar::{self, Call};
use crate::syntax::{Snippet, Word, Written};

/// The most things in one line of a legend.
const MOST_ITEMS: usize = 64;

/// The words that a legend understands beside the names of actors.
#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    None,
    Tile,
    Solid,
}

choices! {
    Keyword {
        "none 無 无" => Keyword::None,
        "tile 圖塊 图块" => Keyword::Tile,
        SOLID => Keyword::Solid,
    }
}

/// The `legend.…` lines of one actor.
pub struct Legend {
    pub entries: Vec<(Word, Vec<Item>)>,
}

/// One of the things that a line of the legend lists.
#[derive(Clone)]
pub enum Item {
    /// `box` or `lift(var.range = 96)`
    Copy(DefId, Option<Call>),
    /// `tile(wall)`: no actor, but it looks, blocks and is tagged like one.
    Tile(DefId),
    /// `solid` or `solid(top)`
    Solid(Blocking),
}

impl Item {
    pub fn prototype(&self) -> Option<DefId> {
        if let Self::Copy(prototype, _) = self { Some(*prototype) } else { None }
    }
}

impl Legend {
    pub fn read(outline: &Outline, holder: DefId, finder: &Finder, problems: &mut Diagnostics) -> Self {
        let lines = settings_of(outline, &outline.nodes[holder as usize]);
        let entries = lines.filter(|setting| setting.group == Group::Legend).map(|setting| {
            let texts = texts(&setting.value);
            if texts.len() > MOST_ITEMS {
                let message = format!("this lists more than the limit of {MOST_ITEMS} things");
                problems.push(
                    Diagnostic::error(setting.value.span(), message)
                        .help("make them children of one prototype"),
                );
            }
            let item = |text: &Snippet| item(text, outline, holder, finder, problems);
            (setting.key.clone(), texts.iter().take(MOST_ITEMS).filter_map(item).collect())
        });
        Self { entries: entries.collect() }
    }

    /// The entry for a symbol. Letter case tells symbols apart; width does only if both forms are listed.
    pub fn symbol(&self, symbol: char) -> Option<usize> {
        let find = |form: fn(char) -> char| {
            self.entries.iter().position(|(key, _)| only_symbol(&key.text).map(form) == Some(form(symbol)))
        };
        find(|symbol| symbol).or_else(|| find(narrow))
    }

    /// The entry for a class or a layer's name.
    pub fn named(&self, text: &str) -> Option<usize> {
        let name = Name::new(text);
        self.entries.iter().position(|(key, _)| Name::new(&key.text) == name)
    }
}

/// The one character of a key, without the invisible mark that keyboards put after many an emoji.
pub fn only_symbol(text: &str) -> Option<char> {
    let mut symbols = text.chars().filter(|&symbol| fills_a_cell(symbol));
    symbols.next().filter(|_| symbols.next().is_none())
}

pub fn fills_a_cell(symbol: char) -> bool {
    unicode_width::UnicodeWidthChar::width(symbol) != Some(0)
}

fn texts(written: &Written) -> Vec<Snippet> {
    match written {
        Written::List(items, _) => items.iter().flat_map(texts).collect(),
        Written::Text(text, _) => grammar::split_list(text),
    }
}

/// An actor's name wins over the legend's own words.
fn item(
    text: &Snippet,
    outline: &Outline,
    holder: DefId,
    finder: &Finder,
    problems: &mut Diagnostics,
) -> Option<Item> {
    let text = grammar::unquote(text).unwrap_or_else(|| text.trimmed());
    let whole = text.text();
    let bracket = whole.find(['(', '（']);
    let head = text.slice(0..bracket.unwrap_or(whole.len())).trimmed();
    // The grammar knows no dotted or hyphenated names of calls, so it is shown just the last letter of the name.
    let call = match bracket {
        Some(_) => {
            let last = head.text().rfind(|letter: char| !(letter.is_alphanumeric() || letter == '_'));
            let start = last.map_or(0, |at| head.text().ceil_char_boundary(at + 1));
            Some(grammar::parse_call(&text.slice(start..whole.len()), problems)?)
        }
        None => None,
    };
    let mut find = |path: &Snippet| {
        finder.find(outline, holder, path.text()).or_else(|| {
            let problem = Diagnostic::error(path.span(), format!("unknown actor `{}`", path.text()))
                .help("declare it in a section with `active = false`, or write `none` for an empty cell");
            let known = outline.nodes.iter().skip(1).take(1000).map(|node| &*node.word.text);
            problems.push(problem.suggest(path.text(), known));
            None
        })
    };
    let only = match call.as_ref().map(|call| call.arguments.as_slice()) {
        Some([only]) if only.name.is_none() => Some(only.value.trimmed()),
        _ => None,
    };
    let is_actor = finder.find(outline, holder, head.text()).is_some();
    match (Keyword::named(head.text()), only) {
        (Some(Keyword::Tile), Some(path)) => find(&path).map(Item::Tile),
        (Some(Keyword::Solid), Some(side)) if Blocking::named(side.text()).is_some() => {
            Blocking::named(side.text()).map(Item::Solid)
        }
        (Some(Keyword::Solid), _) if !is_actor && call.is_none() => Some(Item::Solid(Blocking::All)),
        (Some(Keyword::None), _) if !is_actor => None,
        _ if whole.is_empty() => None,
        _ => Some(Item::Copy(find(&head)?, call)),
    }
}
