//! Offers what a value of each kind may hold.

use super::Offers;
use crate::ide::Sort;
use crate::ide::calls::Callee;
use crate::ide::context::Context;
use crate::ide::labels::Label;
use crate::ide::reading::Reading;
use crate::ide::scan::{Item, in_scripts};
use crate::ide::signature::Signature;
use crate::scene::outline::Group;
use crate::script::{Access, Button, FileKind, Holder, Kind, SPECIALS, Spellings};
use crate::source::{Name, folder_of};
use crate::syntax::SCENE_EXTENSIONS;

impl Offers<'_> {
    pub(super) fn values(&mut self, kind: Kind, item: &Item) {
        let Reading { study, vocabulary, .. } = self.reading;
        let names = &study.analysis.names;
        for word in kind.words().iter().map(|word| Spellings(word)) {
            self.spelled(word.all(), Sort::Word, word.first(), "");
        }
        match kind {
            Kind::Text | Kind::Name | Kind::Choice(_) | Kind::Anchor => {}
            Kind::File(file) => self.assets(file),
            Kind::Item => {
                self.own(names.actors.spellings().chain(["none"]), Sort::Actor, "");
                self.assets(FileKind::Image);
            }
            Kind::Action => {
                self.own(names.actions.spellings(), Sort::Event, "action");
                self.buttons();
            }
            _ if self.reading.follows_dot(self.start) => self.fields(kind),
            Kind::Script => {
                for script in self.reading.scripts() {
                    let Signature { label, help, .. } = Signature::of(self.reading, Callee::Script(script));
                    self.add(label.split('(').next().unwrap_or_default(), Sort::Step, &label, &help);
                }
                vocabulary.steps.iter().for_each(|step| self.call("steps", Sort::Step, step));
            }
            Kind::Prototype => self.own(names.actors.spellings(), Sort::Actor, "actor"),
            Kind::Names => self.own(names.tags.spellings(), Sort::Word, "tag"),
            Kind::Tag | Kind::Who => {
                self.own(names.actors.spellings(), Sort::Actor, "actor");
                self.own(names.tags.spellings(), Sort::Word, "tag");
                if kind == Kind::Who {
                    self.expression(kind, item);
                }
            }
            Kind::Hitbox => self.own(["box", "circle", "none"], Sort::Word, "hitbox"),
            Kind::Color | Kind::Outline => {
                self.colors();
                self.expression(kind, item);
            }
            _ => self.expression(kind, item),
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
            self.add(&name, Sort::Color, &hex, "");
        }
    }

    fn expression(&mut self, kind: Kind, item: &Item) {
        let reading = self.reading;
        let (names, vocabulary) = (&reading.study.analysis.names, reading.vocabulary);
        let key = (reading.file, item.key().range.start as u32);
        if let Some(script) =
            reading.scripts().find(|script| (script.key.span.file, script.key.span.start) == key)
        {
            self.own(
                reading.parameters(script).iter().map(|(word, _)| &*word.text),
                Sort::Parameter,
                "parameter",
            );
        }
        self.members(Group::Var, reading.owners(self.start).as_deref());
        self.own(names.globals.spellings(), Sort::Var, "global");
        self.own(names.actors.spellings(), Sort::Actor, "actor");
        self.built_in_keys(|key| key.access == Access::Free);
        SPECIALS
            .iter()
            .for_each(|(_, names, help)| self.spelled(names.all(), Sort::Word, names.first(), help));
        if kind != Kind::Place {
            vocabulary
                .functions
                .iter()
                .for_each(|(_, function)| self.call("functions", Sort::Step, function));
            self.own(["true", "false", "none"], Sort::Word, "");
        }
        if kind == Kind::Condition {
            vocabulary.events.iter().for_each(|(_, event)| self.call("events", Sort::Event, event));
        }
    }

    /// What may follow a dot.
    fn fields(&mut self, kind: Kind) {
        let Reading { study, text, vocabulary, .. } = self.reading;
        let whole = &text[self.reading.before_dot(self.start).unwrap_or_default()];
        let is_vector = vocabulary
            .key(Name::new(whole))
            .is_some_and(|(_, key)| matches!(key.kind, Kind::Vector | Kind::Pair | Kind::Direction));
        let owners = self.reading.owners(self.start);
        if is_vector && owners.is_none() {
            return self.own(["x", "y", "angle", "length"], Sort::Key, "");
        } else if whole.starts_with(|first: char| first.is_ascii_digit()) {
            return;
        }
        let children = study.outline().nodes[1..]
            .iter()
            .filter(|node| owners.as_ref().is_some_and(|owners| owners.contains(&node.parent)));
        self.own(children.map(|node| &*node.word.text), Sort::Actor, "actor");
        if kind != Kind::Prototype {
            self.members(Group::Var, owners.as_deref());
            let misplaced = if owners == Some(vec![0]) { Holder::Actor } else { Holder::Stage };
            self.built_in_keys(|key| key.holder != misplaced && key.access == Access::Free);
        }
    }

    pub(super) fn labels(&mut self, label: Label, context: &Context<'_>) {
        let (project, reading) = (self.project, self.reading);
        match label {
            Label::Clip => {
                self.own(reading.clips(project, self.start).iter().map(String::as_str), Sort::Word, "clip")
            }
            Label::Message => self.own(reading.messages(self.start), Sort::Event, "message"),
            Label::Model => self.own(project.models.iter().map(String::as_str), Sort::Word, "model"),
            Label::Slot => self.members(Group::Wear, None),
            Label::Point => self.members(Group::Point, None),
            Label::Map => self.files(&["tmx", "tmj", "map"]),
            Label::Scene => self.files(SCENE_EXTENSIONS),
            Label::Arrival => {
                let there =
                    reading.destination(project, context).and_then(|scene| project.scenes().nth(scene));
                self.own(
                    there.into_iter().flat_map(|study| study.analysis.names.actors.spellings()),
                    Sort::Actor,
                    "actor",
                );
            }
        }
    }

    fn assets(&mut self, kind: FileKind) {
        self.files(match kind {
            FileKind::Image => &["png", "jpg", "jpeg", "gif", "bmp", "webp", "aseprite", "ase"],
            FileKind::Font => &["ttf", "otf", "ttc"],
            FileKind::Sheet => &["json", "xml", "aseprite", "ase"],
            FileKind::Sound => &["wav", "ogg", "mp3"],
        });
        let sheets = self.reading.study.outline().sheets.iter().map(|(word, _)| &*word.text).chain(["lpc"]);
        self.own(sheets.filter(|_| kind == FileKind::Sheet), Sort::Section, "sheet");
    }

    pub(super) fn buttons(&mut self) {
        self.own(Button::names(), Sort::Word, "button");
    }

    /// The files with these endings, each by the shortest name that finds it.
    pub(super) fn files(&mut self, extensions: &[&str]) {
        let path = self.reading.path;
        let beside = format!("{}/", folder_of(path));
        let fits = |file: &&String| {
            file.rsplit_once('.').is_some_and(|(_, end)| extensions.contains(&&*end.to_ascii_lowercase()))
        };
        for file in
            self.project.files_in("").iter().filter(fits).filter(|file| *file != path && !in_scripts(file))
        {
            let name = file.strip_prefix(&beside).or(file.strip_prefix("assets/")).unwrap_or(file);
            self.add(name, Sort::File, file, "");
        }
    }
}
