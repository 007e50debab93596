//! Checks a scene file and all that it reaches.

use std::sync::Arc;

use super::globals::Globals;
use super::outline::{self, Outline, Words};
use super::settings::Settings;
use super::shapes::DataFacts;
use super::{
    AssetCache, KEYS, Library, LibraryBuilder, Scene, TravellerSection, TravellerSections, checks,
    definition, limits, names, sections, sheets,
};
use crate::diagnostic::Diagnostics;
use crate::script::{Compiler, Names, ReadAsText, Reference, Value, Vocabulary};
use crate::source::{Name, NameMap, Reader, Sources};

/// What a program has registered, which scenes are checked against.
#[derive(Clone, Debug)]
pub struct Catalog {
    pub vocabulary: Arc<Vocabulary>,
    /// The names of the models.
    pub models: Vec<String>,
    /// How many of the first steps are the engine's own.
    pub built_in_steps: usize,
    /// Gives the names of the functions in Rhai's library, which is made only for a game that needs it.
    pub rhai_functions: fn() -> &'static [String],
}

/// All that is known about a scene file, however broken it is.
#[derive(Debug)]
pub struct Analysis {
    pub sources: Sources,
    pub problems: Diagnostics,
    pub outline: Outline,
    pub names: Names,
    /// Every name that was understood, in keys and in values.
    pub references: Vec<Reference>,
    /// The values that became text because they were no valid expression.
    pub read_as_text: Vec<ReadAsText>,
    /// The tables, and the fields that are taken from records.
    pub data: DataFacts,
    /// The texts that players read.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage strings` and `check`"))]
    pub readable: Vec<crate::script::phrase::Readable>,
    pub played_talks: Vec<Name>,
    pub unplayed_talks: super::talks::UnplayedTalks,
    /// There is one only if there is no error.
    pub scene: Option<Arc<Scene>>,
}

impl Analysis {
    /// Reads and checks the scene at this path from the game's root, with the sections that travellers bring from other scenes.
    pub fn with_travellers(
        path: &str,
        sections_brought: Arc<[TravellerSection]>,
        catalog: &Catalog,
        reader: &mut Reader<'_>,
        cache: &mut AssetCache,
    ) -> Self {
        let vocabulary = &catalog.vocabulary;
        let (mut sources, mut problems) = (Sources::default(), Diagnostics::default());
        let mut outline = read_outline(path, vocabulary, reader, &mut sources, &mut problems);
        let travellers = TravellerSections::import(
            sections_brought,
            &mut outline,
            vocabulary,
            &mut sources,
            |home, sources| read_outline(home, vocabulary, reader, sources, &mut problems),
        );
        let rhai = super::rhai::read(&outline, reader, &mut sources, &mut problems);
        let plans = super::maps::Plans::read(&outline, reader, &mut sources, &mut problems);
        let strings = super::Strings::read(&outline, reader, &mut sources, &mut problems);
        let mut names = names::collect(&outline, vocabulary);
        plans.add_names(&outline, vocabulary, &mut names);
        travellers.add_names(&mut names);
        let default_images = definition::default_images(&outline, reader);

        let builder = std::cell::RefCell::new(LibraryBuilder::new(
            reader,
            &sources,
            cache,
            Library::after(plans.pixel_bytes),
        ));
        let mut linker = &builder;
        let mut compiler = Compiler::new(vocabulary, &names, &sources, &mut linker, &mut problems);
        compiler.use_rhai(rhai);
        let strings = strings.map(|(strings, reference)| {
            compiler.phrases.are_looked_up = true;
            compiler.references.push(reference);
            strings.link_images(compiler.linker, compiler.problems);
            Arc::new(strings)
        });
        if let Some(span) = limits::first_too_many(&outline, vocabulary) {
            compiler.refuse_parts(span);
        }
        let mut settings = Settings::new(&outline, &catalog.models);
        let globals = Globals::compile(&mut settings, &mut compiler);
        let known = globals.start_values(&settings.bindings);
        let (rate, seed) = sections::clock(&mut settings, &mut compiler, &known);
        sheets::declare(&outline, &mut compiler, &known, &builder);
        sections::scripts(&outline, &mut compiler);
        let talks = compiler.talks(&outline.talks);
        let actions = sections::actions(&outline, &mut compiler);
        let mut definitions =
            definition::all(&mut settings, &mut compiler, &default_images, sheets::Rigs::new(known.clone()));
        let maps = plans.lay_out(&outline, &mut definitions, &settings.bindings, &known, &mut compiler);
        let read_as_text = std::mem::take(&mut compiler.read_as_text);
        let readable = std::mem::take(&mut compiler.phrases.readable);
        let (mut code, references) = compiler.finish();
        let (played_talks, unplayed_talks) = super::talks::settle(&mut code, talks, &mut problems);
        let builder = builder.into_inner();
        let sources = builder.tables.sources.unwrap_or_else(|| sources.clone());
        globals.fingerprint_their_users(&mut settings.bindings);

        let default = |key: &crate::script::KeyDeclaration| vocabulary.constant(key.default, key.kind);
        let mut by_name = NameMap::default();
        for (id, definition) in definitions.iter().enumerate().skip(1) {
            by_name.entry(definition.word.name).or_insert(id as u32);
        }
        let Settings { bindings, handlers, needs, .. } = settings;
        let scene = Scene {
            path: outline.files.first().cloned().unwrap_or_else(|| path.into()),
            sources: sources.clone(),
            vocabulary: vocabulary.clone(),
            by_path: definitions
                .iter()
                .enumerate()
                .map(|(id, definition)| (definition.path, id as u32))
                .collect(),
            library: Arc::new(builder.library),
            defaults: KEYS.iter().map(|key| default(key).unwrap_or(Value::None)).collect(),
            hears_clips: sheets::are_heard(&references, vocabulary),
            interface: super::InterfaceUse::of(&definitions, &references, vocabulary),
            is_sketch: !outline.has_stage,
            by_name,
            travellers,
            maps,
            strings,
            code,
            definitions,
            bindings,
            handlers,
            globals: globals.lines,
            global_kinds: globals.kinds,
            actions,
            rate,
            seed,
        };
        if limits::check(&scene, &known, &mut problems) {
            checks::check(&scene, &outline, &needs, &mut problems);
            sheets::check(&scene, &outline, &mut problems);
        }
        let data = match names.has_records.get() == Some(&true) {
            true => DataFacts::of(&scene, &globals.folded, builder.tables.loaded),
            false => DataFacts::default(),
        };
        let scene = (!problems.has_errors()).then(|| Arc::new(scene));
        Self {
            sources,
            problems,
            outline,
            names,
            references,
            read_as_text,
            data,
            readable,
            played_talks,
            unplayed_talks,
            scene,
        }
    }
}

/// Reads a scene file and its includes, and neither compiles them nor loads their assets.
pub fn read_outline(
    path: &str,
    vocabulary: &Vocabulary,
    reader: &mut Reader<'_>,
    sources: &mut Sources,
    problems: &mut Diagnostics,
) -> Outline {
    let words = Words {
        knows: &|word| vocabulary.knows(word),
        key: &|name| vocabulary.key(name).map_or(name, |(_, key)| Name::exact(key.names.first())),
        event: &|name| vocabulary.event(name).map_or(name, |(_, event)| Name::exact(event.names.first())),
    };
    outline::build(path, reader, sources, &words, problems)
}
