//! What the messages of Windows mean. Nothing here calls the system, so it is tested everywhere.

use minifb::{Key, MouseButton};

use crate::host::desktop::window::events::WindowEvent;
use crate::math::Vec2;

const KEY_DOWN: u32 = 0x100;
const KEY_UP: u32 = 0x101;
const SYSTEM_KEY_DOWN: u32 = 0x104;
const SYSTEM_KEY_UP: u32 = 0x105;
const WHEEL: u32 = 0x20a;

/// Each button's messages for going down and coming up.
const BUTTONS: [(MouseButton, u32, u32); 3] = [
    (MouseButton::Left, 0x201, 0x202),
    (MouseButton::Right, 0x204, 0x205),
    (MouseButton::Middle, 0x207, 0x208),
];

/// What a wheel's message counts for one notch. A touchpad sends much less at a time.
const NOTCH: f64 = 120.0;

/// The event in a message, if it is one that `minifb` loses: a click, the wheel, or Alt.
pub fn translate(message: u32, wparam: usize, lparam: isize) -> Option<WindowEvent> {
    match message {
        KEY_DOWN | KEY_UP | SYSTEM_KEY_DOWN | SYSTEM_KEY_UP => {
            let scan_code = (lparam >> 16) & 0x1ff;
            let key = match scan_code {
                0x038 => Key::LeftAlt,
                0x138 => Key::RightAlt,
                _ => return None,
            };
            Some(WindowEvent::Key { key, down: matches!(message, KEY_DOWN | SYSTEM_KEY_DOWN) })
        }
        WHEEL => Some(WindowEvent::Scroll { notches: f64::from((wparam >> 16) as i16) / NOTCH, place: None }),
        _ => {
            let &(button, down, _) =
                BUTTONS.iter().find(|&&(_, down, up)| message == down || message == up)?;
            let place = Vec2::new(f64::from(lparam as i16), f64::from((lparam >> 16) as i16));
            Some(WindowEvent::Click { button, down: message == down, place: Some(place) })
        }
    }
}

/// `minifb` reports a key by its place even if the input method has taken it, as it does Enter and Backspace while
/// composing. So each press is announced here.
pub fn coming_key(message: u32, wparam: usize) -> Option<WindowEvent> {
    /// `VK_PROCESSKEY`, which stands for every key that the input method takes.
    const TAKEN: usize = 0xe5;
    matches!(message, KEY_DOWN | SYSTEM_KEY_DOWN)
        .then_some(WindowEvent::ComingKey { is_composing: wparam == TAKEN })
}

/// The releases that may have had no message, given whether the left and the right Shift are down now. When both
/// have been down, Windows sends a message only for the last to come up.
pub fn shift_releases(are_down: [bool; 2]) -> impl Iterator<Item = WindowEvent> {
    let shifts = [Key::LeftShift, Key::RightShift].into_iter().zip(are_down);
    shifts.filter(|&(_, down)| !down).map(|(key, down)| WindowEvent::Key { key, down })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::common::Controls;
    use crate::host::desktop::window::keys::Keyboard;
    use crate::script::Button;

    #[test]
    fn clicks_the_wheel_and_alt_are_read_from_their_messages() {
        let click =
            |button, down, x, y| Some(WindowEvent::Click { button, down, place: Some(Vec2::new(x, y)) });
        assert_eq!(translate(0x201, 1, 0x0014_000a), click(MouseButton::Left, true, 10.0, 20.0));
        assert_eq!(translate(0x205, 0, 0x0014_fffe), click(MouseButton::Right, false, -2.0, 20.0));
        assert_eq!(
            translate(0x20a, 0xffe2_0008, 0),
            Some(WindowEvent::Scroll { notches: -0.25, place: None })
        );
        assert_eq!(
            translate(0x104, 0x12, 0x2038_0001),
            Some(WindowEvent::Key { key: Key::LeftAlt, down: true })
        );
        assert_eq!(
            translate(0x101, 0x12, 0x4138_0001),
            Some(WindowEvent::Key { key: Key::RightAlt, down: false })
        );
        // `minifb` reports W itself, and where the mouse has moved to.
        assert_eq!([translate(0x100, 0x57, 0x0011_0001), translate(0x200, 0, 0)], [None, None]);
    }

    #[test]
    fn a_key_that_the_input_method_takes_is_not_the_games() {
        let (mut keyboard, mut controls) = (Keyboard::default(), Controls::default());
        let heard = [0xe5, 0x0d].map(|code| {
            let Some(WindowEvent::ComingKey { is_composing }) = coming_key(KEY_DOWN, code) else { panic!() };
            keyboard.skips_next_press = is_composing;
            keyboard.stroke(Key::Enter, true, &mut controls);
            keyboard.stroke(Key::Enter, false, &mut controls);
            controls.take().pressed(Button::named("enter").unwrap())
        });
        assert_eq!(heard, [false, true]);
    }

    #[test]
    fn shift_comes_up_after_both_were_down() {
        let (mut keyboard, mut controls) = (Keyboard::default(), Controls::default());
        let mut held_after = |message: Option<(Key, bool)>, are_down| {
            let message = message.map(|(key, down)| WindowEvent::Key { key, down });
            for event in message.into_iter().chain(shift_releases(are_down)) {
                let WindowEvent::Key { key, down } = event else { panic!("{event:?}") };
                keyboard.stroke(key, down, &mut controls);
            }
            let input = controls.take();
            Button::all().filter(|&button| input.held(button)).map(Button::name).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(held_after(Some((Key::LeftShift, true)), [true, false]), "shift left_shift");
        assert_eq!(held_after(Some((Key::RightShift, true)), [true, true]), "shift left_shift right_shift");
        assert_eq!(held_after(None, [false, true]), "shift right_shift");
        assert_eq!(held_after(Some((Key::RightShift, false)), [false, false]), "");
    }
}
