//! The steps and models that scenes may use.

use std::sync::Arc;

use crate::scene::{Catalog, KEYS};
use crate::script::{Declaration, Vocabulary};
use crate::source::Name;
use crate::steps::Register;
use crate::view::{Model, Models};
use crate::world::{Routine, Step, Steps, rhai_functions};

/// The built-in steps, and whatever a program adds.
///
/// Hand it to [`Game::load`](crate::Game::load), or to `paperstage::main` for the whole command: `check`,
/// `help` and the language server then know the additions too. [`Step`] and [`Model`] have examples.
#[derive(Clone)]
pub struct Registry {
    pub(crate) catalog: Catalog,
    pub(crate) steps: Steps,
    pub(crate) models: Models,
}

impl Registry {
    /// The built-in steps and no models.
    pub fn new() -> Self {
        let catalog = Catalog {
            vocabulary: Arc::new(Vocabulary::new(KEYS)),
            models: Vec::new(),
            built_in_steps: 0,
            rhai_functions,
        };
        let mut registry = Self { catalog, steps: Steps::default(), models: Models::default() };
        crate::steps::register(&mut registry);
        registry.catalog.built_in_steps = registry.catalog.vocabulary.steps.len();
        registry
    }

    /// Adds a step. It wins over a built-in one of the same name, so a new release cannot take its place.
    pub fn step(&mut self, declaration: Declaration, step: impl Step) -> &mut Self {
        self.add(declaration, step);
        self
    }

    /// Adds a drawing for `model = NAME`, in place of any earlier one of that name.
    pub fn model(&mut self, name: &str, model: impl Model) -> &mut Self {
        self.catalog.models.push(name.to_owned());
        self.models.insert(Name::new(name), Arc::new(model));
        self
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl Register for Registry {
    fn add(&mut self, declaration: Declaration, step: impl Routine) {
        let id = Arc::make_mut(&mut self.catalog.vocabulary).add_step(declaration);
        self.steps.add(id, step);
    }
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Registry").finish_non_exhaustive()
    }
}
