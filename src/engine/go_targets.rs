//! Finds the scenes that `go` names, and checks them before the game runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Loaded, Loader};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::scene::Scene;
use crate::script::{Expr, Op, UnitId};
use crate::source::{Found, Name, Reader, Reads, Sources, Span, TEXT_LIMIT, Unreadable};
use crate::syntax::{is_scene_file, scene_files};
use crate::world::{SceneEntry, World};

/// A `go` whose scene is written out.
struct GoTarget<'a> {
    scene: (&'a str, Span),
    at: Option<(&'a str, Span)>,
}

/// A way out of a scene, which outlives that scene.
pub struct Exit {
    to: Arc<str>,
    /// The place to arrive at, and where that is written.
    at: Option<(String, Span, Sources)>,
}

fn go_targets(scene: &Scene) -> impl Iterator<Item = GoTarget<'_>> {
    fn constant(argument: &Option<Expr>) -> Option<(&str, Span)> {
        argument.as_ref().and_then(|expr| Some((expr.as_constant()?.as_text()?, expr.span)))
    }
    // A program may have given the name to a step of its own.
    let go = scene.vocabulary.step(Name::exact("go")).filter(|(_, step)| step.position("at") == Some(1));
    // A talk's `go` is looked up from the scenes that play it.
    let unplayed: BTreeSet<UnitId> =
        scene.talks_of_other_scenes().iter().flat_map(|talk| talk.units.clone()).collect();
    scene.code.nodes.iter().zip(0..).filter_map(move |(node, id)| match &node.op {
        Op::Step(step, arguments) if *step == go?.0 && !unplayed.contains(&scene.code.unit_id_of(id)) => {
            Some(GoTarget { scene: constant(&arguments[0])?, at: constant(&arguments[1]) })
        }
        _ => None,
    })
}

/// Looks for a scene like any file, then beside the current scene, then in `scenes/`.
pub fn find(reader: &mut Reader<'_>, scene: &Scene, written: &str, span: Span) -> Result<Found, Diagnostic> {
    let mut first: Option<Unreadable> = None;
    for from in [&**scene.sources.path(span.file), &*scene.path, "scenes/"] {
        for name in scene_files(written) {
            match (reader.find(&name, from, TEXT_LIMIT), &mut first) {
                (Ok(found), _) => return Ok(found),
                (Err(why), Some(first)) => first.neighbours.extend(why.neighbours),
                (Err(why), None) => first = Some(why),
            }
        }
    }
    let mut why = first.expect("there is at least one ending to try");
    if why.missing {
        why.message = format!("there is no scene `{written}` to go to");
        let is_item = written == "item" && scene.definitions.iter().any(|actor| actor.list.is_some());
        let is_value = is_item || scene.globals.iter().any(|(word, _)| &*word.text == written);
        why.help = if is_value {
            format!(
                "a bare word is the scene's own name; for the value of `{written}`, write `go({{{written}}})`"
            )
        } else {
            "add it to `scenes/`; the game need not be started again".to_owned()
        };
        why.neighbours.retain(|name| is_scene_file(name));
    }
    let severity = if why.missing { Severity::Warning } else { Severity::Error };
    Err(Diagnostic { severity, ..Diagnostic::unreadable(span, written, &why) })
}

/// The error for an `at` that means nothing in the scene that it leads to.
pub fn no_such_place(at: &str, span: Span, target: &Scene) -> Diagnostic {
    let names = target.definitions.iter().skip(1).take(1000).map(|definition| &*definition.word.text);
    Diagnostic::error(span, format!("`{}` has no actor `{at}` to arrive at", target.path))
        .help(format!("add `[{at}]` there, with an `x` and a `y`"))
        .suggest(at, names)
}

impl Loaded {
    /// The paths of the scenes that `levels()` gives.
    pub fn listed_levels(&self) -> impl Iterator<Item = &Arc<str>> {
        self.scene.iter().flat_map(|scene| &scene.code.listed_levels)
    }
}

impl Loader {
    /// Warns of the scenes that `go` names and that are not there. Only those are watched, since a save of
    /// another level changes nothing in this one.
    pub(super) fn warn_of_missing_scenes(
        &self,
        scene: &Scene,
        reads: &mut Reads,
        problems: &mut Diagnostics,
    ) {
        let mut reader = Reader::new(&*self.files);
        let mut known = BTreeSet::new();
        for GoTarget { scene: (written, span), .. } in go_targets(scene) {
            if problems.is_full() || known.contains(&(written, span.file)) {
                continue;
            }
            reader.reads = Reads::default();
            match find(&mut reader, scene, written, span) {
                Ok(found) if found.miscased => problems.push(Diagnostic::miscased(span, written, &found)),
                Ok(_) => _ = known.insert((written, span.file)),
                Err(problem) => {
                    reads.files.append(&mut reader.reads.files);
                    problems.push(Diagnostic { severity: Severity::Warning, ..problem });
                }
            }
        }
    }

    /// Where a scene's `go` steps lead, and the levels that it lists.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage check`"))]
    pub fn exits(&self, loaded: &Loaded) -> Vec<Exit> {
        let Some(scene) = &loaded.scene else { return Vec::new() };
        let mut reader = Reader::new(&*self.files);
        let exit = |go: GoTarget<'_>| {
            let to = find(&mut reader, scene, go.scene.0, go.scene.1).ok()?.path;
            Some(Exit { to, at: go.at.map(|(at, span)| (at.to_owned(), span, scene.sources.clone())) })
        };
        let listed = loaded.listed_levels().map(|to| Exit { to: to.clone(), at: None });
        go_targets(scene).filter_map(exit).chain(listed).collect()
    }

    /// The problems of the scenes that some exits lead to, each loaded once, and of the places there.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage check`"))]
    pub fn check_exits(&self, exits: impl Iterator<Item = Exit>) -> Vec<Problem> {
        let mut targets = std::collections::BTreeMap::<Arc<str>, Vec<_>>::new();
        for exit in exits {
            targets.entry(exit.to).or_default().extend(exit.at);
        }
        let mut problems = Vec::new();
        for (path, places) in targets {
            let target = self.load(&path);
            problems.extend_from_slice(target.problems());
            let Some(target) = target.scene.filter(|_| !places.is_empty()) else { continue };
            // Only a world knows the actors that a map makes.
            let world = World::enter(
                target.clone(),
                &self.registry.steps,
                0,
                &SceneEntry::default(),
                Default::default(),
                Default::default(),
            );
            let missing = places.into_iter().filter(|(at, ..)| world.place_named(at).is_none());
            problems.extend(
                missing.map(|(at, span, sources)| Problem::new(&no_such_place(&at, span, &target), &sources)),
            );
        }
        problems
    }
}
