//! Keys that do nothing on the actor that has them, whether its section gives them or a step sets them.

use super::survey::{Holder, How, Scope, Survey, Types, at_fault_for_all};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::{Binding, DefId, Key, STAGE, Shape, Target};
use crate::script::{Form, Query, Value};

/// Why a key does nothing, and what to write.
type Reason = (&'static str, &'static str);

pub const GROUP: &str = "this is a group, which shows nothing of its own";

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let scene = survey.scene;
    let is_given = |key: Key| scene.bindings.iter().any(|line| line.target == Target::Key(key));
    let looks = Looks {
        survey,
        has_wear: scene.bindings.iter().any(|line| matches!(line.target, Target::Wear(_)))
            || !survey.dressed.is_empty(),
        has_bodies: is_given(Key::Body) || survey.may_change_anywhere(Target::Key(Key::Body)),
        has_shadows: is_given(Key::Shadows) || survey.may_change_anywhere(Target::Key(Key::Shadows)),
        has_path_finding: survey.steps.all().any(|(call, _)| call.name == "chase")
            || survey.sites.iter().any(|site| {
                site.expr
                    .any(&|part| matches!(part.form, Form::Query(Query::Sees | Query::Ray | Query::Route, _)))
            }),
    };
    let fault = |id: DefId, key: Key| looks.why_idle(id, key).map(|reason| (id, key, reason));
    let lines = || {
        let lines =
            survey.actors.all().flat_map(|id| scene.definition(id).bindings().map(move |at| (id, at)));
        lines.filter_map(|(id, at)| {
            let line = scene.binding(at);
            let key = line.target.key()?;
            // Giving a key its default asks for nothing.
            let is_default = line.expr.as_constant().is_some_and(|value| {
                !matches!(key, Key::Color | Key::Align | Key::Valign)
                    && *value == scene.defaults[key as usize]
            });
            Some((line.expr.span, if is_default { None } else { fault(id, key) }))
        })
    };
    let changes = || {
        let changes =
            survey.writes.iter().filter(|write| matches!(write.how, How::Set | How::Tween | How::Copy));
        changes.filter_map(|write| match (write.holder, write.target.key()?) {
            (Holder::Actor(id), key) if id != STAGE => Some((write.span, fault(id, key))),
            _ => Some((write.span, None)),
        })
    };
    for (span, (id, key, (why, help))) in at_fault_for_all(|| lines().chain(changes())) {
        let message = format!("`{}` does nothing on `{}`: {why}", key.name(), survey.title(id));
        problems.push(Diagnostic::warning(span, message).help(help));
    }
    for id in survey.actors.all() {
        looks.check_lost_box(id, problems);
        check_replaced(survey, id, problems);
    }
}

/// Whether an actor has or may get something to show, which is also what gives it a hitbox.
pub fn may_show(survey: &Survey<'_>, id: DefId) -> bool {
    let keys = [Key::Size, Key::Shape, Key::Image, Key::Text, Key::Radius, Key::Width, Key::Height];
    keys.into_iter()
        .chain([Key::Sheet, Key::Model, Key::Map, Key::Widget, Key::Layout])
        .any(|key| survey.may_have(id, key))
        || may_wear(survey, id)
}

/// Whether an actor has or may get a picture.
pub fn may_have_picture(survey: &Survey<'_>, id: DefId) -> bool {
    survey.scene.definition(id).default_image.is_some()
        || [Key::Image, Key::Sheet, Key::Map].into_iter().any(|key| survey.may_have(id, key))
        || may_wear(survey, id)
}

fn may_wear(survey: &Survey<'_>, id: DefId) -> bool {
    survey.scene.definition(id).rig.is_some()
        || [Holder::Actor(id), Holder::Unknown].iter().any(|holder| survey.dressed.contains(holder))
}

struct Looks<'a> {
    survey: &'a Survey<'a>,
    has_wear: bool,
    has_bodies: bool,
    has_path_finding: bool,
    has_shadows: bool,
}

impl Looks<'_> {
    /// The value that a key has for the whole game, unless that is `none`.
    fn fixed(&self, id: DefId, key: Key) -> Option<&Value> {
        let value = self.survey.scene.constant(id, Target::Key(key)).filter(|value| **value != Value::None);
        value.filter(|_| !self.survey.may_change(id, key))
    }

    fn may_be_shape(&self, id: DefId, shapes: &[Shape]) -> bool {
        match self.fixed(id, Key::Shape) {
            Some(word) => {
                Key::Shape.decode::<Option<Shape>>(word).flatten().is_some_and(|it| shapes.contains(&it))
            }
            None => self.survey.may_have(id, Key::Shape),
        }
    }

    fn why_idle(&self, id: DefId, key: Key) -> Option<Reason> {
        let survey = self.survey;
        let reason = if id == STAGE { self.of_stage(key) } else { self.of_actor(id, key) }?;
        // A worn part hands keys to its children, a model may draw by any key, and scripts may keep a value in one.
        let may_be_worn =
            self.has_wear && survey.actors.role(id).is_inactive && !survey.actors.role(id).is_copied;
        (!may_be_worn && !survey.may_have(id, Key::Model) && !survey.may_read(key)).then_some(reason)
    }

    fn of_stage(&self, key: Key) -> Option<Reason> {
        (key == Key::Gravity && !self.has_bodies && self.survey.is_whole_game())
            .then_some(("no actor is a body", "give `body = true` to the actors that should fall"))
    }

    fn of_actor(&self, id: DefId, key: Key) -> Option<Reason> {
        let survey = self.survey;
        let may = |key: Key| survey.may_have(id, key);
        let is_text_map = || self.survey.scene.maps.of(id).is_some_and(|level| level.palette.is_text());
        let is_group = || !may_show(survey, id);
        let is_plain_picture = || self.fixed(id, Key::Image).is_some() && !may(Key::Shape) && !may(Key::Text);
        Some(match key {
            _ if super::interface::has_use_for(survey, id, key) => return None,
            Key::Color if may(Key::Shape) => return None,
            Key::Color if is_plain_picture() => ("an image keeps its own colours", "`tint` colours an image"),
            Key::Color if is_group() => (GROUP, "give it a `size` or a `shape`; `tint` colours its children"),
            Key::Color
                if survey.scene.line(id, Key::Text).is_some()
                    && survey.scene.line(id, Key::TextColor).is_some() =>
            {
                (
                    "a text has no box, and its letters have `text_color`",
                    "add `shape = rect` for a box behind the text",
                )
            }
            Key::Outline if is_plain_picture() => (
                "it goes round a shape or a text, not round an image",
                "write `picture_outline`, or add `shape = rect` and `color = transparent` for a frame",
            ),
            Key::Blend if Key::EFFECTS.iter().copied().any(may) => return None,
            Key::Color | Key::Blend if may(Key::Trail) => return None,
            Key::Blend | Key::Outline if is_group() => (GROUP, "give the key to each of its children"),
            Key::Anchor if is_group() && !may(Key::Hitbox) => {
                (GROUP, "give the key to its children, or move them")
            }
            Key::Font
            | Key::FontSize
            | Key::FontFace
            | Key::FontWeight
            | Key::Markup
            | Key::Align
            | Key::Valign
            | Key::TextColor
            | Key::LineSpacing
            | Key::Reveal
            | Key::Padding
                if !may(Key::Text) =>
            {
                (
                    "it has no `text`",
                    "give the key to the actor that has the text; children do not take it from a parent",
                )
            }
            Key::Align if self.is_unframed_line(id, Key::Align, Key::Width) => (
                "its one line has no `width` to lie within",
                "`anchor = left` or `anchor = right` puts that end at `x`",
            ),
            Key::Valign if self.is_unframed_line(id, Key::Valign, Key::Height) => (
                "its text has no `height` to lie within",
                "`anchor = top` or `anchor = bottom` puts that edge at `y`",
            ),
            Key::Points if !self.may_be_shape(id, &[Shape::Polygon, Shape::Line]) => {
                ("it is no polygon or line", "write `shape = polygon` or `shape = line`")
            }
            Key::Thickness if !self.may_be_shape(id, &[Shape::Line]) => {
                ("it is no line", "write `shape = line`, or `outline = black, 4` for a border")
            }
            Key::Size | Key::Width | Key::Height | Key::Radius
                if self.fixed(id, Key::Points).is_some_and(|points| !points.items().is_empty())
                    && self.fixed(id, Key::Shape).is_some()
                    && self.may_be_shape(id, &[Shape::Polygon, Shape::Line])
                    && !may(Key::Text) =>
            {
                ("its `points` give its size", "`scale` enlarges it")
            }
            Key::Frame
            | Key::AnimationSpeed
            | Key::Recolor
            | Key::Transparent
            | Key::Layers
            | Key::NineSlice
            | Key::Slice
            | Key::Tile
            | Key::Filter
                if !may_have_picture(survey, id) =>
            {
                (
                    "it has no `image`",
                    "give the key to the actor that has the image; children do not take it from a parent",
                )
            }
            Key::Faces if !may_have_picture(survey, id) && survey.scene.children(id).next().is_none() => {
                ("it has no `image`", "`flip = {if(direction.x < 0, \"x\", \"none\")}` mirrors any actor")
            }
            Key::DepthRight | Key::DepthDown | Key::DepthLeft | Key::DepthUp
                if !self.has_wear && survey.is_whole_game() =>
            {
                ("it is not worn", "write `depth = {if(parent.direction == up, 1, 0)}`")
            }
            Key::Slopes if !may(Key::Map) => {
                ("it has no `map`", "`hitbox = shape` makes a solid polygon a slope")
            }
            Key::Slopes if is_text_map() => (
                "a grid of text has no collision shapes",
                "give a tile's prototype a `hitbox = polygon(…)`, and it is a slope",
            ),
            Key::Hitbox
                if self.fixed(id, key).is_some_and(|it| it.as_text().is_some()) && !may(Key::Shape) =>
            {
                (
                    "it has no `shape`, and a picture has no outline",
                    "write the corners with `hitbox = polygon(…)`",
                )
            }
            Key::Cell if !may(Key::Map) => ("it has no `map`", "`size` is the size of an actor"),
            Key::Parallax if self.fixed(id, Key::Fixed) == Some(&Value::Flag(true)) => {
                ("a `fixed` actor does not scroll at all", "remove `fixed`")
            }
            Key::Joint | Key::Damping | Key::Friction | Key::Bounciness
                if (!may(Key::Body) || matches!(self.fixed(id, Key::Body), Some(Value::Flag(_))))
                    && (matches!(key, Key::Joint | Key::Damping) || !may(Key::Solid) && !may(Key::Map)) =>
            {
                ("it is no rigid body", "write `body = rigid`")
            }
            Key::GravityScale if !may(Key::Body) => ("it is no body", "add `body = true`"),
            Key::Solid if is_group() && !may(Key::Hitbox) => (
                "it has no size, and its children do not take the key",
                "give it a `size`, or give the key to its children",
            ),
            Key::Solid
                if !self.has_bodies
                    && !self.has_path_finding
                    && !self.has_shadows
                    && survey.is_whole_game() =>
            {
                (
                    "it blocks only bodies, and no actor is one",
                    "give `body = true` to the actors that it should stop",
                )
            }
            _ => {
                return super::interface::why_idle(survey, id, key)
                    .or_else(|| super::finishes::why_idle(survey, id, key));
            }
        })
    }

    /// Whether a text is aligned to a side, though it fills its actor: it is bare, and has no room along `side`.
    fn is_unframed_line(&self, id: DefId, alignment: Key, side: Key) -> bool {
        let survey = self.survey;
        let is_centred = self.fixed(id, alignment).is_none_or(|word| word.as_text() == Some("center"));
        let frames = [side, Key::Size, Key::Radius, Key::Shape, Key::Anchor];
        if is_centred
            || frames.into_iter().any(|key| survey.may_have(id, key))
            || may_have_picture(survey, id)
        {
            return false;
        }
        let is_one_line = |line: &Binding| {
            let parts = if let Form::Text(parts) = &line.expr.form {
                parts
            } else {
                std::slice::from_ref(&line.expr)
            };
            parts.iter().all(|part| match part.as_constant() {
                Some(value) => !value.as_text().is_some_and(|text| text.contains('\n')),
                None => survey.types.of(part, Scope { owner: Some(id), script: None }) == Types::NUMBER,
            })
        };
        side == Key::Height
            || survey.scene.line(id, Key::Text).is_some_and(is_one_line) && !survey.may_change(id, Key::Text)
    }

    /// A size and a colour make a box, until a `text` is added: then the colour is that of the letters.
    fn check_lost_box(&self, id: DefId, problems: &mut Diagnostics) {
        let survey = self.survey;
        let line = |key: Key| survey.scene.line(id, key);
        let Some(text) = line(Key::Text) else { return };
        let has_box =
            line(Key::Size).or(line(Key::Radius)).or(line(Key::Width).and(line(Key::Height))).is_some();
        let others = [
            Key::Shape,
            Key::TextColor,
            Key::Align,
            Key::Valign,
            Key::Anchor,
            Key::Outline,
            Key::Model,
            Key::Widget,
        ];
        if has_box
            && line(Key::Color).is_some()
            && !others.into_iter().any(|key| survey.may_have(id, key))
            && !may_have_picture(survey, id)
        {
            let shape = if line(Key::Radius).is_some() { "circle" } else { "rect" };
            let problem = Diagnostic::warning(
                text.expr.span,
                "with a `text` there is no box, and `color` colours the letters",
            );
            problems.push(problem.help(format!(
                "add `shape = {shape}` for the box, or `text_color` in place of `color` for bare letters"
            )));
        }
    }
}

/// `size = 80, 40` and then `radius = 8`, which sets the same numbers again.
fn check_replaced(survey: &Survey<'_>, id: DefId, problems: &mut Diagnostics) {
    let scene = survey.scene;
    if survey.outline.nodes[id as usize].prototype.is_some() {
        return;
    }
    let lines = scene.definition(id).constants.iter().map(|&at| scene.binding(at));
    let lines = lines.filter_map(|line| Some((line.target.key()?, line.expr.span)));
    let lines = lines.filter(|(key, _)| key.overlaps(Key::Position) || key.overlaps(Key::Size));
    for (at, (key, span)) in lines.clone().enumerate() {
        // `radius` makes an actor round even where it gives no size.
        let covers = |later: Key| {
            matches!(later, Key::Position | Key::Size | Key::Radius)
                && later.overlaps(key)
                && key != Key::Radius
        };
        if let Some((later, place)) =
            lines.clone().skip(at + 1).find(|&(later, place)| covers(later) && place.file == span.file)
        {
            let message = format!("`{}` does nothing here: `{}` below replaces it", key.name(), later.name());
            let help = if later == Key::Radius {
                "remove one of the two; `radius` is half the size, and rounds no corners; `corner_radius` does"
            } else {
                "remove one of the two"
            };
            problems.push(Diagnostic::warning(span, message).help(help).also(place, "this wins"));
        }
    }
}
