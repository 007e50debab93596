//! The window: shows frames at its own resolution, and reports what the player does.

mod clipboard;
mod events;
mod fitting;
mod keys;
mod system;
mod typing;

use std::time::{Duration, Instant};

use minifb::{MouseButton, MouseMode, ScaleMode, UseGPU, WindowOptions};

use super::Failure;
use super::pads::Pads;
use crate::host::common::{Controls, Fullscreen, Source, Wishes};
use crate::math::{Rect, Vec2};
use crate::render::Frame;
use crate::script::Button;
use crate::workbench::host::InputSource;
use crate::workbench::keys::Tool;
use crate::world::{Edit, Input, Reach};
use clipboard::Clipboard;
use events::{KeyListener, MOUSE_BUTTONS, WindowEvent};
pub use fitting::Shape;
use keys::{Keyboard, Request};
use system::{Desktop, System, TextInput};
use typing::Typed;

/// How long events may wait. Where the mouse's buttons can only be sampled, that is done more often,
/// or a tap on a touchpad would fall between two samples.
const LISTEN_EVERY: Duration = Duration::from_millis(20);
const SAMPLE_EVERY: Duration = Duration::from_millis(2);

/// How often a still picture is shown again, where nothing says when the window has lost it.
const REPAINT_EVERY: Duration = Duration::from_millis(500);

pub struct Window {
    /// First, so that it is dropped before the window whose Wayland connection it shares.
    system: System,
    /// Boxed, since on macOS `minifb` keeps a pointer into it from one update to the next.
    inner: Box<minifb::Window>,
    title: String,
    shape: Shape,
    /// The size that was last asked for. Any other is the player's choice, and is left alone.
    asked: (usize, usize),
    /// The window's size and the time when it last got a frame, unless it has lost that frame since.
    shown: Option<((usize, usize), Instant)>,
    /// The last frame with its margins, where the system cannot be left to add them.
    padded: Vec<u32>,
    keyboard: Keyboard,
    clipboard: Clipboard,
    fullscreen: Fullscreen,
    pads: Pads,
    controls: Controls,
    /// Where on the stage the mouse was last seen.
    mouse: Vec2,
}

impl Window {
    pub fn open(title: &str, shape: Shape, has_tools: bool) -> Result<Self, Failure> {
        let (mut system, mut keyboard, title) = (System::new()?, Keyboard::default(), one_line(title));
        keyboard.tools_are_off = !has_tools;
        let asked = shape.window_size(system.density(), system.screen());
        Ok(Self {
            inner: create(&title, asked, &mut system)?,
            system,
            title,
            shape,
            asked,
            shown: None,
            padded: Vec::new(),
            keyboard,
            clipboard: Clipboard::default(),
            fullscreen: Fullscreen::default(),
            pads: Pads::new(),
            controls: Controls::default(),
            mouse: Vec2::ZERO,
        })
    }

    /// Follows a change of title, stage size or zoom.
    pub fn adjust(&mut self, title: &str, shape: Shape) {
        if !self.title.chars().eq(title_letters(title)) {
            self.title = one_line(title);
            self.inner.set_title(&self.title);
        }
        if std::mem::replace(&mut self.shape, shape) != shape
            && self.inner.get_size() == self.asked
            && !self.fullscreen.is_on
        {
            self.resize(shape.window_size(self.system.density(), self.system.screen()));
        }
    }

    /// Follows what the game wants of the keyboard and of full screen.
    pub fn follow(&mut self, wishes: Wishes) {
        if self.fullscreen.follow(wishes.fullscreen) {
            self.system.set_fullscreen(self.fullscreen.is_on);
        }
        self.system.want_text(match &wishes.field {
            Some(field) => {
                let caret =
                    Rect { min: self.in_window(field.caret.min), max: self.in_window(field.caret.max) };
                TextInput::Field { caret }
            }
            None if wishes.hears_typing => TextInput::Plain,
            None => TextInput::Off,
        });
        self.controls.is_in_field = wishes.field.is_some();
        self.keyboard.wishes = wishes;
    }

    /// Gives the keyboard to the author's tools, for a game that is paused or has not started.
    pub fn follow_nothing(&mut self) {
        self.follow(Wishes { fullscreen: self.keyboard.wishes.fullscreen, ..Wishes::default() });
    }

    /// The frame pixels for each stage pixel that fit the window and keep the aspect; `None` while minimised.
    pub fn scale(&self) -> Option<f64> {
        let (width, height) = self.inner.get_size();
        (width > 0 && height > 0).then(|| self.shape.scale_in(self.pixels()))
    }

    /// The frame pixels for each pixel of an ordinary screen, for the size of the window's own text.
    pub fn density(&self) -> f64 {
        self.system.density() * self.system.pixels_per_unit()
    }

    /// Shows a frame, unless the window has it already. Windows repaints from the frame's own memory, so
    /// call this after every draw and before [`Self::poll`].
    pub fn show(&mut self, frame: &Frame, changed: bool) {
        let size = self.inner.get_size();
        let has_it = self.shown.is_some_and(|(shown, when)| {
            shown == size && (self.system.reports_uncovering() || when.elapsed() < REPAINT_EVERY)
        });
        if changed || !has_it {
            let (mut width, mut height) = (frame.width() as usize, frame.height() as usize);
            let mut pixels = frame.pixels();
            if self.shape.is_integer && !matches!(System::FITTING, ScaleMode::Center) {
                let window = self.pixels();
                (width, height) = (width.max(window.x as usize), height.max(window.y as usize));
                fitting::pad(frame, (width, height), &mut self.padded);
                pixels = &self.padded;
            }
            self.system.before_update(&self.inner);
            let outcome = self.inner.update_with_buffer(pixels, width, height);
            self.shown = outcome.is_ok().then(|| (size, Instant::now()));
            self.gather();
        }
    }

    /// Takes in the events that have come.
    pub fn poll(&mut self) {
        self.system.before_update(&self.inner);
        self.inner.update();
        self.gather();
        self.pads.poll(&mut self.controls);
    }

    /// How soon [`Self::poll`] is wanted again.
    pub fn poll_interval(&self) -> Duration {
        if self.system.reports_clicks() { LISTEN_EVERY } else { SAMPLE_EVERY }
    }

    /// Takes in what came with an update: first the events, in their order, and then the state that they led to.
    fn gather(&mut self) {
        self.system.after_update();
        while let Some(event) = events::pop() {
            self.handle(event);
        }
        let focused = self.system.has_focus(&mut self.inner);
        self.keyboard.note_focus(focused, &mut self.controls);
        self.sample_mouse();
    }

    fn handle(&mut self, event: WindowEvent) {
        match event {
            WindowEvent::Key { key, down } => {
                let request = self.keyboard.stroke(key, down, &mut self.controls);
                self.carry_out(request);
            }
            #[cfg(target_os = "linux")]
            WindowEvent::ReturnedKey { key, modifiers } => {
                let request = self.keyboard.press(key, modifiers, &mut self.controls);
                self.carry_out(request);
            }
            #[cfg(any(windows, test))]
            WindowEvent::ComingKey { is_composing } => self.keyboard.skips_next_press = is_composing,
            WindowEvent::Character(code) => {
                let request = self.keyboard.character(code);
                self.carry_out(request);
            }
            #[cfg(any(target_os = "linux", target_os = "macos"))]
            WindowEvent::Fullscreen(is_on) => self.fullscreen.is_on = is_on,
            WindowEvent::Click { button, down, place } => {
                let place = self.place_or_pointer(place);
                if let Some(button) = mouse_button(button) {
                    self.controls.click(button, down, place);
                }
            }
            WindowEvent::Scroll { notches, place } => {
                let place = self.place_or_pointer(place);
                self.controls.scroll(notches, place);
            }
            #[cfg(target_os = "linux")]
            WindowEvent::FocusLost => self.keyboard.let_go(&mut self.controls),
            #[cfg(target_os = "linux")]
            WindowEvent::Uncovered => self.shown = None,
        }
    }

    fn carry_out(&mut self, request: Option<Request>) {
        let selection = self.keyboard.wishes.field.as_ref().map_or("", |field| &field.selection);
        match request {
            Some(Request::SwitchFullscreen) => {
                self.fullscreen.is_on = !self.fullscreen.is_on;
                self.system.set_fullscreen(self.fullscreen.is_on);
            }
            Some(Request::Type(Typed::Edit(edit))) => self.controls.edit(edit),
            Some(Request::Type(Typed::Paste)) => self.controls.type_text(&self.clipboard.paste()),
            Some(Request::Type(Typed::Copy | Typed::Cut)) if selection.is_empty() => {}
            Some(Request::Type(Typed::Copy)) => self.clipboard.copy(selection),
            Some(Request::Type(Typed::Cut)) => {
                self.clipboard.copy(selection);
                self.controls.edit(Edit::Erase(Reach::Left));
            }
            None => {}
        }
    }

    fn sample_mouse(&mut self) {
        let place = self.place_or_pointer(None);
        if place != self.mouse {
            self.mouse = place;
            self.controls.point_at(place);
        }
        for button in MOUSE_BUTTONS {
            if let Some(down) = self.system.is_down(&self.inner, button) {
                self.handle(WindowEvent::Click { button, down, place: None });
            }
        }
        // `minifb` forgets the wheel with each update, and its unit differs from system to system.
        if let Some((_, turn)) = self.inner.get_scroll_wheel().filter(|_| !self.system.reports_wheel()) {
            self.handle(WindowEvent::Scroll { notches: turn.clamp(-1.0, 1.0).into(), place: None });
        }
    }

    /// Where on the stage an event happened; for one with no place, where the mouse is now.
    fn place_or_pointer(&self, place: Option<Vec2>) -> Vec2 {
        let pointer = self.inner.get_unscaled_mouse_pos(MouseMode::Pass);
        let place = place.or(pointer.map(|(x, y)| Vec2::new(x.into(), y.into())));
        place.map_or(self.mouse, |place| self.on_stage(place))
    }

    /// The place on the stage that is nearest to a place in the window.
    fn on_stage(&self, place: Vec2) -> Vec2 {
        let Some(scale) = self.scale() else { return self.mouse };
        let (view, margin) = (self.shape.view, self.shape.margin_in(self.pixels()));
        let place = (place * self.system.pixels_per_unit() - margin) / scale;
        self.shape.corner + Vec2::new(place.x.clamp(0.0, view.x), place.y.clamp(0.0, view.y))
    }

    /// The place in the window that shows a place on the stage.
    fn in_window(&self, place: Vec2) -> Vec2 {
        let (scale, margin) = (self.shape.scale_in(self.pixels()), self.shape.margin_in(self.pixels()));
        ((place - self.shape.corner) * scale + margin) / self.system.pixels_per_unit()
    }

    /// The window's size in pixels of the screen.
    fn pixels(&self) -> Vec2 {
        let (width, height) = self.inner.get_size();
        Vec2::new(width as f64, height as f64) * self.system.pixels_per_unit()
    }

    /// `minifb` cannot resize a window, so where the system is not asked directly a new one takes its place.
    fn resize(&mut self, size: (usize, usize)) {
        if std::mem::replace(&mut self.asked, size) == size || self.system.resize(size) {
            return;
        }
        let (left, top) = self.inner.get_position();
        if let Ok(inner) = create(&self.title, size, &mut self.system) {
            self.inner = inner;
            if self.system.can_place_windows() {
                self.inner.set_position(left, top);
            }
            self.shown = None;
            self.keyboard.let_go(&mut self.controls);
            self.controls.let_go(|source| source == Source::Mouse);
        }
    }
}

impl InputSource for Window {
    fn take_tool(&mut self) -> Option<Tool> {
        if self.inner.is_open() { self.keyboard.take_tool() } else { Some(Tool::Quit) }
    }

    fn holds(&self, tool: Tool) -> bool {
        self.keyboard.holds(tool)
    }

    fn take_input(&mut self) -> Input {
        let mut input = self.controls.take();
        self.fullscreen.report(&mut input);
        input
    }
}

fn mouse_button(button: MouseButton) -> Option<Button> {
    match button {
        MouseButton::Left => Button::named("mouse.left"),
        MouseButton::Middle => Button::named("mouse.middle"),
        MouseButton::Right => Button::named("mouse.right"),
        _ => None,
    }
}

fn create(title: &str, size: (usize, usize), system: &mut System) -> Result<Box<minifb::Window>, Failure> {
    // Frames come at the window's size, so a GPU would have nothing to do but slow the start.
    let (scale_mode, use_gpu) = (System::FITTING, UseGPU::Disabled);
    let options = WindowOptions { resize: true, scale_mode, use_gpu, ..WindowOptions::default() };
    let open = || {
        let mut window = Box::new(minifb::Window::new(title, size.0, size.1, options)?);
        window.set_target_fps(0);
        // The window exists for others only once the system has answered something.
        window.update();
        Ok(window)
    };
    let mut window = system.open(open).map_err(|error| {
        let reason = match error {
            minifb::Error::WindowCreate(reason) => reason,
            other => other.to_string(),
        };
        Failure::new(format!("cannot open a window ({reason})"), "`--headless` plays without one")
    })?;
    if !system.reports_keys() {
        window.set_input_callback(Box::new(KeyListener));
    }
    Ok(window)
}

fn one_line(title: &str) -> String {
    title_letters(title).collect()
}

/// `minifb` refuses a title with a NUL in it.
fn title_letters(title: &str) -> impl Iterator<Item = char> {
    title.chars().take(200).map(|letter| if letter.is_control() { ' ' } else { letter })
}
