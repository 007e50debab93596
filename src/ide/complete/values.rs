//! Offers what a value of each kind may hold.

use super::Completer;
use crate::ide::Category;
use crate::ide::bare_names::BareName;
use crate::ide::context::Context;
use crate::ide::file_view::FileView;
use crate::scene::outline::Group;
use crate::script::{Access, Button, FileKind, Holder, Kind, SPECIALS, Spellings};
use crate::source::{Name, folder_of};
use crate::syntax::SCENE_EXTENSIONS;
use crate::syntax::{Statement, in_scripts};

impl Completer<'_> {
    pub(super) fn values(&mut self, kind: Kind, statement: &Statement) {
        let FileView { index, vocabulary, .. } = self.view;
        let names = &index.analysis.names;
        for word in kind.words().iter().map(|word| Spellings(word)) {
            self.spelled(word.all(), Category::Word, word.first(), "");
        }
        match kind {
            Kind::Text | Kind::Name | Kind::Choice(_) | Kind::Anchor => {}
            Kind::File(file) => self.assets(file),
            Kind::Item => {
                self.own(names.actors.spellings().chain(["none"]), Category::Actor, "");
                self.assets(FileKind::Image);
            }
            Kind::Action => {
                self.own(names.actions.spellings(), Category::Event, "action");
                self.buttons();
            }
            _ if self.view.follows_dot(self.start) => self.fields(kind),
            Kind::Script => {
                self.view.scripts().for_each(|script| self.own_call(script));
                vocabulary.steps.iter().for_each(|step| self.call("steps", Category::Step, step));
            }
            Kind::Prototype => self.own(names.actors.spellings(), Category::Actor, "actor"),
            Kind::Names => self.own(names.tags.spellings(), Category::Word, "tag"),
            Kind::Tag | Kind::Who => {
                self.own(names.actors.spellings(), Category::Actor, "actor");
                self.own(names.tags.spellings(), Category::Word, "tag");
                if kind == Kind::Who {
                    self.expression(kind, statement);
                }
            }
            Kind::Joint => self.own(["hinge", "spring", "rope", "none"], Category::Word, "joint"),
            Kind::Hitbox => self.own(["box", "circle", "polygon", "shape", "none"], Category::Word, "hitbox"),
            Kind::Layout => self.own(["grid"], Category::Word, "layout"),
            _ if kind.takes_colors() => {
                self.colors();
                self.expression(kind, statement);
            }
            _ => self.expression(kind, statement),
        }
    }

    fn colors(&mut self) {
        let chinese = crate::script::CHINESE_COLORS.iter().flat_map(|color| Spellings(color).all().skip(1));
        let names = crate::script::color_names()
            .into_iter()
            .map(str::to_owned)
            .chain(chinese.map(|name| format!("{name}色")));
        for (name, color) in names.filter_map(|name| Some((name.clone(), crate::script::color_named(&name)?)))
        {
            // Editors draw a swatch from this.
            let hex = format!("#{:02x}{:02x}{:02x}", color.r, color.g, color.b);
            self.add(&name, Category::Color, &hex, "");
        }
    }

    fn expression(&mut self, kind: Kind, statement: &Statement) {
        let view = self.view;
        let (names, vocabulary) = (&view.index.analysis.names, view.vocabulary);
        let key = (view.file, statement.key().range.start as u32);
        if let Some(script) =
            view.scripts().find(|script| (script.key.span.file, script.key.span.start) == key)
        {
            self.own(
                view.parameters(script).iter().map(|(word, _)| &*word.text),
                Category::Parameter,
                "parameter",
            );
        }
        self.members(Group::Var, view.owners(self.start).as_deref());
        self.own(names.globals.spellings(), Category::Var, "global");
        self.own(names.actors.spellings(), Category::Actor, "actor");
        self.built_in_keys(|key| key.access == Access::Free);
        SPECIALS
            .iter()
            .for_each(|(_, names, help)| self.spelled(names.all(), Category::Word, names.first(), help));
        if kind != Kind::Place {
            vocabulary
                .functions
                .iter()
                .for_each(|(_, function)| self.call("functions", Category::Step, function));
            self.own(["true", "false", "none"], Category::Word, "");
        }
        if kind == Kind::Condition {
            vocabulary.events.iter().for_each(|(_, event)| self.call("events", Category::Event, event));
        }
    }

    /// What may follow a dot.
    fn fields(&mut self, kind: Kind) {
        let FileView { index, text, vocabulary, .. } = self.view;
        let whole = &text[self.view.before_dot(self.start).unwrap_or_default()];
        let is_vector = vocabulary
            .key(Name::new(whole))
            .is_some_and(|(_, key)| matches!(key.kind, Kind::Vector | Kind::Pair | Kind::Direction));
        let owners = self.view.owners(self.start);
        if is_vector && owners.is_none() {
            return self.own(["x", "y", "angle", "length"], Category::Key, "");
        } else if whole.starts_with(|first: char| first.is_ascii_digit()) {
            return;
        }
        let children = index.outline().nodes[1..]
            .iter()
            .filter(|node| owners.as_ref().is_some_and(|owners| owners.contains(&node.parent)));
        self.own(children.map(|node| &*node.word.text), Category::Actor, "actor");
        if kind != Kind::Prototype {
            self.members(Group::Var, owners.as_deref());
            let misplaced = if owners == Some(vec![0]) { Holder::Actor } else { Holder::Stage };
            self.built_in_keys(|key| key.holder != misplaced && key.access == Access::Free);
        }
    }

    pub(super) fn labels(&mut self, label: BareName, context: &Context<'_>) {
        let (project, view) = (self.project, self.view);
        match label {
            BareName::Clip => {
                self.own(view.clips(project, self.start).iter().map(String::as_str), Category::Word, "clip")
            }
            BareName::Message => self.own(view.messages(self.start), Category::Event, "message"),
            BareName::Model => self.own(project.models.iter().map(String::as_str), Category::Word, "model"),
            BareName::Slot => self.members(Group::Wear, None),
            BareName::Point => self.members(Group::Point, None),
            BareName::Map => self.files(&["tmx", "tmj", "ldtk", "map"]),
            BareName::Scene => self.files(SCENE_EXTENSIONS),
            BareName::EntryPoint => {
                let there = view.destination(project, context).and_then(|scene| project.scenes().nth(scene));
                self.own(
                    there.into_iter().flat_map(|index| index.analysis.names.actors.spellings()),
                    Category::Actor,
                    "actor",
                );
            }
        }
    }

    fn assets(&mut self, kind: FileKind) {
        self.files(match kind {
            FileKind::Image => &["png", "jpg", "jpeg", "gif", "bmp", "webp", "aseprite", "ase"],
            FileKind::Font => &["ttf", "otf", "ttc", "fnt"],
            FileKind::Table => &["csv", "tsv", "xlsx", "ods", "json", "toml", "ron"],
            FileKind::Sheet => &["json", "xml", "aseprite", "ase"],
            FileKind::Sound => &["wav", "ogg", "mp3"],
        });
        let sheets = self.view.index.outline().sheets.iter().map(|(word, _)| &*word.text).chain(["lpc"]);
        self.own(sheets.filter(|_| kind == FileKind::Sheet), Category::Section, "sheet");
    }

    pub(super) fn buttons(&mut self) {
        self.own(Button::names(), Category::Word, "button");
    }

    /// The files with these endings, each by the shortest name that finds it.
    pub(super) fn files(&mut self, extensions: &[&str]) {
        let path = self.view.path;
        let beside = format!("{}/", folder_of(path));
        let fits = |file: &&String| {
            file.rsplit_once('.').is_some_and(|(_, end)| extensions.contains(&&*end.to_ascii_lowercase()))
        };
        for file in
            self.project.files_in("").iter().filter(fits).filter(|file| *file != path && !in_scripts(file))
        {
            let name = file.strip_prefix(&beside).or(file.strip_prefix("assets/")).unwrap_or(file);
            self.add(name, Category::File, file, "");
        }
    }
}
