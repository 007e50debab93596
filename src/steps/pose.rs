//! The step `pose`, which tweens the limbs of a jointed doll to the values in a record.

use super::Register;
use super::change::between;
use super::timing::{EASE, Timing};
use crate::diagnostic::did_you_mean;
use crate::scene::{Key, Target};
use crate::script::{Access, Declaration, FOR, Failure, Kind, Parameter, Record, Value};
use crate::source::{Name, Span};
use crate::world::{Context, Location, Progress, ROOT, Simulation, Slot, Start, Step};

/// The seconds that a pose takes if nothing says.
const USUAL_TIME: f64 = 0.3;

pub fn register(steps: &mut impl Register) {
    let help = "A record of limbs and their keys, such as `(arm = (rotation = -90))`, or a row of a table.";
    let pose =
        Declaration::bounded("pose 姿勢 姿势", "Tweens an actor's limbs to a pose, in 0.3 s unless told.")
            .with(Parameter::new("pose 姿勢 姿势 to", Kind::Any, help).required());
    steps.add(pose.with(FOR).with(EASE).ordered(), Pose);
}

/// What it changes is too much for a step's state, so it keeps a list: for each, the actor, the name, and both ends.
struct Pose;

impl Step for Pose {
    type State = (Timing, Span);

    fn start(&self, start: &mut Start<'_>) -> Result<Self::State, Failure> {
        let given = start.value("pose");
        let help = "write it like `pose((arm = (rotation = -90)))`";
        let pose = given.as_record().ok_or_else(|| Failure::expected("a record", given, help))?;
        start.sim.budget.spend(given.weight())?;
        let (slot, span, mut changes) = (start.slot, start.span, Vec::new());
        gather(start, slot, pose, span, &mut changes)?;
        start.keep(Value::list(changes)?);
        let usual = pose.get("for").and_then(Value::as_number).unwrap_or(USUAL_TIME);
        Ok((Timing::over(start, usual, 1.0)?, span))
    }

    fn advance(
        &self,
        &mut (timing, span): &mut Self::State,
        context: &mut Context<'_>,
    ) -> Result<Progress, Failure> {
        let (fraction, changes) = (timing.fraction(context.time()), context.kept().clone());
        for change in changes.items() {
            let [Value::Actor(id), Value::Text(name), from, to] = change.items() else { continue };
            // A limb may have been destroyed on the way.
            let limb = context.sim.stage.remembered(*id);
            if let Some(location) = limb.and_then(|limb| location(context.sim, limb, name))
                && let Some(value) = between(context.sim, from, to, fraction, location)
            {
                context.evaluator().store(location, value?, span)?;
            }
        }
        Ok(Progress::STILL)
    }
}

/// Lists what a record asks of an actor and its limbs. What cannot go bit by bit, such as `visible`, is set at once.
fn gather(
    context: &mut Context<'_>,
    actor: Slot,
    pose: &Record,
    span: Span,
    changes: &mut Vec<Value>,
) -> Result<(), Failure> {
    // An empty cell of a table leaves its key as it is.
    for (path, value) in pose.iter().filter(|(path, value)| **value != Value::None && &***path != "for") {
        let (limbs, mut name) = path.rsplit_once('.').unwrap_or(("", path));
        let mut holder = actor;
        for part in limbs.split('.').filter(|part| !part.is_empty()) {
            holder = limb(context.sim, holder, part)?.ok_or_else(|| unknown(context.sim, holder, part))?;
        }
        if let Some(inner) = value.as_record() {
            let limb = limb(context.sim, holder, name)?.ok_or_else(|| unknown(context.sim, holder, name))?;
            gather(context, limb, inner, span, changes)?;
            continue;
        }
        // A number for a limb is its rotation.
        if value.as_number().is_some()
            && let Some(limb) = limb(context.sim, holder, name)?
        {
            (holder, name) = (limb, "rotation");
        }
        let Some(location) = location(context.sim, holder, name) else {
            // A row of a table has its id, and perhaps a note, among its columns.
            if value.as_text().is_some() && limbs.is_empty() {
                continue;
            }
            return Err(unknown(context.sim, holder, name));
        };
        let from = context.evaluator().fetch(location)?;
        if between(context.sim, &from, value, 0.0, location).is_some() {
            let holder = Value::Actor(context.sim.stage.actors.id(holder));
            changes.push(Value::list(vec![holder, Value::text(name)?, from, value.clone()])?);
        } else {
            context.evaluator().store(location, value.clone(), span)?;
        }
    }
    Ok(())
}

/// The child of this name, or else the first such actor further down.
fn limb(sim: &mut Simulation, actor: Slot, name: &str) -> Result<Option<Slot>, Failure> {
    let (stage, name, mut searched) = (&sim.stage, Name::new(name.trim()), 0);
    let mut all = stage.actors.children(actor).chain(stage.actors.subtree(actor).skip(1));
    let found = all.find(|&slot| {
        searched += 1;
        stage.definition(slot).word.name == name
    });
    sim.budget.spend(searched / 8)?;
    Ok(found)
}

/// The actor's var of this name, or else its key.
fn location(sim: &Simulation, actor: Slot, name: &str) -> Option<Location> {
    let (stage, name) = (&sim.stage, Name::new(name.trim()));
    let target = match stage.definition(actor).var(name) {
        Some(_) => Target::Var(name),
        None => Target::Key(Key::from(
            stage.scene.vocabulary.key(name).filter(|(_, key)| key.access == Access::Free)?.0,
        )),
    };
    Some(Location { actor: Some(stage.actors.id(actor)), target, part: None })
}

fn unknown(sim: &Simulation, actor: Slot, name: &str) -> Failure {
    let stage = &sim.stage;
    let limbs = stage.actors.subtree(actor).skip(1).take(1000).map(|slot| &*stage.definition(slot).word.text);
    let help = did_you_mean(name, limbs.chain(stage.scene.vocabulary.key_spellings()));
    let owner = if actor == ROOT { "stage".to_owned() } else { stage.path(actor) };
    Failure::new(
        format!("`{owner}` has no limb, key or var called `{name}`"),
        help.unwrap_or_else(|| {
            "a pose names the actor's children, as in `(arm = (rotation = -90))`".to_owned()
        }),
    )
}
