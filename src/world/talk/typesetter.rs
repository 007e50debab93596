//! Places the shapes of the built-in box: the line, its choices, and the backlog.

use std::ops::Range;
use std::sync::Arc;

use super::words::{CLOSE, LOG, SKIP, box_word};
use super::{Control, Ink, Prompt, Remark, Shape};
use crate::math::{Rect, Vec2};
use crate::scene::Key;
use crate::script::Value;
use crate::world::effects::Effects;
use crate::world::shared_keys::{LaidOutText, SharedKeys};
use crate::world::stage::{ROOT, Stage};

/// The least size of letters at which Chinese can be read.
pub const LEAST_EM: f64 = 12.0;

pub struct Typesetter<'a> {
    pub stage: &'a mut Stage,
    pub effects: &'a mut Effects,
    pub size: Vec2,
    pub em: f64,
    /// The latest words, whose script the box's own words follow where the stage names no language.
    pub said: String,
    pub shapes: Vec<Shape>,
}

impl Typesetter<'_> {
    /// So many `em`, in whole pixels.
    fn ems(&self, count: f64) -> f64 {
        (self.em * count).round()
    }

    fn small(&self) -> f64 {
        self.ems(0.7).max(LEAST_EM)
    }

    /// A text in the stage's font, just as an actor with `markup = true` would show it.
    fn text(&mut self, text: &Arc<str>, size: f64, wrap: Option<f64>) -> Arc<LaidOutText> {
        let mut keys = SharedKeys::default();
        keys.put(Key::Text, Some(Value::Text(text.clone())));
        keys.put(Key::FontSize, Some(Value::Number(size)));
        keys.put(Key::Markup, Some(Value::Flag(true)));
        let span = self.stage.definition(ROOT).word.span;
        self.stage.resolve_keys(self.effects, &mut keys, wrap.map(|width| width.max(size)), span);
        keys.look.text.unwrap_or_else(|| Arc::new(LaidOutText::plain("", size, 0)))
    }

    /// The box with its line, speaker and buttons. Gives the height above which it leaves room.
    pub fn line(&mut self, prompt: &Prompt) -> f64 {
        let (margin, padding) = (self.ems(0.5), self.ems(0.7));
        let width = (self.size.x - 2.0 * margin).min(self.ems(44.0));
        let (left, bottom) = (((self.size.x - width) / 2.0).round(), self.size.y - margin);
        if prompt.is_bare_question() {
            self.buttons(Vec2::new(left + width, bottom));
            return bottom - self.ems(1.4);
        }
        let least = self.ems(5.6).min((self.size.y * 0.36).round());
        let side = if prompt.portrait.is_some() { least - padding } else { 0.0 };
        let indent = if side > 0.0 { side + padding + (padding / 2.0).round() } else { self.ems(1.0) };
        let wrap = width - indent - self.ems(1.4);
        // A long line makes the box taller, and then the letters smaller.
        let most = self.size.y * if prompt.offers.is_empty() { 0.8 } else { 0.5 } - 2.0 * padding;
        let mut size = self.em;
        let mut words = self.text(&prompt.words.text, size, Some(wrap));
        while words.layout.size().y > most && size > LEAST_EM * 0.75 {
            size = (size * 0.85).floor();
            words = self.text(&prompt.words.text, size, Some(wrap));
        }
        let height = least.max((words.layout.size().y + 2.0 * padding).ceil());
        let panel = Rect::new(Vec2::new(left, bottom - height), Vec2::new(width, height));
        self.shapes.push(Shape::Panel(panel));
        if let Some(portrait) = prompt.portrait {
            let corner = panel.min + Vec2::ONE * (padding / 2.0).round();
            self.shapes.push(Shape::Portrait(Rect::new(corner, Vec2::ONE * side), portrait));
        }
        self.shapes.push(Shape::Text(words, panel.min + Vec2::new(indent, padding), Ink::Line));
        if prompt.offers.is_empty() {
            self.shapes.push(Shape::GoOn(panel.max - Vec2::new(self.ems(0.8), self.ems(0.8))));
        }
        if let Some(speaker) = &prompt.speaker {
            let name = self.text(&speaker.text, self.ems(0.9).max(LEAST_EM), None);
            let inset = Vec2::new(self.ems(0.6), self.ems(0.1));
            let plate = name.layout.size() + inset * 2.0;
            let corner = Vec2::new(left + indent - inset.x, (panel.min.y + self.ems(0.35) - plate.y).round());
            self.shapes.push(Shape::NamePlate(Rect::new(corner, plate)));
            self.shapes.push(Shape::Text(name, corner + inset, Ink::Speaker));
        }
        self.buttons(Vec2::new(panel.max.x, panel.min.y - self.ems(0.2)));
        panel.min.y - self.ems(1.6)
    }

    /// Skip and Log, in a row whose bottom right is at `corner`.
    fn buttons(&mut self, corner: Vec2) {
        let left = self.word_button(SKIP, Control::Skip, corner);
        self.word_button(LOG, Control::Log, Vec2::new(left - self.ems(0.3), corner.y));
    }

    /// Gives its left edge.
    fn word_button(&mut self, word: [&'static str; 3], control: Control, bottom_right: Vec2) -> f64 {
        let label = self.text(&box_word(self.stage, word, &self.said), self.small(), None);
        let inset = Vec2::new(self.ems(0.6), self.ems(0.12));
        let size = label.layout.size() + inset * 2.0;
        let size = Vec2::new(size.x.ceil(), size.y.ceil());
        let corner = bottom_right - size;
        self.shapes.extend([
            Shape::Button(Rect::new(corner, size), control),
            Shape::Text(label, corner + inset, Ink::On(control)),
        ]);
        corner.x
    }

    /// The choices, in a column that ends at `bottom`. Those that do not fit are on further pages.
    pub fn offers(&mut self, prompt: &Prompt, bottom: f64) -> Range<usize> {
        if prompt.offers.is_empty() {
            return 0..0;
        }
        let (inset, gap) = (Vec2::new(self.ems(1.4), self.ems(0.22)), self.ems(0.25));
        let widest = (self.size.x - self.ems(4.0)).min(self.ems(32.0)) - 2.0 * inset.x;
        let mut labels = Vec::new();
        for offer in &prompt.offers {
            let label = self.text(&offer.words.text, self.em, None);
            let is_wide = label.layout.size().x > widest;
            labels.push(if is_wide { self.text(&offer.words.text, self.em, Some(widest)) } else { label });
        }
        let longest =
            labels.iter().map(|label| label.layout.size().x).fold(self.ems(9.0).min(widest), f64::max);
        let width = longest.ceil() + 2.0 * inset.x;
        let heights: Vec<f64> =
            labels.iter().map(|label| label.layout.size().y.ceil() + 2.0 * inset.y).collect();
        let (shown, tallest) =
            page_with(prompt.selected, heights.iter().map(|height| height + gap), bottom - gap);
        let (left, top) = (((self.size.x - width) / 2.0).round(), bottom - tallest);
        let mut corner = Vec2::new(left, top);
        for at in shown.clone() {
            self.shapes.extend([
                Shape::Button(Rect::new(corner, Vec2::new(width, heights[at])), Control::Offer(at)),
                Shape::Text(labels[at].clone(), corner + inset, Ink::On(Control::Offer(at))),
            ]);
            corner.y += heights[at] + gap;
        }
        let column =
            Rect { min: Vec2::new(left + width + gap, top), max: Vec2::new(self.size.x, bottom - gap) };
        self.arrows(column, shown.start > 0, shown.end < labels.len());
        shown
    }

    /// The buttons that scroll, at the top and the bottom of a column.
    fn arrows(&mut self, column: Rect, has_earlier: bool, has_later: bool) {
        let size = Vec2::ONE * self.ems(1.5).min(column.size().y / 2.0);
        let lower = Vec2::new(column.min.x, column.max.y - size.y);
        self.shapes.extend(has_earlier.then(|| Shape::Button(Rect::new(column.min, size), Control::Earlier)));
        self.shapes.extend(has_later.then(|| Shape::Button(Rect::new(lower, size), Control::Later)));
    }

    /// As many remarks as fit, from the bottom up.
    pub fn backlog<'r>(&mut self, latest_first: impl Iterator<Item = &'r Remark>, has_later: bool) {
        let (margin, padding) = (self.ems(0.5), self.ems(0.8));
        let size = Vec2::new((self.size.x - 2.0 * margin).min(self.ems(44.0)), self.size.y - 2.0 * margin);
        let panel = Rect::new(Vec2::new(((self.size.x - size.x) / 2.0).round(), margin), size);
        self.shapes.extend([Shape::Shade, Shape::Panel(panel)]);
        let title = self.text(&box_word(self.stage, LOG, &self.said), self.em, None);
        let top = panel.min.y + self.ems(0.5) + title.layout.size().y.ceil() + self.ems(0.3);
        self.shapes.push(Shape::Text(title, panel.min + Vec2::new(padding, self.ems(0.5)), Ink::Speaker));
        self.word_button(CLOSE, Control::Close, Vec2::new(panel.max.x - padding, top - self.ems(0.3)));

        let (left, wrap) = (panel.min.x + padding, size.x - 2.0 * padding - self.ems(2.0));
        let (mut bottom, mut has_earlier) = (panel.max.y - padding, false);
        for (place, remark) in latest_first.enumerate() {
            let indent = if remark.is_answer { self.ems(1.5) } else { 0.0 };
            let words = self.text(&remark.words.text, self.ems(0.85).max(LEAST_EM), Some(wrap - indent));
            let name = remark.speaker.as_ref().map(|name| self.text(&name.text, self.small(), None));
            let words_top = bottom - words.layout.size().y.ceil();
            let name_top = words_top - name.as_ref().map_or(0.0, |name| name.layout.size().y.ceil());
            has_earlier = name_top < top && place > 0;
            if has_earlier {
                break;
            }
            let ink = if remark.is_answer { Ink::Answer } else { Ink::Remark };
            self.shapes.push(Shape::Text(words, Vec2::new(left + indent, words_top), ink));
            self.shapes.extend(name.map(|name| Shape::Text(name, Vec2::new(left, name_top), Ink::Speaker)));
            bottom = name_top - self.ems(0.45);
        }
        let right = panel.max - Vec2::ONE * padding;
        self.arrows(
            Rect { min: Vec2::new(right.x - self.ems(1.5), top), max: right },
            has_earlier,
            has_later,
        );
    }
}

/// Parts rows into pages that fit the room. Gives the page with one of them, and the height of the tallest page.
fn page_with(wanted: usize, heights: impl Iterator<Item = f64>, room: f64) -> (Range<usize>, f64) {
    let (mut page, mut start, mut filled, mut tallest) = (0..0, 0, 0.0, 0.0_f64);
    for (at, height) in heights.enumerate() {
        if at > start && filled + height > room {
            (start, filled) = (at, 0.0);
        }
        filled += height;
        tallest = tallest.max(filled);
        if start <= wanted {
            page = start..at + 1;
        }
    }
    (page, tallest)
}
