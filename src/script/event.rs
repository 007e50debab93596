//! The events that start handlers and serve as conditions.

use super::{Declaration, Expr, Kind, Parameter};
use crate::source::Name;

/// A kind of event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    Start,
    Hit,
    Leave,
    Press,
    Release,
    Hold,
    Click,
    Message,
    Every,
    When,
    Offscreen,
    Destroy,
    Frame,
    Finish,
    Choose,
    Change,
    Focus,
    Hover,
    Type,
    Drop,
}

/// An event as a script names it: `hit(enemy)`, `every(2s)`.
#[derive(Clone, Debug)]
pub struct Trigger {
    pub kind: EventKind,
    /// Its argument that is a name, if given.
    pub name: Option<Name>,
    /// The same, where the name is only known at run time.
    pub named_by: Option<Expr>,
    /// Its argument that is a number or a condition, if given.
    pub value: Option<Expr>,
}

pub fn declarations() -> Vec<(EventKind, Declaration)> {
    const ACTION: Parameter =
        Parameter::new("action 動作 动作", Kind::Action, "An action of `[input]`, or a key.").required();
    const TAG: Parameter =
        Parameter::new("tag 標籤 标签", Kind::Tag, "What `other` is; anything unless given.");
    let event = Declaration::command;
    vec![
        (EventKind::Start, event("start 開始 开始", "The actor first runs, just before its script.")),
        (EventKind::Hit, event("hit 碰到 撞到 碰撞", "The actor has begun to touch `other`.").with(TAG)),
        (EventKind::Leave, event("leave 離開 离开", "The actor no longer touches `other`.").with(TAG)),
        (EventKind::Press, event("press 按下", "An action's button goes down.").with(ACTION)),
        (
            EventKind::Release,
            event("release 放開 放开 鬆開 松开", "An action's last button comes up.").with(ACTION),
        ),
        (
            EventKind::Hold,
            event("hold 按住", "An action's button is down, and the last run has finished.").with(ACTION),
        ),
        (
            EventKind::Click,
            event(
                "click 點擊 点击",
                "A mouse button goes down on the actor's hitbox, or anywhere for the stage.",
            )
            .with(Parameter::new("button 按鍵 按键", Kind::Action, "`mouse.left` unless given.")),
        ),
        (
            EventKind::Message,
            event("message 訊息 消息 收到", "Some actor, `other`, has sent this message.")
                .with(Parameter::new("name 名稱 名称", Kind::Name, "As given to `send`.").required()),
        ),
        (
            EventKind::Every,
            event("every 每隔 每", "So much time has passed again, and the last run has finished.")
                .with(Parameter::new("time 時間 时间", Kind::Time, "The interval.").required()),
        ),
        (
            EventKind::When,
            event("when 一旦", "A condition turns true.").with(
                Parameter::new("condition 條件 条件", Kind::Condition, "Tested every tick.").required(),
            ),
        ),
        (
            EventKind::Offscreen,
            event(
                "offscreen 離開畫面 离开画面 出界",
                "The actor has left the screen wholly, or is off it and moving away.",
            ),
        ),
        (
            EventKind::Frame,
            event("frame 影格 帧 幀", "A frame of the actor's clip comes up.")
                .with(Parameter::new("clip 片段", Kind::Name, "The clip.").required())
                .with(Parameter::new("n 第", Kind::Count, "The frame, from 0.").required()),
        ),
        (
            EventKind::Finish,
            event(
                "finish 播完",
                "The actor's clip has played through. One that loops does so in every round.",
            )
            .with(Parameter::new("clip 片段", Kind::Name, "Any clip unless given.")),
        ),
        (
            EventKind::Choose,
            event("choose 選擇 选择 選取 选取", "The player has worked a widget with `ok` or a click."),
        ),
        (
            EventKind::Change,
            event("change 改變 改变 變更 变更", "The player has changed the `value` of a widget."),
        ),
        (EventKind::Focus, event("focus 聚焦 焦點 焦点", "A widget has got the focus.")),
        (EventKind::Hover, event("hover 懸停 悬停", "The pointer has come over the actor.")),
        (EventKind::Type, event("type 打字", "The player has typed the characters of `typed`.")),
        (EventKind::Drop, event("drop 放下", "A draggable has been let go on `other`.").with(TAG)),
        (
            EventKind::Destroy,
            event("destroy 銷毀 销毁", "The actor is about to be removed. Only commands have time to run."),
        ),
    ]
}
