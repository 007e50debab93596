//! What a script does to the camera.

use super::Register;
use crate::script::{Declaration, Kind, Parameter};
use crate::world::Command;

pub fn register(steps: &mut impl Register) {
    let shake = Declaration::command(
        "shake 震動 震动 搖晃 摇晃",
        "Shakes the picture, but for `fixed` actors. The script goes on at once.",
    )
    .with(Parameter::new("amount 幅度", Kind::Size, "How many pixels at first.").or("8"))
    .with(Parameter::new("for 持續 持续 歷時 历时", Kind::Time, "How long it takes to die away.").or("0.3s"));
    steps.add(
        shake,
        Command(|start| {
            let (amount, seconds) = (start.number("amount"), start.number("for"));
            let sim = &mut *start.sim;
            sim.camera.shake(&sim.stage, amount, seconds);
            Ok(())
        }),
    );
}
