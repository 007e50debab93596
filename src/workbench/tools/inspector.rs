//! Selecting and dragging an actor during a pause, and the panel that describes it.

use super::{is_down, pick, was_pressed};
use crate::diagnostic::printable;
use crate::engine::Game;
use crate::ide::{self, Row};
use crate::math::{Affine, Color, Rect, Vec2};
use crate::workbench::host::Host;
use crate::workbench::live::LiveGame;
use crate::workbench::painter::{ACCENT, PLAIN, Painter, QUIET, SHADE};
use crate::world::{Input, Look, ROOT, Slot, World};

const REFUSAL: Color = Color::rgba(255, 190, 110, 255);

/// A mouse that moves fewer frame pixels than this is clicking.
const DRAG_THRESHOLD: f64 = 3.0;
/// In pixels of an ordinary screen.
const WIDEST: f64 = 380.0;
const PADDING: f64 = 8.0;

#[derive(Default)]
pub struct Inspector {
    drag: Option<Drag>,
    /// Why the last drag was not written.
    refusal: Option<String>,
}

/// The mouse's hold on the selected actor.
#[derive(Clone, Copy)]
struct Drag {
    from: Vec2,
    to: Vec2,
    has_moved: bool,
    /// Whether it was selected before, so that a mere click goes on to the next actor.
    was_selected: bool,
    /// Whether it turns the actor, rather than moving it.
    turns: bool,
}

impl Drag {
    /// How far the actor has been dragged on its plane, in whole pixels.
    fn shift(self, world: &World, slot: Slot) -> Vec2 {
        let shift = pick::on_plane(world, slot, self.to) - pick::on_plane(world, slot, self.from);
        Vec2::new(shift.x.round(), shift.y.round())
    }

    /// How far it has been dragged round its own position, in whole degrees of its `rotation`.
    fn degrees(self, world: &World, slot: Slot) -> f64 {
        let angle = |mouse: Vec2| {
            world.in_parent(slot, pick::on_plane(world, slot, mouse) - world.world_position(slot)).angle()
        };
        ((angle(self.to) - angle(self.from) + 180.0).rem_euclid(360.0) - 180.0).round()
    }
}

/// A part of a doll: a picture or a shape that hangs from another by something other than its middle.
fn is_limb(world: &World, slot: Slot) -> bool {
    let (look, parent) = (world.look(slot), world.actors.parent.get(slot));
    let is_part = |look: &Look| !look.is_blank() && look.text.is_none() && !look.is_panel;
    let is_on_a_doll = parent != ROOT && (look.attach.is_some() || is_part(world.look(parent)));
    is_on_a_doll && is_part(look) && world.extent(slot).centre() != Vec2::ZERO
}

impl Inspector {
    /// Lets go, as when the game plays on.
    pub fn release(&mut self) {
        *self = Self::default();
    }

    /// The mouse on the stage, which has `scale` frame pixels to a pixel. Says whether there is something new to draw.
    pub fn point(&mut self, input: &Input, live: &mut LiveGame, scale: f64, host: &mut dyn Host) -> bool {
        let Some((game, timeline)) = live.parts() else { return false };
        let (world, mouse) = (&game.state().world, input.mouse());
        let mut selected = timeline.selected().and_then(|identity| pick::find(world, identity));
        let mut select = |slot: Option<Slot>| timeline.select(slot.map(|slot| world.identity(slot)), game);
        let clicks = was_pressed(input, "mouse.left");
        if clicks {
            let was_selected = selected.is_some_and(|slot| pick::under(world, mouse).contains(&slot));
            if !was_selected {
                selected = pick::pick(world, mouse, None);
                select(selected);
            }
            let turns = selected.is_some_and(|slot| is_limb(world, slot)) != is_down(input, "shift");
            *self = Self {
                drag: Some(Drag { from: mouse, to: mouse, has_moved: false, was_selected, turns }),
                refusal: None,
            };
        }
        let (Some(drag), Some(slot)) = (&mut self.drag, selected) else { return clicks };
        let mouse_moved = std::mem::replace(&mut drag.to, mouse) != mouse;
        drag.has_moved |= (mouse - drag.from).length() * scale >= DRAG_THRESHOLD;
        match self.drag.take_if(|_| !is_down(input, "mouse.left")) {
            None => return clicks || mouse_moved,
            Some(drag) if drag.has_moved => self.refusal = write(game, slot, drag, host).err(),
            Some(drag) if drag.was_selected => select(pick::pick(world, mouse, selected)),
            Some(_) => {}
        }
        true
    }

    /// From the selected actor's coordinates to its plane's, where the mouse has it now.
    pub fn place(&self, world: &World, slot: Slot) -> Affine {
        match self.drag.filter(|drag| drag.has_moved) {
            Some(drag) if drag.turns => {
                let (outer, pivot) = (world.parent_transform(slot), world.actors.position.get(slot));
                let turn = Affine::new(pivot, drag.degrees(world, slot), Vec2::ONE).shifted(-pivot);
                outer.inverse().map_or(outer, |back| outer * turn * back) * world.transform(slot)
            }
            Some(drag) => Affine::translation(drag.shift(world, slot)) * world.transform(slot),
            None => world.transform(slot),
        }
    }

    /// Draws the panel below `top`, on the side away from the actor, whose middle is at `actor_x`.
    pub fn draw(&self, painter: &mut Painter<'_>, world: &World, slot: Slot, top: f64, actor_x: f64) {
        let (frame, padding, line) = (painter.frame_size(), PADDING * painter.unit, painter.line_height());
        let most = (WIDEST * painter.unit).min(frame.x * 0.6) - 2.0 * padding;
        let mut rows = self.rows(painter, world, slot, most);
        let most_rows = ((frame.y - top - 2.0 * padding) / line).max(2.0) as usize;
        if rows.len() > most_rows {
            let text = format!("and {} more", rows.len() - most_rows + 1);
            rows.splice(most_rows - 1.., [(Row { text, origin: String::new() }, QUIET)]);
        }
        let needed = rows
            .iter()
            .map(|(row, _)| painter.width_of(&row.text) + 2.0 * padding + painter.width_of(&row.origin));
        let width = needed.fold(0.0, f64::max).min(most);
        let size = Vec2::new(width, rows.len() as f64 * line) + Vec2::ONE * 2.0 * padding;
        let corner = Vec2::new(if actor_x < frame.x / 2.0 { frame.x - size.x } else { 0.0 }, top);
        painter.fill(Rect { min: corner, max: corner + size }, SHADE);
        for (at, (Row { text, origin }, color)) in rows.iter().enumerate() {
            let start = corner + Vec2::new(padding, padding + at as f64 * line);
            let taken = if origin.is_empty() { 0.0 } else { painter.width_of(origin) + padding };
            painter.write(origin, start + Vec2::new(width - taken + padding, 0.0), QUIET);
            let fits = fitting(painter, text, width - taken);
            let shown = if fits == text.len() {
                text.clone()
            } else {
                format!("{}…", &text[..fitting(painter, text, width - taken - 2.0 * padding)])
            };
            painter.write(&shown, start, *color);
        }
    }

    fn rows(&self, painter: &mut Painter<'_>, world: &World, slot: Slot, width: f64) -> Vec<(Row, Color)> {
        let [path, steps, values] = ide::inspect(world, slot);
        let shown = |color: Color, mark: &'static str| {
            move |Row { text, origin }| {
                let origin = printable(origin.strip_prefix("scenes/").unwrap_or(&origin)).to_string();
                (Row { text: format!("{mark}{}", printable(&text)), origin }, color)
            }
        };
        let mut rows: Vec<(Row, Color)> = path.into_iter().map(shown(ACCENT, "")).collect();
        let refusal =
            self.refusal.as_ref().map(|why| format!("Not moved: {}", printable(why))).unwrap_or_default();
        let mut rest = refusal.as_str();
        while !rest.is_empty() {
            let fits = fitting(painter, rest, width).max(rest.ceil_char_boundary(1));
            let end = rest[..fits].rfind(' ').filter(|&space| space > 0 && fits < rest.len()).unwrap_or(fits);
            rows.push((Row { text: rest[..end].to_owned(), origin: String::new() }, REFUSAL));
            rest = rest[end..].trim_start();
        }
        rows.extend(
            steps.into_iter().map(shown(ACCENT, "» ")).chain(values.into_iter().map(shown(PLAIN, ""))),
        );
        rows
    }
}

/// How many bytes from the start of a text fit in a width.
fn fitting(painter: &mut Painter<'_>, text: &str, width: f64) -> usize {
    if painter.width_of(text) <= width {
        return text.len();
    }
    let starts: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
    let count = starts.partition_point(|&end| painter.width_of(&text[..end]) <= width);
    starts.get(count.saturating_sub(1)).copied().unwrap_or(0)
}

/// Writes the actor's new place to its file, which is then reloaded as after any edit.
fn write(game: &Game, slot: Slot, drag: Drag, host: &mut dyn Host) -> Result<(), String> {
    let world = &game.state().world;
    let files = if drag.turns {
        ide::turn(world, slot, drag.degrees(world, slot), game.loader())
    } else {
        ide::drag(world, slot, drag.shift(world, slot), game.loader())
    };
    for file in files? {
        host.write_file(&file.path, &file.bytes)
            .map_err(|error| format!("cannot write {}: {error}", file.path))?;
    }
    Ok(())
}
