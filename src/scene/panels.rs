//! Checks that an actor's `slice` exists, and that its `scroll` has something to move.

use super::{Asset, DefId, Key, Scene};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::script::{Expr, FileKind};
use crate::source::Name;

pub fn check(scene: &Scene, id: DefId, problems: &mut Diagnostics) {
    let given = |key: Key| scene.line(id, key).map(|line| &line.expr);
    if let (Some(scroll), None) = (given(Key::Scroll), given(Key::Tile)) {
        problems.push(
            Diagnostic::warning(scroll.span, "`scroll` moves only a tiled image").help("add `tile = true`"),
        );
    }
    let Some((span, name)) = given(Key::Slice).and_then(|slice| Some((slice.span, text(slice)?))) else {
        return;
    };
    let asset = |key, kind| scene.library.get(kind, text(given(key)?)?);
    let sheet = match (asset(Key::Sheet, FileKind::Sheet), asset(Key::Image, FileKind::Image)) {
        (Some(Asset::Sheet(sheet)), _) => Some(sheet),
        (None, Some(Asset::Image(image))) if given(Key::Sheet).is_none() => {
            scene.library.shelf.brought_by(image)
        }
        _ => return,
    };
    let known = sheet.into_iter().flat_map(|sheet| &sheet.slices).map(|slice| &*slice.name);
    if known.clone().all(|known| Name::new(known) != Name::new(name)) {
        let help = "slices come from Aseprite; for the rim of a plain image, write `nine_slice = 8`";
        let problem = Diagnostic::error(span, format!("this image has no slice `{name}`")).help(help);
        problems.push(problem.suggest(name, known));
    }
}

fn text(expr: &Expr) -> Option<&str> {
    expr.as_constant()?.as_text()
}
