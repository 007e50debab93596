//! The traps of `for`, layouts and widgets; and what the other lints must know of those, so as to raise no false alarm.

use super::survey::{Holder, Survey, at_fault_for_all};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::{DefId, Key, STAGE, Target, WidgetKind};
use crate::script::{EventKind, Expr, Form, Special, Trigger, Value};
use crate::source::Span;

/// Why a key or a handler does nothing, and what to write.
type Reason = (&'static str, &'static str);

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    if !survey.scene.interface.is_used {
        return;
    }
    let faults = || survey.actors.all().flat_map(|id| traps_of(survey, id));
    for (span, (message, help)) in at_fault_for_all(faults) {
        problems.push(Diagnostic::warning(span, message).help(help));
    }
}

/// The widget that an actor is for the whole game: `Some(None)` if it is none, and nothing if that may change.
fn fixed_widget(survey: &Survey<'_>, id: DefId) -> Option<Option<WidgetKind>> {
    match survey.scene.line(id, Key::Widget) {
        _ if survey.may_change(id, Key::Widget) => None,
        Some(line) => Key::Widget.decode(line.expr.as_constant()?),
        None => Some(None),
    }
}

fn may_be(survey: &Survey<'_>, id: DefId, kinds: &[WidgetKind]) -> bool {
    fixed_widget(survey, id).is_none_or(|widget| widget.is_some_and(|kind| kinds.contains(&kind)))
}

/// Whether an actor may get another parent than its section has.
fn may_move(survey: &Survey<'_>, id: DefId) -> bool {
    survey.actors.role(id).is_copied || survey.may_change(id, Key::Parent)
}

fn may_be_in_layout(survey: &Survey<'_>, id: DefId) -> bool {
    survey.may_have(survey.scene.definition(id).parent, Key::Layout)
        || may_move(survey, id) && survey.scene.interface.has_layouts
}

/// Whether a widget or a layout has a use for a key that would be idle on a plain actor.
pub fn has_use_for(survey: &Survey<'_>, id: DefId, key: Key) -> bool {
    match key {
        Key::Color
        | Key::Outline
        | Key::Font
        | Key::FontFace
        | Key::FontWeight
        | Key::FontSize
        | Key::TextColor => survey.may_have(id, Key::Widget),
        Key::Padding => {
            [Key::Widget, Key::Layout, Key::Scrolls].into_iter().any(|key| survey.may_have(id, key))
        }
        Key::Align | Key::Valign => {
            let is_stretched = survey.may_have(id, Key::Text) && may_be_in_layout(survey, id);
            is_stretched || survey.may_have(id, Key::Widget) || survey.may_have(id, Key::Layout)
        }
        _ => false,
    }
}

/// Why a key of interfaces does nothing on an actor.
pub fn why_idle(survey: &Survey<'_>, id: DefId, key: Key) -> Option<Reason> {
    use WidgetKind::{Button, Choice, Field, Slider, Toggle};
    let may = |key: Key| survey.may_have(id, key);
    let is_not = |kinds: &[WidgetKind]| !may_be(survey, id, kinds);
    let has_size = || [Key::Size, Key::Width, Key::Height, Key::Radius].into_iter().any(may);
    Some(match key {
        Key::Gap if !may(Key::Layout) => ("it has no `layout`", "add `layout = column` or `layout = row`"),
        Key::Grow if !may_be_in_layout(survey, id) => {
            ("its parent has no `layout`", "give the parent `layout = row` or `layout = column`, and a size")
        }
        Key::Scrolls
            if !has_size() && !may(Key::Grow) && !may(Key::Image) && !may_be_in_layout(survey, id) =>
        {
            ("with no size it is as large as its children", "give it a `height`, or a `size`")
        }
        Key::Clip if !super::idle_keys::may_show(survey, id) => {
            ("it has no box to cut to", "give it a `size`")
        }
        Key::Scrolled if !may(Key::Scrolls) => ("it does not scroll", "add `scrolls = true`"),
        Key::Min | Key::Step if is_not(&[Slider]) => ("it is no slider", "add `widget = slider`"),
        Key::Max if is_not(&[Slider, Field]) => {
            ("it is no slider or field", "add `widget = slider` or `widget = field`")
        }
        Key::Options if is_not(&[Choice]) => ("it is no choice", "add `widget = choice`"),
        Key::Placeholder if is_not(&[Field]) => ("it is no field", "add `widget = field`"),
        Key::Focusable | Key::FocusColor if is_not(&[Button, Toggle, Slider, Choice, Field]) => {
            ("it is no widget", "give the key to each widget; children do not take it from a parent")
        }
        _ => return None,
    })
}

/// Why an event of interfaces never comes to an actor.
pub fn why_deaf(survey: &Survey<'_>, id: DefId, trigger: &Trigger) -> Option<Reason> {
    use WidgetKind::{Choice, Field, Slider, Toggle};
    Some(match trigger.kind {
        EventKind::Choose | EventKind::Focus if fixed_widget(survey, id) == Some(None) => {
            ("it is no widget", "add `widget = button`, or move the handler to the widget itself")
        }
        EventKind::Change if !may_be(survey, id, &[Toggle, Slider, Choice, Field]) => (
            "only a toggle, a slider, a choice and a field have a value to change",
            "a button has `on choose`",
        ),
        EventKind::Drop if !survey.may_have(id, Key::Draggable) => (
            "it is not draggable",
            "the handler belongs to what is dragged: `draggable = true` and `on drop(pile) = …`",
        ),
        EventKind::Hover
            if id != STAGE
                && !super::idle_keys::may_show(survey, id)
                && !survey.may_have(id, Key::Hitbox) =>
        {
            ("it has no hitbox, and those of its children do not count", "give it a `size` or a `hitbox`")
        }
        _ => return None,
    })
}

/// Each line of an actor that can be a trap, with what is wrong with it, if anything.
fn traps_of(survey: &Survey<'_>, id: DefId) -> Vec<(Span, Option<(String, String)>)> {
    let (scene, definition) = (survey.scene, survey.scene.definition(id));
    let mut traps = Vec::new();
    let mut add = |span: Span, fault: Option<(String, String)>| traps.push((span, fault));
    if let Some(list) = definition.list.map(|list| scene.binding(list)) {
        let is_written = |part: &Expr| match part.form {
            Form::Global(name) => survey.may_write(Holder::Global, Target::Var(name)),
            _ => false,
        };
        let help = || format!("write `{{{}}}` to follow it", survey.text(list.expr.span));
        let is_stale = !list.live && list.expr.any(&is_written);
        add(
            list.expr.span,
            is_stale.then(|| ("this list changes, but is worked out only once".to_owned(), help())),
        );
    }
    if let Some(bind) = definition.bind.map(|bind| &scene.binding(bind).expr) {
        add(bind.span, bind_fault(survey, id, bind));
    }
    for line in definition.bindings().map(|line| scene.binding(line)) {
        let asks_for = |wanted: &dyn Fn(Special) -> bool| {
            line.expr.any(&|part| matches!(part.form, Form::Special(it) if wanted(it)))
        };
        let fault = match line.target.key() {
            Some(key)
                if !line.live
                    && asks_for(&|it| {
                        matches!(it, Special::Focused | Special::Hovered | Special::Dragged)
                    }) =>
            {
                let help = format!("write `{{{}}}` to keep it up to date", survey.text(line.expr.span));
                Some((format!("`{}` is worked out only once, when the scene starts", key.name()), help))
            }
            _ if is_outside_lists(survey, id) && reads_item(&line.expr) => Some((
                format!(
                    "`item` is `none` here: `{}` has no `for`, and is inside nothing that has",
                    survey.title(id)
                ),
                "`focused.item` is that of the row with the focus".to_owned(),
            )),
            Some(key @ (Key::X | Key::Y | Key::Position)) if !line.live => {
                place_fault(survey, id, key, &line.expr)
            }
            Some(Key::Widget)
                if fixed_widget(survey, id) == Some(Some(WidgetKind::Choice))
                    && !survey.may_have(id, Key::Options) =>
            {
                Some((
                    "this choice has nothing to choose from".to_owned(),
                    "add `options = easy, normal, hard`".to_owned(),
                ))
            }
            Some(Key::Visible) if is_hidden_modal(survey, id) => Some((
                "a modal takes all input while it is active, even if it cannot be seen".to_owned(),
                "write `active = false`, and open it with `activate`".to_owned(),
            )),
            _ => None,
        };
        add(line.expr.span, fault);
    }
    traps
}

fn is_outside_lists(survey: &Survey<'_>, id: DefId) -> bool {
    let scene = survey.scene;
    let mut lineage =
        std::iter::successors(Some(id), |&id| (id != STAGE).then(|| scene.definition(id).parent));
    scene.interface.has_lists
        && lineage.all(|id| scene.definition(id).list.is_none() && !may_move(survey, id))
}

/// Whether an expression reads its own actor's `item`, where the name can mean nothing else.
fn reads_item(expr: &Expr) -> bool {
    match &expr.form {
        Form::Special(special) => *special == Special::Item,
        // In a condition of `count` or `all` it is another actor's.
        Form::Query(..) => false,
        _ => expr.outside_copies().is_none() && expr.parts().into_iter().any(reads_item),
    }
}

fn is_hidden_modal(survey: &Survey<'_>, id: DefId) -> bool {
    let is = |key: Key, flag: bool| survey.scene.constant(id, Target::Key(key)) == Some(&Value::Flag(flag));
    is(Key::Modal, true) && is(Key::Visible, false) && survey.actors.role(id).starts
}

/// A place that a layout replaces, or that leads from a pin off the screen.
fn place_fault(survey: &Survey<'_>, id: DefId, key: Key, place: &Expr) -> Option<(String, String)> {
    let scene = survey.scene;
    let is_moved = [Key::X, Key::Y, Key::Position].into_iter().any(|key| survey.may_change(id, key));
    if let Some(pin) = scene.constant(id, Target::Key(Key::Pin)).and_then(Value::as_vector) {
        let offset = match (key, place.as_constant()?) {
            (Key::X, x) => crate::math::Vec2::new(x.as_number()?, 0.0),
            (Key::Y, y) => crate::math::Vec2::new(0.0, y.as_number()?),
            (_, both) => both.as_vector()?,
        };
        let is_outward = |pin: f64, offset: f64| pin == 0.0 && offset < 0.0 || pin == 1.0 && offset > 0.0;
        let message = "this counts from the `pin`, and so leads off the screen";
        let help = "`x` runs to the right and `y` down, so a margin at the right or the bottom is negative";
        let leads_off = is_outward(pin.x, offset.x) || is_outward(pin.y, offset.y);
        return (leads_off && !is_moved).then(|| (message.to_owned(), help.to_owned()));
    }
    let parent = scene.definition(id).parent;
    let layout = scene.constant(parent, Target::Key(Key::Layout)).filter(|it| it.as_text() != Some("none"));
    let is_free = [Key::Pin, Key::Modal].into_iter().any(|key| survey.may_have(id, key));
    let is_placed =
        layout.is_some() && !survey.may_change(parent, Key::Layout) && !is_free && !may_move(survey, id);
    is_placed.then(|| {
        let message = format!(
            "`{}` does nothing on `{}`: its parent's `layout` places it",
            key.name(),
            survey.title(id)
        );
        (
            message,
            "use the parent's `gap`, `padding` and `align`, or put the actor in a group of its own"
                .to_owned(),
        )
    })
}

/// A `bind` on what holds nothing, or to a var that the widget cannot show.
fn bind_fault(survey: &Survey<'_>, id: DefId, bind: &Expr) -> Option<(String, String)> {
    let scene = survey.scene;
    let fault = |message: &str, help: &str| Some((message.to_owned(), help.to_owned()));
    let Some(widget) = fixed_widget(survey, id)?.filter(|&kind| kind != WidgetKind::Button) else {
        return fault(
            "`bind` does nothing here: only a toggle, a slider, a choice and a field hold a value",
            "add `widget = toggle`, or set the var in `on choose`",
        );
    };
    let Form::Global(name) = bind.form else { return None };
    let (_, line) = scene.globals.iter().find(|(word, _)| word.name == name)?;
    let end = |key: Key, usual: f64| match scene.line(id, key) {
        _ if survey.may_change(id, key) => None,
        Some(line) => line.expr.as_constant()?.as_number(),
        None => Some(usual),
    };
    match (widget, scene.binding(*line).expr.as_constant()?) {
        (WidgetKind::Slider, &Value::Number(number)) => {
            let (min, max) = (end(Key::Min, 0.0)?, end(Key::Max, 1.0)?);
            let message = format!("this starts at {number}, but the slider runs from {min} to {max}");
            (number < min.min(max) || number > min.max(max))
                .then(|| (message, "give the slider a `min` and a `max`".to_owned()))
        }
        (WidgetKind::Slider, Value::Text(_) | Value::Flag(_)) => {
            fault("a slider holds a number, and this is none", "start the var at a number, such as `0.5`")
        }
        (WidgetKind::Field, Value::Number(_)) => fault(
            "a field writes a text, and this var holds a number",
            "start it at `\"\"`, and read it with `number(…)`",
        ),
        _ => None,
    }
}
