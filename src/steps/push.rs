//! The step `push`, which gives an actor an impulse.

use super::Register;
use crate::math::Vec2;
use crate::script::{Declaration, Failure, Kind, Parameter};
use crate::world::{Command, Start, mass};

pub fn register(steps: &mut impl Register) {
    let push = Declaration::command(
        "push 推 推動 推动",
        "Adds an impulse, divided by the `mass`, to the `velocity`.",
    )
    .with(Parameter::new("vector 向量 x", Kind::Any, "The impulse, or its part to the right.").required())
    .with(Parameter::new("y", Kind::Number, "Its part downward, after a number."))
    .with(Parameter::new(
        "who 對象 对象",
        Kind::Who,
        "An actor or all with a tag; this actor unless given.",
    ));
    steps.add(push, Command(self::push));
}

fn push(start: &mut Start<'_>) -> Result<(), Failure> {
    let first = start.value("vector");
    let impulse = match (first.as_vector(), first.as_number(), start.is_given("y")) {
        (Some(vector), _, false) => vector,
        (_, Some(x), true) => Vec2::new(x, start.number("y")),
        _ => {
            return Err(Failure::expected(
                "a vector or two numbers",
                first,
                "write it like `push(200, -300)`",
            ));
        }
    };
    for id in start.subjects("who")? {
        let stage = &mut start.sim.stage;
        stage.set_stage_velocity(id.slot, stage.stage_velocity(id.slot) + impulse / mass(stage, id.slot));
    }
    Ok(())
}
