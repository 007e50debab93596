//! Decides which of a game's talks a scene answers for.
//!
//! Every scene knows all the talks, but a talk in the village names the village's actors, which the title screen
//! lacks. So a talk's problems are a scene's own only if the scene plays it. The others are set aside, and count
//! only where no scene of the game can play that talk.

use super::Scene;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::script::talk::Talk;
use crate::script::{Code, Node, Op, TalkFindings};
use crate::source::Name;

/// The talks that nothing in a scene starts, and that have problems there.
pub type UnplayedTalks = Vec<(Name, Vec<Diagnostic>)>;

/// Comes after the fingerprints are final: a talk's named script takes on what its lines reach and need, but
/// must not change with them. Gives the talks that the scene plays, too.
pub fn settle(
    code: &mut Code,
    findings: Vec<TalkFindings>,
    problems: &mut Diagnostics,
) -> (Vec<Name>, UnplayedTalks) {
    if findings.is_empty() {
        return Default::default();
    }
    let mut is_root = vec![true; code.units.len()];
    code.scripts.iter().for_each(|script| is_root[script.unit as usize] = false);
    let mut of_talks = Vec::new();
    for (talk, found) in code.talks.all().iter().zip(findings) {
        talk.units.clone().for_each(|unit| is_root[unit as usize] = false);
        let unit = &mut code.units[code.scripts[talk.script].unit as usize];
        (unit.reaches, unit.needs) = (found.reaches, found.needs);
        of_talks.push(found.problems);
    }

    let mut is_reached = vec![false; code.scripts.len()];
    let mut pending: Vec<usize> = (0..code.units.len()).filter(|&unit| is_root[unit]).collect();
    while let Some(unit) = pending.pop() {
        for &(script, _) in &code.units[unit].reaches {
            if !std::mem::replace(&mut is_reached[script], true) {
                pending.push(code.scripts[script].unit as usize);
            }
        }
    }

    let talks = code.talks.all();
    code.talks.unnamed = (0..talks.len()).filter(|&at| !is_reached[talks[at].script]).collect();

    let (mut played, mut unplayed) = (Vec::new(), Vec::new());
    for (talk, found) in code.talks.all().iter().zip(of_talks) {
        if is_reached[talk.script] {
            played.push(talk.word.name);
            found.iter().for_each(|problem| problems.push(problem.clone()));
        } else if found.iter().next().is_some() {
            unplayed.push((talk.word.name, found.iter().cloned().collect()));
        }
    }
    (played, unplayed)
}

impl Scene {
    /// The talks that belong to other scenes. There are none for a scene that works out a talk's name, since it may
    /// play any.
    pub fn talks_of_other_scenes(&self) -> Vec<&Talk> {
        let Code { talks, nodes, .. } = &self.code;
        let talk = self.vocabulary.step(Name::exact("talk")).map(|(step, _)| step);
        let works_out_a_talk = |node: &Node| match &node.op {
            Op::Step(step, arguments) if Some(*step) == talk => {
                arguments.first().and_then(Option::as_ref).is_some_and(|name| name.as_constant().is_none())
            }
            _ => false,
        };
        if talks.unnamed.is_empty() || nodes.iter().any(works_out_a_talk) {
            return Vec::new();
        }
        talks.unnamed.iter().map(|&at| &talks.all()[at]).collect()
    }
}
