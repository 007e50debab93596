//! Lints: finds the forms that are legal but almost surely not what was meant, and gives the form that was.
//!
//! A lint never changes what a scene means, and when in doubt it says nothing: an author who has met one false alarm
//! reads the rest less closely. Each file here holds one kind of trap. Most read the [`Survey`], which works out once
//! who runs each line, what it writes and what types its values have. Every lint takes time in proportion to the
//! scene's size.

mod comments;
mod conditions;
mod dead_handlers;
mod dead_steps;
mod fields;
mod finishes;
mod hidden_names;
mod idle_keys;
mod inherited;
mod interface;
mod kinds;
mod live_keys;
mod number_signs;
mod options;
mod rhai_names;
mod space;
mod stray_text;
mod survey;
mod texts;
mod units;
mod unshaped_text;
mod wrong_actor;

pub use inherited::blame_heir;

use super::{Analysis, Catalog};
use survey::Survey;

/// Adds the traps of a scene to its problems. One that is sure to fail is an error, and takes the scene away.
///
/// `has_other_scenes` says whether the game may have further scenes. Globals and travellers come from those, so less
/// is certain with them. It is called only when a finding depends on it.
pub fn check(analysis: &mut Analysis, catalog: &Catalog, has_other_scenes: &dyn Fn() -> bool) {
    let Analysis { sources, problems, outline, names, scene, read_as_text, data, .. } = analysis;
    // These need no scene, and may well explain why there is none.
    comments::check(outline, sources, names, &catalog.vocabulary, problems);
    number_signs::check_keys(outline, &catalog.vocabulary, problems);
    fields::check(data, sources, &|| !data.has_unseen_writers && !has_other_scenes(), problems);
    let Some(checked) = scene.as_deref() else { return };

    let survey = Survey::new(checked, outline, names, catalog.built_in_steps, has_other_scenes);
    kinds::check(&survey, problems);
    hidden_names::check(&survey, problems);
    conditions::check(&survey, problems);
    live_keys::check(&survey, problems);
    wrong_actor::check(&survey, problems);
    idle_keys::check(&survey, problems);
    interface::check(&survey, problems);
    dead_handlers::check(&survey, problems);
    dead_steps::check(&survey, problems);
    number_signs::check(&survey, problems);
    options::check(&survey, problems);
    texts::check(&survey, problems);
    unshaped_text::check(&survey, problems);
    space::check(&survey, problems);
    units::check(&survey, problems);
    stray_text::check(&survey, read_as_text, problems);
    rhai_names::check(&survey, catalog, problems);
    drop(survey);
    if problems.has_errors() {
        *scene = None;
    }
}
