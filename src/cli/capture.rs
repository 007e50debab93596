//! Makes a PNG or a GIF of a batch run, with a progress bar on a terminal.

use std::io;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::batch::{BatchRun, fill};
use super::output::Stop;
use super::png::{RENDER, to_png};
use crate::diagnostic::did_you_mean;
use crate::engine::{Outbox, TrailPainter, Trails};
use crate::host::desktop::{FASTEST_GIF, Failure, Gif, Threads};
use crate::render::{DrawList, Frame, Renderer};
use crate::source::{Name, fold};
use crate::syntax::Time;
use crate::world::{Slot, World};

/// How long a GIF lasts unless told.
pub const USUAL_LENGTH: Time = Time::Seconds(5.0);

/// The most pixels on a side of a picture.
const LONGEST_SIDE: f64 = 16_384.0;

pub struct Capture {
    run: BatchRun,
    scale: f64,
    list: DrawList,
    renderer: Renderer,
    threads: Threads,
    trails: Option<Trails>,
}

impl Capture {
    /// With `scale` picture pixels for each stage pixel.
    pub fn new(run: BatchRun, scale: f64) -> Result<Self, Stop> {
        let size = run.session.game.view_size() * scale;
        if size.x.max(size.y) > LONGEST_SIDE || size.x.min(size.y) < 1.0 {
            let message =
                format!("the picture would be {:.0} × {:.0} pixels", size.x.floor(), size.y.floor());
            return Err(Stop::Misused(Failure::new(
                message,
                "choose a `--scale` that makes each side 1 to 16,384",
            )));
        }
        let (list, renderer) = Default::default();
        Ok(Self { run, scale, list, renderer, threads: Threads::new(0), trails: None })
    }

    /// Plays a silent copy of the game ahead, for the paths to draw in the pictures from `at` on.
    pub fn add_trails(&mut self, names: &[String], at: Time, length: Time) -> Result<(), Stop> {
        let (game, rate) = (&self.run.session.game, self.run.session.game.rate());
        let (mut state, mut playback) = (game.state().clone(), self.run.session.playback.clone());
        let requested = names.to_vec();
        let mut trails = Trails::new(Arc::new(move |world, slot| {
            requested.iter().any(|name| is_called(world, slot, name))
        }));
        let first = *Trails::moments(at.ticks(rate), rate).start();
        for moment in 0..=*Trails::moments(at.ticks(rate) + length.ticks(rate), rate).end() {
            if moment >= first {
                trails.observe(&state.world, moment);
            }
            let input = playback.as_mut().map(|playback| playback.next(&state.world)).unwrap_or_default();
            input.play(&mut state, game.loader(), &mut Outbox::default());
        }
        if let Some(name) = names.first().filter(|_| !trails.has_requested_one()) {
            let known =
                game.state().world.scene.definitions.iter().skip(1).map(|definition| &*definition.word.text);
            let help = did_you_mean(name, known).filter(|help| !help.contains(&format!("`{name}`")));
            let help = help.unwrap_or_else(|| "name one that is active then, or leave the name out".into());
            return Err(Failure::new(format!("there is no actor `{name}` at that time"), help).into());
        }
        self.trails = Some(trails);
        Ok(())
    }

    pub fn skip_to(&mut self, time: Time) {
        let progress = progress("playing", time.ticks(self.run.session.game.rate()));
        while !self.run.session.has_reached(time) {
            self.run.tick_with_progress(&progress);
        }
    }

    /// This moment as a PNG file.
    pub fn into_png(mut self) -> Result<Vec<u8>, Stop> {
        Ok(to_png(self.draw(LONGEST_SIDE, LONGEST_SIDE)?, RENDER)?)
    }

    /// A GIF file from this moment on. The end is left out, so that a motion that repeats loops evenly.
    pub fn into_gif(mut self, length: Time, fps: Option<u32>) -> Result<Vec<u8>, Stop> {
        let (rate, began) = (self.run.session.game.rate(), self.run.session.seconds());
        // Motion looks smooth only if each frame is the same number of ticks.
        let period = fps.map_or((rate / f64::from(FASTEST_GIF)).ceil() / rate, |fps| 1.0 / f64::from(fps));
        let end = match length {
            Time::Seconds(seconds) => Time::Seconds(began + seconds),
            Time::Ticks(ticks) => Time::Ticks(self.run.session.ticks() + ticks),
        };
        let progress = progress("drawing", length.ticks(rate));
        let first = self.draw(LONGEST_SIDE, LONGEST_SIDE)?;
        let (width, height) = (first.width(), first.height());
        let mut gif = Gif::new(Vec::new(), width as u16, height as u16).map_err(no_gif)?;
        gif.add(first.pixels(), 0.0).map_err(no_gif)?;
        let mut shown = 1.0;
        while !self.run.session.has_reached(end) && !self.run.session.game.state().has_quit {
            if self.run.session.has_reached(Time::Seconds(began + shown * period)) {
                let seconds = self.run.session.seconds() - began;
                gif.add(&centred(self.draw(width.into(), height.into())?, width, height), seconds)
                    .map_err(no_gif)?;
                shown = (shown + 1.0).max((seconds / period).floor());
            }
            self.run.tick_with_progress(&progress);
        }
        gif.finish(self.run.session.seconds() - began).map_err(no_gif)
    }

    /// A later scene may be larger than the first, and is then drawn smaller.
    fn draw(&mut self, width: f64, height: f64) -> Result<&Frame, Stop> {
        let view = self.run.session.game.view_size();
        let fits = (view.x * self.scale).round() <= width && (view.y * self.scale).round() <= height;
        let scale = if fits { self.scale } else { (width / view.x).min(height / view.y) };
        fill(&mut self.run.session.game, &mut self.list, scale)?;
        if let Some(trails) = &self.trails {
            let (world, now) = (&self.run.session.game.state().world, self.run.session.ticks());
            trails.draw(&mut TrailPainter {
                world,
                list: &mut self.list,
                scale,
                density: scale.sqrt().max(1.0),
                now,
            });
        }
        if self.list.is_overfull() || self.list.lacks_texts() {
            return Err(Failure::new(
                "with its trails, this frame is over the limit on pixels",
                "name fewer actors after `--trails=`",
            )
            .into());
        }
        Ok(self.renderer.draw(&self.list, &self.threads))
    }
}

fn no_gif(error: io::Error) -> Stop {
    Failure::new(format!("cannot make the animation: {error}"), "choose another size").into()
}

/// Whether a name is an actor's path, its own name or a prototype's.
fn is_called(world: &World, slot: Slot, name: &str) -> bool {
    world.definition(slot).name_tags.contains(&Name::new(name)) || fold(&world.path(slot)) == fold(name)
}

/// A frame's pixels in the middle of a black picture of this size.
fn centred(frame: &Frame, width: u32, height: u32) -> Vec<u32> {
    let mut pixels = vec![0; width as usize * height as usize];
    let (left, top) = (width.saturating_sub(frame.width()) / 2, height.saturating_sub(frame.height()) / 2);
    let rows = pixels.chunks_mut(width as usize).skip(top as usize);
    for (row, source) in rows.zip(frame.pixels().chunks(frame.width().max(1) as usize)) {
        row[left as usize..].iter_mut().zip(source).for_each(|(pixel, source)| *pixel = *source);
    }
    pixels
}

fn progress(doing: &'static str, ticks: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:40}] {percent:>3}%, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    ProgressBar::new(ticks).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}
