//! Sorts a document's tables and values into actors, groups and the reserved sections.

use super::draft::{Draft, FROM, Origin, PARENT, STAGE, SectionId, repeated, short, too_deep};
use super::{GlobalKind, Group, NESTING_LIMIT, Reserved, Setting};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::script::{after_fn, callee_of};
use crate::source::Name;
use crate::syntax::grammar::{Call, fingerprint, parse_call};
use crate::syntax::{Entry, Item, Snippet, Table, Word, Written, is_scene_file};

impl Draft<'_> {
    /// Adds a scene file, whose includes are in already.
    pub fn add_document(&mut self, document: Table) {
        let mut opened: Vec<(Reserved, Word)> = Vec::new();
        for Entry { key, item } in document.entries {
            match (Reserved::at_top(key.name), item) {
                (Some(Reserved::Include), Item::Value(_)) => {}
                (reserved, Item::Value(_)) => self.stray_key(&key, reserved.is_some()),
                (None, Item::Table(table)) => {
                    self.check_top_name(&key, &table);
                    self.add_actor(STAGE, &key, table, 1);
                }
                (Some(reserved), Item::Table(table)) => {
                    match opened.iter().find(|(other, _)| *other == reserved) {
                        _ if !table.explicit || reserved == Reserved::Sheet => {}
                        Some((_, first)) => self.problems.push(repeated("section", &key, first)),
                        None => opened.push((reserved, key.clone())),
                    }
                    self.add_reserved(reserved, &key, table);
                }
            }
        }
    }

    /// Adds a file of `scripts/`.
    pub fn add_library(&mut self, document: Table) {
        for entry in document.entries {
            let entries = match entry.item {
                Item::Table(table) if Reserved::at_top(entry.key.name) == Some(Reserved::Scripts) => {
                    table.entries
                }
                _ => vec![entry],
            };
            for Entry { key, item } in entries {
                match item {
                    Item::Value(value) if is_include(&key, &value) => {
                        self.error(
                            key.span,
                            "a file of scripts includes nothing",
                            "every file in `scripts/` is read anyway",
                        );
                    }
                    Item::Value(value) => {
                        let line = self.add_script(key, value);
                        self.library.push(line);
                    }
                    Item::Table(_) => {
                        let help = "a file in `scripts/` holds only `name = script` lines, with no dot in a name; scenes go in `scenes/`";
                        self.error(key.span, format!("`{}` is not a script", short(&key.text)), help);
                    }
                }
            }
        }
    }

    /// Adds a `.talk` file. Each talk is a named script, whose body the compiler fills in.
    pub fn add_talks(&mut self, sections: Vec<crate::syntax::talk::Section>) {
        for section in sections {
            let line = self.add_script(section.head.clone(), Written::List(Vec::new(), section.span));
            self.library.push(line);
            self.outline.talks.push(section);
        }
    }

    /// Keeps only the winning lines of the reserved sections.
    pub fn drop_overridden_reserved(&mut self) {
        let outline = &mut self.outline;
        // A function and a script may have one name, since each is called in places of its own.
        let is_function = |line: &u32| after_fn(&self.lines.get(*line).key.text).is_some();
        outline.functions = outline.scripts.extract_if(.., |line| is_function(line)).collect();
        let (functions, scripts): (Vec<u32>, Vec<u32>) = self.library.iter().copied().partition(is_function);
        let sheets = outline.sheets.iter_mut().map(|(_, lines)| lines);
        let own = [&mut outline.vars, &mut outline.input, &mut outline.scripts, &mut outline.functions];
        for lines in own.into_iter().chain(sheets) {
            *lines = self.lines.pick_winners(lines, self.problems).0;
        }
        for (what, library, own) in
            [("script", scripts, &mut outline.scripts), ("function", functions, &mut outline.functions)]
        {
            let mut winners = Vec::new();
            self.lines.overlay(&mut winners, &library, |lines, loser, winner| {
                let (first, again) = (&lines.get(loser).key, &lines.get(winner).key);
                let twice = Diagnostic::error(
                    again.span,
                    format!("the {what} `{}` is defined twice", short(&again.text)),
                );
                let help = "every scene knows all the files in `scripts/`, so rename one of the two";
                self.problems.push(twice.help(help).also(first.span, "first here"));
            });
            self.lines.overlay(&mut winners, own, |_, _, _| {});
            *own = winners;
        }
    }

    fn stray_key(&mut self, key: &Word, names_section: bool) {
        let name = short(&key.text);
        if names_section {
            let help = format!("write `[{name}]` on a line of its own, with its keys below");
            return self.error(key.span, format!("`{name}` is a section, not a key"), help);
        }
        let help =
            "only `include` stands here; move the line below `[stage]`, `[vars]` or an actor's `[name]`";
        let stray = Diagnostic::error(key.span, format!("`{name}` is outside any section")).help(help);
        self.problems.push(stray.suggest(&key.text, ["include"]));
    }

    fn late_include(&mut self, key: &Word) {
        let message = format!("`{}` is inside a section", key.text);
        self.error(key.span, message, "move it to the top of the file, above the first section");
    }

    fn add_reserved(&mut self, reserved: Reserved, word: &Word, table: Table) {
        match reserved {
            Reserved::Stage => {
                self.outline.has_stage = true;
                self.reopen(STAGE, word, Origin::Declared);
                self.add_entries(STAGE, table, 0);
            }
            Reserved::Include => {
                let help = "write `include = a.txt, b.txt` above the first section";
                self.error(word.span, format!("`{}` is a key, not a section", word.text), help);
            }
            Reserved::Sheet => table.entries.into_iter().for_each(|entry| self.add_sheet(word, entry)),
            _ => table.entries.into_iter().for_each(|entry| self.add_global(reserved, word, entry)),
        }
    }

    /// Adds a line of `[vars]`, `[scripts]` or `[input]`.
    fn add_global(&mut self, reserved: Reserved, section: &Word, Entry { key, item }: Entry) {
        match (reserved, item) {
            (_, Item::Value(value)) if is_include(&key, &value) => self.late_include(&key),
            (Reserved::Input, item) => {
                let lines = self.add_dotted(Group::Key, key, item);
                self.outline.input.extend(lines);
            }
            (Reserved::Scripts, Item::Value(value)) => {
                let line = self.add_script(key, value);
                self.outline.scripts.push(line);
            }
            (_, Item::Value(value)) => {
                let line = self.lines.add(Setting { group: Group::Key, id: key.name, key, value });
                self.outline.vars.push(line);
            }
            (Reserved::Vars, Item::Table(table)) if let Some(kind) = GlobalKind::of_section(key.name) => {
                let inner = Word::new(&format!("{}.{}", section.text, key.text), key.span);
                table.entries.into_iter().for_each(|entry| self.add_of_kind(kind, &inner, entry));
            }
            (_, Item::Table(_)) => {
                let kinds = GlobalKind::SECTIONS.iter().filter(|_| reserved == Reserved::Vars);
                let known = kinds.flat_map(|(_, spellings)| spellings.iter().copied());
                self.problems.push(holds_section(section, &key).suggest(&key.text, known));
            }
        }
    }

    /// Adds a line of `[vars.const]` or `[vars.kept]`.
    fn add_of_kind(&mut self, kind: GlobalKind, section: &Word, entry: Entry) {
        if let Item::Table(_) = entry.item {
            let help = "it holds only `name = value` lines; write a record as `\"(a = 1, b = 2)\"`, or read it with `table(…)`";
            return self.problems.push(holds_section(section, &entry.key).help(help));
        }
        self.outline.global_kinds.insert(entry.key.span, kind);
        self.add_global(Reserved::Vars, section, entry);
    }

    fn add_script(&mut self, key: Word, value: Written) -> u32 {
        let id = match after_fn(&key.text) {
            Some(start) => Name::new(callee_of(&key.text[start..])),
            None => head(&key).map_or(key.name, |call| call.name.name),
        };
        self.lines.add(Setting { group: Group::Key, id, key, value })
    }

    fn add_sheet(&mut self, section: &Word, Entry { key: name, item }: Entry) {
        let Item::Table(table) = item else {
            let help = format!(
                "`{0}` is reserved for sprite sheets, and each has a name: `[{0}.person]`",
                section.text
            );
            return self.error(section.span, "this sheet has no name", help);
        };
        let index = *self.sheets.entry(name.name).or_insert(self.outline.sheets.len());
        match self.outline.sheets.get(index) {
            Some((first, _)) if first.span.file == name.span.file => {
                self.problems.push(repeated("sheet", &name, first))
            }
            Some(_) => {}
            None => self.outline.sheets.push((name, Vec::new())),
        }
        for Entry { key, item } in table.entries {
            match item {
                Item::Value(value) if is_include(&key, &value) => self.late_include(&key),
                item => {
                    let lines = self.add_joined(Group::Key, key, item, self.words.key);
                    self.outline.sheets[index].1.extend(lines);
                }
            }
        }
    }

    fn add_actor(&mut self, parent: SectionId, word: &Word, table: Table, depth: usize) {
        let origin = if table.explicit { Origin::Declared } else { Origin::Implied };
        if depth > NESTING_LIMIT {
            self.problems.push(too_deep(word.span));
        } else if let Some(id) = self.open(parent, word, origin) {
            self.add_entries(id, table, depth);
        }
    }

    fn add_entries(&mut self, id: SectionId, table: Table, depth: usize) {
        self.sections[id].lines.reserve(table.entries.len());
        for Entry { key, item } in table.entries {
            match (Reserved::in_actor(key.name), item) {
                (Some(Reserved::Include), Item::Value(_)) => self.late_include(&key),
                (Some(Reserved::From | Reserved::Parent), Item::Value(_))
                | (Some(Reserved::Group(Group::Wear | Group::Point | Group::Legend)), Item::Table(_))
                    if id == STAGE =>
                {
                    self.error(
                        key.span,
                        format!("the stage cannot have `{}`", key.text),
                        "move it to an actor's section",
                    );
                }
                (reserved, Item::Value(value)) => {
                    let name = match reserved {
                        Some(Reserved::From) => FROM,
                        Some(Reserved::Parent) => PARENT,
                        _ => (self.words.key)(key.name),
                    };
                    let line = self.lines.add(Setting { group: Group::Key, key, id: name, value });
                    self.sections[id].lines.push(line);
                }
                (Some(Reserved::Group(group)), Item::Table(table)) => {
                    for Entry { key, item } in table.entries {
                        let lines = self.add_dotted(group, key, item);
                        self.sections[id].lines.extend(lines);
                    }
                }
                (_, Item::Table(table)) if id == STAGE => self.child_of_stage(&key, &table),
                (_, Item::Table(table)) => self.add_actor(id, &key, table, depth + 1),
            }
        }
    }

    fn child_of_stage(&mut self, word: &Word, table: &Table) {
        let name = short(&word.text);
        let help = if Reserved::at_top(word.name).is_some() {
            format!("`{name}` stands beside the stage, at the top of the file: `[{name}]`")
        } else if table.explicit {
            format!("every actor is on the stage already: declare it at the top of the file, as `[{name}]`")
        } else {
            format!(
                "only `var` and `on` take a dot here; an actor is declared at the top of the file, as `[{name}]`"
            )
        };
        self.error(word.span, format!("the stage cannot hold `{name}`"), help);
    }

    /// Adds the values under a key of the author's own choosing.
    fn add_dotted(&mut self, group: Group, key: Word, item: Item) -> Vec<u32> {
        self.add_joined(group, key, item, &|name| name)
    }

    /// Adds the values under a key, each with all the names that lead to it joined into one word.
    fn add_joined(
        &mut self,
        group: Group,
        key: Word,
        item: Item,
        canonical: &dyn Fn(Name) -> Name,
    ) -> Vec<u32> {
        let mut lines = Vec::new();
        let mut pending = vec![(canonical(key.name), key, item)];
        while let Some((id, key, item)) = pending.pop() {
            match item {
                Item::Value(value) => {
                    let id = if group == Group::On { self.event_id(&key) } else { id };
                    lines.push(self.lines.add(Setting { group, key, id, value }));
                }
                Item::Table(_) if key.text.len() > DOTTED_LIMIT => {
                    let message = format!("this dotted key is longer than the limit of {DOTTED_LIMIT} bytes");
                    self.error(key.span, message, "use shorter names");
                }
                Item::Table(table) => pending.extend(table.entries.into_iter().rev().map(|inner| {
                    let joined = Word::new(&format!("{}.{}", key.text, inner.key.text), inner.key.span);
                    (joined.name, joined, inner.item)
                })),
            }
        }
        lines
    }

    fn event_id(&self, key: &Word) -> Name {
        let Some(call) = head(key) else { return key.name };
        call.arguments.iter().fold((self.words.event)(call.name.name), |id, argument| {
            let name = argument.name.as_ref().map_or(0, fingerprint);
            id.child(Name(name)).child(Name(fingerprint(&argument.value)))
        })
    }
}

fn holds_section(section: &Word, inner: &Word) -> Diagnostic {
    let message = format!("`[{}]` cannot hold the section `{}`", section.text, short(&inner.text));
    Diagnostic::error(inner.span, message)
        .help("it holds only `name = value` lines; use `_` in a name, not a dot")
}

/// A table's name is copied into each key below it, so its length must be bounded.
const DOTTED_LIMIT: usize = 256;

/// A key read as a call. Whoever compiles it reports its mistakes.
fn head(key: &Word) -> Option<Call> {
    let text = Snippet::rebuilt(key.span.file, &key.text, vec![(0, key.span.start)]);
    parse_call(&text, &mut Diagnostics::default())
}

/// Whether a line names files to include, where a var or script might be called `include` too.
fn is_include(key: &Word, value: &Written) -> bool {
    let last = match value {
        Written::List(items, _) => items.last(),
        text => Some(text),
    };
    Reserved::at_top(key.name) == Some(Reserved::Include)
        && matches!(last, Some(Written::Text(text, _)) if is_scene_file(text.text()))
}
