//! How steps, events, functions and keys describe themselves, once, for the checker, the editor and the
//! reference.

use super::{Flow, Kind, Spellings};

/// How long a step or a whole script lasts. A `+` group is of the greatest kind among its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Length {
    /// Takes no time.
    #[default]
    Instant,
    /// Runs for its default length, or for ever at the end of an actor's script.
    Open,
    /// Never ends by itself.
    Endless,
    /// Several steps of which the last is open.
    OpenEnded,
    /// Ends by itself.
    Bounded,
}

/// One parameter of a step, an event or a function.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub names: Spellings,
    pub kind: Kind,
    /// As an author would write it; empty if there is none.
    pub default: &'static str,
    pub help: &'static str,
    pub required: bool,
    /// Whether giving it makes an open or endless step bounded.
    pub bounds: bool,
    /// Whether it takes all the remaining unnamed arguments.
    pub rest: bool,
}

impl Parameter {
    pub const fn new(names: &'static str, kind: Kind, help: &'static str) -> Self {
        Self { names: Spellings(names), kind, default: "", help, required: false, bounds: false, rest: false }
    }

    pub const fn or(self, default: &'static str) -> Self {
        Self { default, ..self }
    }

    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub const fn bounds(self) -> Self {
        Self { bounds: true, ..self }
    }

    pub const fn rest(self) -> Self {
        Self { rest: true, required: true, ..self }
    }

    /// How it stands in a signature: `radius=70`.
    pub fn usage(&self) -> String {
        match self.names.first() {
            name if self.rest => format!("{name}…"),
            name if self.required => name.to_owned(),
            name => format!("{name}={}", self.default),
        }
    }
}

/// The `for=` that every step which takes time accepts.
pub const FOR: Parameter =
    Parameter::new("for 持續 持续 歷時 历时", Kind::Time, "How long it lasts.").bounds();

/// A step's names, parameters and one line of help.
///
/// `names` are spellings separated by spaces, such as `"hop 跳"`. A default is written as an author would
/// write it, such as `"90deg/s"`; an empty one makes the parameter required. Arguments without a name go to
/// the parameters in the order in which those were added. [`Step`](crate::Step) has an example.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub(crate) names: Spellings,
    pub(crate) help: &'static str,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) length: Length,
    pub(crate) flow: Option<Flow>,
    /// Whether it reads or changes other actors, and so must run in tree order.
    pub(crate) ordered: bool,
    /// Parameters that cannot all be given at once.
    pub(crate) rivals: &'static [&'static str],
}

impl Declaration {
    /// A step that takes no time. Only its [`Step::start`](crate::Step::start) is called.
    pub fn command(names: &'static str, help: &'static str) -> Self {
        let (names, parameters) = (Spellings(names), Vec::new());
        Self { names, help, parameters, length: Length::Instant, flow: None, ordered: false, rivals: &[] }
    }

    /// An open motion: it lasts a second, or as long as `for=` says, or for ever at the end of a script.
    pub fn motion(names: &'static str, help: &'static str) -> Self {
        Self { length: Length::Open, ..Self::command(names, help) }
    }

    /// A step that goes on for ever unless it is given `for=`.
    pub fn endless(names: &'static str, help: &'static str) -> Self {
        Self { length: Length::Endless, ..Self::command(names, help) }
    }

    /// A step that ends by itself: after the time that it gives [`Start::lasts`](crate::Start::lasts), or when
    /// it is [`finished`](crate::Progress::finished).
    pub fn bounded(names: &'static str, help: &'static str) -> Self {
        Self { length: Length::Bounded, ..Self::command(names, help) }
    }

    /// Adds a parameter that takes a number: pixels, seconds or degrees, whatever unit the author wrote.
    #[must_use]
    pub fn number(self, names: &'static str, default: &'static str, help: &'static str) -> Self {
        self.plain(Parameter::new(names, Kind::Number, help).or(default))
    }

    /// Adds a parameter that takes two numbers.
    #[must_use]
    pub fn vector(self, names: &'static str, default: &'static str, help: &'static str) -> Self {
        self.plain(Parameter::new(names, Kind::Vector, help).or(default))
    }

    /// Adds a parameter that takes a text: a bare word, or anything in quotes.
    #[must_use]
    pub fn text(self, names: &'static str, default: &'static str, help: &'static str) -> Self {
        self.plain(Parameter::new(names, Kind::Text, help).or(default))
    }

    fn plain(self, parameter: Parameter) -> Self {
        self.with(Parameter { required: parameter.default.is_empty(), ..parameter })
    }

    pub(crate) fn with(mut self, parameter: Parameter) -> Self {
        self.parameters.push(parameter);
        self
    }

    pub(crate) fn ordered(self) -> Self {
        Self { ordered: true, ..self }
    }

    pub(crate) fn rivals(self, rivals: &'static [&'static str]) -> Self {
        Self { rivals, ..self }
    }

    /// Whether it takes its actor along a set path, as opposed to steering it.
    pub(crate) fn is_path_motion(&self) -> bool {
        self.length == Length::Open
            || self.length == Length::Bounded && ["move", "to", "path"].contains(&self.names.first())
    }

    /// The place of the parameter with this English name.
    #[inline]
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.names.is(name))
    }

    /// How it is written, with its defaults: `circle(radius=70, turns=)`.
    pub(crate) fn signature(&self) -> String {
        let parameters: Vec<String> = self.parameters.iter().map(Parameter::usage).collect();
        match self.names.first() {
            name if parameters.is_empty() => name.to_owned(),
            name => format!("{name}({})", parameters.join(", ")),
        }
    }
}

/// Who may have a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Actor,
    Stage,
    Both,
}

/// When a key can be given a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// In a file or by `set`.
    Free,
    /// Only in a file.
    Fixed,
}

/// An index into the table of keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeyId(pub u8);

/// A key of an actor or of the stage.
#[derive(Clone, Debug)]
pub struct KeyDeclaration {
    pub names: Spellings,
    pub kind: Kind,
    pub holder: Holder,
    pub access: Access,
    /// As an author would write it; empty if there is none.
    pub default: &'static str,
    pub help: &'static str,
}
