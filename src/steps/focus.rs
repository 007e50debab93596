//! What a script does to the focus.

use super::Register;
use crate::script::{Declaration, Kind, Parameter, Value};
use crate::world::Command;

pub fn register(steps: &mut impl Register) {
    let help = "A widget, or an actor or tag to take the first from; this actor unless given. `none` takes it from all.";
    let focus =
        Declaration::command("focus 聚焦 焦點 焦点", "Gives a widget the focus, at the end of the tick.")
            .with(Parameter::new("who 對象 对象", Kind::Who, help));
    steps.add(
        focus,
        Command(|start| {
            let actors = &start.sim.stage.actors;
            let (own, asker) = (Value::Actor(actors.id(start.slot)), actors.id(start.owner));
            let who = if start.is_given("who") { start.value("who").clone() } else { own };
            start.sim.interface.focus_request = Some((who, asker));
            Ok(())
        }),
    );
}
