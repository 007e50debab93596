//! A workbench in a page: its files change as the author types, and it has the page's speaker and storage.

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::ops::ControlFlow::{self, Continue};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::diagnostic::Problem;
use crate::engine::{Address, Game, Loaded, Loader, Notice, Saves, TickInput};
use crate::host::common::sound::Mixer;
use crate::host::web::devices::Devices;
use crate::host::web::imports::{say, send_file, time};
use crate::host::web::messages::{Action, FromPage, ToPage};
use crate::host::web::output::{Output, show};
use crate::host::web::program::FRAME_SLACK;
use crate::host::web::screen::Screen;
use crate::scene::Scene;
use crate::source::Reads;
use crate::workbench::editor::{WAITING_VIEW, Workbench};
use crate::workbench::host::{Event, Host, InputSource};
use crate::workbench::keys::{TOOL_KEYS, Tool};
use crate::workbench::live::Settings;
use crate::workbench::timeline::ReloadMode;
use crate::world::Input;

pub struct Bench {
    workbench: Workbench,
    loader: Loader,
    host: PageHost,
    input: PageInput,
    /// Whether a file of the scene has changed since it was loaded.
    is_stale: bool,
    /// Whether that load had errors, so that the game plays on without it.
    is_behind: bool,
    /// The scale and density of the last picture.
    drawn: Option<(f64, f64)>,
}

impl Bench {
    pub fn new(loader: Loader, scene: &str, seed: u32, saves: String) -> Self {
        let first = loader.load(scene);
        let mut host = PageHost {
            output: Output::default(),
            address: Address { path: scene.into(), ..Address::default() },
            watched: first.reads().files.keys().cloned().collect(),
            seed,
            saves,
        };
        if !first.is_ok() {
            say(&ToPage::View {
                width: WAITING_VIEW.x,
                height: WAITING_VIEW.y,
                title: None,
                is_integer: false,
            });
        }
        let settings = Settings { reload: ReloadMode::Keep, tools: true, seed: None, ticks: None };
        let mut workbench =
            Workbench::new(loader.clone(), scene, &first, settings, time, &mut host).with_slack(FRAME_SLACK);
        _ = workbench.begin(&mut host);
        let input = PageInput::default();
        Self { workbench, loader, host, input, is_stale: false, is_behind: false, drawn: None }
    }

    /// Stores what the game has kept.
    pub fn finish(mut self) {
        self.host.output.write_kept(None);
    }

    /// Notes that this file has changed or, with none, that any may have.
    pub fn note_change(&mut self, path: Option<&str>) {
        self.is_stale |= path.is_none_or(|path| self.host.watched.contains(path));
    }

    pub fn handle(&mut self, message: FromPage) -> Value {
        if let FromPage::Device(action) = &message
            && self.input.takes(action)
        {
            return true.into();
        }
        let Some(game) = self.workbench.live.game_mut() else { return Value::Null };
        self.host.output.handle(message, game, &mut self.input.devices)
    }

    pub fn advance(&mut self, now: Duration) {
        if self.is_stale && self.workbench.live.can_reload() {
            self.reload();
        }
        // A game that quits is paused, so that its author can still go back and look.
        if self.workbench.update(now, &mut self.input, &mut self.host).is_break()
            && let Some((game, timeline)) = self.workbench.live.parts()
        {
            timeline.set_paused(true, game);
            self.drawn = None;
        }
        if let Some(game) = self.workbench.live.game() {
            self.host.output.follow(game, &mut self.input.devices);
        }
        self.host.output.write_kept(Some(now));
    }

    fn reload(&mut self) {
        let loaded = self.loader.load_at(&self.host.address);
        self.host.watched.extend(loaded.reads().files.keys().cloned());
        self.is_stale = false;
        // Half a word is an error, and the editor underlines it. The workbench would cover the game with it.
        self.is_behind = !loaded.is_ok() && self.workbench.live.game().is_some();
        if !self.is_behind {
            _ = self.workbench.reload(&loaded, &mut self.host);
        }
    }

    pub fn seek(&mut self, moment: u64) {
        if let Some((game, timeline)) = self.workbench.live.parts() {
            timeline.seek(moment, game);
            self.drawn = None;
        }
    }

    /// What the page's own buttons show, or null until the game has started.
    pub fn status(&self) -> Value {
        let live = &self.workbench.live;
        let (Some(game), Some(timeline)) = (live.game(), live.timeline()) else { return Value::Null };
        let (first, last) = timeline.history.span().into_inner();
        json!({
            "scene": game.path(),
            "is_paused": timeline.is_paused(),
            "is_behind": self.is_behind,
            "slowdown": timeline.slowdown(),
            "mode": live.reload_mode().name(),
            "rate": game.rate(),
            "first": first,
            "now": timeline.target(),
            "last": last,
        })
    }

    /// Says whether the picture may have changed.
    pub fn draw(&mut self, screen: &mut Screen, scale: f64, density: f64) -> bool {
        let is_same_size = self.drawn.replace((scale, density)) == Some((scale, density));
        if is_same_size && !self.workbench.needs_drawing() {
            return false;
        }
        let began = time();
        self.workbench.draw(&mut screen.list, scale, density);
        let has_changed = screen.render();
        self.workbench.note_drawing_time(time().saturating_sub(began));
        has_changed
    }

    pub fn mixer(&self) -> Mixer {
        self.host.output.speaker.mixer()
    }
}

struct PageHost {
    output: Output,
    /// The scene that is loaded again when one of the watched files changes.
    address: Address,
    watched: BTreeSet<Arc<str>>,
    seed: u32,
    /// The name that saves are stored under.
    saves: String,
}

impl Host for PageHost {
    /// Notices have passed through [`Host::carry_out`] already, and the editor finds the problems of the files.
    fn notify(&mut self, _: Event<'_>) -> ControlFlow<()> {
        Continue(())
    }

    fn watch(&mut self, address: &Address, reads: &Reads) {
        if *address != self.address {
            self.address = address.clone();
            self.watched.clear();
        }
        self.watched.extend(reads.files.keys().cloned());
    }

    fn write_file(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        send_file(path, bytes);
        Ok(())
    }

    fn fresh_seed(&mut self) -> u64 {
        self.seed.into()
    }

    fn read_saves(&mut self, _: &Loaded, _: &Loader) -> Saves {
        self.output.open_saves(std::slice::from_ref(&self.saves))
    }

    fn carry_out(&mut self, notice: &Notice) -> Option<Problem> {
        self.output.carry_out(notice).inspect(show)
    }

    fn pause_sound(&mut self, is_paused: bool) {
        self.output.speaker.set_paused(is_paused);
    }

    fn game_started(&mut self, _: &Game) {}

    fn record(&mut self, _: u64, _: &TickInput, _: &TickInput, _: &Scene) {}
}

/// The player's devices, and the tools' keys beside them.
#[derive(Default)]
struct PageInput {
    devices: Devices,
    pressed: VecDeque<Tool>,
    held: Vec<Tool>,
}

impl PageInput {
    /// Says whether an action is a tool's and not the game's. A browser calls the function keys as the tools do.
    fn takes(&mut self, action: &Action) -> bool {
        if let Action::Blur = action {
            self.held.clear();
        }
        let Action::Key { code, down } = action else { return false };
        let Some(tool) = TOOL_KEYS.iter().find(|key| key.name == code.as_str()).map(|key| key.tool) else {
            return false;
        };
        if !down {
            self.held.retain(|&held| held != tool);
        } else if !self.held.contains(&tool) {
            self.held.push(tool);
            self.pressed.push_back(tool);
        }
        true
    }
}

impl InputSource for PageInput {
    fn take_tool(&mut self) -> Option<Tool> {
        self.pressed.pop_front()
    }

    fn holds(&self, tool: Tool) -> bool {
        self.held.contains(&tool)
    }

    fn take_input(&mut self) -> Input {
        self.devices.take()
    }
}
