//! The reserved sections: `[scripts]`, `[input]`, and the stage's clock.

use super::Key;
use super::names::list_words;
use super::outline::{Group, Outline, Setting};
use super::settings::{Compiled, Settings};
use crate::diagnostic::Diagnostic;
use crate::script::{
    Button, Compiler, Expr, Kind, MENU_ACTIONS, Meaning, Value, callee_of, choose, menu_action,
};
use crate::source::{Name, NameMap, Span};
use crate::syntax::{Word, Written};

const MOST_RATE: f64 = 1000.0;

pub fn fold(expr: &Expr, known: &NameMap<Value>) -> Option<Result<Value, crate::script::Failure>> {
    expr.fold(&|name| known.get(&name).cloned())
}

/// The stage's `rate` and `seed`, which must be known before anything runs.
pub fn clock(
    settings: &mut Settings<'_>,
    compiler: &mut Compiler<'_>,
    known: &NameMap<Value>,
) -> (f64, Option<u64>) {
    let (mut rate, mut seed) =
        const { (Key::Rate.default_number(), Some(Key::Seed.default_number() as u64)) };
    let outline = settings.outline;
    for &id in &outline.nodes[0].settings {
        let setting = settings.setting(id);
        let key = compiler.vocabulary.key(setting.key.name).filter(|_| setting.group == Group::Key);
        let Some(key @ (Key::Rate | Key::Seed)) = key.map(|(key, _)| key.into()) else { continue };
        let is_random = |value: &Written| matches!(value, Written::Text(text, _) if choose(&["random 隨機 随机"], text.text()).is_some());
        if key == Key::Seed && is_random(&setting.value) {
            seed = None;
            settings.skip(id);
        } else if let Compiled::Binding(binding) = settings.compile(id, Name::default(), compiler) {
            let expr = &settings.bindings[binding as usize].expr;
            let number =
                fold(expr, known).and_then(|value| Kind::Count.coerce(value.ok()?).ok()?.as_number());
            match (key, number) {
                (Key::Seed, Some(number)) => seed = Some(number as u64),
                (Key::Rate, Some(number @ 1.0..=MOST_RATE)) => rate = number,
                _ if matches!(expr.form, crate::script::Form::Invalid) => {}
                _ => compiler.problems.push(bad_clock(key, expr.span)),
            }
        }
    }
    compiler.rate = rate;
    (rate, seed)
}

fn bad_clock(key: Key, span: Span) -> Diagnostic {
    match key {
        Key::Seed => Diagnostic::error(span, "`seed` must be a fixed whole number")
            .help("write `seed = 7` or `seed = random`"),
        _ => Diagnostic::error(
            span,
            format!("`rate` must be a fixed number from 1 up to the limit of {MOST_RATE}"),
        )
        .help("most games leave it at 60"),
    }
}

/// The name in the head of a named script: `zigzag` in `zigzag(w = 40)`.
pub fn script_word(setting: &Setting) -> Word {
    let head = &setting.key;
    let text = callee_of(&head.text);
    let end = head.span.end.min(head.span.start + text.len() as u32);
    Word { text: text.into(), name: setting.id, span: Span { end, ..head.span } }
}

pub fn scripts(outline: &Outline, compiler: &mut Compiler<'_>) {
    let settings = outline.scripts.iter().map(|&id| &outline.settings[id as usize]);
    let scripts: Vec<_> =
        settings.map(|setting| (script_word(setting), &setting.key, &setting.value)).collect();
    for (word, ..) in &scripts {
        compiler.refer(word.span, Meaning::Script(word.name));
    }
    compiler.named_scripts(&scripts);
}

/// The buttons of the four directions, `ok` and `back`, and `[input]` over those. Any other action is a button's name.
pub fn actions(outline: &Outline, compiler: &mut Compiler<'_>) -> NameMap<Vec<Button>> {
    const DIRECTIONS: [(&str, &str); 4] = [("left", "a"), ("right", "d"), ("up", "w"), ("down", "s")];
    let mut actions = NameMap::default();
    for (direction, letter) in DIRECTIONS {
        let buttons =
            [direction, letter, &format!("pad.{direction}")].into_iter().filter_map(Button::named).collect();
        actions.insert(Name::exact(direction), buttons);
    }
    for (names, buttons) in MENU_ACTIONS {
        actions
            .insert(Name::exact(names.first()), buttons.iter().copied().filter_map(Button::named).collect());
    }
    for setting in outline.input.iter().map(|&id| &outline.settings[id as usize]) {
        compiler.refer(setting.key.span, Meaning::Action(setting.key.name));
        let button = |word: &Word| {
            let button = Button::named(&word.text);
            button
                .and_then(|button| button.clash(word.span))
                .into_iter()
                .for_each(|problem| compiler.problems.push(problem));
            button.or_else(|| {
                let problem = Diagnostic::error(word.span, format!("unknown key or button `{}`", word.text))
                    .help("name keys like `space`, `a`, `enter`, `mouse.left` or `pad.a`");
                compiler.problems.push(problem.suggest(&word.text, Button::names()));
                None
            })
        };
        let buttons: Vec<Button> = list_words(&setting.value).iter().filter_map(button).collect();
        // `上` is `up` here as everywhere, and `control` asks for it by its English name.
        let english = Button::named(&setting.key.text).map(Button::name);
        if let Some((direction, _)) = DIRECTIONS.iter().find(|(direction, _)| english == Some(direction)) {
            actions.insert(Name::exact(direction), buttons.clone());
        }
        if let Some(english) = menu_action(setting.key.name).map(Name::exact)
            && !compiler.names.actions.has(english)
        {
            actions.insert(english, buttons.clone());
        }
        actions.insert(setting.key.name, buttons);
    }
    actions
}
