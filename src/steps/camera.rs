//! What a script does to the whole picture: shaking it, and stopping it for a moment.

use super::Register;
use crate::script::{Declaration, Failure, Kind, Parameter};
use crate::world::Command;

/// The longest `freeze`, in seconds. No script can end one.
const LONGEST_FREEZE: f64 = 10.0;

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
    let freeze = Declaration::command(
        "freeze 凍結 冻结 頓格 顿帧",
        "Has the scene stand still from the next tick on, as after a blow. Presses wait until it moves again.",
    )
    .with(Parameter::new("for 持續 持续 歷時 历时", Kind::Time, "How long, up to 10 s.").or("0.1s"));
    steps.add(
        freeze,
        Command(|start| {
            let seconds = start.number("for");
            if seconds > LONGEST_FREEZE {
                let message = format!("this is past the limit of {LONGEST_FREEZE} s for a `freeze`");
                return Err(Failure::new(
                    message,
                    "a bare number is seconds: write `freeze(4t)` or `freeze(80ms)`",
                ));
            }
            let ticks = (seconds * start.sim.stage.scene.rate - 1e-7).ceil();
            start.sim.freeze.begin(ticks as u64);
            Ok(())
        }),
    );
}
