//! Turns the dragging of an actor into an edit of its `x` and `y` or its `rotation`, which changes no other byte.

mod add;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::explain::{file_and_line, origin};
use super::scene_index::SceneIndex;
use crate::engine::Loader;
use crate::math::Vec2;
use crate::scene::outline::{NodeId, Setting};
use crate::scene::{Key, Scene};
use crate::source::{FileId, MemoryFiles, SourceFile, Span, fold};
use crate::syntax::{Snippet, Written, grammar};
use crate::world::{NONE, Slot, World};

/// A file's new contents.
#[derive(Debug)]
pub struct Rewrite {
    pub path: Arc<str>,
    pub bytes: Vec<u8>,
}

/// The files that put an actor `by` further on its plane, or why it stays. `loader` has the files as they are now.
pub fn drag(world: &World, slot: Slot, by: Vec2, loader: &Loader) -> Result<Vec<Rewrite>, String> {
    let inverse = world.parent_transform(slot).inverse().ok_or("its parent has been scaled to nothing")?;
    let by = inverse.vector(by);
    shift_keys(world, slot, &[(Key::X, by.x), (Key::Y, by.y)], loader)
}

/// The same for adding to its `rotation`.
pub fn turn(world: &World, slot: Slot, degrees: f64, loader: &Loader) -> Result<Vec<Rewrite>, String> {
    shift_keys(world, slot, &[(Key::Rotation, degrees)], loader)
}

fn shift_keys(
    world: &World,
    slot: Slot,
    shifts: &[(Key, f64)],
    loader: &Loader,
) -> Result<Vec<Rewrite>, String> {
    if let Some(copy) = world.actors.lineage(slot).find(|&slot| world.actors.copy.get(slot) != NONE) {
        return Err(format!("`{}` is a copy, and has no line of its own", world.path(copy)));
    }
    let index = SceneIndex::new(loader.analyse(&world.scene.path));
    refuse_changed(&index, &world.scene)?;
    let node = index.outline().nodes.iter().position(|node| node.path == world.definition(slot).path);
    let edits = edits(&index, node.ok_or("it is not declared in this scene's files")? as NodeId, shifts)?;

    let mut by_file: BTreeMap<FileId, Vec<(Span, String)>> = BTreeMap::new();
    edits.into_iter().for_each(|edit| by_file.entry(edit.0.file).or_default().push(edit));
    let rewrite = |(file, edits)| rewritten(index.analysis.sources.get(file), edits);
    let rewrites: Option<Vec<Rewrite>> = by_file.into_iter().map(rewrite).collect();
    let rewrites = rewrites.ok_or("the file's encoding cannot spell its name")?;
    refuse_broken(&rewrites, &world.scene.path, loader)?;
    Ok(rewrites)
}

fn refuse_changed(index: &SceneIndex, playing: &Scene) -> Result<(), String> {
    let is_same = |now: &SourceFile| {
        playing.sources.find(&now.path).is_some_and(|file| playing.sources.get(file).text == now.text)
    };
    match index.files().map(|file| index.analysis.sources.get(file)).find(|now| !is_same(now)) {
        Some(changed) => Err(format!("{} has changed on disk since it was loaded", changed.path)),
        None => Ok(()),
    }
}

/// TOML has ways to open a table that forbid adding to it, so the new files are checked before they are kept.
fn refuse_broken(rewrites: &[Rewrite], scene: &str, loader: &Loader) -> Result<(), String> {
    let new =
        rewrites.iter().fold(MemoryFiles::new(), |files, file| files.with(&file.path, file.bytes.clone()));
    let (analysis, _) = loader.under(Arc::new(new)).analyse(scene);
    match analysis.problems.iter().find(|problem| problem.severity == crate::diagnostic::Severity::Error) {
        Some(error) => Err(format!(
            "{} would have an error: {}",
            file_and_line(&analysis.sources, error.span),
            error.message
        )),
        None => Ok(()),
    }
}

/// New numbers for the actor's own lines, and new lines for those that it lacks or inherits.
fn edits(index: &SceneIndex, node: NodeId, shifts: &[(Key, f64)]) -> Result<Vec<(Span, String)>, String> {
    let (mut edits, mut added) = (Vec::new(), Vec::<(Key, Vec<String>)>::new());
    for (axis, &(key, shift)) in shifts.iter().enumerate().filter(|(_, (_, shift))| spelled(*shift) != "0") {
        let gives_it =
            |setting: &&Setting| setting.is(key) || key != Key::Rotation && setting.is(Key::Position);
        let Some(setting) = index.settings(node).filter(gives_it).last() else {
            added.push((key, vec![spelled(shift)]));
            continue;
        };
        let (key, at) = if setting.is(key) { (key, 0) } else { (Key::Position, axis) };
        let parts = parts(&setting.value);
        let (old, span) = parts
            .get(at)
            .filter(|_| parts.len() == if key == Key::Position { 2 } else { 1 })
            .and_then(number)
            .ok_or_else(|| {
                let (at, value) = origin(&index.analysis.sources, setting);
                format!("`{} = {value}` at {at} is an expression", setting.key.text)
            })?;
        if is_own(index, node, setting) {
            edits.push((span, spelled(old + shift)));
            continue;
        }
        if added.last().is_none_or(|(last, _)| *last != key) {
            added.push((key, parts.iter().map(|part| fold(part.text())).collect()));
        }
        added.last_mut().into_iter().for_each(|(_, parts)| parts[at] = spelled(old + shift));
    }
    edits.extend((!added.is_empty()).then(|| add::keys(index, node, &added)));
    Ok(edits)
}

fn is_own(index: &SceneIndex, node: NodeId, setting: &Setting) -> bool {
    let Span { file, start, .. } = setting.key.span;
    index
        .statement_at(file, start as usize)
        .is_some_and(|item| index.section(file, &item.path[..item.path.len() - 1]) == Some(node))
}

/// The items of `1`, `1, 2`, `(1, 2)` or `[1, 2]`.
fn parts(value: &Written) -> Vec<Snippet> {
    match value {
        Written::List(items, _) => items.iter().flat_map(parts).collect(),
        Written::Text(text, _) => {
            let text = text.trimmed();
            let inside = text
                .text()
                .strip_prefix(['(', '（', '['])
                .and_then(|rest| Some((rest.len(), rest.strip_suffix([')', '）', ']'])?.len())));
            let whole = text.text().len();
            grammar::split_list(
                &inside
                    .map_or(text.clone(), |(rest, length)| text.slice(whole - rest..whole - rest + length)),
            )
        }
    }
}

/// A plain number, and its place without any unit.
fn number(part: &Snippet) -> Option<(f64, Span)> {
    let part = part.trimmed();
    let digits =
        ["px", "deg", "°"].iter().find_map(|unit| part.text().strip_suffix(unit)).unwrap_or(part.text());
    let folded = fold(digits);
    let is_plain = folded.contains(|sign: char| sign.is_ascii_digit()) && !folded.starts_with('_');
    Some((folded.replace('_', "").parse().ok().filter(|_| is_plain)?, part.span_of(0..digits.len())))
}

fn spelled(number: f64) -> String {
    ((number * 1000.0).round() / 1000.0 + 0.0).to_string()
}

/// Each edit is encoded alone, so that the bytes between two of them are never decoded and encoded again.
fn rewritten(file: &SourceFile, mut edits: Vec<(Span, String)>) -> Option<Rewrite> {
    let mut bytes = file.rewritten(Span::default(), "")?;
    let length = bytes.len();
    edits.sort_by_key(|(span, _)| std::cmp::Reverse(*span));
    for (span, text) in edits {
        let (old, alone) = (file.original_range(span), file.rewritten(span, &text)?);
        let new = &alone[old.start..alone.len() - (length - old.end)];
        bytes.splice(old, new.iter().copied());
    }
    Some(Rewrite { path: file.path.clone(), bytes })
}
