//! Describes a live actor: what it is running, its keys and its vars, each with the line that it comes from.

use super::explain::file_and_line;
use crate::scene::{Key, Target};
use crate::script::Value;
use crate::source::Span;
use crate::world::{Slot, World};

/// A row is cut to so many characters, since no panel is wider.
const LONGEST: usize = 120;

/// One line of the inspector.
#[derive(Debug, PartialEq, Eq)]
pub struct Row {
    pub text: String,
    /// `FILE:LINE`; empty for a default.
    pub origin: String,
}

/// The actor's path, its running steps, and its keys and vars.
pub fn inspect(world: &World, slot: Slot) -> [Vec<Row>; 3] {
    let row = |(text, span): (String, Option<Span>)| Row {
        text: text
            .split_whitespace()
            .flat_map(|word| word.chars().chain([' ']))
            .take(LONGEST)
            .collect::<String>()
            .trim_end()
            .into(),
        origin: span.map(|span| file_and_line(&world.scene.sources, span)).unwrap_or_default(),
    };
    let path = vec![(world.path(slot), Some(world.definition(slot).word.span))];
    [path, steps(world, slot), values(world, slot)].map(|rows| rows.into_iter().map(row).collect())
}

fn steps(world: &World, slot: Slot) -> Vec<(String, Option<Span>)> {
    let spans = world.running_steps(slot).into_iter();
    spans.map(|span| (world.scene.sources.text(span).to_owned(), Some(span))).collect()
}

fn values(world: &World, slot: Slot) -> Vec<(String, Option<Span>)> {
    let definition = world.definition(slot);
    let bindings = || definition.bindings().map(|id| world.scene.binding(id));
    let row = |name: &str, value: &Value, target: Target| {
        let mut text = format!("{name} = ");
        world.write_value(value, &mut text);
        (
            text,
            bindings()
                .filter(|binding| binding.target.overlaps(target))
                .last()
                .map(|binding| binding.expr.span),
        )
    };
    let given =
        bindings().filter_map(|binding| if let Target::Key(key) = binding.target { Some(key) } else { None });
    let keys = [Key::X, Key::Y].into_iter().chain(given.filter(|key| !key.overlaps(Key::Position)));
    let vars = definition.vars.iter().zip(world.actors.vars.at(slot).iter());
    keys.map(|key| row(key.name(), &world.key(slot, key), Target::Key(key)))
        .chain(vars.map(|(var, value)| row(&format!("var.{}", var.text), value, Target::Var(var.name))))
        .collect()
}
