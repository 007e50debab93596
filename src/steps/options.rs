//! The steps of a game's menus: `quit`, `rebind` and `reset_buttons`.

use super::Register;
use crate::script::{Declaration, Failure, Kind, Parameter, Value};
use crate::source::Name;
use crate::world::{Command, Context, Progress, Request, Simulation, Start, Step};

pub fn register(steps: &mut impl Register) {
    let quit = Declaration::command(
        "quit 結束遊戲 结束游戏 退出遊戲 退出游戏",
        "Ends the game, at the end of the tick.",
    );
    steps.add(quit, Command(self::quit));
    let action = Parameter::new("action 動作 动作", Kind::Action, "An action of `[input]`, or a direction.");
    let rebind = Declaration::bounded(
        "rebind 改鍵 改键",
        "Waits for the next button, and gives it to an action in place of those on the same device. Esc cancels.",
    );
    steps.add(rebind.with(action.clone().required()), Rebind);
    let reset = Declaration::command(
        "reset_buttons 重設按鍵 重置按键",
        "Undoes `rebind`, for one action or for all.",
    );
    steps.add(reset.with(action), Command(reset_buttons));
}

fn quit(start: &mut Start<'_>) -> Result<(), Failure> {
    let span = start.span;
    start.sim.effects.request(Request::Quit, span)
}

/// The name of the action that a step was given. A key's name will not do.
fn action<'a>(start: &Start<'a>) -> Result<&'a str, Failure> {
    let name = start.text("action");
    if start.sim.stage.scene.actions.contains_key(&Name::new(name)) {
        return Ok(name);
    }
    let help = "only an action has buttons to change: declare it under `[input]`, as in `jump = space`";
    Err(Failure::expected("an action", start.value("action"), help))
}

fn reset_buttons(start: &mut Start<'_>) -> Result<(), Failure> {
    let action = if start.is_given("action") { Some(action(start)?) } else { None };
    let Simulation { rebinding, kept, stage, .. } = &mut *start.sim;
    rebinding.reset(action, kept, &stage.scene);
    Ok(())
}

struct Rebind;

impl Step for Rebind {
    /// The tick in which it began. What is pressed in that tick is not the player's answer.
    type State = u64;

    fn start(&self, start: &mut Start<'_>) -> Result<u64, Failure> {
        let action = Value::Text(action(start)?.into());
        start.keep(action);
        Ok(start.sim.stage.tick)
    }

    fn advance(&self, began: &mut u64, context: &mut Context<'_>) -> Result<Progress, Failure> {
        if context.sim.rebinding.has_taken() && context.sim.stage.tick != *began {
            return Ok(Progress::STILL.finished(0.0));
        }
        if let Value::Text(action) = context.kept().clone() {
            context.sim.rebinding.wait_for(action);
        }
        Ok(Progress::STILL)
    }
}
