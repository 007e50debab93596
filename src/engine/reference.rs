//! Describes keys, steps, events and functions from their declarations.

use std::fmt::Write;

use super::Registry;
use crate::diagnostic::did_you_mean;
use crate::scene::outline::RESERVED;
use crate::script::{
    Access, Button, Declaration, Holder, KeyDeclaration, Kind, Length, SPECIALS, Spellings, Vocabulary,
};
use crate::source::Name;

/// The names of the reference's parts, which `describe` takes too.
pub const TOPICS: [&str; 6] = ["keys", "steps", "events", "functions", "names", "buttons"];

/// One built-in word.
pub struct Entry {
    /// One of [`TOPICS`].
    pub topic: &'static str,
    pub names: Spellings,
    /// How it is written.
    pub usage: String,
    pub help: String,
    /// Its parameters or the words that it takes, a line each.
    pub details: Vec<String>,
}

/// Every built-in word, by topic.
pub fn entries(vocabulary: &Vocabulary) -> Vec<Entry> {
    let steps = vocabulary.steps.iter().map(|step| call("steps", step));
    let events = vocabulary.events.iter().map(|(_, event)| call("events", event));
    let functions = vocabulary.functions.iter().map(|(_, function)| call("functions", function));
    let names = SPECIALS.iter().map(|&(_, names, help)| Entry {
        topic: "names",
        names,
        usage: names.first().to_owned(),
        help: help.to_owned(),
        details: Vec::new(),
    });
    vocabulary.keys.iter().map(key).chain(steps).chain(events).chain(functions).chain(names).collect()
}

pub fn key(key: &KeyDeclaration) -> Entry {
    let (what, example) = key.kind.describe();
    let example = match key.names.first() {
        "save_name" => "Lantern Quest",
        "renamed_from" => "cellar, old-mine",
        _ => example,
    };
    let holder = match key.holder {
        Holder::Actor => "",
        Holder::Stage => " Only for the stage.",
        Holder::Both => " For the stage too.",
    };
    let access = if key.access == Access::Fixed { " `set` cannot change it." } else { "" };
    let default =
        if key.default.is_empty() { String::new() } else { format!("; `{}` unless given", key.default) };
    let usage =
        format!("{} = {}", key.names.first(), if key.default.is_empty() { example } else { key.default });
    Entry {
        topic: "keys",
        names: key.names,
        usage,
        help: format!("{}{holder}{access}", key.help),
        details: vec![format!("Takes {what}{}{default}.", words(key.kind))],
    }
}

pub fn call(topic: &'static str, declaration: &Declaration) -> Entry {
    let length = match declaration.length {
        Length::Open => " Open.",
        Length::Endless => " Endless.",
        _ => "",
    };
    let explained = declaration.parameters.iter().filter(|parameter| !parameter.help.is_empty());
    let details = explained.map(|parameter| {
        let (name, what) = (parameter.names.first(), parameter.kind.describe().0);
        format!("`{name}`{}: {what}{}. {}", others(parameter.names), words(parameter.kind), parameter.help)
    });
    Entry {
        topic,
        names: declaration.names,
        usage: declaration.signature(),
        help: format!("{}{length}", declaration.help),
        details: details.collect(),
    }
}

/// The words that a kind takes, each with its other spellings.
fn words(kind: Kind) -> String {
    let each = |word: &&'static str| format!("`{}`{}", Spellings(word).first(), others(Spellings(word)));
    let words: Vec<String> = kind.words().iter().map(each).collect();
    if words.is_empty() || kind == Kind::Flag { String::new() } else { format!(": {}", words.join(", ")) }
}

fn others(names: Spellings) -> String {
    names.0.split_once(' ').map(|(_, others)| format!(" ({})", others.replace(' ', ", "))).unwrap_or_default()
}

impl Entry {
    /// A few lines that read as plain text and as Markdown.
    pub fn describe(&self) -> String {
        let details: String = self.details.iter().map(|line| format!("\n- {line}")).collect();
        let gap = if details.is_empty() { "" } else { "\n" };
        format!("`{}`{}\n\n{}{gap}{details}\n", self.usage, others(self.names), self.help)
    }
}

/// Everything that has this name, or a list of one topic; else a hint.
#[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage help`"))]
pub fn describe(registry: &Registry, name: &str) -> Result<String, String> {
    let (entries, wanted) = (entries(&registry.catalog.vocabulary), Name::new(name));
    if wanted == Name::exact("buttons") {
        return Ok(format!("{}\n", buttons()));
    }
    let listed = entries.iter().filter(|entry| Name::exact(entry.topic) == wanted);
    let listed: String =
        listed.map(|entry| format!("{}{}\n    {}\n", entry.usage, others(entry.names), entry.help)).collect();
    let found = entries.iter().filter(|entry| entry.names.has(wanted));
    let found: Vec<String> =
        found.map(|entry| format!("{}: {}", entry.topic.trim_end_matches('s'), entry.describe())).collect();
    if listed.is_empty() && found.is_empty() {
        let known = entries.iter().flat_map(|entry| entry.names.all()).chain(TOPICS);
        return Err(did_you_mean(name, known)
            .unwrap_or_else(|| format!("for a list, ask for one of: {}", TOPICS.join(", "))));
    }
    Ok(listed + found.join("\n").as_str())
}

fn buttons() -> String {
    let is_first_pad = |name: &&str| !name.starts_with("pad") || name.starts_with("pad.");
    let names: Vec<String> =
        Button::all().map(Button::name).filter(is_first_pad).map(|name| format!("`{name}`")).collect();
    format!("{}. `pad2`, `pad3` and `pad4` are the further gamepads.", names.join(", "))
}

/// The whole reference, as `docs/reference.md` holds it.
#[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage help`"))]
pub fn markdown(registry: &Registry) -> String {
    let mut page = String::from(
        "# Reference\n\nEvery key, step, event and function, with its other names in brackets. `paperstage help NAME` shows one.\n\
         [The language](language.md) explains how they fit together, and what open and endless steps are.\n\n\
         This page is made from the declarations in the source by `paperstage help reference`.\n",
    );
    let entries = entries(&registry.catalog.vocabulary);
    for topic in TOPICS {
        _ = write!(page, "\n## {}{}\n", topic[..1].to_uppercase(), &topic[1..]);
        for entry in entries.iter().filter(|entry| entry.topic == topic) {
            _ = write!(page, "\n### {}\n\n{}", entry.names.first(), entry.describe());
        }
    }
    _ = write!(page, "\n{}\n\n## Reserved words\n\n", buttons());
    for (_, names) in RESERVED {
        _ = writeln!(page, "- {}", names.join(", "));
    }
    page
}
