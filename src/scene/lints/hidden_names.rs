//! Names of the author's that hide a built-in word, or one another, in a place where the hidden one was meant.

use super::survey::{Holder, Site, Survey, Types};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::{Key, Target};
use crate::script::{Expr, Form, Kind, Query, Special, Value, color_named};
use crate::source::{Name, NameMap};

pub fn check(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let mut starts = NameMap::<Types>::default();
    for line in &survey.scene.bindings {
        if let Target::Var(name) = line.target {
            let types = starts.entry(name).or_default();
            *types = *types | line.expr.as_constant().map_or(Types::ANY, Types::of);
        }
    }
    for site in survey.sites.iter().filter(|site| site.expr.as_constant().is_none()) {
        if site.kind.takes_colors() || matches!(site.kind, Kind::Swaps | Kind::Direction | Kind::Anchor) {
            check_word(survey, site, site.expr, &starts, problems);
        }
        if matches!(site.kind, Kind::Flag | Kind::Solid | Kind::Body) {
            check_flag(survey, site, problems);
        }
        survey.types.observe(site.expr, site.scope, &mut |part, types| {
            check_hidden_actor(survey, part, types, problems)
        });
        if site.line.is_some_and(|line| line.live) || site.kind == Kind::Condition {
            site.expr.for_each(&mut |part| check_changing_name(survey, site, part, problems));
        }
    }
    check_globals(survey, problems);
}

/// What sort of name an expression is, if it is one of the author's.
fn own_name(expr: &Expr) -> Option<&'static str> {
    match expr.form {
        Form::Var(..) | Form::Global(_) => Some("var"),
        Form::Actor(_) => Some("actor"),
        Form::Parameter(_) => Some("parameter"),
        _ => None,
    }
}

/// Whether a var has the name of an actor or a tag.
fn is_actor_name(survey: &Survey<'_>, expr: &Expr) -> bool {
    matches!(expr.form, Form::Var(name, _) | Form::Global(name) if survey.names.actors.has(name) || survey.names.tags.has(name))
}

/// `coin.x` beside a var `coin`. A number has an `x` too, which is that number.
fn check_hidden_actor(survey: &Survey<'_>, expr: &Expr, types: &[Types], problems: &mut Diagnostics) {
    if let Form::Field(whole, _) = &expr.form
        && is_actor_name(survey, whole)
        && types[0].is_never(Types::ACTOR | Types::VECTOR | Types::LIST)
    {
        let word = survey.text(whole.span);
        let message = format!("`{word}` is your var here, which is {}", types[0].describe());
        let help = format!("it hides the actor; write `nearest({word})`, or rename the var");
        problems.push(Diagnostic::warning(whole.span, message).help(help));
    }
}

/// `solid = top` or `visible = no` beside a number of that name, which counts as true or false.
fn check_flag(survey: &Survey<'_>, site: &Site<'_>, problems: &mut Diagnostics) {
    let (word, types) = (survey.text(site.expr.span), survey.types.of(site.expr, site.scope));
    let Some(own) = own_name(site.expr).filter(|_| types.is_never(Types::FLAG | Types::TEXT)) else { return };
    let instead = match site.kind.coerce(Value::Text(word.into())) {
        Ok(Value::Text(word)) => format!("{{\"{word}\"}}"),
        Ok(flag) => flag.to_string(),
        Err(_) => return,
    };
    let message = format!("`{word}` is your {own} here, which is {}", types.describe());
    let help = format!("it hides the built-in word; write `{instead}`, or rename the {own}");
    problems.push(Diagnostic::warning(site.expr.span, message).help(help));
}

/// If a name in the expression hides a built-in word of a wanted type: says so, and how else to write that word.
pub fn hint(survey: &Survey<'_>, expr: &Expr, wanted: Types) -> Option<String> {
    let Some(own) = own_name(expr) else {
        return expr.parts().into_iter().find_map(|part| hint(survey, part, wanted));
    };
    let word = survey.text(expr.span);
    let (name, vocabulary) = (Name::new(word), &survey.scene.vocabulary);
    let point =
        |kind: Kind| kind.coerce(Value::Text(word.into())).ok().filter(|_| wanted.meets(Types::VECTOR));
    let (hidden, instead) = if let Some(color) = color_named(word).filter(|_| wanted.meets(Types::COLOR)) {
        ("the colour", color.to_string())
    } else if let Some(vector) = point(Kind::Direction).filter(|_| wanted != Types::taken_by(Kind::Anchor)) {
        ("the direction", vector.to_string())
    } else if let Some(vector) = point(Kind::Anchor) {
        ("the anchor", vector.to_string())
    } else if is_actor_name(survey, expr) && wanted.meets(Types::ACTOR) {
        ("the actor", format!("\"{word}\""))
    } else if vocabulary.key(name).is_some_and(|(key, _)| Types::of_key(key.into()).meets(wanted)) {
        ("the key", format!("self.{word}"))
    } else {
        vocabulary.special(name).filter(|&special| Types::of_special(special).meets(wanted))?;
        return Some(format!("your {own} `{word}` hides the built-in name; rename the {own}"));
    };
    Some(format!("your {own} `{word}` hides {hidden}; write `{instead}`, or rename the {own}"))
}

/// A var that starts as a plain number, or an actor, where its name is also a word for what is wanted. The kinds
/// alone do not tell: a number is a direction too, and Rhai may put anything into a var.
fn check_word(
    survey: &Survey<'_>,
    site: &Site<'_>,
    expr: &Expr,
    starts: &NameMap<Types>,
    problems: &mut Diagnostics,
) {
    let has_var = |name| site.scope.owner.is_some_and(|id| survey.scene.definition(id).var(name).is_some());
    let mut inside =
        |parts: &[Expr]| parts.iter().for_each(|it| check_word(survey, site, it, starts, problems));
    let start = match &expr.form {
        Form::If(parts) => return inside(&parts[1..]),
        Form::Query(Query::Pick, parts) => return inside(parts),
        Form::Tuple(parts) | Form::List(parts)
            if site.kind.is_list_with_colors() || site.kind == Kind::Swaps =>
        {
            return inside(parts);
        }
        Form::Var(name, Some(otherwise)) if !has_var(*name) => {
            return inside(std::slice::from_ref(&**otherwise));
        }
        Form::Var(name, _) | Form::Global(name) => starts.get(name).copied().unwrap_or_default(),
        Form::Actor(_) => Types::ACTOR,
        _ => return,
    };
    let (word, is_point) = (survey.text(expr.span), matches!(site.kind, Kind::Direction | Kind::Anchor));
    let kind = if is_point { site.kind } else { Kind::Color };
    let is_word = kind.coerce(Value::Text(word.into())).is_ok();
    if !is_word || !start.is_never(Types::COLOR | Types::VECTOR | Types::TEXT | Types::LIST) {
        return;
    }
    let is_reported = problems.iter().any(|it| it.span == expr.span || it.span == site.expr.span);
    if let (Some(own), Some(help), false) =
        (own_name(expr), hint(survey, expr, Types::taken_by(kind)), is_reported)
    {
        let message = format!("`{word}` is your {own} here, which is {}", start.describe());
        problems.push(Diagnostic::warning(expr.span, message).help(help));
    }
}

/// `time` or `mouse` where it is watched for changes, though the author's name for it never changes.
fn check_changing_name(survey: &Survey<'_>, site: &Site<'_>, expr: &Expr, problems: &mut Diagnostics) {
    let (Form::Global(name) | Form::Actor(name)) = expr.form else { return };
    let scene = survey.scene;
    let is_stuck = match (&expr.form, scene.vocabulary.special(name)) {
        (Form::Global(_), Some(Special::Time)) => {
            let is_live = |line: &u32| scene.binding(*line).live;
            let line = survey.names.globals.position(name).and_then(|at| scene.globals.get(at));
            site.key != Some(Key::Text)
                && !line.is_some_and(|(_, line)| is_live(line))
                && !survey.may_change_anywhere(Target::Var(name))
                && survey.is_whole_game()
        }
        // The actor would follow itself.
        (Form::Actor(_), Some(Special::Mouse)) => {
            site.key.is_some_and(|key| key.overlaps(Key::Position))
                && site.scope.owner.is_some_and(|id| scene.definition(id).word.name == name)
        }
        _ => false,
    };
    if let (true, Some(own)) = (is_stuck, own_name(expr)) {
        let message = format!("`{}` is your {own} here, so this never changes", survey.text(expr.span));
        let help = format!("it hides the built-in name; rename the {own}");
        problems.push(Diagnostic::warning(expr.span, message).help(help));
    }
}

/// An actor that changes its own var, while the global of that name is shown elsewhere and never changes.
fn check_globals(survey: &Survey<'_>, problems: &mut Diagnostics) {
    let scene = survey.scene;
    let mut watched = NameMap::default();
    for site in survey.sites.iter().filter(|site| site.line.is_some_and(|line| line.live)) {
        site.expr.for_each(&mut |part| {
            if let (Form::Var(name, Some(_)), Some(owner)) = (&part.form, site.scope.owner)
                && survey.names.globals.has(*name)
                && scene.definition(owner).var(*name).is_none()
            {
                watched.entry(*name).or_insert(part.span);
            }
        });
    }
    for write in &survey.writes {
        if let (Holder::Actor(id), Target::Var(name)) = (write.holder, write.target)
            && let Some(&shown) = watched.get(&name)
            && !survey.may_write(Holder::Global, write.target)
            && !survey.foreign.may_use(name)
            && let Some(at) = scene.definition(id).var(name)
        {
            let var = &scene.definition(id).vars[at];
            let message = format!("this var hides the global `{}`, which therefore never changes", var.text);
            let help = "remove this line to share the global, or rename the var";
            problems
                .push(Diagnostic::warning(var.span, message).help(help).also(shown, "this reads the global"));
        }
    }
}
