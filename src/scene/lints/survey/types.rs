//! Sets of the types that a value may have, and what the kinds and operators make of them.

use std::ops::BitOr;

use crate::scene::Key;
use crate::script::{DataFunction, Kind, Special, Value};
use crate::syntax::grammar::Binary;

/// A set of the types of [`Value`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Types(u16);

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Types {
    pub const EMPTY: Self = Self(0);
    pub const NONE: Self = Self(1);
    pub const FLAG: Self = Self(2);
    pub const NUMBER: Self = Self(4);
    pub const TEXT: Self = Self(8);
    pub const COLOR: Self = Self(16);
    pub const VECTOR: Self = Self(32);
    pub const LIST: Self = Self(64);
    pub const ACTOR: Self = Self(128);
    pub const RECORD: Self = Self(256);
    pub const ANY: Self = Self(511);

    pub fn of(value: &Value) -> Self {
        match value {
            Value::None => Self::NONE,
            Value::Flag(_) => Self::FLAG,
            Value::Number(_) => Self::NUMBER,
            Value::Text(_) => Self::TEXT,
            Value::Color(_) => Self::COLOR,
            Value::Vector(_) => Self::VECTOR,
            Value::List(_) => Self::LIST,
            Value::Actor(_) => Self::ACTOR,
            Value::Record(_) => Self::RECORD,
        }
    }

    /// The types, other than `none`, of which [`Kind::coerce`] takes at least some values.
    pub fn taken_by(kind: Kind) -> Self {
        let two_numbers = Self::VECTOR | Self::LIST;
        match kind {
            _ if kind.is_number() => Self::NUMBER,
            Kind::Number | Kind::Count => Self::NUMBER,
            Kind::Color => Self::COLOR | Self::TEXT,
            Kind::Light => Self::NUMBER | Self::LIST,
            Kind::Outline | Kind::Gradient => Self::COLOR | Self::TEXT | Self::LIST,
            Kind::Vector | Kind::Area | Kind::Points => two_numbers,
            Kind::Pair | Kind::Pull | Kind::Sides => two_numbers | Self::NUMBER,
            Kind::Direction => two_numbers | Self::NUMBER | Self::TEXT,
            Kind::Anchor => two_numbers | Self::TEXT,
            Kind::Hitbox => Self::LIST | Self::TEXT,
            Kind::Swaps => Self::LIST,
            Kind::Name | Kind::Action | Kind::Frame => Self::TEXT | Self::NUMBER,
            Kind::Names => Self::TEXT | Self::LIST,
            Kind::Choice(_) | Kind::File(_) | Kind::Tag => Self::TEXT,
            Kind::Item | Kind::Prototype => Self::TEXT | Self::ACTOR,
            Kind::Who => two_numbers | Self::TEXT | Self::ACTOR,
            _ => Self::ANY,
        }
    }

    /// What reading a key gives, leaving aside the `none` of one that is not given.
    pub fn of_key(key: Key) -> Self {
        match key.declaration().kind {
            _ if key == Key::Scale => Self::NUMBER | Self::VECTOR,
            kind if kind.is_number() => Self::NUMBER,
            Kind::Number | Kind::Count => Self::NUMBER,
            Kind::Flag => Self::FLAG,
            Kind::Color => Self::COLOR,
            Kind::Vector | Kind::Pair | Kind::Pull | Kind::Direction | Kind::Anchor => Self::VECTOR,
            Kind::Text | Kind::Name | Kind::Choice(_) | Kind::File(_) => Self::TEXT,
            _ => Self::ANY,
        }
    }

    pub fn of_special(special: Special) -> Self {
        match special {
            Special::Own | Special::Parent | Special::Stage | Special::Other | Special::Caller => Self::ACTOR,
            Special::Normal | Special::Mouse => Self::VECTOR,
            Special::Index | Special::Time | Special::WorldX | Special::WorldY | Special::OnWall => {
                Self::NUMBER
            }
            Special::Stick => Self::VECTOR,
            Special::Impact => Self::NUMBER,
            Special::OnFloor | Special::OnCeiling | Special::OnLedge => Self::FLAG,
            Special::Name | Special::Typed => Self::TEXT,
            Special::IsInCopy | Special::Talking => Self::FLAG,
            Special::Talk => Self::RECORD,
            Special::Hovered | Special::Focused | Special::Dragged | Special::Item => Self::ANY,
        }
    }

    /// What a function gives, from the types of its arguments.
    pub fn of_data(function: DataFunction, arguments: &[Self]) -> Self {
        use DataFunction as F;
        let first = arguments.first().copied().unwrap_or_default();
        match function {
            F::Length => Self::NUMBER,
            F::IndexOf | F::Number => Self::NUMBER | Self::NONE,
            F::Sum => Self::NUMBER | Self::VECTOR,
            F::Range | F::Sort | F::Keys | F::Values | F::Split => Self::LIST,
            F::Reverse | F::Slice if first == Self::TEXT => Self::TEXT,
            F::Reverse | F::Slice if first.meets(Self::TEXT) => Self::TEXT | Self::LIST,
            F::Reverse | F::Slice => Self::LIST,
            F::Record => Self::RECORD,
            F::Join | F::Upper | F::Lower | F::Format(_) => Self::TEXT,
            F::StartsWith => Self::FLAG,
            F::Get => Self::ANY,
        }
    }

    /// The types that a function takes first, and what to call them.
    pub fn taken_first_by(function: DataFunction) -> (Self, &'static str) {
        use DataFunction as F;
        let members = Self::LIST | Self::RECORD | Self::TEXT | Self::VECTOR;
        match function {
            F::Range => (Self::NUMBER, "a number"),
            F::Format(_) => (Self::NUMBER | Self::FLAG, "a number"),
            F::Keys | F::Values | F::Record => (Self::RECORD | Self::LIST, "a record"),
            F::Get => (members, "a record or a list"),
            F::Sum => (Self::LIST | Self::VECTOR, "a list"),
            F::Length | F::Sort | F::Reverse | F::IndexOf | F::Slice | F::Join => (members, "a list"),
            F::Split | F::Upper | F::Lower | F::StartsWith => (Self::TEXT | Self::NUMBER, "a text"),
            F::Number => (Self::TEXT | Self::NUMBER | Self::FLAG, "a text"),
        }
    }

    /// What an operator gives; nothing if it fails for all of these. It follows `operators::binary`.
    pub fn of_operator(operator: Binary, left: Self, right: Self) -> Self {
        let is_arithmetic = matches!(
            operator,
            Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide | Binary::Remainder
        );
        let counted =
            |types: Self| if is_arithmetic && types.meets(Self::FLAG) { types | Self::NUMBER } else { types };
        let (left, right) = (counted(left), counted(right));
        let when = |first: Self, second: Self, result: Self| {
            if left.meets(first) && right.meets(second) { result } else { Self::EMPTY }
        };
        let (number, vector, text, any) = (Self::NUMBER, Self::VECTOR, Self::TEXT, Self::ANY);
        let alike = when(number, number, number) | when(vector, vector, vector);
        match operator {
            Binary::Add => {
                alike
                    | when(Self::LIST, any, Self::LIST)
                    | when(text, any, text)
                    | when(any, text, text)
                    | when(Self::RECORD, Self::RECORD, Self::RECORD)
            }
            Binary::Subtract => {
                alike | when(Self::LIST, any, Self::LIST) | when(Self::RECORD, any, Self::RECORD)
            }
            Binary::Multiply => {
                let scaled = |whole: Self| when(whole, number, whole) | when(number, whole, whole);
                alike | scaled(vector) | scaled(Self::LIST) | scaled(text)
            }
            Binary::Divide => when(number, number, number) | when(vector, number, vector),
            Binary::Remainder => when(number, number, number),
            Binary::Range => when(number, number, Self::LIST),
            Binary::Less | Binary::LessOrEqual | Binary::Greater | Binary::GreaterOrEqual => {
                when(number, number, Self::FLAG) | when(text, text, Self::FLAG)
            }
            Binary::In => {
                when(any, Self::LIST | Self::RECORD | vector, Self::FLAG) | when(text, text, Self::FLAG)
            }
            Binary::Equal | Binary::NotEqual | Binary::And | Binary::Or => Self::FLAG,
        }
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Without `none`, which mostly stands for "not yet" and says nothing about the type.
    pub fn given(self) -> Self {
        Self(self.0 & !Self::NONE.0)
    }

    /// Whether something is known to be given, and none of it is among these.
    pub fn is_never(self, wanted: Self) -> bool {
        self.given() != Self::EMPTY && !self.given().meets(wanted)
    }

    /// "a number or a text"
    pub fn describe(self) -> String {
        let words = [
            (Self::FLAG, "a flag"),
            (Self::NUMBER, "a number"),
            (Self::TEXT, "a text"),
            (Self::COLOR, "a colour"),
            (Self::VECTOR, "a vector"),
            (Self::LIST, "a list"),
            (Self::ACTOR, "an actor"),
            (Self::RECORD, "a record"),
        ];
        let own = words.into_iter().filter(|(types, _)| self.meets(*types)).map(|(_, word)| word);
        own.collect::<Vec<_>>().join(" or ")
    }
}
