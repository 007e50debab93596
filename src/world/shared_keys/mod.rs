//! The keys that copies of an actor share until one of them differs, and what is worked out from them.
//!
//! A crowd of a million has one image, one hitbox and one list of tags, so such keys are not stored for each actor.
//! Each actor points to a [`SharedKeys`], and takes a copy of its own only when a script changes one of them.
//!
//! The values as they were given are the truth: scripts read them, and saves store them. Everything else here is
//! decoded from them by [`SharedKeys::resolve`], into one type for each group of keys, so that drawing and
//! colliding read plain fields. Whoever changes a value must call it before the next read.

mod body;
mod interface;
mod laid_out_text;
mod look;
mod panel;
mod stage;
mod text;
mod values;
mod widget;

use std::sync::Arc;

pub use crate::script::Solid;
pub use body::{BodySettings, Hitbox};
pub use interface::{InterfaceSettings, LayoutSettings};
pub use laid_out_text::LaidOutText;
pub use look::Look;
pub use panel::{Panel, Sides};
pub use stage::{CameraBounds, StageSettings};
pub use text::TextSettings;
use values::{KeyValues, Keys};
pub use widget::Widget;

use crate::scene::{Asset, Key, Library, Persistence, Pose, Scene};
use crate::script::{FileKind, Value};
use crate::source::{Name, Span};

/// A file that a script named and that nothing has loaded yet.
#[derive(Clone, Debug, PartialEq)]
pub struct MissingFile {
    pub kind: FileKind,
    pub written: Arc<str>,
    pub span: Span,
}

/// All of an actor's keys that have no column.
#[derive(Clone, Default)]
pub struct SharedKeys {
    values: KeyValues,
    pub look: Look,
    pub text: TextSettings,
    pub body: BodySettings,
    pub tags: Box<[Name]>,
    /// Only the stage has these, so other actors pay a pointer for them.
    stage: Option<Box<StageSettings>>,
    interface: Option<Box<InterfaceSettings>>,
}

/// What is needed beside an actor's own keys to decode them.
pub struct Surroundings<'a> {
    pub scene: &'a Scene,
    pub library: &'a Library,
    /// The actor's `width`, if given.
    pub wrap: Option<f64>,
    /// The stage's keys, whose font serves all texts.
    pub stage: Option<&'a SharedKeys>,
}

/// Is told of each file that is named and not in the library.
type OnMissing<'a> = &'a mut dyn FnMut(FileKind, &Arc<str>);

impl<'a> Surroundings<'a> {
    /// A text with no braces in the stage's language, if it has a translation.
    fn translation(&self, source: &str) -> Option<&'a str> {
        self.scene.strings.as_ref()?.words(source, self.stage?.get(Key::Language)?.as_text()?)
    }

    /// The file that a value names, if it has been loaded.
    fn asset(&self, kind: FileKind, value: Option<&Value>, on_missing: OnMissing<'_>) -> Option<&'a Asset> {
        let Value::Text(written) = value? else { return None };
        let asset = self.library.get(kind, written);
        if asset.is_none() {
            on_missing(kind, written);
        }
        asset
    }
}

impl SharedKeys {
    /// The keys of a stage, of which none is given yet.
    pub fn for_stage() -> Self {
        Self { stage: Some(Box::default()), ..Self::default() }
    }

    /// Nothing, unless these are the stage's keys.
    #[inline]
    pub fn stage(&self) -> Option<&StageSettings> {
        self.stage.as_deref()
    }

    /// Nothing, unless an interface key is in use.
    #[inline]
    pub fn interface(&self) -> Option<&InterfaceSettings> {
        self.interface.as_deref()
    }

    /// A key's value, if it was given one.
    pub fn get(&self, key: Key) -> Option<&Value> {
        self.values.get(key)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.values.iter().map(|(_, value)| value)
    }

    /// Gives a key a value of its kind, or takes it away. [`Self::resolve`] must follow.
    pub fn put(&mut self, key: Key, value: Option<Value>) {
        self.values.put(key, value);
    }

    /// What the actor's own `persistent` says.
    pub fn persistence(&self) -> Option<Persistence> {
        Key::Persistent.decode::<Option<Persistence>>(self.get(Key::Persistent)?).flatten()
    }

    /// Works out everything that follows from the keys.
    pub fn resolve(&mut self, around: &Surroundings<'_>, on_missing: OnMissing<'_>) {
        let keys = Keys { given: &self.values, defaults: &around.scene.defaults };
        let for_widget = widget::with_label_defaults(keys);
        let keys = Keys { given: for_widget.as_ref().unwrap_or(&self.values), ..keys };
        self.look.resolve(keys, around, on_missing);
        self.body = BodySettings::new(keys, &self.look);
        self.tags = keys.names(Key::Tags).collect();
        self.text = TextSettings::new(keys, &self.look);
        if let Some(stage) = &mut self.stage {
            **stage = StageSettings::new(keys);
        }
        self.interface = InterfaceSettings::new(keys);
        if let Some(interface) = &mut self.interface {
            interface.widget =
                Widget::new(keys, around, &|text| widget::line_of(text, keys, &self.look, around));
        }
        // The text comes last, since it wraps inside a padding that may be the rim of the picture.
        let padding = self.padding(Pose::STILL).unwrap_or_default().total();
        let wrap = around.wrap.map(|width| (width - padding.x).max(width.min(1.0)));
        self.look.text = self.text.lay_out(keys, &self.look, around, wrap, on_missing);
    }
}

impl std::fmt::Debug for SharedKeys {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_list().entries(self.values.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    /// An actor whose text or outfit is its own has a whole `SharedKeys` to itself.
    #[test]
    fn an_actor_with_keys_of_its_own_stays_small() {
        assert!(size_of::<super::SharedKeys>() <= 376, "{} bytes", size_of::<super::SharedKeys>());
    }
}
