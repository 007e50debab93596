//! The lines of a `.play` file: input and expectations over time.

use std::ops::Range;

use super::play_text::typed_text;
use super::signs::{Nesting, inside_quotes, is_blank, is_comment_at, starts_with_comment, trim};
use super::time::UNITS;
use super::{Snippet, Time, Word};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::math::Vec2;
use crate::source::{FileId, Sources, fold, narrow};

/// The version that recordings are written in, and the newest that can be read.
pub const PLAY_VERSION: u64 = 3;

/// A later time is a slip, and a test would seem to hang on it.
const LATEST_SECOND: f64 = 86_400.0;
const LATEST_TICK: u64 = 20_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verb {
    Version,
    Scene,
    Seed,
    Press,
    Release,
    Tap,
    Click,
    Mouse,
    Type,
    Edit,
    Stick,
    Fullscreen,
    Together,
    Restart,
    Expect,
    End,
}

const VERBS: [(Verb, &str); 16] = [
    (Verb::Version, "version 版本"),
    (Verb::Scene, "scene 場景 场景"),
    (Verb::Seed, "seed 隨機種子 随机种子 種子 种子"),
    (Verb::Press, "press 按下 按住 hold"),
    (Verb::Release, "release 放開 放开 鬆開 松开"),
    (Verb::Tap, "tap 輕按 轻按 按一下"),
    (Verb::Click, "click 點擊 点击"),
    (Verb::Mouse, "mouse 滑鼠 鼠标 move"),
    (Verb::Type, "type 輸入 输入 打字"),
    (Verb::Edit, "edit 編輯 编辑"),
    (Verb::Stick, "stick 搖桿 摇杆"),
    (Verb::Fullscreen, "fullscreen 全螢幕 全屏"),
    (Verb::Together, "together 同時 同时"),
    (Verb::Restart, "restart 重新開始 重新开始"),
    (Verb::Expect, "expect 預期 预期 期望"),
    (Verb::End, "end 結束 结束"),
];

/// As much of a `.play` file as could be read.
#[derive(Clone, Debug, Default)]
pub struct Cues {
    pub scene: Option<Word>,
    pub seed: Option<u64>,
    /// Whether every tick is `together`, as in version 1, whose recordings did not keep the order of input.
    pub is_unordered: bool,
    /// In the order of the file.
    pub timed: Vec<(Time, Cue)>,
}

/// What happens at a time. A word is an action or a button.
#[derive(Clone, Debug)]
pub enum Cue {
    Press(Word),
    Release(Word),
    Point(Vec2),
    /// Where the stick of the first gamepad is.
    Tilt(Vec2),
    Fullscreen(bool),
    Type(String),
    /// An editing key with its modifiers, such as `shift+left`.
    Edit(Word),
    /// The input of this tick counts as made at once.
    Together,
    Restart,
    Expect(Snippet),
    /// Nothing, but a test plays on to here.
    End,
}

/// Whether a word has a meaning in `.play` files, which tells encodings apart.
pub fn is_play_word(word: &str) -> bool {
    VERBS.iter().any(|(_, names)| names.split(' ').any(|name| word.contains(name)))
}

pub fn parse_play(file: FileId, sources: &Sources, problems: &mut Diagnostics) -> Cues {
    let text = &sources.get(file).text;
    let mut parser = Parser { cues: Cues::default(), headers: Vec::new() };
    let mut start = 0;
    for line in text.split(['\r', '\n']) {
        let range = trim(text, start..start + without_comment(line).len());
        start += line.len() + 1;
        if range.is_empty() || problems.is_full() {
            continue;
        }
        if let Err(problem) = parser.line(&Snippet::verbatim(file, text, range)) {
            problems.push(problem);
            // Whatever else a newer file holds would only be reported as mistakes.
            if parser.headers.last().is_some_and(|(verb, line)| *verb == Verb::Version && is_newer(line)) {
                break;
            }
        }
    }
    parser.cues
}

struct Parser {
    cues: Cues,
    /// The lines without a time so far, each by its value.
    headers: Vec<(Verb, Snippet)>,
}

impl Parser {
    fn line(&mut self, line: &Snippet) -> Result<(), Diagnostic> {
        let (time, rest) = time(line)?;
        let (verb, word, value) = verb(&rest, line)?;
        let is_header = matches!(verb, Verb::Version | Verb::Scene | Verb::Seed);
        let name = word.text();
        match time {
            None if is_header => self.header(verb, &word, &value),
            Some(time) if !is_header => self.cue(time, verb, &word, &value),
            None => {
                Err(error(&word, format!("`{name}` needs a time before it"), "write `1.5s` or `90t` first"))
            }
            Some(_) => Err(error(line, format!("`{name}` holds for the whole file"), "leave out the time")),
        }
    }

    fn header(&mut self, verb: Verb, word: &Snippet, value: &Snippet) -> Result<(), Diagnostic> {
        if let Some((_, first)) = self.headers.iter().find(|(earlier, _)| *earlier == verb) {
            let problem = error(word, format!("`{}` is given twice", word.text()), "remove one of them");
            return Err(problem.also(first.span(), "it is first given here"));
        }
        self.headers.push((verb, value.clone()));
        let place = if value.text().is_empty() { word } else { value };
        match (verb, whole_number(value)) {
            (Verb::Scene, _) if value.text().is_empty() => {
                return Err(error(word, "expected a scene's file here", "write `scene scenes/main.txt`"));
            }
            (Verb::Scene, _) => {
                let path = inside_quotes(value.text()).map_or(value.clone(), |inside| value.slice(inside));
                self.cues.scene = Some(Word::new(path.text(), path.span()));
            }
            (_, None) => {
                return Err(error(
                    place,
                    "expected a whole number here",
                    format!("write `{} 1`", word.text()),
                ));
            }
            (Verb::Seed, seed) => self.cues.seed = seed,
            (_, Some(version)) if version > PLAY_VERSION => {
                let message = format!(
                    "this file is in version {version} of the `.play` format, and the newest known is {PLAY_VERSION}"
                );
                return Err(error(value, message, "a newer Paperstage wrote it: update to play it"));
            }
            (_, Some(version)) => self.cues.is_unordered = version < 2,
        }
        Ok(())
    }

    fn cue(&mut self, time: Time, verb: Verb, word: &Snippet, value: &Snippet) -> Result<(), Diagnostic> {
        let mut add = |cue| self.cues.timed.push((time, cue));
        let (name, is_bare) = (word.text(), value.text().is_empty());
        match verb {
            Verb::Press | Verb::Release | Verb::Tap if is_bare => {
                return Err(error(
                    word,
                    "expected an action or a key after this",
                    format!("write `{name} space`"),
                ));
            }
            Verb::Press | Verb::Release | Verb::Tap => {
                for part in parts(value) {
                    let part = inside_quotes(part.text()).map_or(part.clone(), |inside| part.slice(inside));
                    let button = Word::new(part.text(), part.span());
                    (verb != Verb::Release).then(|| add(Cue::Press(button.clone())));
                    (verb != Verb::Press).then(|| add(Cue::Release(button)));
                }
            }
            Verb::Click | Verb::Mouse => {
                if !is_bare || verb == Verb::Mouse {
                    add(Cue::Point(place(word, value)?));
                }
                if verb == Verb::Click {
                    let button = Word::new("mouse.left", word.span());
                    [Cue::Press(button.clone()), Cue::Release(button)].into_iter().for_each(add);
                }
            }
            Verb::Stick => {
                let help = format!("write `{name} 0.5, 0`: right and down, each from -1 to 1");
                add(Cue::Tilt(place(word, value).map_err(|problem| problem.help(help))?));
            }
            Verb::Fullscreen => match fold(value.text()).as_str() {
                "" | "true" | "on" | "是" | "真" => add(Cue::Fullscreen(true)),
                "false" | "off" | "否" | "假" => add(Cue::Fullscreen(false)),
                _ => return Err(error(value, "expected `true` or `false`", format!("write `{name} true`"))),
            },
            Verb::Type if is_bare => {
                return Err(error(word, "expected a text after this", format!("write `{name} \"Ann\"`")));
            }
            Verb::Type => {
                // A line break and a tab are keys.
                for piece in typed_text(value)?.split_inclusive(['\n', '\t']) {
                    add(Cue::Type(piece.to_owned()));
                    for (sign, key) in [('\n', "key.enter"), ('\t', "key.tab")] {
                        if piece.ends_with(sign) {
                            add(Cue::Press(Word::new(key, value.span())));
                            add(Cue::Release(Word::new(key, value.span())));
                        }
                    }
                }
            }
            Verb::Edit if is_bare => {
                return Err(error(word, "expected a key after this", format!("write `{name} backspace`")));
            }
            Verb::Edit => add(Cue::Edit(Word::new(value.text(), value.span()))),
            Verb::Expect if is_bare => {
                return Err(error(
                    word,
                    "expected a condition after this",
                    format!("write `{name} score == 10`"),
                ));
            }
            Verb::Expect => add(Cue::Expect(value.clone())),
            _ if !is_bare => {
                return Err(error(value, format!("`{name}` takes nothing after it"), "remove this"));
            }
            Verb::Together => add(Cue::Together),
            Verb::Restart => add(Cue::Restart),
            _ => add(Cue::End),
        }
        Ok(())
    }
}

fn error(place: &Snippet, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(place.span(), message).help(help)
}

fn whole_number(value: &Snippet) -> Option<u64> {
    fold(value.text()).parse().ok()
}

fn is_newer(version: &Snippet) -> bool {
    whole_number(version).is_some_and(|version| version > PLAY_VERSION)
}

fn without_comment(line: &str) -> &str {
    if starts_with_comment(line.trim_start_matches(is_blank)) {
        return "";
    }
    let mut nesting = Nesting::default();
    for (at, sign) in line.char_indices() {
        if nesting.quote.is_none() && is_comment_at(line, at) {
            return &line[..at];
        }
        nesting.pass(at, sign);
    }
    line
}

/// Where the characters that pass a test end, from an offset on.
fn run_end(text: &str, from: usize, test: impl Fn(char) -> bool) -> usize {
    text[from..].find(|sign| !test(narrow(sign))).map_or(text.len(), |length| from + length)
}

/// What is left from an offset on, without a `:` or `=` that parts it from what came before.
fn rest(line: &Snippet, from: usize) -> Snippet {
    let text = line.text();
    let rest = text[from..].trim_start_matches(is_blank);
    let rest = rest.strip_prefix(|sign| matches!(narrow(sign), ':' | '=')).unwrap_or(rest);
    line.slice(trim(text, text.len() - rest.len()..text.len()))
}

/// The time that starts a line, if one does, and what follows. Chinese needs no spaces between the two.
fn time(line: &Snippet) -> Result<(Option<Time>, Snippet), Diagnostic> {
    let text = line.text();
    let figures = run_end(text, 0, |sign| sign.is_ascii_digit() || matches!(sign, '.' | '。' | '-' | '+'));
    if figures == 0 {
        return Ok((None, line.clone()));
    }
    let start = run_end(text, figures, is_blank);
    let letters = run_end(text, start, |sign| sign.is_ascii_alphabetic());
    let is_unit = |word: &str| UNITS.iter().any(|(unit, _)| *unit == fold(word));
    let end = match UNITS.iter().find(|(unit, _)| !unit.is_ascii() && text[start..].starts_with(unit)) {
        Some((unit, _)) => start + unit.len(),
        None if start == figures || is_unit(&text[start..letters]) => letters,
        None => figures,
    };
    let typed = line.slice(0..end).trimmed();
    let time = typed
        .text()
        .parse()
        .map_err(|help| error(&typed, format!("`{}` is not a time", typed.text()), help))?;
    let is_late = match time {
        Time::Seconds(seconds) => seconds > LATEST_SECOND,
        Time::Ticks(ticks) => ticks > LATEST_TICK,
    };
    if is_late {
        let message = "this time is over the limit of a day, or 20,000,000 ticks";
        return Err(error(&typed, message, "a bare number is seconds; write `ms` or `t` after it for less"));
    }
    Ok((Some(time), rest(line, end)))
}

/// The verb that starts a text, as it is typed, and what follows it.
fn verb(text: &Snippet, line: &Snippet) -> Result<(Verb, Snippet, Snippet), Diagnostic> {
    const KNOWN: &str = "after a time comes `press`, `release`, `tap`, `click`, `mouse`, `stick`, `type`, `edit`, \
        `fullscreen`, `restart`, `expect` or `end`";
    let typed = text.text();
    if typed.is_empty() {
        return Err(error(line, "nothing happens at this time", KNOWN));
    }
    let names = || VERBS.iter().flat_map(|(verb, names)| names.split(' ').map(move |name| (*verb, name)));
    let letters = run_end(typed, 0, |sign| sign.is_ascii_alphabetic());
    let english = fold(&typed[..letters]);
    let found = names().find_map(|(verb, name)| match name.is_ascii() {
        true => (name == english).then_some((verb, letters)),
        false => typed.starts_with(name).then_some((verb, name.len())),
    });
    let Some((verb, end)) = found else {
        let word = text.slice(0..run_end(typed, 0, |sign| !is_blank(sign)));
        let help = if typed == line.text() {
            "a line starts with a time, `scene` or `seed`; a comment with `#`"
        } else {
            KNOWN
        };
        let problem = error(&word, format!("unknown word `{}`", word.text()), help);
        return Err(problem.suggest(word.text(), names().map(|(_, name)| name)));
    };
    Ok((verb, text.slice(0..end), rest(text, end)))
}

/// The pieces between commas, spaces and brackets.
fn parts(value: &Snippet) -> Vec<Snippet> {
    let is_gap = |sign: char| is_blank(sign) || matches!(sign, ',' | '(' | ')');
    let text = value.text();
    let next = |from: usize| -> Option<Range<usize>> {
        let start = run_end(text, from, is_gap);
        (start < text.len()).then(|| start..run_end(text, start, |sign| !is_gap(sign)))
    };
    let found: Vec<Snippet> =
        std::iter::successors(next(0), |last| next(last.end)).map(|part| value.slice(part)).collect();
    // The comma is a key too.
    if found.is_empty() { vec![value.clone()] } else { found }
}

fn place(word: &Snippet, value: &Snippet) -> Result<Vec2, Diagnostic> {
    let number = |part: &Snippet| {
        fold(part.text()).replace('。', ".").parse().ok().filter(|number: &f64| number.is_finite())
    };
    match parts(value).iter().map(number).collect::<Vec<_>>()[..] {
        [Some(x), Some(y)] => Ok(Vec2::new(x, y)),
        _ => Err(error(
            if value.text().is_empty() { word } else { value },
            "expected two numbers here",
            format!("write `{} 400, 300`, in pixels from the stage's top left", word.text()),
        )),
    }
}
