//! The step `flash`, which covers an actor with a colour that then fades.

use super::Register;
use super::timing::{EASE, ease};
use crate::math::Color;
use crate::script::{Declaration, FOR, Failure, Kind, Parameter};
use crate::world::{Start, Step};

pub fn register(steps: &mut impl Register) {
    let flash =
        Declaration::bounded("flash 閃光 闪光", "Turns the actor and its children to a colour and back.")
            .with(Parameter::new("color 顏色 颜色 colour", Kind::Color, "The colour.").or("white"));
    steps.add(flash.with(FOR.or("0.1s")).with(EASE), Flash);
}

struct Flash;

impl Step for Flash {
    type State = ();

    fn start(&self, start: &mut Start<'_>) -> Result<(), Failure> {
        let color = start.value("color").as_color().unwrap_or(Color::WHITE);
        let (slot, seconds, ease) = (start.slot, start.number("for"), ease(start));
        start.lasts(seconds);
        let sim = &mut *start.sim;
        sim.flashes.begin(&mut sim.stage, slot, color, seconds, ease);
        Ok(())
    }
}
