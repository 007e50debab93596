//! The keys by the kernel's codes, which stand for places on the keyboard whatever the layout.

use minifb::Key::{self, *};

/// Runs of keys with consecutive codes, each after its first code. They are named as on a US keyboard.
#[rustfmt::skip]
const RUNS: [(u32, &[Key]); 9] = [
    (1, &[Escape, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal, Backspace]),
    (15, &[Tab, Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket, Enter]),
    (29, &[LeftCtrl, A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, Backquote]),
    (42, &[LeftShift, Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash, RightShift]),
    (55, &[NumPadAsterisk, LeftAlt, Space, CapsLock, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10]),
    (71, &[NumPad7, NumPad8, NumPad9, NumPadMinus, NumPad4, NumPad5, NumPad6, NumPadPlus]),
    (79, &[NumPad1, NumPad2, NumPad3, NumPad0, NumPadDot, Unknown, Unknown, Unknown, F11, F12]),
    (96, &[NumPadEnter, RightCtrl, NumPadSlash, Unknown, RightAlt]),
    (102, &[Home, Up, PageUp, Left, Right, End, Down, PageDown, Insert, Delete]),
];

pub fn key_at(code: u32) -> Option<Key> {
    let key = RUNS.iter().find_map(|&(first, keys)| keys.get(code.checked_sub(first)? as usize));
    key.copied().filter(|&key| key != Unknown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_has_the_kernels_name_for_its_code() {
        let mut count = 0;
        for (code, key) in (0..800).filter_map(|code| Some((code, key_at(code)?))) {
            let ours = format!("{key:?}").to_uppercase().replace("KEY", "").replace("NUMPAD", "KP");
            let ours = ours.replace("BRACKET", "BRACE").replace("BACKQUOTE", "GRAVE");
            let ours = ours.replace("PERIOD", "DOT").replace("ESCAPE", "ESC");
            assert_eq!(format!("{:?}", evdev::KeyCode(code as u16)), format!("KEY_{ours}"));
            count += 1;
        }
        assert_eq!(count, 97);
    }
}
