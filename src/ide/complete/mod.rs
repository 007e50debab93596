//! Offers the words that fit at a place, from the declarations and the author's own names.

mod functions;
mod talk;
mod values;

use std::collections::BTreeSet;
use std::ops::Range;

use super::calls::{Callee, FRAMES};
use super::context::{Context, Expected};
use super::file_view::FileView;
use super::home::Home;
use super::hover::{global_help, parameter_help, reserved_help};
use super::scene_index::is_stage;
use super::signature::Signature;
use super::words::{is_letter, word_at};
use super::{Category, Project};
use crate::engine::reference;
use crate::scene::outline::{GlobalKind, Group, RESERVED, Reserved, Setting};
use crate::scene::sheets::SHEET_KEYS;
use crate::script::{Access, Declaration, Flow, Holder, KeyDeclaration, Kind, Spellings};
use crate::source::Name;
use crate::syntax::SCENE_EXTENSIONS;
use crate::syntax::{Role, Statement, Syntax};

/// One word on offer.
#[derive(Clone, Debug)]
pub struct Completion {
    pub label: String,
    pub category: Category,
    pub detail: String,
    /// In Markdown.
    pub help: String,
    /// What to write, with any quotes that the syntax needs.
    pub text: String,
    /// Whether it is another spelling of an English word, and so belongs further down the list.
    pub is_alias: bool,
}

struct Completer<'a> {
    project: &'a Project,
    view: FileView<'a>,
    /// Where the word that is being typed starts.
    start: usize,
    list: Vec<Completion>,
}

/// The text that a completion replaces, and the completions.
pub fn complete(project: &Project, path: &str, at: usize) -> (Range<usize>, Vec<Completion>) {
    let (mut range, mut all, mut seen) = (at..at, Vec::new(), BTreeSet::new());
    for view in project.views(path) {
        let Some((statement, context)) = view.context_while_typing(at) else { break };
        let value = statement.value().filter(|_| context.expected != Expected::Nothing);
        if let Some(keys) = value.and_then(|value| super::data::complete_key(project, view, value.start, at))
        {
            // A name may follow a bracket too.
            if !view.text[..at].ends_with('[') {
                return keys;
            }
            all.extend(keys.1.into_iter().filter(|completion| seen.insert(completion.text.clone())));
        }
        range = typed(&view.text[..at], &context)..at;
        let mut completer = Completer { project, view, start: range.start, list: Vec::new() };
        completer.fill(&statement, &context);
        let list = completer.list.into_iter().filter(|completion| seen.insert(completion.text.clone()));
        all.extend(list.map(|completion| quoted(completion, path, &statement, &context)));
    }
    (range, all)
}

/// Where the word starts that `text` ends with.
fn typed(text: &str, context: &Context<'_>) -> usize {
    let signs = match context.expected {
        Expected::Include | Expected::Value(Kind::File(_) | Kind::Item | Kind::Name) => {
            return text.len() - text[context.start..].trim_start_matches(['"', '\'']).len();
        }
        Expected::Button | Expected::Value(Kind::Action) => ".",
        Expected::Value(kind) if !kind.words().is_empty() => "-",
        _ => "",
    };
    word_at(text, text.len(), |sign| is_letter(sign) || signs.contains(sign)).start
}

/// TOML and RON have no bare words for values, and TOML no bare Chinese keys.
fn quoted(completion: Completion, path: &str, statement: &Statement, context: &Context<'_>) -> Completion {
    let needs_quotes = match (Syntax::of(path), &statement.role) {
        (Syntax::Ini, _) => false,
        (_, Role::Value(_)) => !context.in_string && !["true", "false"].contains(&&*completion.text),
        (syntax, _) => syntax == Syntax::Toml && !statement.key().in_string && !completion.text.is_ascii(),
    };
    if needs_quotes {
        Completion { text: format!("\"{}\"", completion.text), ..completion }
    } else {
        completion
    }
}

impl Completer<'_> {
    fn fill(&mut self, statement: &Statement, context: &Context<'_>) {
        if self.talk(statement, context) {
            return;
        }
        let (home, vocabulary) = (Home::of_key(self.view.path, statement), self.view.vocabulary);
        match context.expected {
            Expected::Section => self.sections(statement, home),
            Expected::Key => self.keys(statement, home),
            Expected::Event => {
                vocabulary.events.iter().for_each(|(_, event)| self.call("events", Category::Event, event))
            }
            Expected::Include => self.files(SCENE_EXTENSIONS),
            Expected::Button => self.buttons(),
            Expected::Value(kind) => {
                self.parameters(context);
                self.locals(kind, statement, context);
                self.own_functions(kind, statement, context);
                match self.view.bare_name(statement, context) {
                    Some(label) => self.labels(label, context),
                    None if self.view.is_in_sheet(statement)
                        && context.calls.is_empty()
                        && kind == Kind::Any =>
                    {
                        self.call("functions", Category::Step, &FRAMES)
                    }
                    None => self.values(kind, statement),
                }
            }
            Expected::Nothing => {}
        }
    }

    fn add(&mut self, label: &str, category: Category, detail: &str, help: &str) {
        let (label, detail, help) = (label.to_owned(), detail.to_owned(), help.to_owned());
        self.list.push(Completion { text: label.clone(), label, category, detail, help, is_alias: false });
    }

    fn spelled<'s>(
        &mut self,
        spellings: impl IntoIterator<Item = &'s str>,
        category: Category,
        detail: &str,
        help: &str,
    ) {
        let first = self.list.len();
        spellings.into_iter().for_each(|spelling| self.add(spelling, category, detail, help));
        self.list.iter_mut().skip(first + 1).for_each(|completion| completion.is_alias = true);
    }

    fn own<'s>(&mut self, names: impl IntoIterator<Item = &'s str>, category: Category, detail: &str) {
        names.into_iter().for_each(|name| self.add(name, category, detail, ""));
    }

    fn call(&mut self, topic: &'static str, category: Category, declaration: &Declaration) {
        let entry = reference::call(topic, declaration);
        self.spelled(entry.names.all(), category, &entry.usage, &entry.describe());
    }

    /// Offers a named script or one of the author's functions.
    fn own_call(&mut self, line: &Setting) {
        let Signature { label, help, .. } = Signature::of(self.view, Callee::Script(line));
        self.add(label.split('(').next().unwrap_or_default(), Category::Step, &label, &help);
    }

    fn built_in_keys(&mut self, wanted: impl Fn(&KeyDeclaration) -> bool) {
        for entry in self.view.vocabulary.keys.iter().filter(|key| wanted(key)).map(reference::key) {
            self.spelled(entry.names.all(), Category::Key, &entry.usage, &entry.describe());
        }
    }

    fn reserved(&mut self, wanted: impl Fn(Reserved) -> bool) {
        for (word, spellings) in RESERVED.into_iter().filter(|(word, _)| wanted(*word)) {
            self.spelled(spellings.iter().copied(), Category::Section, spellings[0], reserved_help(word));
        }
    }

    fn sections(&mut self, statement: &Statement, home: Home) {
        let FileView { index, file, .. } = self.view;
        let parent = match home {
            Home::Top => {
                self.reserved(|word| {
                    !matches!(
                        word,
                        Reserved::Include | Reserved::From | Reserved::Parent | Reserved::Group(_)
                    )
                });
                Some(0)
            }
            Home::Reserved(Reserved::Vars) if statement.path.len() == 2 => {
                for (kind, spellings) in GlobalKind::SECTIONS {
                    self.spelled(
                        spellings.iter().copied(),
                        Category::Section,
                        spellings[0],
                        global_help(kind),
                    );
                }
                None
            }
            Home::Actor(names, Group::Key) => {
                self.reserved(|word| matches!(word, Reserved::Group(_)));
                index.section(file, &statement.path[..names])
            }
            _ => None,
        };
        let children = index.outline().nodes[1..].iter().filter(|node| Some(node.parent) == parent);
        let start = self.start;
        let others =
            children.filter(|node| (node.word.span.file, node.word.span.start as usize) != (file, start));
        self.own(others.map(|node| &*node.word.text), Category::Actor, "actor");
    }

    fn keys(&mut self, statement: &Statement, home: Home) {
        let on_stage = is_stage(statement.path[0].name);
        match home {
            Home::Top => {
                self.reserved(|word| word == Reserved::Include);
                if Syntax::of(self.view.path) == Syntax::Ron {
                    self.sections(statement, home);
                }
            }
            Home::Actor(_, Group::Key) => {
                self.built_in_keys(|key| key.holder != if on_stage { Holder::Actor } else { Holder::Stage });
                let is_open = |group| !on_stage || matches!(group, Group::Var | Group::On);
                self.reserved(|word| matches!(word, Reserved::Group(group) if is_open(group)));
            }
            Home::Actor(_, group) => self.members(group, None),
            Home::Reserved(_) if self.view.is_in_sheet(statement) && statement.path.len() == 3 => {
                SHEET_KEYS.iter().for_each(|key| {
                    self.spelled(Spellings(key).all(), Category::Key, Spellings(key).first(), "")
                });
            }
            Home::Reserved(Reserved::Scripts) => self.function_keyword(),
            Home::Reserved(_) => {}
        }
    }

    /// The names in a group, of these actors or of all.
    fn members(&mut self, group: Group, owners: Option<&[u32]>) {
        let (index, start) = (self.view.index, self.start);
        let settings: Vec<_> = match owners {
            Some(owners) => owners.iter().take(1000).flat_map(|&owner| index.settings(owner)).collect(),
            None => index.outline().settings.iter().collect(),
        };
        let others = settings
            .into_iter()
            .filter(|setting| setting.group == group && setting.key.span.start as usize != start);
        let names: BTreeSet<&str> = others.filter_map(|setting| setting.key.text.split('.').next()).collect();
        self.own(names, Category::Var, if group == Group::Var { "var" } else { "" });
    }

    /// Where a value goes, the names of `let` and `for`. Where a step goes, the named script's parameters.
    fn locals(&mut self, kind: Kind, statement: &Statement, context: &Context<'_>) {
        let view = self.view;
        if view.follows_dot(self.start) {
            return;
        }
        if kind != Kind::Script {
            let is_wordy =
                matches!(kind, Kind::Text | Kind::Name | Kind::File(_) | Kind::Item | Kind::Action);
            let names = context.locals.iter().rev().map(|name| &view.text[name.clone()]);
            return self.own(names.filter(|_| !is_wordy), Category::Parameter, "local");
        }
        let key = (view.file, statement.key().range.start as u32);
        for script in view.scripts().filter(|script| (script.key.span.file, script.key.span.start) == key) {
            let parameters = view.parameters(script);
            self.own(parameters.iter().map(|(word, _)| &*word.text), Category::Parameter, "parameter");
        }
    }

    /// The names of the parameters that the call has not been given.
    fn parameters(&mut self, context: &Context<'_>) {
        let Some(call) = context.calls.last().filter(|_| context.may_name) else { return };
        let (text, first) = (self.view.text, self.list.len());
        let given: Vec<Name> =
            call.arguments.iter().filter_map(|(name, _)| Some(Name::new(&text[name.clone()?]))).collect();
        match call.callee {
            Callee::BuiltIn(_, callee) => {
                for parameter in callee
                    .parameters
                    .iter()
                    .filter(|each| !each.rest && !given.iter().any(|&name| each.names.has(name)))
                {
                    let detail = format!("{}={}", parameter.names.first(), parameter.default);
                    self.spelled(
                        parameter.names.all(),
                        Category::Parameter,
                        &detail,
                        &parameter_help(parameter),
                    );
                }
            }
            Callee::Script(script) => {
                let parameters = self.view.parameters(script);
                let open = parameters.iter().filter(|(word, _)| !given.contains(&word.name));
                self.own(open.map(|(word, _)| &*word.text), Category::Parameter, "parameter");
            }
        }
        if call.flow() == Some(Flow::Spawn) && call.arguments.len() > 1 {
            self.members(Group::Var, None);
            self.built_in_keys(|key| key.holder != Holder::Stage && key.access == Access::Free);
        }
        self.list[first..].iter_mut().for_each(|completion| completion.text.push('='));
    }
}
