//! Checks that need a whole actor: that it has the vars which its scripts use.

use super::outline::Outline;
use super::settings::Needs;
use super::{DefId, Key, STAGE, Scene, Target};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::script::{UnitId, Value};
use crate::syntax::Word;

/// Following more named scripts than this from one script is not worth the time.
const MOST_FOLLOWED: usize = 256;

pub fn check(scene: &Scene, outline: &Outline, needs: &Needs, problems: &mut Diagnostics) {
    let has_heirs = outline.has_heirs();
    let mut is_inactive = vec![false; outline.nodes.len()];
    let mut by_unit: Vec<Option<Vec<&Word>>> = vec![None; scene.code.units.len()];
    for (id, definition) in scene.definitions.iter().enumerate() {
        let is_off = scene.constant(id as DefId, Target::Key(Key::Active)) == Some(&Value::Flag(false));
        is_inactive[id] = is_inactive[definition.parent as usize] || is_off;
        // A prototype may leave a var for its heirs to declare.
        let is_pattern = has_heirs[id] || scene.travellers.has_imported(definition.path);
        if is_inactive[id] && is_pattern || problems.is_full() {
            continue;
        }
        super::panels::check(scene, id as DefId, problems);
        super::interface::check(scene, id as DefId, needs, problems);
        let mut require = |word: &Word| {
            if definition.var(word.name).is_none() {
                problems.push(missing_var(scene, id as DefId, word));
            }
        };
        definition
            .bindings()
            .chain(definition.bind)
            .flat_map(|binding| &needs.bindings[binding as usize])
            .for_each(&mut require);
        definition
            .handlers
            .iter()
            .flat_map(|&handler| &needs.handlers[handler as usize])
            .for_each(&mut require);
        for unit in scene.handlers_of(id as DefId).map(|handler| handler.unit).chain(definition.script) {
            by_unit[unit as usize]
                .get_or_insert_with(|| needs_of(scene, unit))
                .iter()
                .copied()
                .for_each(&mut require);
        }
    }
    for word in scene.globals.iter().flat_map(|(_, binding)| &needs.bindings[*binding as usize]) {
        if scene.definition(STAGE).var(word.name).is_none() {
            let problem =
                Diagnostic::error(word.span, format!("`{}` is an actor's var, not a global", word.text));
            problems.push(problem.help(format!("name the actor, as in `hero.{}`", word.text)));
        }
    }
}

/// The vars that a script needs, with those of the named scripts that it runs on the same actor.
fn needs_of(scene: &Scene, unit: UnitId) -> Vec<&Word> {
    let code = &scene.code;
    let mut units = vec![unit];
    let mut at = 0;
    while let Some(&unit) = units.get(at) {
        for &(script, _) in code.unit(unit).reaches.iter().filter(|(_, is_foreign)| !is_foreign) {
            if units.len() < MOST_FOLLOWED && !units.contains(&code.scripts[script].unit) {
                units.push(code.scripts[script].unit);
            }
        }
        at += 1;
    }
    let mut words: Vec<&Word> = units.iter().flat_map(|&unit| &code.unit(unit).needs).collect();
    words.sort_by_key(|word| (word.name, word.span));
    words.dedup_by_key(|word| word.name);
    words
}

pub(super) fn missing_var(scene: &Scene, id: DefId, word: &Word) -> Diagnostic {
    let (actor, var) = (if id == STAGE { "stage" } else { &scene.definition(id).word.text }, &word.text);
    let owner = scene.definitions.iter().find(|other| other.var(word.name).is_some());
    let reach = owner.map(|owner| format!(", or write `{}.{var}`", owner.word.text)).unwrap_or_default();
    Diagnostic::error(word.span, format!("`{actor}` has no var called `{var}`"))
        .help(format!("add `var.{var} = 0` under `[{actor}]`{reach}"))
}
