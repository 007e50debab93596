//! The errors and warnings of a whole game, gathered from its scenes.

use super::project::NO_SCENE;
use super::scene_index::SceneIndex;
use super::{Place, Project};
use crate::diagnostic::{Diagnostic, Severity};
use crate::source::{NameMap, Sources};

/// An error or warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub place: Place,
    pub severity: Severity,
    pub message: String,
    pub related: Vec<(Place, String)>,
}

impl Finding {
    fn new(problem: &Diagnostic, sources: &Sources) -> Self {
        let Diagnostic { span, severity, message, help, related, .. } = problem;
        Self {
            place: Place::new(sources, *span),
            severity: *severity,
            message: help.as_ref().map_or_else(|| message.clone(), |help| format!("{message}\n{help}")),
            related: related
                .iter()
                .map(|(span, label)| (Place::new(sources, *span), label.clone()))
                .collect(),
        }
    }

    fn places(&self) -> impl Iterator<Item = &Place> {
        std::iter::once(&self.place).chain(self.related.iter().map(|(place, _)| place))
    }
}

impl Project {
    /// The problems of all scenes, each once, in the order of their files and places. Those of an outdated scene
    /// stand until it is checked again, unless they point into a file that has changed.
    pub fn findings(&self) -> Vec<Finding> {
        let mut known_tags = NameMap::default();
        // A traveller or a shared file may meet a tag in another scene.
        let mut exists = |tag| {
            let has = |index: &SceneIndex| {
                index.analysis.names.actors.has(tag) || index.analysis.names.tags.has(tag)
            };
            *known_tags.entry(tag).or_insert_with(|| self.known_scenes().any(has))
        };
        let own =
            self.known_scenes().flat_map(|index| index.analysis.problems.iter().map(move |it| (index, it)));
        let mut findings = Vec::new();
        for (index, problem) in own.chain(self.unplayable_talks()) {
            if problem.missing_tag.is_some_and(&mut exists) {
                continue;
            }
            let finding = Finding::new(problem, &index.analysis.sources);
            let has_moved =
                index.is_outdated && finding.places().any(|place| self.changes.files.contains(&place.path));
            if !has_moved && *finding.place.path != *NO_SCENE {
                findings.push(finding);
            }
        }
        findings.sort_by(|one, other| {
            let (here, there) = (&one.place, &other.place);
            (&here.path, here.range.start, &one.message).cmp(&(
                &there.path,
                there.range.start,
                &other.message,
            ))
        });
        findings.dedup();
        findings
    }

    /// The problems of the talks that no scene starts and every scene finds fault with, as the scene that finds
    /// least has them.
    fn unplayable_talks(&self) -> Vec<(&SceneIndex, &Diagnostic)> {
        let mut scenes = self.known_scenes().map(|index| (index, &index.analysis.unplayed_talks));
        let Some((first, talks)) = scenes.next() else { return Vec::new() };
        let mut everywhere: Vec<_> = talks.iter().map(|(talk, found)| (talk, first, found)).collect();
        for (index, talks) in scenes {
            let here: NameMap<_> = talks.iter().map(|(talk, found)| (*talk, found)).collect();
            everywhere.retain_mut(|(talk, finder, least)| {
                let Some(&found) = here.get(talk) else { return false };
                if (index.is_outdated, found.len()) < (finder.is_outdated, least.len()) {
                    (*finder, *least) = (index, found);
                }
                true
            });
            if everywhere.is_empty() {
                break;
            }
        }
        everywhere.into_iter().flat_map(|(_, index, found)| found.iter().map(move |it| (index, it))).collect()
    }
}
