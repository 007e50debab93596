//! Loads scenes off to the side of a running game.

use std::sync::{Arc, Mutex, PoisonError};

use super::Registry;
use crate::assets::AssetError;
use crate::diagnostic::{Diagnostic, Diagnostics, Problem};
use crate::scene::sheets::Art;
use crate::scene::{
    Analysis, AssetCache, Key, LibraryBuilder, STAGE, Scene, Survey, Target, TravellerSection,
};
use crate::script::{Expr, Linker};
use crate::source::{Files, Layered, Reader, Reads, Sources};
use crate::world::{MissingFile, World};

/// A game's files with the registry that they are checked against. Clones share decoded assets.
#[derive(Clone)]
pub struct Loader {
    pub(super) files: Arc<dyn Files>,
    pub(super) registry: Arc<Registry>,
    cache: Arc<Mutex<AssetCache>>,
    /// Whether the game is played by someone who cannot mend it.
    pub(super) is_for_players: bool,
}

/// A scene, with the sections of other scenes that travellers have brought to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address {
    pub path: Arc<str>,
    pub guests: Arc<[TravellerSection]>,
}

/// What a load has found.
#[derive(Clone)]
pub struct Loaded {
    pub(super) scene: Option<Arc<Scene>>,
    problems: Vec<Problem>,
    reads: Reads,
    files: Vec<Arc<str>>,
    is_preview: bool,
}

impl Loader {
    pub fn new(files: Arc<dyn Files>, registry: Registry) -> Self {
        Self { files, registry: Arc::new(registry), cache: Arc::default(), is_for_players: false }
    }

    /// A loader for a finished game. It gives no warnings, and refuses nothing that can be played.
    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub fn for_players(self) -> Self {
        Self { is_for_players: true, ..self }
    }

    /// A loader that sees other files laid over this one's.
    pub fn under(&self, upper: Arc<dyn Files>) -> Self {
        Self { files: Arc::new(Layered::new(self.files.clone()).with(upper)), ..self.clone() }
    }

    /// Reads and checks the scene at this path from the game's root.
    pub fn load(&self, path: &str) -> Loaded {
        self.load_at(&Address { path: path.into(), ..Address::default() })
    }

    pub fn load_at(&self, address: &Address) -> Loaded {
        let (analysis, reads) = self.analyse_at(address);
        Loaded::new(&analysis, reads)
    }

    pub fn analyse(&self, path: &str) -> (Analysis, Reads) {
        self.analyse_at(&Address { path: path.into(), ..Address::default() })
    }

    pub fn analyse_at(&self, address: &Address) -> (Analysis, Reads) {
        let analyse = |cache: &mut AssetCache| {
            let (mut reader, guests) = (Reader::new(&*self.files), address.guests.clone());
            let analysis =
                Analysis::with_travellers(&address.path, guests, &self.registry.catalog, &mut reader, cache);
            (analysis, reader)
        };
        let mut cache = self.cache().lend();
        cache.survey = Some(Survey::DecodedAll);
        let (mut analysis, mut reader) = analyse(&mut cache);
        let is_final = match cache.survey.take() {
            Some(Survey::LeftSomeOut) => false,
            Some(Survey::OverTheLimit) => analysis.problems.has_errors(),
            Some(Survey::DecodedAll) | None => true,
        };
        if !is_final {
            (analysis, reader) = analyse(&mut cache);
        }
        self.cache().take_back(cache, analysis.scene.is_some());
        if let Some(scene) = &analysis.scene {
            self.warn_of_missing_scenes(scene, &mut reader.reads, &mut analysis.problems);
            self.warn_of_names_in_use(&analysis.outline, &analysis.sources, &mut analysis.problems);
        }
        self.lint(&mut analysis);
        (analysis, reader.reads)
    }

    /// One image or atlas, outside any scene.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage sheet`"))]
    pub fn art(&self, path: &str) -> Result<(Art, Reads), AssetError> {
        let (mut reader, sources) = (Reader::new(&*self.files), Sources::default());
        let art =
            LibraryBuilder::new(&mut reader, &sources, &mut self.cache(), Default::default()).art(path)?;
        Ok((art, reader.reads))
    }

    /// Loads the files that a world's scripts have named, and hands them to it.
    pub(super) fn supply(
        &self,
        world: &mut World,
        wanted: &[MissingFile],
        reads: &mut Reads,
    ) -> Vec<Problem> {
        let (mut reader, mut cache, mut problems) =
            (Reader::new(&*self.files), self.cache(), Diagnostics::default());
        let sources = world.scene.sources.clone();
        let mut builder = LibraryBuilder::new(&mut reader, &sources, &mut cache, (*world.library).clone());
        for wanted in wanted {
            builder.link(wanted.kind, &wanted.written, wanted.span, &mut problems);
        }
        world.supply(Arc::new(builder.library));
        reads.files.append(&mut reader.reads.files);
        self.drop_unwanted_warnings(&mut problems, &sources);
        resolve(&problems, &sources)
    }

    fn cache(&self) -> std::sync::MutexGuard<'_, AssetCache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// In the order of their files and lines.
fn resolve(problems: &Diagnostics, sources: &Sources) -> Vec<Problem> {
    let mut sorted: Vec<&Diagnostic> = problems.iter().collect();
    sorted.sort_by_key(|problem| problem.span);
    sorted.into_iter().map(|problem| Problem::new(problem, sources)).collect()
}

impl Loaded {
    pub fn new(analysis: &Analysis, reads: Reads) -> Self {
        let problems = resolve(&analysis.problems, &analysis.sources);
        Self {
            scene: analysis.scene.clone(),
            problems,
            reads,
            files: analysis.outline.files.clone(),
            is_preview: false,
        }
    }

    #[cfg(feature = "desktop")]
    pub(super) fn as_preview(&self, scene: Arc<Scene>, reads: Reads) -> Self {
        Self { scene: Some(scene), reads, is_preview: true, ..self.clone() }
    }

    /// Whether it only shows a save early, and a whole load is still to come.
    pub fn is_preview(&self) -> bool {
        self.is_preview
    }

    #[cfg(feature = "desktop")]
    pub fn scene(&self) -> Option<&Arc<Scene>> {
        self.scene.as_ref()
    }

    /// Whether there is no error. There may be warnings.
    pub fn is_ok(&self) -> bool {
        self.scene.is_some()
    }

    /// The scene's own seed, unless that is `random`.
    #[cfg(feature = "desktop")]
    pub fn seed(&self) -> Option<u64> {
        self.scene.as_ref()?.seed
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// What the stage's line for this key says.
    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub fn stage_key(&self, key: Key) -> Option<&Expr> {
        let scene = self.scene.as_ref()?;
        let mut lines = scene.definition(STAGE).bindings().map(|id| scene.binding(id));
        lines.find(|binding| binding.target == Target::Key(key)).map(|binding| binding.expr.untranslated())
    }

    /// Whether it has talks or translations, of which only the whole game can tell some things.
    #[cfg(feature = "desktop")]
    pub fn has_texts_to_check(&self) -> bool {
        self.scene.as_ref().is_some_and(|scene| scene.strings.is_some() || !scene.code.talks.all().is_empty())
    }

    /// Whether any script has a `save` step.
    #[cfg(feature = "desktop")]
    pub fn may_save(&self) -> bool {
        let Some(scene) = &self.scene else { return false };
        let save = scene.vocabulary.step(crate::source::Name::exact("save")).map(|(id, _)| id);
        scene
            .code
            .nodes
            .iter()
            .any(|node| matches!(&node.op, crate::script::Op::Step(step, _) if Some(*step) == save))
    }

    /// What to watch for this load to go out of date.
    pub fn reads(&self) -> &Reads {
        &self.reads
    }

    /// The scene file and the files that it includes.
    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub fn files(&self) -> &[Arc<str>] {
        &self.files
    }
}
