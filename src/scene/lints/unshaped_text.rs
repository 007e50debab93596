//! A text in Arabic, Thai or an Indic script, with no font that can shape it.

use super::survey::{Survey, at_fault_for_all};
use crate::assets::Font;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::{Asset, DefId, Key, STAGE, Target};
use crate::script::{FileKind, Value, markup};

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let (scene, builtin) = (survey.scene, Font::builtin());
    let faults = at_fault_for_all(|| {
        (0..scene.definitions.len() as DefId).filter_map(|id| {
            let line = &scene.line(id, Key::Text)?.expr;
            let holder = if survey.may_have(id, Key::Font) { id } else { STAGE };
            let file = scene.constant(holder, Target::Key(Key::Font)).and_then(Value::as_text);
            let font = match file.and_then(|file| scene.library.get(FileKind::Font, file)) {
                Some(Asset::Font(font)) if !survey.may_change(holder, Key::Font) => Some(&**font),
                _ => (!survey.may_have(holder, Key::Font)).then_some(&builtin),
            };
            let text = markup::known_text(line);
            Some((line.span, font.and_then(|font| font.unshaped_word(&text)).map(str::to_owned)))
        })
    });
    for (span, word) in faults {
        let problem =
            Diagnostic::warning(span, format!("no font has `{word}`, so it will not come out right"));
        problems.push(problem.help("put a font for that script in `assets/`, and list it in `font`"));
    }
}
