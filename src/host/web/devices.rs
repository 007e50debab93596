//! The game's names for what a browser reports of keys, pointers and gamepads.

use super::messages::Action;
use crate::host::common::wheel::PIXELS_PER_NOTCH;
use crate::host::common::{Controls, Fullscreen, Gamepads, Report, Source, key_buttons};
use crate::math::{Rect, Vec2};
use crate::script::Button;
use crate::world::{Chord, Input};

/// By their bits in `PointerEvent.buttons`.
const MOUSE_BUTTONS: [&str; 3] = ["mouse.left", "mouse.right", "mouse.middle"];

/// The standard layout of the Gamepad API, in which up is negative.
const PAD_BUTTONS: [&str; 16] = [
    "a", "b", "x", "y", "lb", "rb", "lt", "rt", "select", "start", "ls", "rs", "up", "down", "left", "right",
];
const PAD_AXES: [[&str; 2]; 4] =
    [["left", "right"], ["up", "down"], ["aim_left", "aim_right"], ["aim_up", "aim_down"]];

#[derive(Default)]
pub struct Devices {
    pub controls: Controls,
    pub fullscreen: Fullscreen,
    gamepads: Gamepads,
    mouse: Vec2,
    /// The codes of the keys that have been seen. Two may stand for one button, as the two Enters do.
    keys: Vec<String>,
}

impl Devices {
    /// Takes in what the player did over this part of the stage, and gives the buttons of a key or the wheel.
    pub fn handle(&mut self, action: Action, shown: Rect) -> Vec<Button> {
        match action {
            Action::Key { code, down } => return self.key(code, down),
            Action::Pointer { x, y, buttons } => {
                let size = shown.size();
                self.mouse = shown.min + Vec2::new(x.clamp(0.0, 1.0) * size.x, y.clamp(0.0, 1.0) * size.y);
                self.controls.point_at(self.mouse);
                for (bit, button) in MOUSE_BUTTONS.into_iter().filter_map(Button::named).enumerate() {
                    self.controls.click(button, buttons >> bit & 1 == 1, self.mouse);
                }
            }
            Action::Wheel { notches, pixels } => {
                let down = notches + pixels / PIXELS_PER_NOTCH;
                self.controls.scroll(-down, self.mouse);
                return Vec::from_iter(Button::named(if down < 0.0 {
                    "mouse.wheel_up"
                } else {
                    "mouse.wheel_down"
                }));
            }
            Action::Text { text } => self.controls.type_text(&text),
            Action::Edit { chord } => {
                Chord::named(&chord)
                    .and_then(Chord::edit)
                    .into_iter()
                    .for_each(|edit| self.controls.edit(edit));
            }
            Action::Touch { button, down } => {
                key_buttons(&button).for_each(|button| self.controls.set(Source::Touch, button, down));
            }
            Action::Pad { index, buttons, axes } => {
                let buttons = PAD_BUTTONS.map(|name| ["", name]).into_iter().zip(buttons).zip(0..);
                for ((names, amount), code) in buttons.chain(PAD_AXES.into_iter().zip(axes).zip(100..)) {
                    self.gamepads.apply(index, Report::Moved { code, names, amount }, &mut self.controls);
                }
            }
            Action::Unplugged { index } => self.gamepads.apply(index, Report::Unplugged, &mut self.controls),
            Action::Blur => self.controls.let_go(|source| matches!(source, Source::Key(_) | Source::Mouse)),
        }
        Vec::new()
    }

    /// The input of the next tick.
    pub fn take(&mut self) -> Input {
        let mut input = self.controls.take();
        self.fullscreen.report(&mut input);
        input
    }

    fn key(&mut self, code: String, down: bool) -> Vec<Button> {
        let buttons: Vec<Button> = key_buttons(key_name(&code)).collect();
        if !buttons.is_empty() {
            let number = self.keys.iter().position(|known| *known == code).unwrap_or_else(|| {
                self.keys.push(code);
                self.keys.len() - 1
            });
            buttons.iter().for_each(|&button| self.controls.set(Source::Key(number as u8), button, down));
        }
        buttons
    }
}

/// A code names a key by its place, so an input method for Chinese does not get in the way.
fn key_name(code: &str) -> &str {
    match code {
        "ShiftLeft" => "left_shift",
        "ShiftRight" => "right_shift",
        "ControlLeft" => "left_ctrl",
        "ControlRight" => "right_ctrl",
        "AltLeft" | "AltRight" => "alt",
        "BracketLeft" => "left_bracket",
        "BracketRight" => "right_bracket",
        "NumpadEnter" => "enter",
        "NumpadAdd" => "numpad_plus",
        "NumpadSubtract" => "numpad_minus",
        "NumpadMultiply" => "numpad_times",
        "NumpadDecimal" => "numpad_period",
        // The other keys are called as in a game, apart from case and underscores.
        _ => code.trim_start_matches("Key").trim_start_matches("Digit"),
    }
}
