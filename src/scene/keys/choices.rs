//! The words that keys choose between, each written beside the value that it stands for.

use crate::assets::Align;
use crate::render::{Blend, Filter};
use crate::script::choices;

/// A shape that an actor shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Rect,
    Circle,
    Ellipse,
    Polygon,
    Line,
}

/// The axes along which an actor is mirrored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flip {
    pub x: bool,
    pub y: bool,
}

/// Where a text lies within its actor's height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Valign {
    #[default]
    Top,
    Center,
    Bottom,
}

impl Valign {
    /// How much of the spare height lies above.
    pub fn fraction(self) -> f64 {
        match self {
            Self::Top => 0.0,
            Self::Center => 0.5,
            Self::Bottom => 1.0,
        }
    }
}

/// The side that art with no facings looks to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

/// The order in which children of equal depth are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    TreeOrder,
    ByFeet,
}

/// How long an actor lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Persistence {
    Scene,
    Game,
}

/// What kind of widget an actor is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WidgetKind {
    Button,
    Toggle,
    Slider,
    Choice,
    Field,
}

/// How the colours of a gradient are spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GradientStyle {
    Linear,
    Radial,
}

/// What an actor leaves behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrailStyle {
    Ribbon,
    Images,
}

/// How one scene gives way to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TransitionStyle {
    #[default]
    Fade,
    Iris,
    Wipe,
    Crossfade,
}

impl TransitionStyle {
    /// Whether the old scene gives way to the new one directly, and not through black.
    pub fn shows_both_scenes(self) -> bool {
        matches!(self, Self::Wipe | Self::Crossfade)
    }
}

choices! {
    GradientStyle {
        "linear 線性 线性" => GradientStyle::Linear,
        "radial 放射 徑向 径向" => GradientStyle::Radial,
    }
    TrailStyle {
        "ribbon 緞帶 缎带 絲帶 丝带" => TrailStyle::Ribbon,
        "images 殘影 残影" => TrailStyle::Images,
    }
    TransitionStyle {
        "fade 淡出" => TransitionStyle::Fade,
        "iris 光圈" => TransitionStyle::Iris,
        "wipe 擦除 劃像 划像" => TransitionStyle::Wipe,
        "crossfade 交叉淡化 疊化 叠化" => TransitionStyle::Crossfade,
    }
    Option<WidgetKind> {
        "none 無 无" => None,
        "button 按鈕 按钮" => Some(WidgetKind::Button),
        "toggle 開關 开关" => Some(WidgetKind::Toggle),
        "slider 滑桿 滑块 滑杆 滑塊" => Some(WidgetKind::Slider),
        "choice 選擇 选择" => Some(WidgetKind::Choice),
        "field 輸入框 输入框" => Some(WidgetKind::Field),
    }
    Option<Shape> {
        "none 無 无" => None,
        "rect 矩形 方形 長方形 长方形 正方形 rectangle box square" => Some(Shape::Rect),
        "circle 圓形 圆形 圓 圆" => Some(Shape::Circle),
        "ellipse 橢圓 椭圆 橢圓形 椭圆形" => Some(Shape::Ellipse),
        "polygon 多邊形 多边形" => Some(Shape::Polygon),
        "line 線 线 線段 线段" => Some(Shape::Line),
    }
    Flip {
        "none 無 无" => Flip { x: false, y: false },
        "x 水平" => Flip { x: true, y: false },
        "y 垂直" => Flip { x: false, y: true },
        "both 兩者 两者" => Flip { x: true, y: true },
    }
    Blend {
        "normal 正常" => Blend::Normal,
        "add 相加" => Blend::Add,
        "multiply 相乘" => Blend::Multiply,
    }
    Filter {
        "nearest 鄰近 邻近" => Filter::Nearest,
        "smooth 平滑" => Filter::Smooth,
    }
    Align {
        "left 左 靠左" => Align::Left,
        "center 中 置中 居中 centre" => Align::Center,
        "right 右 靠右" => Align::Right,
    }
    Valign {
        "top 上 靠上" => Valign::Top,
        "center 中 置中 居中 centre middle" => Valign::Center,
        "bottom 下 靠下" => Valign::Bottom,
    }
    Side {
        "left 左" => Side::Left,
        "right 右" => Side::Right,
    }
    Sort {
        "none 無 无" => Sort::TreeOrder,
        "y" => Sort::ByFeet,
    }
    Option<Persistence> {
        "none 無 无 false" => None,
        "scene 場景 场景" => Some(Persistence::Scene),
        "game 遊戲 游戏 true" => Some(Persistence::Game),
    }
}
