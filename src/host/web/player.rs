//! The program in the page of `pack --web`: one packed game, for those who play it.

use std::time::Duration;

use serde_json::Value;

use super::game::PageGame;
use super::messages::FromPage;
use super::pack::Pack;
use super::program::{Answer, Program, only_file, parse};
use super::screen::Screen;
use super::storage::Storage;
use crate::engine::Registry;
use crate::host::common::sound::Mixer;
use crate::workbench::pacer::Paced;

pub struct Player {
    registry: Registry,
    pack: Option<Pack>,
    game: Option<PageGame>,
    has_begun: bool,
    screen: Screen,
}

impl Player {
    pub fn new(registry: Registry) -> Self {
        Self { registry, pack: None, game: None, has_begun: false, screen: Screen::default() }
    }

    fn pack(&mut self) -> Result<&mut Pack, String> {
        self.pack.as_mut().ok_or_else(|| "no game is open".to_owned())
    }

    fn begin(&mut self, game: PageGame) {
        (self.game, self.has_begun) = (Some(game), true);
    }
}

impl Program for Player {
    fn hear(&mut self, json: &[u8], attached: Vec<Vec<u8>>) -> Answer {
        match parse(json)? {
            FromPage::Open => self.pack = Some(Pack::open(only_file(attached)?, self.registry.clone())?),
            FromPage::AddLevels { name } => self.pack()?.add_levels(name, only_file(attached)?)?,
            FromPage::Name { place } => {
                let pack = self.pack()?;
                let (loader, first) = pack.load();
                return Ok(Storage::for_game(&pack.names(&loader, &first, place)[0]).prefix().into());
            }
            FromPage::Play { seed, place } => {
                let pack = self.pack()?;
                let (loader, first) = pack.load();
                let names = pack.names(&loader, &first, place);
                self.begin(PageGame::live(loader, &first, seed, &names)?);
            }
            FromPage::Rehearse { input } => {
                let pack = self.pack()?;
                let game =
                    PageGame::scripted(pack.loader.clone(), &*pack.files, &pack.start, input.as_deref())?;
                self.begin(game);
            }
            other => return Ok(self.game.as_mut().map(|game| game.handle(other)).unwrap_or_default()),
        }
        Ok(Value::Null)
    }

    fn take_has_begun(&mut self) -> bool {
        std::mem::take(&mut self.has_begun)
    }

    fn advance(&mut self, now: Duration) {
        if let Some(game) = &mut self.game {
            game.advance(now);
        }
    }

    fn tick(&mut self) {
        _ = self.game.as_mut().map(PageGame::tick);
    }

    fn draw(&mut self, scale: f64) -> bool {
        self.game.as_mut().is_some_and(|game| game.draw(&mut self.screen, scale))
    }

    fn screen(&mut self) -> &mut Screen {
        &mut self.screen
    }

    fn mixer(&self) -> Option<Mixer> {
        self.game.as_ref().map(PageGame::mixer)
    }
}
