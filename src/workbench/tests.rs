//! The workbench under a host that has only memory, and a clock that the test sets.

use std::cell::Cell;
use std::io;
use std::ops::ControlFlow::{self, Continue};
use std::sync::Arc;
use std::time::Duration;

use super::editor::Workbench;
use super::host::{Event, Host, InputSource, NoInput};
use super::keys::Tool;
use super::live::Settings;
use super::timeline::ReloadMode;
use crate::diagnostic::Problem;
use crate::engine::{Address, Game, Loaded, Loader, Notice, Registry, Saves, TickInput};
use crate::scene::Scene;
use crate::source::{MemoryFiles, Reads};
use crate::world::Input;

thread_local! {
    static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Keeps the verdict on each edit.
#[derive(Default)]
struct MemoryHost(Vec<&'static str>);

impl Host for MemoryHost {
    fn notify(&mut self, event: Event<'_>) -> ControlFlow<()> {
        match event {
            Event::Applied(..) => self.0.push("applied"),
            Event::Rejected(_) => self.0.push("rejected"),
            Event::Notice(_) | Event::Reached(_) => {}
        }
        Continue(())
    }

    fn watch(&mut self, _: &Address, _: &Reads) {}

    fn write_file(&mut self, _: &str, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn fresh_seed(&mut self) -> u64 {
        0
    }

    fn read_saves(&mut self, _: &Loaded, _: &Loader) -> Saves {
        Saves::default()
    }

    fn carry_out(&mut self, _: &Notice) -> Option<Problem> {
        None
    }

    fn pause_sound(&mut self, _: bool) {}

    fn game_started(&mut self, _: &Game) {}

    fn record(&mut self, _: u64, _: &TickInput, _: &TickInput, _: &Scene) {}
}

/// One tap of a tool's key.
impl InputSource for Option<Tool> {
    fn take_tool(&mut self) -> Option<Tool> {
        self.take()
    }

    fn holds(&self, _: Tool) -> bool {
        false
    }

    fn take_input(&mut self) -> Input {
        Input::default()
    }
}

/// A scene of 50 ticks a second, whose `n` grows by `step` at each.
fn loader(step: &str) -> Loader {
    let text = format!("[stage]\nrate = 50\non every(1t) = set(n = n + {step})\n[vars]\nn = 0\n");
    Loader::new(Arc::new(MemoryFiles::new().with("main.txt", text)), Registry::new())
}

struct Fixture {
    workbench: Workbench,
    host: MemoryHost,
}

impl Fixture {
    fn start(step: &str, reload: ReloadMode) -> Self {
        let (loader, mut host) = (loader(step), MemoryHost::default());
        let (first, settings) =
            (loader.load("main.txt"), Settings { reload, tools: true, seed: None, ticks: None });
        let mut workbench = Workbench::new(loader, "main.txt", &first, settings, || NOW.get(), &mut host);
        _ = workbench.begin(&mut host);
        Self { workbench, host }
    }

    /// Lets the time of some ticks pass, runs one frame, and gives `n`.
    fn frame(&mut self, ticks: u32, input: &mut dyn InputSource) -> Option<f64> {
        NOW.set(NOW.get() + ticks * Duration::from_millis(20));
        _ = self.workbench.update(NOW.get(), input, &mut self.host);
        let state: serde_json::Value =
            serde_json::from_str(&self.workbench.live.game()?.state_json()).unwrap();
        state["vars"]["n"].as_f64()
    }

    fn edit(&mut self, step: &str) {
        _ = self.workbench.reload(&loader(step).load("main.txt"), &mut self.host);
    }
}

#[test]
fn the_game_goes_by_the_clock_and_the_keys_that_it_is_handed() {
    let mut fixture = Fixture::start("1", ReloadMode::Keep);
    assert_eq!(fixture.frame(0, &mut NoInput), Some(0.0));
    assert_eq!(fixture.frame(5, &mut NoInput), Some(5.0));
    assert_eq!(fixture.frame(5, &mut Some(Tool::Pause)), Some(5.0));
    assert_eq!(fixture.frame(5, &mut Some(Tool::Back)), Some(4.0));
    assert_eq!(fixture.frame(0, &mut Some(Tool::Pause)), Some(4.0));
    assert_eq!(fixture.frame(2, &mut NoInput), Some(6.0));
}

#[test]
fn each_mode_has_its_own_effect_and_a_bad_edit_has_none() {
    for (mode, expected) in [(ReloadMode::Keep, 5.0), (ReloadMode::Replay, 50.0), (ReloadMode::Restart, 0.0)]
    {
        let mut fixture = Fixture::start("1", mode);
        fixture.edit("nonsense");
        assert_eq!(fixture.frame(5, &mut NoInput), Some(5.0));
        fixture.edit("10");
        assert_eq!(fixture.frame(0, &mut NoInput), Some(expected), "{mode:?}");
        assert_eq!(fixture.host.0, ["rejected", "applied"]);
    }
}

#[test]
fn a_broken_game_starts_when_it_is_mended() {
    let mut fixture = Fixture::start("nonsense", ReloadMode::Keep);
    assert_eq!(fixture.frame(5, &mut NoInput), None);
    fixture.edit("1");
    assert_eq!(fixture.frame(0, &mut NoInput), Some(0.0));
    assert!(fixture.frame(5, &mut NoInput) > Some(0.0));
}
