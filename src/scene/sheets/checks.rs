//! Checks the names that costumes are asked for: clips, frames, slots, points and layers.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::costume::{Costume, Pose, Wardrobe};
use super::fitting::Fitting;
use super::usage::{self, Item, Use};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::outline::Outline;
use crate::scene::{Asset, Binding, DefId, Key, STAGE, Scene, Target};
use crate::script::{FileKind, Value};
use crate::source::{Name, NameMap};
use crate::syntax::Word;

/// The keys that a costume is made from.
const COSTUME_KEYS: [Key; 5] = [Key::Image, Key::Sheet, Key::Frame, Key::Layers, Key::Gait];
/// After so many costumes and items, the rest are left to be found as the game runs.
const MOST_CHECKED: usize = 20_000;

impl Scene {
    /// The line of a section that gives a key.
    pub(in crate::scene) fn line(&self, id: DefId, key: Key) -> Option<&Binding> {
        self.definition(id).bindings().map(|it| self.binding(it)).find(|it| it.target == Target::Key(key))
    }

    /// The costume that a section's fixed keys give, with these slots.
    pub fn costume_of(&self, id: DefId, wardrobe: &Wardrobe) -> Option<Costume> {
        Costume::new(
            &|key| self.constant(id, Target::Key(key)),
            wardrobe,
            (self, &self.library),
            &mut |_, _| {},
        )
    }

    /// Whether a file that a section names could not be had. That has been reported.
    fn lacks_file(&self, id: DefId) -> bool {
        [(Key::Image, FileKind::Image), (Key::Sheet, FileKind::Sheet)].into_iter().any(|(key, kind)| {
            let asset =
                self.line(id, key).map(|line| self.library.get(kind, line.expr.as_constant()?.as_text()?));
            matches!(asset, Some(None | Some(Asset::Missing)))
        })
    }
}

pub fn check(scene: &Scene, outline: &Outline, problems: &mut Diagnostics) {
    let steps = scene.code.nodes.iter().map(|node| usage::of_step(scene, &node.op));
    let (mut everywhere, mut is_foreign_change): (Vec<Use>, _) = (Vec::new(), false);
    for [own, others] in steps {
        is_foreign_change |= others.iter().any(|used| matches!(used, Use::Change));
        everywhere.extend(own.into_iter().chain(others));
    }
    let (actors, has_changes) = actors_with_uses(scene, outline, !everywhere.is_empty());
    let heirs: HashSet<DefId> = outline.nodes.iter().filter_map(|node| node.prototype).collect();
    let mut fitting = Fitting::new(scene, problems);
    let mut prototypes_first: Vec<_> = actors.iter().collect();
    prototypes_first.sort_by_key(|&(&id, _)| scene.definition(id).name_tags.len());
    for (&id, uses) in prototypes_first {
        let is_open = is_foreign_change || has_changes || uses.iter().any(|used| matches!(used, Use::Change));
        if fitting.checked < MOST_CHECKED && !fitting.problems.is_full() && !scene.lacks_file(id) {
            let found_before = fitting.problems.iter().len();
            check_actor(id, uses, is_open, heirs.contains(&id), &mut fitting);
            crate::scene::lints::blame_heir(scene, outline, id, found_before, fitting.problems);
        }
    }
    everywhere.extend(actors.into_values().flatten().chain(usage::of_maps(scene)));
    check_slots(scene, &everywhere, problems);
    check_attachments(scene, &heirs, problems);
}

/// What is asked of each actor, leaving out those that are just like an earlier one. Also whether an actor
/// that is not known may have its image changed.
fn actors_with_uses(scene: &Scene, outline: &Outline, has_steps: bool) -> (BTreeMap<DefId, Vec<Use>>, bool) {
    let (mut actors, mut seen, mut scripts) =
        (BTreeMap::<DefId, Vec<Use>>::new(), HashSet::new(), HashMap::new());
    let mut has_changes = false;
    for (id, definition) in (0..).zip(&scene.definitions) {
        let fingerprints =
            definition.bindings().map(|it| scene.binding(it)).filter(|binding| match binding.target {
                Target::Key(key) => COSTUME_KEYS.contains(&key) || key == Key::Animation,
                target => matches!(target, Target::Wear(_)),
            });
        let fingerprint = fingerprints.fold(Name(0), |sum, binding| sum.child(Name(binding.fingerprint)));
        let is_idle = fingerprint == Name(0) && !has_steps && definition.handlers.is_empty();
        if is_idle
            || !seen.insert((
                definition.shares_keys_with,
                fingerprint,
                definition.script,
                &definition.handlers,
            ))
        {
            continue;
        }
        let lines = outline.nodes[id as usize].settings.iter().filter(|_| scene.hears_clips);
        let heard = lines.filter_map(|&line| usage::of_handler(scene, &outline.settings[line as usize]));
        actors.entry(id).or_default().extend(usage::of_lines(scene, id).into_iter().chain(heard));
        for unit in scene.handlers_of(id).map(|it| it.unit).chain(definition.script).filter(|_| has_steps) {
            for (who, used) in scripts.entry(unit).or_insert_with(|| usage::of_script(scene, unit)).iter() {
                match who.map_or(Some(id), |name| scene.by_name.get(&name).copied()) {
                    Some(actor) => actors.entry(actor).or_default().push(used.clone()),
                    None => has_changes |= matches!(used, Use::Change),
                }
            }
        }
    }
    (actors, has_changes)
}

/// `is_open` says that its sheet may change while the game runs.
fn check_actor(id: DefId, uses: &[Use], is_open: bool, has_heirs: bool, fitting: &mut Fitting<'_>) {
    let (scene, mut wardrobe) = (fitting.scene, Wardrobe::default());
    wardrobe.home = scene.definition(id).path;
    wardrobe.fit(scene.definition(id).rig.clone());
    for worn in &mut wardrobe.worn {
        worn.item = scene.constant(id, Target::Wear(worn.slot)).and_then(Value::as_text).map(Into::into);
    }
    let costume = scene.costume_of(id, &wardrobe);
    let sheet = costume.as_ref().and_then(|costume| costume.sheet.as_deref());
    let (mut clips, mut seen) = (Vec::new(), HashSet::new());
    for word in uses.iter().filter_map(|used| if let Use::Clip(word) = used { Some(word) } else { None }) {
        match sheet.and_then(|sheet| sheet.find(word.name)) {
            Some(clip) if seen.insert(clip) => clips.push(clip),
            Some(_) => {}
            // A prototype may leave the sheet to its heirs.
            None if has_heirs && sheet.is_none() || is_open && is_any_clip(scene, word) => {}
            None => {
                let problem = unknown_clip(scene, id, costume.as_ref(), word, is_open);
                let known =
                    sheet.filter(|sheet| fitting.problems.may_search(problem.severity, sheet.clips.len()));
                fitting
                    .problems
                    .push(problem.suggest(&word.text, known.into_iter().flat_map(|it| it.clip_names())));
            }
        }
    }
    if let Some(gait) = scene
        .line(id, Key::Gait)
        .filter(|it| it.expr.as_constant().is_some_and(|it| !matches!(it.items().len(), 0 | 2)))
    {
        let problem = Diagnostic::error(gait.expr.span, "`gait` takes two clips");
        fitting
            .problems
            .push(problem.help("write the one for rest, then the one for moving: `gait = stand, walk`"));
    }
    if let Some(costume) = costume.as_ref().filter(|_| !is_open) {
        check_frame(scene, id, costume, fitting.problems);
    }
    fitting.body(id, costume.as_ref(), &clips, has_heirs);
    for used in uses {
        if let Use::Wear(_, Item::Known(item, span)) = used {
            fitting.item(id, wardrobe.home, item, *span, &clips);
        }
    }
}

fn is_any_clip(scene: &Scene, word: &Word) -> bool {
    scene.library.sheets().any(|sheet| sheet.find(word.name).is_some())
}

fn unknown_clip(
    scene: &Scene,
    id: DefId,
    costume: Option<&Costume>,
    word: &Word,
    is_open: bool,
) -> Diagnostic {
    let (actor, clip) = (if id == STAGE { "stage" } else { &scene.definition(id).word.text }, &word.text);
    let message = format!("unknown clip `{clip}` for `{actor}`");
    let problem =
        if is_open { Diagnostic::warning(word.span, message) } else { Diagnostic::error(word.span, message) };
    let Some(sheet) = costume.and_then(|costume| costume.sheet.as_deref()) else {
        return problem.help(format!("give `{actor}` a `sheet` that has `clip.{clip} = frames(…)`"));
    };
    let known: Vec<&str> = sheet.clip_names().take(12).collect();
    let help = match known.is_empty() {
        true => format!("add `clip.{clip} = frames(…)` under `[sheet.{}]`", sheet.name),
        false => format!("`{}` has `{}`", sheet.name, known.join("`, `")),
    };
    problem.help(help)
}

fn check_frame(scene: &Scene, id: DefId, costume: &Costume, problems: &mut Diagnostics) {
    let (Some(line), Some(sheet)) = (scene.line(id, Key::Frame), &costume.sheet) else { return };
    let animation = scene.line(id, Key::Animation).or(scene.line(id, Key::Gait));
    let clip = animation.map(|it| sheet.find(Name::new(it.expr.as_constant()?.as_text()?)));
    let count =
        clip.unwrap_or(Some(Pose::NO_CLIP)).map(|clip| costume.frame_count(Pose { clip, ..Pose::STILL }));
    match (line.expr.as_constant(), count) {
        (Some(Value::Text(name)), _) if sheet.cell_named(Name::new(name)).is_none() => {
            let problem =
                Diagnostic::error(line.expr.span, format!("`{}` has no frame `{name}`", sheet.name));
            let stems = sheet.cell_names().map(|name| name.rsplit_once('.').map_or(name, |(stem, _)| stem));
            let problem = problem.help("write a number from 0, or a name from the atlas");
            problems.push(problem.suggest(name, stems.chain(sheet.cell_names())));
        }
        (Some(&Value::Number(frame)), Some(count))
            if frame >= f64::from(count) && !costume.parts.is_empty() =>
        {
            let whole = if clip.is_some() { "clip" } else { "sheet" };
            let problem = Diagnostic::error(line.expr.span, format!("frame {frame} runs off its {whole}"));
            problems.push(problem.help(format!("its frames are 0 to {}", count - 1)));
        }
        _ => {}
    }
}

/// Emptying a slot that nothing fills is a typing mistake, unless the actor has come from another scene.
fn check_slots(scene: &Scene, uses: &[Use], problems: &mut Diagnostics) {
    let (mut filled, mut names) = (NameMap::default(), Vec::new());
    for used in uses {
        match used {
            Use::Wear(_, Item::Nothing) | Use::Clip(_) | Use::Change => {}
            Use::Wear(None, _) => return,
            Use::Wear(Some(slot), _) => {
                names.extend(filled.insert(slot.name, ()).is_none().then_some(&*slot.text))
            }
        }
    }
    let travels = scene.bindings.iter().any(|it| it.target == Target::Key(Key::Persistent));
    for used in uses {
        if let Use::Wear(Some(slot), Item::Nothing) = used
            && !filled.contains_key(&slot.name)
        {
            let message = format!("the slot `{}` is emptied but never filled", slot.text);
            let problem = if travels {
                Diagnostic::warning(slot.span, message)
            } else {
                Diagnostic::error(slot.span, message)
            };
            let problem = problem.help(format!("fill it with `wear.{0} = …` or `wear({0}, …)`", slot.text));
            problems.push(problem.suggest(&slot.text, names.iter().copied()));
        }
    }
}

/// The point of a worn part is its wearer's, so only children that are on the stage are checked.
fn check_attachments(scene: &Scene, heirs: &HashSet<DefId>, problems: &mut Diagnostics) {
    let is_off = |id: DefId| scene.constant(id, Target::Key(Key::Active)) == Some(&Value::Flag(false));
    let has_any = scene.bindings.iter().any(|binding| binding.target == Target::Key(Key::Attach));
    for (id, definition) in (0..).zip(&scene.definitions).filter(|_| has_any) {
        let Some(line) = scene.line(id, Key::Attach).filter(|_| !problems.is_full()) else { continue };
        let (Some(name), parent) = (line.expr.as_constant().and_then(Value::as_text), definition.parent)
        else {
            continue;
        };
        if is_off(id) || is_off(parent) || parent == STAGE && heirs.contains(&id) || scene.lacks_file(parent)
        {
            continue;
        }
        let sheet = scene.costume_of(parent, &Wardrobe::default()).and_then(|costume| costume.sheet);
        let rig = &scene.definition(parent).rig;
        let points =
            rig.iter().flat_map(|rig| &rig.points).chain(sheet.iter().flat_map(|sheet| &sheet.points));
        let slices = sheet.iter().flat_map(|sheet| &sheet.slices).map(|slice| &*slice.name);
        let known = points.map(|point| &*point.word.text).chain(slices);
        if !known.clone().any(|known| Name::new(known) == Name::new(name)) {
            let problem = Diagnostic::error(line.expr.span, format!("the parent has no point `{name}`"));
            problems
                .push(problem.help(format!("give the parent `point.{name} = 10, 0`")).suggest(name, known));
        }
    }
}
