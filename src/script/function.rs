//! The functions and built-in names of expressions.

use super::{DataFunction, Declaration, Failure, Kind, Parameter, Spellings, Value};
use crate::math::{Color, Vec2, sin_cos};

/// A function whose result depends on its arguments alone.
pub type Pure = fn(&[Value]) -> Result<Value, Failure>;

/// What a function does.
#[derive(Clone, Copy, Debug)]
pub enum Function {
    Pure(Pure),
    Data(DataFunction),
    If,
    Let,
    Query(Query),
}

/// A function that asks the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    Random,
    Pick,
    Distance,
    Angle,
    Shuffle,
    Count,
    All,
    Nearest,
    At,
    Held,
    Buttons,
    Saved,
    Peek,
    /// The compiler puts the table in its place.
    Table,
    /// The compiler gives it the list as its argument.
    Levels,
    Touching,
    Sees,
    Ray,
    Route,
    CellAt,
    CellPosition,
    Translate,
    /// A text that is looked up in `strings`. No function is called this: see `compile/phrase.rs`.
    Phrase,
}

/// A built-in name that is not a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Own,
    Parent,
    Stage,
    Other,
    Normal,
    Index,
    Item,
    /// Whether `item` has a meaning here. No author can name it.
    IsInCopy,
    Hovered,
    Focused,
    Dragged,
    Typed,
    Time,
    Mouse,
    WorldX,
    WorldY,
    OnFloor,
    OnWall,
    OnCeiling,
    OnLedge,
    Impact,
    Stick,
    Talk,
    Talking,
    Name,
    Caller,
}

/// Every [`Special`], with its names and help.
pub const SPECIALS: &[(Special, Spellings, &str)] = &[
    (Special::Own, Spellings("self 自己"), "The actor whose script this is. `self.speed` is always the key."),
    (
        Special::Caller,
        Spellings("caller 呼叫者 调用者"),
        "Inside `each`, the actor whose script it is. `self` is then the one whose turn it is.",
    ),
    (Special::Parent, Spellings("parent 父層 父级"), "The actor's parent."),
    (Special::Stage, Spellings("stage 舞台 舞臺"), "The stage, as in `stage.width`."),
    (
        Special::Other,
        Spellings("other 對方 对方"),
        "In a handler, the actor that was hit or left, or that sent the message.",
    ),
    (
        Special::Normal,
        Spellings("normal 法線 法线"),
        "In a `hit` handler, the unit vector from `other` to this actor.",
    ),
    (
        Special::Index,
        Spellings("index 序號 序号"),
        "The round of a `repeat`, else the number of this copy, from 0.",
    ),
    (
        Special::Item,
        Spellings("item 項目 项目"),
        "In a copy that `for` has made, and in its children, its item of the list.",
    ),
    (
        Special::Hovered,
        Spellings("hovered 被指著 被指着"),
        "Whether the pointer is over the actor. `stage.hovered` is the widget or draggable that it is over.",
    ),
    (
        Special::Focused,
        Spellings("focused 有焦點 有焦点"),
        "In a widget, whether it has the focus. Anywhere else, the widget that has it, or `none`.",
    ),
    (
        Special::Dragged,
        Spellings("dragged 被拖著 被拖着"),
        "In a draggable, whether it is being dragged. Anywhere else, the one that is, or `none`.",
    ),
    (Special::Typed, Spellings("typed 打的字"), "What the player has typed in this tick."),
    (Special::Time, Spellings("time 時間 时间"), "Seconds since the scene began."),
    (Special::Mouse, Spellings("mouse 滑鼠 鼠标"), "Where the mouse is on the stage: `mouse.x`, `mouse.y`."),
    (Special::WorldX, Spellings("world_x 世界x"), "The actor's `x` on the stage, whatever its parents."),
    (Special::WorldY, Spellings("world_y 世界y"), "The actor's `y` on the stage, whatever its parents."),
    (Special::OnFloor, Spellings("on_floor 在地面 著地 着地"), "Whether a body stands on a solid."),
    (
        Special::OnWall,
        Spellings("on_wall 靠牆 靠墙"),
        "1 if a solid blocks a body on its right, -1 on its left, else 0.",
    ),
    (Special::OnCeiling, Spellings("on_ceiling 碰頂 碰顶"), "Whether a solid blocks a body from above."),
    (
        Special::OnLedge,
        Spellings("on_ledge 在崖邊 在崖边"),
        "Whether the floor ends just ahead of a body that stands on it.",
    ),
    (
        Special::Stick,
        Spellings("stick 搖桿 摇杆"),
        "`left`, `right`, `up` and `down` as one vector, no longer than 1. A gamepad's stick gives all lengths.",
    ),
    (
        Special::Talk,
        Spellings("talk 對話 对话"),
        "What the talk box shows: `talk.speaker`, `.text`, `.mood`, `.choices`, `.selected` and `.reveal`; and the last `.answer`.",
    ),
    (Special::Talking, Spellings("talking 對話中 对话中"), "Whether a talk or a `say` is under way."),
    (
        Special::Impact,
        Spellings("impact 衝擊 冲击"),
        "How hard the latest `hit` was: the speed at which the two met, times the mass.",
    ),
    (Special::Name, Spellings("name 名稱 名称"), "The actor's name, as a text."),
];

const fn number(names: &'static str) -> Parameter {
    Parameter::new(names, Kind::Number, "").required()
}

const VALUE: Parameter = number("value 值");
const ANGLE: Parameter = Parameter::new("angle 角度", Kind::Angle, "").required();
const TAG: Parameter = Parameter::new("tag 標籤 标签", Kind::Tag, "").required();
const WHO: Parameter = Parameter::new("who 對象 对象", Kind::Who, "").required();
const VALUES: Parameter = Parameter::new("values 值", Kind::Any, "").rest();
const ALPHA: Parameter = Parameter::new("alpha", Kind::Number, "").or("1");
const CONDITION: Parameter = Parameter::new("condition 條件 条件", Kind::Condition, "");

pub fn declarations() -> Vec<(Function, Declaration)> {
    let declare = |function: Function, names: &'static str, parameters: &[Parameter], help: &'static str| {
        (function, Declaration { parameters: parameters.to_vec(), ..Declaration::command(names, help) })
    };
    let pure = |names, parameters: &[Parameter], help, body: Pure| {
        declare(Function::Pure(body), names, parameters, help)
    };
    let query = |query, names, parameters: &[Parameter], help| {
        declare(Function::Query(query), names, parameters, help)
    };
    let any = |names| Parameter::new(names, Kind::Any, "").required();
    let optional = |names| Parameter::new(names, Kind::Number, "");
    vec![
        declare(
            Function::If,
            "if 如果",
            &[CONDITION.required(), any("then 則 则"), any("else 否則 否则")],
            "One value or the other.",
        ),
        query(
            Query::Touching,
            "touching 接觸 接触",
            &[TAG],
            "An actor with this tag that the hitbox touches now, `true` for such a tile, or else `none`.",
        ),
        query(
            Query::Random,
            "random 隨機 随机",
            &[optional("a"), optional("b")],
            "Any number from `a` up to `b`; from 0 if only one is given; below 1 if none is. `floor` makes it whole.",
        ),
        query(
            Query::Pick,
            "pick 任選 任选",
            &[VALUES],
            "One of the values, or of the items of a list, at random.",
        ),
        pure("sin 正弦", &[ANGLE], "The sine of an angle.", |v| Value::finite(sin_cos(v[0].number()?).0)),
        pure("cos 餘弦 余弦", &[ANGLE], "The cosine of an angle.", |v| {
            Value::finite(sin_cos(v[0].number()?).1)
        }),
        pure("min 最小", &[VALUES], "The least of some numbers, or of a list.", |v| extreme(v, f64::min)),
        pure("max 最大", &[VALUES], "The greatest of some numbers, or of a list.", |v| {
            extreme(v, f64::max)
        }),
        pure("abs 絕對值 绝对值", &[VALUE], "A number without its sign.", |v| {
            Value::finite(v[0].number()?.abs())
        }),
        pure("sign 正負 正负", &[VALUE], "−1, 0 or 1.", |v| {
            v[0].number().map(|n| Value::Number(if n == 0.0 { 0.0 } else { n.signum() }))
        }),
        pure("floor 向下取整 取整", &[VALUE], "Rounds down.", |v| {
            Value::finite((v[0].number()? + 1e-9).floor())
        }),
        pure("ceil 向上取整", &[VALUE], "Rounds up.", |v| {
            Value::finite((v[0].number()? - 1e-9).ceil() + 0.0)
        }),
        pure("round 四捨五入 四舍五入", &[VALUE], "Rounds to the nearest whole.", |v| {
            Value::finite(v[0].number()?.round() + 0.0)
        }),
        pure("sqrt 平方根", &[VALUE], "The square root.", |v| Value::finite(v[0].number()?.sqrt())),
        pure("pow 次方", &[VALUE, number("power 指數 指数")], "A number to a power.", |v| {
            Value::finite(libm::pow(v[0].number()?, v[1].number()?))
        }),
        pure(
            "clamp 限制",
            &[VALUE, number("low 下限"), number("high 上限")],
            "A number kept between two others.",
            |v| Value::finite(v[0].number()?.max(v[1].number()?).min(v[2].number()?)),
        ),
        pure(
            "markup 標記 标记",
            &[const { Parameter::new("text 文字 文本", Kind::Any, "").required() }],
            "The text with its tags counting as markup, even inside braces.",
            super::markup::ACTIVATE,
        ),
        pure(
            "polar 極座標 极坐标",
            &[number("length 長度 长度"), ANGLE],
            "The vector of this length and angle.",
            |v| Value::vector(Vec2::from_angle(v[1].number()?) * v[0].number()?),
        ),
        pure(
            "rgb rgba",
            &[number("red"), number("green"), number("blue"), ALPHA],
            "A colour from channels of 0 to 255.",
            |v| Ok(color([v[0].number()?, v[1].number()?, v[2].number()?], v[3].number()?)),
        ),
        pure(
            "hsl hsla",
            &[number("hue"), number("saturation"), number("lightness"), ALPHA],
            "A colour from an angle and two percentages, as in `hsl(30, 100%, 50%)`. Bare numbers from 2 up count as percentages too.",
            hsl,
        ),
        query(
            Query::Distance,
            "distance 距離 距离",
            &[WHO],
            "Pixels to an actor, the nearest with a tag, or a point; a billion if there is none.",
        ),
        query(
            Query::Angle,
            "angle 角度",
            &[WHO],
            "The angle toward an actor, the nearest with a tag, or a point.",
        ),
        query(
            Query::Count,
            "count 數量 数量",
            &[TAG, CONDITION],
            "How many active actors have the tag. In the condition, bare names are each one's own.",
        ),
        query(
            Query::Nearest,
            "nearest 最近",
            &[TAG],
            "The nearest other active actor with the tag, or `none`.",
        ),
        query(
            Query::At,
            "at 位於 位于",
            &[number("x"), number("y"), Parameter { required: false, ..TAG }],
            "Another actor whose hitbox covers the point, else a map's tile there, else `none`.",
        ),
        query(
            Query::Saved,
            "saved 有存檔 有存档",
            &[Parameter::new("slot 欄位 槽位", Kind::Name, "")],
            "Whether there is a save that `load` can go back to.",
        ),
        query(
            Query::Peek,
            "peek 查看存檔 查看存档",
            &[Parameter::new("slot 欄位 槽位", Kind::Name, "")],
            "A record of the vars in a save, or `none`.",
        ),
        query(
            Query::Table,
            crate::syntax::grammar::TABLE_FUNCTION,
            &[
                Parameter::new("file 檔案 文件", Kind::File(super::FileKind::Table), "").required(),
                Parameter::new("key 鍵 键", Kind::Name, "The column of the ids, or `none` for a list."),
                Parameter::new("sheet 工作表", Kind::Name, "A workbook's sheet."),
                Parameter::new("decimal 小數點 小数点", Kind::Name, "`point` or `comma`, for `1,250`."),
            ],
            "The rows of a CSV, TSV, `.xlsx`, `.ods`, JSON, TOML or RON file, by the id in their first column.",
        ),
        query(
            Query::Levels,
            "levels 關卡列表 关卡列表",
            &[Parameter::new("folder 資料夾 文件夹", Kind::Name, "The scene's own, unless given.")],
            "The scenes in a folder, added ones included, in order and as `go` takes them: a list.",
        ),
        query(
            Query::Buttons,
            "buttons 按鍵名稱 按键名称",
            &[Parameter::new("action 動作 动作", Kind::Action, "").required()],
            "The names of an action's buttons, as `rebind` has left them: a list.",
        ),
        query(
            Query::Translate,
            "translate 翻譯 翻译",
            &[any("text 文字 文本")],
            "A value in the stage's `language`, such as a cell of a table; as it is if `strings` has no translation.",
        ),
        query(
            Query::Held,
            "held 按著 按着",
            &[Parameter::new("action 動作 动作", Kind::Action, "").required()],
            "Whether an action's button is down.",
        ),
    ]
}

/// The arguments themselves, or the items of the only one if that is a list.
pub fn spread(values: &[Value]) -> &[Value] {
    if let [Value::List(list)] = values { list } else { values }
}

fn extreme(values: &[Value], better: fn(f64, f64) -> f64) -> Result<Value, Failure> {
    let mut numbers = spread(values).iter().map(Value::number);
    let first = numbers
        .next()
        .unwrap_or_else(|| Err(Failure::new("this list is empty", "test `len(list) > 0` first")))?;
    numbers.try_fold(first, |best, number| Ok(better(best, number?))).map(Value::Number)
}

fn color(channels: [f64; 3], alpha: f64) -> Value {
    let [r, g, b] = channels.map(|channel| (channel + 0.5) as u8);
    Value::Color(Color::rgba(r, g, b, 255).faded(alpha))
}

fn hsl(values: &[Value]) -> Result<Value, Failure> {
    // `50%` arrives as a half and a bare `50` as fifty. Between the two, `110%` is likelier than a bare 1.1.
    let fraction =
        |value: &Value| value.number().map(|n| if n >= 2.0 { n / 100.0 } else { n }.clamp(0.0, 1.0));
    let (hue, saturation, lightness) = (values[0].number()?, fraction(&values[1])?, fraction(&values[2])?);
    let reach = saturation * lightness.min(1.0 - lightness);
    let channel = |offset: f64| {
        let sector = (offset + hue / 30.0).rem_euclid(12.0);
        255.0 * (lightness - reach * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0))
    };
    Ok(color([0.0, 8.0, 4.0].map(channel), values[3].number()?))
}
