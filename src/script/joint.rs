//! The value of the key `joint`: a list of joints, each a list of its word and its arguments.

use super::{Choice, Declaration, Kind, Parameter, Value, choices};
use crate::math::Vec2;

/// The most joints in one actor's key.
const MOST_JOINTS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointKind {
    Hinge,
    Spring,
    Rope,
}

choices! {
    JointKind {
        "hinge 鉸鏈 铰链" => JointKind::Hinge,
        "spring 彈簧 弹簧" => JointKind::Spring,
        "rope 繩子 绳子 繩索 绳索" => JointKind::Rope,
    }
}

/// One joint, read from its value.
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    pub kind: JointKind,
    /// An actor, its name, or a point of the stage.
    pub other: Value,
    /// In the actor's own coordinates.
    pub at: Option<Vec2>,
    pub length: Option<f64>,
    pub stiffness: f64,
    /// Of a hinge's motor, in degrees a second.
    pub speed: Option<f64>,
}

impl JointKind {
    /// In the joint's value, its arguments follow its word in this order.
    pub fn declaration(self) -> Declaration {
        let length = Parameter::new("length 長度 长度", Kind::Size, "");
        let both = Declaration::command(self.spellings().0, "")
            .with(Parameter::new("other 對方 对方 to", Kind::Who, "").required());
        let own = match self {
            Self::Hinge => both.with(Parameter::new("speed 速率 速度", Kind::Spin, "")),
            Self::Spring => both.with(length).with(Parameter::new("stiffness 剛度 刚度", Kind::Size, "")),
            Self::Rope => both.with(length),
        };
        own.with(Parameter::new("at 位於 位于", Kind::Vector, ""))
    }
}

impl Joint {
    /// Nothing for a value of another shape.
    pub fn of(value: &Value) -> Option<Self> {
        let [Value::Text(word), other, numbers @ .., at] = value.items() else { return None };
        let kind = JointKind::named(word)?;
        let is_fine = |value: &Value| matches!(value, Value::None | Value::Number(_));
        let is_end =
            matches!(other, Value::None | Value::Text(_) | Value::Actor(_)) || other.as_vector().is_some();
        if !is_end || !numbers.iter().all(is_fine) || *at != Value::None && at.as_vector().is_none() {
            return None;
        }
        let number = |nth: usize| numbers.get(nth).and_then(Value::as_number);
        Some(Self {
            kind,
            other: other.clone(),
            at: at.as_vector(),
            length: number(0).filter(|_| kind != JointKind::Hinge),
            stiffness: number(1).unwrap_or(50.0).max(0.0),
            speed: number(0).filter(|_| kind == JointKind::Hinge),
        })
    }

    /// Whether a value is `none`, or a list of joints.
    pub fn are_all(value: &Value) -> bool {
        let joints = value.items();
        matches!(value, Value::None | Value::List(_))
            && joints.len() <= MOST_JOINTS
            && joints.iter().all(|joint| Self::of(joint).is_some())
    }
}
