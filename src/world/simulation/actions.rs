//! What this tick's input means for the scene's actions: whether, in which order, and where.

use super::Simulation;
use crate::math::Vec2;
use crate::script::Button;
use crate::source::Name;
use crate::world::input::Input;

/// The action of a `click`.
pub const MOUSE_LEFT: Name = Name::exact("mouse.left");

/// When in a tick something was pressed or released.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// Its place among the input's strokes. All that has no order shares the number after the last.
    pub number: usize,
    /// Where the mouse was then.
    pub mouse: Vec2,
}

impl Simulation {
    /// The buttons of an action, or the button of that name.
    pub fn buttons(&self, action: Name) -> impl Iterator<Item = Button> + Clone {
        let bound = self.rebinding.buttons(action, &self.stage.scene);
        let namesake = if bound.is_none() { Button::called(action) } else { None };
        bound
            .into_iter()
            .flat_map(|buttons| buttons.iter().copied())
            .chain(namesake)
            .filter(|&button| !self.interface.is_muted(button))
    }

    /// Whether any button of an action passes a test.
    pub fn any_button(&self, action: Name, test: fn(&Input, Button) -> bool) -> bool {
        self.buttons(action).any(|button| test(&self.input, button))
    }

    /// Whether an action is down in this tick, if only for a tap.
    pub fn is_held(&self, action: Name) -> bool {
        self.any_button(action, |input, button| input.held(button) || input.pressed(button))
    }

    /// The four directions as one vector. A stick that is pushed gives its tilt, unless the game has given the
    /// directions other buttons.
    pub fn stick(&self) -> Vec2 {
        const WAYS: [Name; 4] =
            [Name::exact("left"), Name::exact("right"), Name::exact("up"), Name::exact("down")];
        let is_on_pad = |way: Name| self.buttons(way).any(|button| button.name().starts_with("pad."));
        if self.input.stick() != Vec2::ZERO && WAYS.into_iter().any(is_on_pad) {
            return self.input.stick();
        }
        let [left, right, up, down] = WAYS.map(|way| f64::from(u8::from(self.is_held(way))));
        Vec2::new(right - left, down - up).unit().unwrap_or_default()
    }

    /// Whether a button of an action has gone down in this tick.
    pub fn is_pressed(&self, action: Name) -> bool {
        self.any_button(action, Input::pressed)
    }

    /// Whether the last button of an action has come up in this tick.
    pub fn is_released(&self, action: Name) -> bool {
        self.any_button(action, Input::released) && !self.is_held(action)
    }

    /// The presses of an action in this tick. Only those of the button that went down first count: one key may be
    /// two buttons, as `shift` and `left_shift` are.
    pub fn presses(&self, action: Name) -> impl Iterator<Item = Turn> {
        let presses = self.turns(action, true);
        let first = presses.clone().next().map(|(button, _)| button);
        let unordered = (first.is_none() && self.is_pressed(action)).then(|| self.last_turn());
        presses.filter(move |(button, _)| Some(*button) == first).map(|(_, turn)| turn).chain(unordered)
    }

    /// The release of an action in this tick.
    pub fn release(&self, action: Name) -> Option<Turn> {
        let last = || self.turns(action, false).last().map_or(self.last_turn(), |(_, turn)| turn);
        self.is_released(action).then(last)
    }

    fn turns(&self, action: Name, is_press: bool) -> impl Iterator<Item = (Button, Turn)> + Clone {
        let strokes = self.input.strokes().iter().enumerate();
        strokes
            .filter(move |(_, stroke)| {
                stroke.is_press == is_press && self.buttons(action).any(|button| button == stroke.button)
            })
            .map(move |(number, &stroke)| {
                (stroke.button, Turn { number, mouse: self.input.place_of(stroke) })
            })
    }

    fn last_turn(&self) -> Turn {
        Turn { number: self.input.strokes().len(), mouse: self.input.mouse() }
    }
}
