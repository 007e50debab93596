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
    Let,
    Each,
    For,
    While,
    Match,
    Break,
    Return,
}

impl Flow {
    /// Whether its scripts act on an actor that is only known at run time.
    pub(super) fn changes_subject(self) -> bool {
        matches!(self, Self::With | Self::Each)
    }

    /// Whether a `break` in its scripts leaves it.
    pub(super) fn is_loop(self) -> bool {
        matches!(self, Self::Repeat | Self::Forever | Self::Until | Self::Each | Self::For | Self::While)
    }

    /// The node for a call. `head` is its one argument that is no script, and `scripts` are the others, of which
    /// there is at least one. Steps that run one after another have been joined into one.
    pub(super) fn op(self, head: Expr, scripts: &[NodeId]) -> Op {
        match self {
            Self::If => Op::If(head, scripts[0], scripts.get(1).copied()),
            Self::OneOf => Op::OneOf(scripts.into()),
            Self::Repeat => Op::Repeat(head, scripts[0]),
            Self::Forever => Op::Forever(scripts[0]),
            Self::Until => Op::Until(head, Some(scripts[0])),
            Self::With => Op::With(head, scripts[0]),
            Self::Run => Op::Run(scripts[0]),
            Self::Each => Op::Each(head, scripts[0]),
            Self::While => Op::While(head, scripts[0]),
            Self::Set | Self::Spawn | Self::Let | Self::For | Self::Match | Self::Break | Self::Return => {
                unreachable!("these have forms of their own, which `Compiler::flow` sees to")
            }
        }
    }
}

pub(super) const BODY: Parameter =
    Parameter::new("steps 步驟 步骤", Kind::Script, "Run one after another.").rest();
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
        flow(Flow::Let, "let 令 設 设", "Names values until the end of the brackets or the script that it stands in: `let(row = y / 16)`. `set` may change them.")
            .with(Parameter::new("values 值", Kind::Any, "Each is `name = value`, and may use those before it.").rest()),
        flow(Flow::Each, "each 逐個 逐个 每個 每个", "Runs its steps as each of some actors in turn. Bare names are that actor's, and `caller` is this one.")
            .with(Parameter::new("who 對象 对象", Kind::Who, "An actor, a list of actors or a tag.").required())
            .with(BODY),
        flow(Flow::For, "for 遍歷 遍历 對每個 对每个", "Runs its steps once for each item of a list: `for(x in 1..3, log(x))`.")
            .with(Parameter::new("items 項目 项目", Kind::Any, "`name in list`. The name stands for the item.").required())
            .with(BODY),
        flow(Flow::While, "while 當 当 只要", "Runs its steps again and again while a condition holds. It is tested before each round.")
            .with(CONDITION)
            .with(BODY),
        flow(Flow::Match, "match 比對 比对 匹配", "Runs the first case that equals a value: `match(n, 1 = show, 2 = (hide, wait(1)), else = destroy)`.")
            .with(Parameter::new("value 值", Kind::Any, "What the cases are compared with.").required())
            .with(Parameter::new("cases 情況 情况", Kind::Script, "Each is `value = steps`; `else` is for any other value.").rest()),
        flow(Flow::Break, "break 跳出", "Leaves the innermost loop that it is written in."),
        flow(Flow::Return, "return 返回", "Ends the named script, the handler or the actor's script that it is written in."),
        flow(Flow::Set, "set 設定 设定 設置 设置", "Writes keys and vars, in order: `set(hp = hp - 1, other.velocity.y = 0)`.")
            .with(Parameter::new("changes 變更 变更", Kind::Place, "Each is `name = value`.").rest()),
        flow(Flow::Spawn, "spawn 生成 產生 产生", "Makes a copy of an actor where this one stands. Any `key=value` or `var=value` is given to the copy.")
            .with(Parameter::new("prototype 原型", Kind::Prototype, "The actor to copy, often an inactive one.").required())
            .with(Parameter::new("count 數量 数量", Kind::Count, "Makes a burst; `index` counts the copies in the other arguments."))
            .with(Parameter::new("parent 父層 父级", Kind::Who, "Makes the copy a child of this actor, not the prototype's sibling.")),
    ]
}
