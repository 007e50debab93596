//! Decides which warnings a load gives: an author gets the lints too, less what is silenced, and a player gets none.

use super::Loader;
use crate::diagnostic::{Diagnostic, Diagnostics, Problem};
use crate::scene::{Analysis, lints};
use crate::source::{Reader, Sources};
use crate::syntax::{drop_silenced, is_scene_file};

impl Loader {
    /// The last step of a load.
    pub(super) fn lint(&self, analysis: &mut Analysis) {
        if !self.is_for_players {
            let own = analysis.outline.files.clone();
            if !analysis.unplayed_talks.is_empty() && !self.has_scenes_beside(&own) {
                let problems =
                    std::mem::take(&mut analysis.unplayed_talks).into_iter().flat_map(|(_, found)| found);
                problems.for_each(|problem| analysis.problems.push(problem));
                analysis.scene.take_if(|_| analysis.problems.has_errors());
            }
            lints::check(analysis, &self.registry.catalog, &|| self.has_scenes_beside(&own));
        }
        self.drop_unwanted_warnings(&mut analysis.problems, &analysis.sources);
    }

    pub(super) fn drop_unwanted_warnings(&self, problems: &mut Diagnostics, sources: &Sources) {
        if self.is_for_players {
            problems.drop_warnings(|_| true);
        } else {
            drop_silenced(problems, sources);
        }
    }

    /// A problem that has come up in play, unless it is a warning that is not wanted.
    pub(super) fn shown(&self, problem: Diagnostic, sources: &Sources) -> Vec<Problem> {
        let mut problems = Diagnostics::default();
        problems.push(problem);
        self.drop_unwanted_warnings(&mut problems, sources);
        problems.iter().map(|problem| Problem::new(problem, sources)).collect()
    }

    /// Whether the game may have a scene other than the one that is made of these files. The folders are not
    /// watched for this: a new scene changes at most what is said of the running one.
    fn has_scenes_beside(&self, own: &[std::sync::Arc<str>]) -> bool {
        let mut reader = Reader::new(&*self.files);
        let beside = own.first().and_then(|scene| scene.rsplit_once('/')).map_or("", |(folder, _)| folder);
        // Without `scenes/`, the game's folder holds the scenes, and its subfolders hold other things.
        let folders = if beside.is_empty() { ["", "scenes"] } else { [beside, "scenes"] };
        folders.into_iter().any(|folder| {
            reader.list(folder).iter().any(|name| {
                let path = if folder.is_empty() { name.clone() } else { format!("{folder}/{name}") };
                let is_subfolder = name.ends_with('/') && !folder.is_empty();
                is_subfolder || is_scene_file(name) && own.iter().all(|file| **file != path)
            })
        })
    }
}
