//! Gives each gamepad a player's number, and turns what it reports into buttons.

use super::controls::{Controls, Source};
use crate::math::Vec2;
use crate::script::Button;

/// How far a stick or trigger goes to press, and how far it comes back to release. The gap keeps one that
/// rests at the edge from chattering.
const PRESS_AT: f32 = 0.4;
const RELEASE_AT: f32 = 0.3;

/// A stick at rest is seldom quite in the middle, so this much of its way counts as nothing.
const DEAD_ZONE: f64 = 0.2;

/// What a device did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Report {
    #[cfg_attr(
        not(feature = "desktop"),
        expect(dead_code, reason = "a browser tells of a gamepad only by its state")
    )]
    Plugged,
    Unplugged,
    /// A control, told from the device's others by `code`, is pushed from −1 to 1. `names` are the buttons for
    /// its negative and its positive side; a plain button or a trigger has only the second.
    Moved {
        code: u32,
        names: [&'static str; 2],
        amount: f32,
    },
}

#[derive(Default)]
pub struct Gamepads {
    /// The device of each player. A new one takes the lowest free number, so unplugging one moves no other.
    devices: [Option<usize>; Button::PADS],
    /// The first player's left stick, as it was reported.
    stick: Vec2,
}

impl Gamepads {
    pub fn apply(&mut self, device: usize, report: Report, controls: &mut Controls) {
        let known = self.devices.iter().position(|&other| other == Some(device));
        let Some(player) = known.or_else(|| self.devices.iter().position(Option::is_none)) else { return };
        self.devices[player] = (report != Report::Unplugged).then_some(device);
        if player == 0 {
            self.follow_stick(report);
            controls.tilt(without_dead_zone(self.stick));
        }
        match report {
            Report::Plugged => {}
            Report::Unplugged => {
                controls
                    .let_go(|source| matches!(source, Source::Pad { device: held, .. } if held == device));
            }
            Report::Moved { code, names, amount } => {
                let source = Source::Pad { device, control: code };
                for (name, push) in names.into_iter().zip([-amount, amount]) {
                    let Some(button) = Button::on_pad(player, name) else { continue };
                    let edge = if controls.holds(source, button) { RELEASE_AT } else { PRESS_AT };
                    controls.set(source, button, push > edge);
                }
            }
        }
    }

    fn follow_stick(&mut self, report: Report) {
        match report {
            Report::Moved { names: ["left", "right"], amount, .. } => self.stick.x = amount.into(),
            Report::Moved { names: ["up", "down"], amount, .. } => self.stick.y = amount.into(),
            Report::Moved { names: ["down", "up"], amount, .. } => self.stick.y = (-amount).into(),
            Report::Unplugged => self.stick = Vec2::ZERO,
            Report::Plugged | Report::Moved { .. } => {}
        }
    }
}

/// The rest of the way is stretched, so that the stick still goes smoothly from 0 to 1.
fn without_dead_zone(stick: Vec2) -> Vec2 {
    let length = stick.length();
    if length <= DEAD_ZONE { Vec2::ZERO } else { stick * ((length - DEAD_ZONE) / (1.0 - DEAD_ZONE) / length) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The buttons held after each report.
    fn held_after(reports: &[(usize, Report)]) -> Vec<String> {
        let (mut gamepads, mut controls) = (Gamepads::default(), Controls::default());
        let held = reports.iter().map(|&(device, report)| {
            gamepads.apply(device, report, &mut controls);
            let input = controls.take();
            Button::all().filter(|&button| input.held(button)).map(Button::name).collect::<Vec<_>>().join(" ")
        });
        held.collect()
    }

    #[test]
    fn a_stick_at_the_edge_does_not_chatter() {
        let stick = |amount| (7, Report::Moved { code: 0, names: ["left", "right"], amount });
        let held = held_after(&[0.35, 0.45, 0.35, 0.2, 1.0, -1.0].map(stick));
        assert_eq!(held, ["", "pad.right", "pad.right", "", "pad.right", "pad.left"]);
    }

    #[test]
    fn the_first_stick_is_analogue_past_its_dead_zone() {
        let (mut gamepads, mut controls) = (Gamepads::default(), Controls::default());
        let moved = |names, amount| Report::Moved { code: 0, names, amount };
        for (device, report, wanted) in [
            (1, moved(["left", "right"], 0.15), Vec2::ZERO),
            (1, moved(["left", "right"], 0.6), Vec2::new(0.5, 0.0)),
            (2, moved(["left", "right"], -1.0), Vec2::new(0.5, 0.0)),
            (1, moved(["down", "up"], 0.8), Vec2::new(0.6, -0.79)),
            (1, Report::Unplugged, Vec2::ZERO),
        ] {
            gamepads.apply(device, report, &mut controls);
            assert!((controls.take().stick() - wanted).length() < 0.015, "{report:?}");
        }
    }

    #[test]
    fn unplugging_lets_go_and_frees_only_that_number() {
        let a = Report::Moved { code: 0, names: ["", "a"], amount: 1.0 };
        let held = held_after(&[(5, Report::Plugged), (6, a), (5, a), (5, Report::Unplugged), (9, a)]);
        assert_eq!(held, ["", "pad2.a", "pad.a pad2.a", "pad2.a", "pad.a pad2.a"]);
    }
}
