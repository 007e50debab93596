//! What only all of a game's scenes together can tell: its texts, their missing translations, and the talks that
//! no scene can play.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::Loader;
use crate::diagnostic::{Diagnostic, Problem, Severity};
use crate::scene::{Analysis, Key, STAGE, Scene, Strings, Target, reaching_translate};
use crate::script::Op;
use crate::script::phrase::Readable;
use crate::source::{MemoryFiles, Name, Reader, Span, TEXT_LIMIT, join};

#[derive(Default)]
pub struct GameTexts {
    /// Each text once, in the order of the scenes and their lines.
    pub sources: Vec<Arc<str>>,
    /// The files that the stages name as their `strings`, whether or not they exist yet.
    pub tables: BTreeSet<String>,
    /// Every file that the scenes read.
    pub reads: BTreeSet<Arc<str>>,
    pub uses_built_in_box: bool,
    /// The scenes' errors, with which the list may be short.
    pub errors: Vec<Problem>,
    pub missing_translations: Vec<Problem>,
    /// The problems of the talks that no scene starts, and that have some in every scene.
    pub unplayable_talks: Vec<Problem>,
}

impl GameTexts {
    pub fn of(loader: &Loader, scenes: &[String]) -> Self {
        let mut texts = Self::default();
        let (mut listed, mut warned_of) = (HashSet::new(), HashSet::new());
        let mut unplayed: BTreeMap<Name, Vec<Vec<Problem>>> = BTreeMap::new();
        for path in scenes {
            let analysis = texts.analyse(loader, path);
            let problem = |diagnostic: &Diagnostic| Problem::new(diagnostic, &analysis.sources);
            texts
                .errors
                .extend(analysis.problems.iter().filter(|it| it.severity == Severity::Error).map(problem));
            for (talk, problems) in &analysis.unplayed_talks {
                let shown = problems.iter().flat_map(|it| loader.shown(it.clone(), &analysis.sources));
                unplayed.entry(*talk).or_default().push(shown.collect());
            }
            let Some(scene) = &analysis.scene else { continue };
            let mut readable = analysis.readable.clone();
            readable.sort_by_key(|text| text.span);
            readable.extend(reaching_translate(scene));
            let mut missing = crate::diagnostic::Diagnostics::default();
            let is_said_elsewhere = said_elsewhere(scene);
            for text in &readable {
                texts.sources.extend(listed.insert(text.source.clone()).then(|| text.source.clone()));
                if is_said_elsewhere(text.span) {
                    continue;
                }
                let warning = scene.strings.as_deref().and_then(|strings| untranslated(strings, text));
                if let Some(warning) = warning.filter(|_| warned_of.insert(text.source.clone())) {
                    missing.push(warning);
                }
            }
            loader.drop_unwanted_warnings(&mut missing, &analysis.sources);
            texts.missing_translations.extend(missing.iter().map(problem));

            let steps = &scene.vocabulary.steps;
            let speaks = |op: &Op| matches!(op, Op::Step(step, _) if ["say", "ask"].contains(&steps[usize::from(*step)].names.first()));
            let has_own_box = scene
                .definition(STAGE)
                .bindings()
                .any(|id| scene.binding(id).target == Target::Key(Key::TalkBox));
            texts.uses_built_in_box |= !has_own_box && scene.code.nodes.iter().any(|node| speaks(&node.op));
        }
        let mut seen = HashSet::new();
        texts.errors.retain(|problem| seen.insert(problem.to_json()));
        // The scene that finds the least wrong with a talk is likely the one that it is written for.
        let everywhere = unplayed.into_values().filter(|of_scenes| of_scenes.len() == scenes.len());
        texts.unplayable_talks =
            everywhere.flat_map(|of_scenes| of_scenes.into_iter().min_by_key(Vec::len)).flatten().collect();
        texts
    }

    /// A table of translations that has yet to be written counts as empty.
    fn analyse(&mut self, loader: &Loader, path: &str) -> Analysis {
        let (analysis, reads) = loader.analyse(path);
        self.reads.extend(reads.files.into_keys());
        let Some(name) = Strings::file_named(&analysis.outline) else { return analysis };
        match Reader::new(&*loader.files).find(
            name.text(),
            analysis.sources.path(name.span().file),
            TEXT_LIMIT,
        ) {
            Ok(found) => _ = self.tables.insert(found.path.to_string()),
            Err(why) if why.missing => {
                let folder = if name.text().contains(['/', '\\']) { "" } else { "assets" };
                if let Some(table) = join(folder, name.text()) {
                    let (analysis, _) =
                        loader.under(Arc::new(MemoryFiles::new().with(&table, ""))).analyse(path);
                    self.tables.insert(table);
                    return analysis;
                }
            }
            Err(_) => {}
        }
        analysis
    }
}

/// Tells whether a place is in a talk that only other scenes play, which may have other `strings`.
fn said_elsewhere(scene: &Scene) -> impl Fn(Span) -> bool {
    let mut headings: BTreeMap<Span, bool> =
        scene.code.talks.all().iter().map(|talk| (talk.word.span, false)).collect();
    headings.extend(scene.talks_of_other_scenes().iter().map(|talk| (talk.word.span, true)));
    move |span| {
        let above = headings.range(..=span).next_back();
        above.is_some_and(|(heading, &is_elsewhere)| is_elsewhere && heading.file == span.file)
    }
}

fn untranslated(strings: &Strings, text: &Readable) -> Option<Diagnostic> {
    let languages: Vec<&str> = strings.missing(&text.source).collect();
    let start: String = text.source.chars().take(60).collect();
    let message = format!(
        "missing translation: \"{}\" has none in `{}`",
        start.replace('\n', "\\n"),
        languages.join("`, `")
    );
    let help = match strings.has_row(&text.source) {
        true => "fill in its cell; until then it shows as it is written",
        false => "`paperstage strings` adds its row; until that is filled in, it shows as it is written",
    };
    (!languages.is_empty()).then(|| Diagnostic::warning(text.span, message).help(help))
}
