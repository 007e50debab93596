//! The keys, mouse buttons and gamepad controls that a game can name.

use std::fmt;
use std::sync::LazyLock;

use crate::diagnostic::Diagnostic;
use crate::source::{Name, NameMap, Span, fold};

/// The keyboard and the mouse. Each entry is a name and then its other spellings.
#[rustfmt::skip]
const DESK: &[&str] = &[
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
    "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
    "left arrow_left left_arrow 左 左方向鍵 左方向键",
    "right arrow_right right_arrow 右 右方向鍵 右方向键",
    "up arrow_up up_arrow 上 上方向鍵 上方向键",
    "down arrow_down down_arrow 下 下方向鍵 下方向键",
    "space spacebar 空白 空白鍵 空白键 空格 空格鍵 空格键",
    "enter return 回車 回车 回車鍵 回车键 輸入鍵 输入键",
    "escape esc 退出鍵 退出键",
    "tab 定位鍵 制表键",
    "backspace 退格 退格鍵 退格键",
    "delete del 刪除鍵 删除键",
    "insert ins", "home", "end", "page_up pgup", "page_down pgdn", "caps_lock",
    "shift", "left_shift lshift", "right_shift rshift",
    "ctrl", "left_ctrl lctrl", "right_ctrl rctrl",
    "alt option",
    "comma ,", "period dot .", "slash /", "backslash \\", "semicolon ;", "apostrophe quote '",
    "backquote grave `", "minus -", "equals equal =", "left_bracket [", "right_bracket ]",
    "numpad0 num0", "numpad1 num1", "numpad2 num2", "numpad3 num3", "numpad4 num4",
    "numpad5 num5", "numpad6 num6", "numpad7 num7", "numpad8 num8", "numpad9 num9",
    "numpad_plus", "numpad_minus", "numpad_times", "numpad_divide", "numpad_period",
    "mouse.left 滑鼠.左 鼠标.左 滑鼠.左鍵 鼠标.左键 滑鼠左鍵 鼠标左键",
    "mouse.right 滑鼠.右 鼠标.右 滑鼠.右鍵 鼠标.右键 滑鼠右鍵 鼠标右键",
    "mouse.middle 滑鼠.中 鼠标.中 滑鼠.中鍵 鼠标.中键 滑鼠中鍵 鼠标中键",
    "mouse.wheel_up 滑鼠.滾輪上 鼠标.滚轮上",
    "mouse.wheel_down 滑鼠.滾輪下 鼠标.滚轮下",
];

/// One gamepad, laid out as an Xbox controller is. A direction is the d-pad or the left stick.
#[rustfmt::skip]
const PAD: &[&str] = &[
    "a south cross", "b east circle", "x west square", "y north triangle",
    "left 左", "right 右", "up 上", "down 下",
    "lb l1", "rb r1", "lt l2", "rt r2", "ls l3", "rs r3",
    "start 開始 开始", "select back 選擇 选择",
    "aim_left", "aim_right", "aim_up", "aim_down",
];

const PAD_WORDS: [&str; 6] = ["pad", "gamepad", "手把", "手柄", "搖桿", "摇杆"];

/// The name of every button, by its number.
static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let first = |entry: &&'static str| entry.split(' ').next().unwrap_or_default();
    let mut names: Vec<String> = DESK.iter().map(first).map(str::to_owned).collect();
    for pad in ["pad", "pad2", "pad3", "pad4"] {
        names.extend(PAD.iter().map(|control| format!("{pad}.{}", first(control))));
    }
    names
});

/// A key of the keyboard, a button of the mouse or a control of a gamepad.
///
/// Keep one in a file by its [name](Self::name), which stays the same from release to release.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Button(u8);

impl Button {
    /// How many gamepads have names: `pad`, `pad2`, `pad3` and `pad4`.
    pub(crate) const PADS: usize = 4;
    pub(crate) const COUNT: usize = DESK.len() + Self::PADS * PAD.len();

    /// What fills the unused end of an array of buttons.
    pub(crate) const FIRST: Self = Self(0);

    /// The button with a name such as `a`, `1`, `space`, `空白鍵`, `mouse.left`, `pad.a` or `pad2.left`.
    ///
    /// Letter case, full-width forms and underscores make no difference.
    pub fn named(name: &str) -> Option<Self> {
        let name = fold(name);
        if let Some(number) = position(DESK, &name) {
            return Some(Self(number as u8));
        }
        let (device, control) = name.split_once('.')?;
        let pad = match PAD_WORDS.iter().find_map(|word| device.strip_prefix(word))? {
            "" | "1" => 0,
            "2" => 1,
            "3" => 2,
            "4" => 3,
            _ => return None,
        };
        Self::on_pad(pad, control)
    }

    /// The button whose main name this is.
    pub(crate) fn called(name: Name) -> Option<Self> {
        static BUTTONS: LazyLock<NameMap<Button>> =
            LazyLock::new(|| Button::all().map(|button| (Name::exact(button.name()), button)).collect());
        BUTTONS.get(&name).copied()
    }

    /// A warning for a scene that names a key which the window keeps for the author's tools.
    pub(crate) fn clash(self, span: Span) -> Option<Diagnostic> {
        const KEPT: [&str; 8] = ["f1", "f2", "f3", "f5", "f6", "f7", "f8", "f9"];
        let message =
            || format!("the window keeps `{}` for its tools, so the game never sees it", self.name());
        KEPT.contains(&self.name()).then(|| {
            Diagnostic::warning(span, message())
                .help("of the function keys, `f4` and `f10` to `f12` are free")
        })
    }

    /// A control of the gamepad with this number, from 0.
    pub(crate) fn on_pad(pad: usize, control: &str) -> Option<Self> {
        let control = position(PAD, control).filter(|_| pad < Self::PADS)?;
        Some(Self((DESK.len() + pad * PAD.len() + control) as u8))
    }

    /// Its main name, which [`Self::named`] takes back.
    pub fn name(self) -> &'static str {
        &NAMES[self.index()]
    }

    /// Every button: the keyboard, the mouse, then the gamepads. Later releases may add more.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    pub(crate) fn is_on_mouse(self) -> bool {
        self.name().starts_with("mouse.")
    }

    pub(crate) fn is_on_pad(self) -> bool {
        self.index() >= DESK.len()
    }

    /// Their names, to choose a suggestion from.
    pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
        NAMES.iter().map(String::as_str)
    }

    /// A number below [`Self::COUNT`], for tables.
    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl fmt::Debug for Button {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

fn position(table: &[&str], name: &str) -> Option<usize> {
    fn letters(word: &str) -> impl Iterator<Item = u8> {
        word.bytes().filter(|&byte| byte != b'_')
    }
    table.iter().position(|entry| entry.split(' ').any(|spelling| letters(spelling).eq(letters(name))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_leads_to_its_own_button() {
        for button in Button::all() {
            assert_eq!(Button::named(button.name()), Some(button));
        }
        for table in [DESK, PAD] {
            for (number, entry) in table.iter().enumerate() {
                assert!(entry.split(' ').all(|name| position(table, name) == Some(number)), "{entry}");
            }
        }
    }

    #[test]
    fn names_are_read_as_people_type_them() {
        let name = |typed| Button::named(typed).map(Button::name);
        assert_eq!(name("Ｓｐａｃｅ"), Some("space"));
        assert_eq!(name("空白鍵"), Some("space"));
        assert_eq!(name("PageUp"), Some("page_up"));
        assert_eq!(name("手把2.左"), Some("pad2.left"));
        assert_eq!(name("gamepad1.cross"), Some("pad.a"));
        for unknown in ["", "_", "pad", "pad.", "pad5.a", "mouse", "fire"] {
            assert_eq!(name(unknown), None, "{unknown}");
        }
    }
}
