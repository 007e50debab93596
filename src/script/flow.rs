//! The flow steps, which the runner carries out itself: their declarations, and the node that each compiles to.

use super::{Declaration, Expr, Kind, NodeId, Op, Parameter};

/// A step that the runner carries out itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Repeat,
    Forever,
    Until,
    If,
    OneOf,
    With,
    Run,
    Set,
    Spawn,
}

impl Flow {
    /// Whether its scripts act on an actor that is only known at run time.
    pub(super) fn changes_subject(self) -> bool {
        self == Self::With
    }

    /// The node for a call. `head` is its one argument that is no script, and `scripts` are the others, of which
    /// there is at least one. `join` makes one node that runs several in turn.
    pub(super) fn op(self, head: Expr, scripts: &[NodeId], join: impl FnOnce(&[NodeId]) -> NodeId) -> Op {
        match self {
            Self::If => Op::If(head, scripts[0], scripts.get(1).copied()),
            Self::OneOf => Op::OneOf(scripts.into()),
            Self::Repeat => Op::Repeat(head, join(scripts)),
            Self::Forever => Op::Forever(join(scripts)),
            Self::Until => Op::Until(head, Some(join(scripts))),
            Self::With => Op::With(head, join(scripts)),
            Self::Run => Op::Run(join(scripts)),
            Self::Set | Self::Spawn => {
                unreachable!("these take no script, and `compile/assign.rs` compiles them")
            }
        }
    }
}

const BODY: Parameter = Parameter::new("steps 步驟 步骤", Kind::Script, "Run one after another.").rest();
const CONDITION: Parameter =
    Parameter::new("condition 條件 条件", Kind::Condition, "An expression or an event.").required();

pub fn declarations() -> Vec<Declaration> {
    let flow = |flow: Flow, names: &'static str, help: &'static str| Declaration {
        flow: Some(flow),
        ..Declaration::command(names, help)
    };
    vec![
        flow(Flow::Repeat, "repeat 重複 重复", "Runs its steps so many times, counting from 0 in `index`.")
            .with(Parameter::new("times 次數 次数", Kind::Count, "How often.").required())
            .with(BODY),
        flow(Flow::Forever, "forever 永遠 永远 不斷 不断", "Runs its steps again and again.").with(BODY),
        flow(Flow::Until, "until 直到", "Runs its steps again and again, and drops them as soon as a condition holds.")
            .with(CONDITION)
            .with(BODY),
        flow(Flow::If, "if 如果", "Runs one script or the other. Put brackets round several steps.")
            .with(CONDITION)
            .with(Parameter::new("then 則 则", Kind::Script, "Runs if the condition holds.").required())
            .with(Parameter::new("else 否則 否则", Kind::Script, "Runs if it does not.")),
        flow(Flow::OneOf, "one_of 隨機選 随机选", "Runs one of its scripts, picked at random.")
            .with(Parameter::new("scripts 腳本 脚本", Kind::Script, "The choices.").rest()),
        flow(Flow::With, "with 讓 让", "Runs steps on another actor, or on all with a tag. Their arguments are still worked out by this one.")
            .with(Parameter::new("who 對象 对象", Kind::Who, "An actor, a list of actors or a tag.").required())
            .with(BODY),
        flow(Flow::Run, "run 執行 执行", "Replaces the actor's script.").with(BODY),
        flow(Flow::Set, "set 設定 设定 設置 设置", "Writes keys and vars, in order: `set(hp = hp - 1, other.velocity.y = 0)`.")
            .with(Parameter::new("changes 變更 变更", Kind::Place, "Each is `name = value`.").rest()),
        flow(Flow::Spawn, "spawn 生成 產生 产生", "Makes a copy of an actor where this one stands. Any `key=value` or `var=value` is given to the copy.")
            .with(Parameter::new("prototype 原型", Kind::Prototype, "The actor to copy, often an inactive one.").required())
            .with(Parameter::new("count 數量 数量", Kind::Count, "Makes a burst; `index` counts the copies in the other arguments."))
            .with(Parameter::new("parent 父層 父级", Kind::Who, "Makes the copy a child of this actor, not the prototype's sibling.")),
    ]
}
