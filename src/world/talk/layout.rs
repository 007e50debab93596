//! Lays out the built-in box and the backlog.
//!
//! What the pointer can reach is game state, so this is done in the world and not in the view. The result is a list
//! of shapes for the view to colour, and is kept until what it shows changes. Every measure is in `em`, the size of
//! the letters, which follows the stage's size; so the box looks alike on every stage.

use std::ops::Range;
use std::sync::Arc;

use super::typesetter::{LEAST_EM, Typesetter};
use super::{Portrait, Talk, Ticket};
use crate::math::{Rect, Vec2};
use crate::scene::Key;
use crate::script::Value;
use crate::world::effects::Effects;
use crate::world::shared_keys::LaidOutText;
use crate::world::stage::{ROOT, Stage};

/// Something that the pointer can press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Offer(usize),
    /// The choices or remarks that do not fit.
    Earlier,
    Later,
    Log,
    Skip,
    Close,
}

/// What a text is, which gives it its colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    /// The line that is being revealed.
    Line,
    Speaker,
    Remark,
    Answer,
    On(Control),
}

/// One thing to draw, in stage pixels.
pub enum Shape {
    /// Dims all the picture.
    Shade,
    Panel(Rect),
    NamePlate(Rect),
    Button(Rect, Control),
    Text(Arc<LaidOutText>, Vec2, Ink),
    Portrait(Rect, Portrait),
    /// Shows once the line has appeared, to say that `ok` goes on.
    GoOn(Vec2),
}

/// All that a layout was made for.
#[derive(Clone, Copy, PartialEq)]
struct Occasion {
    prompt: Option<Ticket>,
    scrolled: Option<usize>,
    stage_size: Vec2,
    font: u64,
    library: usize,
}

pub struct BoxLayout {
    pub em: f64,
    /// From the back to the front.
    pub shapes: Vec<Shape>,
    /// The offers that have room.
    pub offers: Range<usize>,
    occasion: Occasion,
}

impl BoxLayout {
    pub fn control_at(&self, point: Vec2) -> Option<Control> {
        self.shapes.iter().rev().find_map(|shape| match shape {
            Shape::Button(area, control) if area.contains(point) => Some(*control),
            _ => None,
        })
    }

    pub fn has(&self, control: Control) -> bool {
        self.shapes.iter().any(|shape| matches!(shape, Shape::Button(_, own) if *own == control))
    }
}

impl Talk {
    /// Brings the layout up to date. An author's own box needs none, but has the same backlog.
    pub fn lay_out(&mut self, stage: &mut Stage, effects: &mut Effects, is_built_in: bool) {
        let prompt = self.prompts.front().filter(|_| is_built_in);
        if prompt.is_none() && self.backlog.scrolled.is_none() {
            self.layout = None;
            return;
        }
        let size = stage.stage_size();
        let occasion = Occasion {
            prompt: prompt.map(|prompt| prompt.ticket),
            scrolled: self.backlog.scrolled,
            stage_size: size,
            font: stage.shared_keys(ROOT).get(Key::Font).map_or(0, Value::fingerprint),
            library: Arc::as_ptr(&stage.library).addr(),
        };
        let shows_selected = |layout: &BoxLayout| {
            layout.offers.is_empty() || prompt.is_none_or(|prompt| layout.offers.contains(&prompt.selected))
        };
        if self.layout.as_ref().is_some_and(|layout| layout.occasion == occasion && shows_selected(layout)) {
            return;
        }
        let em = (size.x / 30.0).min(size.y / 24.0).round().max(LEAST_EM);
        let said = self.prompts.front().map(|prompt| &prompt.words).into_iter();
        let said = said.chain(self.backlog.latest_first().take(8).map(|remark| &remark.words));
        let said: String = said.map(|phrase| &*phrase.text).collect();
        let mut setter = Typesetter { stage, effects, size, em, said, shapes: Vec::new() };
        let mut offers = 0..0;
        match (self.backlog.scrolled, prompt) {
            (Some(scrolled), _) => setter.backlog(self.backlog.latest_first().skip(scrolled), scrolled > 0),
            (None, Some(prompt)) => {
                let top = setter.line(prompt);
                offers = setter.offers(prompt, top);
            }
            (None, None) => {}
        }
        self.layout = Some(Arc::new(BoxLayout { em, shapes: setter.shapes, offers, occasion }));
    }
}
