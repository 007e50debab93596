//! Steps that change an actor's clip or its clothes.

use super::Register;
use crate::script::{Declaration, Failure, Kind, Parameter};
use crate::source::Name;
use crate::world::{Command, Play, Start};

pub fn register(steps: &mut impl Register) {
    let play = Declaration::command("play 播放", "Starts a clip. One that is under way already goes on.")
        .with(Parameter::new("clip 片段", Kind::Name, "A clip of the actor's sheet, or `none`.").required())
        .with(
            Parameter::new("restart 重播", Kind::Flag, "Starts it again even if it is under way.")
                .or("false"),
        )
        .with(Parameter::new(
            "speed 速率 速度",
            Kind::Size,
            "2 is twice as fast; it multiplies `animation_speed`.",
        ))
        .with(Parameter::new(
            "then 然後 然后",
            Kind::Name,
            "The clip that follows once this one has played through.",
        ));
    steps.add(play, Command(self::play));
    let wear = Declaration::command(
        "wear 穿戴 穿上",
        "Puts something in a slot, which is made on top if it is new.",
    )
    .with(Parameter::new("slot 部位", Kind::Name, "Any word.").required())
    .with(
        Parameter::new("item 物品", Kind::Item, "An image, a prototype, or `none` to empty the slot.")
            .required(),
    );
    steps.add(wear, Command(self::wear));
}

fn play(start: &mut Start<'_>) -> Result<(), Failure> {
    let (restart, then) = (start.value("restart").is_true(), start.value("then").as_text());
    let (slot, clip, speed) = (start.slot, start.value("clip").as_text(), start.given("speed"));
    let sim = &mut *start.sim;
    sim.animation.play(
        &mut sim.stage,
        &mut sim.events,
        &sim.effects,
        slot,
        clip,
        Play { restart, speed, then },
    )
}

fn wear(start: &mut Start<'_>) -> Result<(), Failure> {
    let (actor, slot, item, span) = (start.slot, start.text("slot"), start.value("item"), start.span);
    start.sim.wear(actor, Name::new(slot), slot, item, span)
}
