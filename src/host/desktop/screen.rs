//! Draws a game and its errors into the window.

use super::system::clock;
use super::window::{Shape, Window};
use super::{DesktopGame, Failure, Threads};
use crate::engine::Game;
use crate::host::common::WishReader;
use crate::math::Vec2;
use crate::render::{DrawList, Renderer};
use crate::workbench::editor::{WAITING_VIEW, Workbench};

pub struct Screen {
    /// First, so that it is dropped before the frame that it may repaint from.
    pub(super) window: Window,
    /// The title, unless the game gives one.
    name: String,
    wishes: WishReader,
    list: DrawList,
    renderer: Renderer,
    threads: Threads,
    /// The scale of the last frame.
    scale: Option<f64>,
}

impl Screen {
    pub fn open<L>(name: &str, game: &DesktopGame<L>) -> Result<Self, Failure> {
        let live = &game.workbench.live;
        let (title, shape) = title_and_shape(name, live.game());
        Ok(Self {
            window: Window::open(title, shape, live.has_tools())?,
            name: name.to_owned(),
            wishes: WishReader::default(),
            list: DrawList::default(),
            renderer: Renderer::default(),
            threads: Threads::new(0),
            scale: None,
        })
    }

    /// Brings the window up to date. A new frame is drawn only if the game or the window's size has changed.
    pub(super) fn draw(&mut self, workbench: &mut Workbench) {
        let (title, shape) = title_and_shape(&self.name, workbench.live.game());
        self.window.adjust(title, shape);
        match workbench.live.game().filter(|_| workbench.live.is_running()) {
            Some(game) => self.window.follow(self.wishes.read(&game.state().world)),
            None => self.window.follow_nothing(),
        }
        let last_scale = std::mem::replace(&mut self.scale, self.window.scale());
        let Some(scale) = self.scale else { return };
        let is_stale = workbench.needs_drawing() || last_scale != self.scale;
        if is_stale {
            let began = clock();
            workbench.draw(&mut self.list, scale, self.window.density());
            self.renderer.draw(&self.list, &self.threads);
            workbench.note_drawing_time(clock().saturating_sub(began));
        }
        self.window.show(self.renderer.frame(), is_stale && self.renderer.changed());
    }
}

/// What a game asks of its window. `name` serves where it has no title, or has not started.
fn title_and_shape<'a>(name: &'a str, game: Option<&'a Game>) -> (&'a str, Shape) {
    let Some(game) = game else {
        return (name, Shape { view: WAITING_VIEW, corner: Vec2::ZERO, zoom: 1.0, is_integer: false });
    };
    let shape = Shape {
        view: game.view_size(),
        corner: game.shown().min,
        zoom: game.zoom().unwrap_or(1.0),
        is_integer: game.state().world.stage_settings().has_integer_scaling,
    };
    (game.title().unwrap_or(name), shape)
}
