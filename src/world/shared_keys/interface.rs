//! The keys that make an actor part of an interface: how it places its children, and how it takes input.

use super::{Keys, Widget};
use crate::assets::Align;
use crate::math::Vec2;
use crate::scene::{Key, KeyGroup, Valign};
use crate::script::Arrangement;

/// What an actor's interface keys say. Most actors have none of them, and so no such settings.
#[derive(Clone)]
pub struct InterfaceSettings {
    pub layout: LayoutSettings,
    /// Whether its children are cut to its box. One that scrolls always cuts them.
    pub clips: bool,
    pub is_enabled: bool,
    pub is_focusable: bool,
    pub is_draggable: bool,
    pub widget: Option<Widget>,
}

/// The keys on which a layout depends. While they stay equal, nothing is laid out again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LayoutSettings {
    pub arrangement: Option<Arrangement>,
    pub gap: Vec2,
    /// How much of the spare width lies left of the children. Without it, those that can are stretched.
    pub align: Option<f64>,
    /// The same for the height above them.
    pub valign: Option<f64>,
    /// Its share of the spare room in its parent's layout.
    pub grow: f64,
    /// The place on the screen, as fractions of its size.
    pub pin: Option<Vec2>,
    pub scrolls: bool,
    pub is_modal: bool,
}

impl InterfaceSettings {
    /// Nothing if no interface key is in use. The widget is added once the actor's text has been laid out.
    pub(super) fn new(keys: Keys<'_>) -> Option<Box<Self>> {
        keys.given.iter().find(|(key, _)| key.group() == KeyGroup::Interface)?;
        keys.in_use().find(|key| key.group() == KeyGroup::Interface)?;
        let align = keys.given_choice(Key::Align).map(Align::fraction);
        let valign = keys.given_choice(Key::Valign).map(Valign::fraction);
        let layout = LayoutSettings {
            arrangement: Arrangement::of(keys.value(Key::Layout)),
            gap: keys.vector(Key::Gap),
            align,
            valign,
            grow: keys.number(Key::Grow),
            pin: keys.value(Key::Pin).as_vector(),
            scrolls: keys.flag(Key::Scrolls),
            is_modal: keys.flag(Key::Modal),
        };
        Some(Box::new(Self {
            layout,
            clips: layout.scrolls || keys.flag(Key::Clip),
            is_enabled: keys.flag(Key::Enabled),
            is_focusable: keys.flag(Key::Focusable),
            is_draggable: keys.flag(Key::Draggable),
            widget: None,
        }))
    }
}

impl LayoutSettings {
    /// Whether the actor is drawn over the level, and has no place in its parent's layout.
    pub fn is_raised(&self) -> bool {
        self.pin.is_some() || self.is_modal
    }
}
