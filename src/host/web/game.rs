//! A packed game in a page, played by the clock or by a `.play` file.

use std::ops::ControlFlow::{self, Continue};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::devices::Devices;
use super::imports::time;
use super::messages::FromPage;
use super::output::{Output, show};
use super::program::FRAME_SLACK;
use super::screen::Screen;
use crate::diagnostic::{Problem, Severity};
use crate::engine::{Game, Loaded, Loader, Outset, PlayFile, Playback};
use crate::host::common::find_scene;
use crate::host::common::sound::Mixer;
use crate::source::{Files, Reader, TEXT_LIMIT};
use crate::workbench::pacer::{Paced, Pacer};
use crate::workbench::session::Session;

pub struct PageGame {
    session: Session,
    pacer: Pacer,
    devices: Devices,
    output: Output,
    /// The scale of the last picture, unless the game has moved since.
    drawn: Option<f64>,
}

impl PageGame {
    /// A game for a player, with sound and the saves that are stored under these names.
    pub fn live(loader: Loader, first: &Loaded, seed: u32, names: &[String]) -> Result<Self, String> {
        let mut output = Output::default();
        let outset = Outset { seed: None, fresh_seed: seed.into(), saves: output.open_saves(names) };
        Self::start(loader, first, outset, output, None)
    }

    /// A game as `paperstage trace` plays it, perhaps with a `.play` file of the pack.
    pub fn scripted(
        loader: Loader,
        pack: &dyn Files,
        start: &str,
        input: Option<&str>,
    ) -> Result<Self, String> {
        let read = |path| match Reader::new(pack).find(path, "tests/", TEXT_LIMIT) {
            Ok(found) => Ok(PlayFile::read(&found.path, found.bytes)),
            Err(_) => Err(format!("the pack has no `{path}`")),
        };
        let play = input.map(read).transpose()?;
        if let Some(play) = play.as_ref().filter(|play| play.has_errors()) {
            return Err(problems_text(&play.problems()));
        }
        let scene = match play.as_ref().and_then(PlayFile::scene).map(|word| &*word.text) {
            Some(scene) => find_scene(pack, scene).map_err(|_| format!("the pack has no `{scene}`"))?.path,
            None => start.into(),
        };
        let outset = Outset { seed: play.as_ref().and_then(PlayFile::seed), ..Outset::default() };
        let first = loader.load(&scene);
        Self::start(loader, &first, outset, Output::default(), play.map(|play| Playback::new(Arc::new(play))))
    }

    fn start(
        loader: Loader,
        first: &Loaded,
        outset: Outset,
        output: Output,
        playback: Option<Playback>,
    ) -> Result<Self, String> {
        let game = Game::start_from(loader, first, outset).ok_or_else(|| problems_text(first.problems()))?;
        first.problems().iter().for_each(show);
        let mut begun = Self {
            session: Session::new(game, playback),
            pacer: Pacer::new(time, FRAME_SLACK),
            devices: Devices::default(),
            output,
            drawn: None,
        };
        report(&mut begun.session.game, &mut begun.output, &mut begun.devices);
        Ok(begun)
    }

    /// Carries out a message, and gives its answer.
    pub fn handle(&mut self, message: FromPage) -> Value {
        match message {
            FromPage::Test => return self.test(),
            FromPage::Wake => self.pacer.reset(None),
            _ => {}
        }
        self.output.handle(message, &mut self.session.game, &mut self.devices)
    }

    /// Runs the ticks that are due at the time of a frame.
    pub fn advance(&mut self, now: Duration) {
        let mut pacer = self.pacer;
        _ = pacer.run_due_ticks(self, now, time());
        self.pacer = pacer;
        self.output.write_kept(Some(now));
    }

    /// Says whether the picture may have changed.
    pub fn draw(&mut self, screen: &mut Screen, scale: f64) -> bool {
        if self.drawn.replace(scale) == Some(scale) {
            return false;
        }
        self.session.game.fill(&mut screen.list, scale);
        screen.render()
    }

    pub fn mixer(&self) -> Mixer {
        self.output.speaker.mixer()
    }

    /// Plays the `.play` file to its end, and says what it found.
    fn test(&mut self) -> Value {
        let mut failures = Vec::new();
        let counts = self.session.test(|session, unmet| {
            report(&mut session.game, &mut self.output, &mut self.devices);
            failures.extend(session.take_input_problems().into_iter().chain(unmet));
            Continue(())
        });
        if counts.ticks > 0 {
            self.drawn = None;
        }
        let errors = failures.iter().filter(|problem| problem.severity() == Severity::Error);
        let failures: Vec<String> = errors.map(Problem::to_string).collect();
        json!({ "ticks": counts.ticks, "expectations": counts.expectations, "failures": failures })
    }
}

impl Paced for PageGame {
    fn rate(&self) -> f64 {
        self.session.game.rate()
    }

    fn tick(&mut self) -> ControlFlow<()> {
        self.session.tick(&self.devices.take());
        self.drawn = None;
        report(&mut self.session.game, &mut self.output, &mut self.devices);
        Continue(())
    }
}

/// Carries out what the game has had to say, and tells the page what has changed.
fn report(game: &mut Game, output: &mut Output, devices: &mut Devices) {
    for notice in game.take_notices() {
        output.carry_out(&notice).iter().for_each(show);
    }
    output.follow(game, devices);
}

pub fn problems_text(problems: &[Problem]) -> String {
    problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n\n")
}
