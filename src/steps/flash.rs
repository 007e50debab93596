//! The step `flash`, which covers an actor with a colour that then fades.

use super::Register;
use super::timing::{EASE, Timing};
use crate::math::Color;
use crate::scene::{Key, Target};
use crate::script::{Declaration, FOR, Failure, Kind, Parameter, Value};
use crate::source::Span;
use crate::world::{Context, Location, Progress, Start, Step};

pub fn register(steps: &mut impl Register) {
    let help = "Turns the actor and its children to a colour and back, in 0.1 s unless told.";
    let flash = Declaration::bounded("flash 閃光 闪光", help)
        .with(Parameter::new("color 顏色 颜色 colour", Kind::Color, "The colour.").or("white"));
    steps.add(flash.with(FOR).with(EASE).ordered(), Flash);
}

struct Flash;

impl Step for Flash {
    type State = (Timing, Span);

    fn start(&self, start: &mut Start<'_>) -> Result<Self::State, Failure> {
        let color = start.value("color").clone();
        start.keep(color);
        Ok((Timing::over(start, 0.1, 1.0)?, start.span))
    }

    fn advance(
        &self,
        &mut (timing, span): &mut Self::State,
        context: &mut Context<'_>,
    ) -> Result<Progress, Failure> {
        let color = context.kept().as_color().unwrap_or(Color::WHITE);
        let color = color.faded(1.0 - timing.fraction(context.time()));
        let actor = Some(context.sim.stage.actors.id(context.slot));
        let location = Location { actor, target: Target::Key(Key::Overlay), part: None };
        context.evaluator().store(location, Value::Color(color), span)?;
        Ok(Progress::STILL)
    }
}
