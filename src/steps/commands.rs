//! Steps that take no time.

use super::Register;
use crate::scene::Key;
use crate::script::{Declaration, Failure, Kind, Parameter, Value};
use crate::source::Name;
use crate::world::{Command, Start};

/// The most lines that one tick logs.
const MOST_LINES: usize = 1000;

pub fn register(steps: &mut impl Register) {
    let who =
        Parameter::new("who 對象 对象", Kind::Who, "An actor or all with a tag; this actor unless given.");
    let on_actors = |names, help| Declaration::command(names, help).with(who.clone());
    steps.add(
        on_actors("show 顯示 显示", "Sets `visible` to true."),
        Command(|start| switch(start, Key::Visible, true)),
    );
    steps.add(
        on_actors("hide 隱藏 隐藏", "Sets `visible` to false."),
        Command(|start| switch(start, Key::Visible, false)),
    );
    steps.add(
        on_actors("activate 啟用 启用", "Sets `active` to true."),
        Command(|start| switch(start, Key::Active, true)),
    );
    steps.add(
        on_actors("deactivate 停用", "Sets `active` to false."),
        Command(|start| switch(start, Key::Active, false)),
    );
    steps.add(
        on_actors("destroy 銷毀 销毁", "Removes the actor and its children at the end of the tick."),
        Command(destroy),
    );
    let send = Declaration::command(
        "send 發送 发送 廣播 广播",
        "Starts the `on message(…)` handlers for a message.",
    )
    .with(Parameter::new("message 訊息 消息", Kind::Name, "Any word.").required())
    .with(Parameter::new("to 給 给", Kind::Who, "An actor or all with a tag; everyone unless given."));
    steps.add(send, Command(self::send));
    let values = Parameter::new("values 值", Kind::Loose, "Expressions or plain words.").rest();
    steps.add(
        Declaration::command("log 記錄 记录 印出 打印", "Writes a line to the terminal.").with(values),
        Command(log),
    );
}

fn switch(start: &mut Start<'_>, key: Key, on: bool) -> Result<(), Failure> {
    let span = start.span;
    for id in start.subjects("who")? {
        start.sim.set_key(id.slot, key, Value::Flag(on), span);
    }
    Ok(())
}

fn destroy(start: &mut Start<'_>) -> Result<(), Failure> {
    let subjects = start.subjects("who")?;
    let sim = &mut *start.sim;
    for id in subjects {
        sim.stage.destroy(&mut sim.budget, id.slot);
    }
    Ok(())
}

fn send(start: &mut Start<'_>) -> Result<(), Failure> {
    let (name, from) = (Name::new(start.text("message")), start.slot);
    let to = if start.is_given("to") { Some(start.subjects("to")?) } else { None };
    let sim = &mut *start.sim;
    match to {
        Some(actors) => actors
            .into_iter()
            .try_for_each(|id| sim.events.send(&mut sim.stage, &mut sim.budget, from, name, Some(id))),
        None => sim.events.send(&mut sim.stage, &mut sim.budget, from, name, None),
    }
}

fn log(start: &mut Start<'_>) -> Result<(), Failure> {
    if start.sim.effects.len() >= MOST_LINES {
        let message = format!("this passes the limit of {MOST_LINES} lines logged in a tick");
        return Err(Failure::new(
            message,
            "log less often; a loop needs a step that takes time, such as `wait(1t)`",
        ));
    }
    let mut line = String::new();
    for (at, value) in start.value("values").items().iter().enumerate() {
        if at > 0 {
            line.push(' ');
        }
        start.sim.stage.write_value(value, &mut line);
    }
    start.sim.effects.log(crate::script::markup::plain(&line).into_owned());
    Ok(())
}
