//! The window: shows frames at its own resolution, and reports what the player does.

mod keys;
mod system;

use std::time::{Duration, Instant};

use minifb::{MouseButton, MouseMode, UseGPU, WindowOptions};

use super::Failure;
use super::pads::Pads;
use crate::host::common::Controls;
use crate::math::Vec2;
use crate::render::Frame;
use crate::script::Button;
use crate::workbench::host::InputSource;
use crate::workbench::keys::Tool;
use crate::world::Input;
use keys::Keyboard;
use system::{Desktop, System, WindowEvent};

/// How long events may wait. Where the mouse's buttons can only be sampled, that is done more often while it
/// is in use, or a tap on a touchpad would fall between two samples.
const LISTEN_EVERY: Duration = Duration::from_millis(20);
const SAMPLE_EVERY: Duration = Duration::from_millis(2);
const MOUSE_RESTS_AFTER: Duration = Duration::from_secs(3);

/// How often a still picture is shown again, where nothing says when the window has lost it.
const REPAINT_EVERY: Duration = Duration::from_millis(500);

/// The longest side of a window, in pixels.
const LONGEST_SIDE: f64 = 8192.0;

const MOUSE_BUTTONS: [(MouseButton, &str); 3] = [
    (MouseButton::Left, "mouse.left"),
    (MouseButton::Middle, "mouse.middle"),
    (MouseButton::Right, "mouse.right"),
];

/// What a game asks of its window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// In stage pixels.
    pub view: Vec2,
    /// The place on the stage at the view's top left; a sketch has a margin.
    pub corner: Vec2,
    pub zoom: f64,
}

pub struct Window {
    inner: minifb::Window,
    system: System,
    title: String,
    shape: Shape,
    /// The size that was last asked for. Any other is the player's choice, and is left alone.
    asked: (usize, usize),
    /// The window's size and the time when it last got a frame, unless it has lost that frame since.
    shown: Option<((usize, usize), Instant)>,
    keyboard: Keyboard,
    pads: Pads,
    controls: Controls,
    mouse: (Vec2, Instant),
    sampled: [bool; 3],
}

impl Window {
    pub fn open(title: &str, shape: Shape, has_tools: bool) -> Result<Self, Failure> {
        let (mut system, mut keyboard, title) = (System::new()?, Keyboard::default(), one_line(title));
        keyboard.tools_are_off = !has_tools;
        let asked = size_for(shape, &system);
        Ok(Self {
            inner: create(&title, asked, &mut system, &keyboard)?,
            system,
            title,
            shape,
            asked,
            shown: None,
            keyboard,
            pads: Pads::new(),
            controls: Controls::default(),
            mouse: (Vec2::ZERO, Instant::now()),
            sampled: [false; 3],
        })
    }

    /// Follows a change of title, stage size or zoom.
    pub fn adjust(&mut self, title: &str, shape: Shape) {
        if !self.title.chars().eq(title_letters(title)) {
            self.title = one_line(title);
            self.inner.set_title(&self.title);
        }
        if std::mem::replace(&mut self.shape, shape) != shape && self.inner.get_size() == self.asked {
            self.resize(size_for(shape, &self.system));
        }
    }

    /// The frame pixels for each stage pixel that fill the window and keep the aspect; `None` while minimised.
    pub fn scale(&self) -> Option<f64> {
        let (width, height) = self.inner.get_size();
        (width > 0 && height > 0).then(|| self.fit() * self.system.pixels_per_unit())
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
            shown == size && (self.system.reports_events() || when.elapsed() < REPAINT_EVERY)
        });
        if changed || !has_it {
            let (width, height) = (frame.width() as usize, frame.height() as usize);
            let outcome = self.inner.update_with_buffer(frame.pixels(), width, height);
            self.shown = outcome.is_ok().then(|| (size, Instant::now()));
            self.gather();
        }
    }

    /// Takes in the events that have come.
    pub fn poll(&mut self) {
        self.inner.update();
        self.gather();
        self.pads.poll(&mut self.controls);
    }

    /// How soon [`Self::poll`] is wanted again.
    pub fn poll_interval(&self) -> Duration {
        let is_sampling = !self.system.reports_events() && self.mouse.1.elapsed() < MOUSE_RESTS_AFTER;
        if is_sampling { SAMPLE_EVERY } else { LISTEN_EVERY }
    }

    /// Reads what `minifb` has just learned. It forgets the wheel with each update.
    fn gather(&mut self) {
        let focused = self.system.has_focus(&mut self.inner);
        self.keyboard.gather(focused, self.system.unreported_alt(), &mut self.controls);
        while let Some(event) = self.system.next_event() {
            match event {
                WindowEvent::Uncovered => self.shown = None,
                WindowEvent::Click { name, down, place } => self.click(name, down, self.on_stage(place)),
            }
        }
        self.sample_mouse();
    }

    fn sample_mouse(&mut self) {
        let Some((x, y)) = self.inner.get_unscaled_mouse_pos(MouseMode::Pass) else { return };
        let place = self.on_stage(Vec2::new(x.into(), y.into()));
        if place != self.mouse.0 {
            self.mouse = (place, Instant::now());
            self.controls.point_at(place);
        }
        for (index, (button, name)) in MOUSE_BUTTONS.into_iter().enumerate() {
            let down = self.system.is_down(&self.inner, button);
            if std::mem::replace(&mut self.sampled[index], down) != down {
                self.mouse.1 = Instant::now();
                self.click(name, down, place);
            }
        }
        if let Some((_, turn)) = self.inner.get_scroll_wheel().filter(|&(_, turn)| turn != 0.0) {
            let is_up = (turn > 0.0) != self.system.wheel_is_reversed();
            let name = if is_up { "mouse.wheel_up" } else { "mouse.wheel_down" };
            self.click(name, true, place);
            self.click(name, false, place);
        }
    }

    fn click(&mut self, name: &str, down: bool, place: Vec2) {
        if let Some(button) = Button::named(name) {
            self.controls.click(button, down, place);
        }
    }

    /// The place on the stage that is nearest to a place in the window.
    fn on_stage(&self, place: Vec2) -> Vec2 {
        if self.scale().is_none() {
            return self.mouse.0;
        }
        let view = self.shape.view;
        let place = (place - self.size() / 2.0) / self.fit() + view / 2.0;
        self.shape.corner + Vec2::new(place.x.clamp(0.0, view.x), place.y.clamp(0.0, view.y))
    }

    fn size(&self) -> Vec2 {
        let (width, height) = self.inner.get_size();
        Vec2::new(width as f64, height as f64)
    }

    fn fit(&self) -> f64 {
        fit(self.shape.view, self.size())
    }

    /// `minifb` cannot resize a window, so where the system is not asked directly a new one takes its place.
    fn resize(&mut self, size: (usize, usize)) {
        if std::mem::replace(&mut self.asked, size) == size || self.system.resize(size) {
            return;
        }
        let (left, top) = self.inner.get_position();
        if let Ok(inner) = create(&self.title, size, &mut self.system, &self.keyboard) {
            self.inner = inner;
            self.inner.set_position(left, top);
            self.shown = None;
            self.keyboard.let_go(&mut self.controls);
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
        self.controls.take()
    }
}

fn create(
    title: &str,
    size: (usize, usize),
    system: &mut System,
    keyboard: &Keyboard,
) -> Result<minifb::Window, Failure> {
    // Frames come at the window's size, so a GPU would have nothing to do but slow the start.
    let (scale_mode, use_gpu) = (System::FITTING, UseGPU::Disabled);
    let options = WindowOptions { resize: true, scale_mode, use_gpu, ..WindowOptions::default() };
    let open = || {
        let mut window = minifb::Window::new(title, size.0, size.1, options)?;
        window.set_target_fps(0);
        window.set_input_callback(keyboard.listener());
        // The window exists for others only once the system has answered something.
        window.update();
        Ok(window)
    };
    system.open(open).map_err(|error| {
        let reason = match error {
            minifb::Error::WindowCreate(reason) => reason,
            other => other.to_string(),
        };
        Failure::new(format!("cannot open a window ({reason})"), "`--headless` plays without one")
    })
}

/// The size that a game asks for, or less if the screen is smaller.
fn size_for(shape: Shape, system: &System) -> (usize, usize) {
    let wanted = shape.view * shape.zoom * system.density();
    let fitting_scale = fit(wanted, system.screen().unwrap_or(Vec2::new(LONGEST_SIDE, LONGEST_SIDE)));
    // A title bar and a task bar need room too.
    let size = wanted * if fitting_scale < 1.0 { fitting_scale * 0.85 } else { 1.0 };
    (size.x.round().max(1.0) as usize, size.y.round().max(1.0) as usize)
}

fn fit(size: Vec2, available: Vec2) -> f64 {
    (available.x / size.x).min(available.y / size.y)
}

fn one_line(title: &str) -> String {
    title_letters(title).collect()
}

/// `minifb` refuses a title with a NUL in it.
fn title_letters(title: &str) -> impl Iterator<Item = char> {
    title.chars().take(200).map(|letter| if letter.is_control() { ' ' } else { letter })
}
