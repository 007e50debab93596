//! Steps that reach beyond the scene: `go`, `save`, `load`, `erase` and `sound`.

use std::sync::Arc;

use super::Register;
use crate::scene::TransitionStyle;
use crate::script::{Choice, Declaration, Failure, FileKind, Kind, Parameter, Value};
use crate::source::fold;
use crate::world::{Command, Go, Request, Start};

/// The most characters in the name of a save's slot.
const LONGEST_SLOT: usize = 32;
/// The seconds that a `transition` takes unless `fade` says otherwise.
const USUAL_TRANSITION: f64 = 0.6;

pub fn register(steps: &mut impl Register) {
    let go = Declaration::command("go 前往", "Changes to another scene, at the end of the tick.")
        .with(
            Parameter::new("scene 場景 场景", Kind::Name, "Its file, with or without the extension.")
                .required(),
        )
        .with(Parameter::new(
            "at 位於 位于",
            Kind::Name,
            "The actor there, or the point, where travellers arrive.",
        ))
        .with(
            Parameter::new("reset 重置 重設", Kind::Flag, "Forgets vars and persistent actors.").or("false"),
        )
        .with(Parameter::new(
            "fade 淡出",
            Kind::Time,
            "How long the change takes: no time, or 0.6 s with a `transition`.",
        ))
        .with(Parameter::new(
            "transition 轉場 转场",
            Kind::Choice(TransitionStyle::WORDS),
            "How it looks; a fade through black unless given.",
        ));
    steps.add(go, Command(self::go));
    let slot =
        Parameter::new("slot 欄位 槽位", Kind::Name, "A word or number, for games with several saves.");
    steps.add(
        Declaration::command("save 存檔 存档", "Keeps the scene's name, the vars and the persistent actors.")
            .with(slot.clone()),
        Command(|start| ask(start, Request::Save(self::slot(start)?))),
    );
    steps.add(
        Declaration::command("load 讀檔 读档", "Goes back to what `save` kept, if it has kept anything.")
            .with(slot.clone()),
        Command(|start| ask(start, Request::Load(self::slot(start)?))),
    );
    steps.add(
        Declaration::command("erase 刪除存檔 删除存档", "Removes a save, if there is one.").with(slot),
        Command(|start| ask(start, Request::Erase(self::slot(start)?))),
    );
    let file =
        Parameter::new("file 檔案 文件", Kind::File(FileKind::Sound), "A WAV, Ogg Vorbis or MP3 file.");
    let sound = Declaration::command("sound 音效 播放音效", "Plays a sound once.")
        .with(file.required())
        .with(Parameter::new("volume 音量", Kind::Size, "1 is as recorded, and 4 the most.").or("1"))
        .with(Parameter::new("pitch 音高", Kind::Size, "2 is an octave higher and twice as fast.").or("1"));
    steps.add(sound, Command(self::sound));
}

fn ask(start: &mut Start<'_>, request: Request) -> Result<(), Failure> {
    let span = start.span;
    start.sim.effects.request(request, span)
}

fn text(start: &Start<'_>, parameter: &str) -> Option<Arc<str>> {
    if let Value::Text(text) = start.value(parameter) { Some(text.clone()) } else { None }
}

fn go(start: &mut Start<'_>) -> Result<(), Failure> {
    let nowhere =
        || Failure::expected("a scene's name", start.value("scene"), "write it like `go(cave.txt)`");
    let scene = text(start, "scene").ok_or_else(nowhere)?;
    let transition = TransitionStyle::named(start.text("transition"));
    let go = Go {
        scene,
        at: text(start, "at"),
        reset: start.value("reset").is_true(),
        fade: start.given("fade").unwrap_or(if transition.is_some() { USUAL_TRANSITION } else { 0.0 }),
        transition: transition.unwrap_or_default(),
    };
    ask(start, Request::Go(go))
}

/// A slot's name is part of a file's, so it is kept plain.
fn slot(start: &Start<'_>) -> Result<Arc<str>, Failure> {
    let name = fold(start.text("slot"));
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    if name.chars().count() > LONGEST_SLOT || !name.chars().all(is_plain) {
        let help = format!("use up to {LONGEST_SLOT} letters, digits, `_` and `-`, as in `save(quick)`");
        return Err(Failure::expected("the name of a slot", start.value("slot"), &help));
    }
    Ok(name.into())
}

fn sound(start: &mut Start<'_>) -> Result<(), Failure> {
    let Some(written) = text(start, "file") else { return Ok(()) };
    let (volume, pitch) = (start.number("volume").min(4.0), start.number("pitch").clamp(1.0 / 16.0, 16.0));
    ask(start, Request::Sound { written, volume, pitch })
}
