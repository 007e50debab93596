//! `paperstage render`: a picture or an animation, with no window.

use std::path::{Path, PathBuf};

use clap::value_parser;

use super::batch::GameArguments;
use super::capture::{Capture, USUAL_LENGTH};
use super::destination::{self, Overwrite};
use super::output::{self, Stop};
use super::png;
use crate::engine::Registry;
use crate::host::desktop::disk::{Rights, shown};
use crate::host::desktop::{FASTEST_GIF, Failure, is_our_gif};
use crate::syntax::Time;

const EXAMPLES: &str = "\
Examples:
  paperstage render scenes/cave.txt -o cave.png --at 1.5s --scale 2
  paperstage render -o demo.gif --for 3s
  paperstage render -o jump.png --input tests/jump.play --at 2s --trails=hero";

/// Draw a PNG picture or a GIF animation, with no window
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Render {
    #[command(flatten)]
    game: GameArguments,
    /// The file to write: FILE.png or FILE.gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The moment of a PNG, or the start of a GIF: 1.5s, 200ms or 90t (ticks)
    #[arg(long, value_name = "TIME", default_value = "0s")]
    at: Time,
    /// How long a GIF lasts [default: 5s]
    #[arg(long = "for", value_name = "TIME")]
    length: Option<Time>,
    /// A GIF's frames a second [default: the rate, divided until it is at most 50]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(FASTEST_GIF)))]
    fps: Option<u32>,
    /// Picture pixels for each stage pixel
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = positive)]
    scale: f64,
    /// Draw the paths of these actors, or of all that move, from 4 s before to 2 s after
    #[arg(long, value_name = "ACTOR", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    trails: Option<Vec<String>>,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Render {
    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        let is_gif = self.is_gif().map_err(Stop::Misused)?;
        let mut capture = Capture::new(self.game.start(registry)?, self.scale)?;
        let length = self.length.unwrap_or(USUAL_LENGTH);
        if let Some(names) = &self.trails {
            capture.add_trails(names, self.at, if is_gif { length } else { Time::Ticks(0) })?;
        }
        destination::check_folder(&self.output)?;
        if is_gif {
            self.overwrite.check(&self.output, "an animation from `render`", is_our_gif)?;
        }
        capture.skip_to(self.at);
        let bytes = if is_gif { capture.into_gif(length, self.fps)? } else { capture.into_png()? };
        if !is_gif {
            self.overwrite.check(&self.output, "a picture from `render`", |old| {
                png::is_earlier(&self.output, old, &bytes)
            })?;
        }
        destination::write(&self.output, &bytes, Rights::Document)?;
        output::note(format_args!("wrote {}", output::path(&self.output)));
        Ok(())
    }

    fn is_gif(&self) -> Result<bool, Failure> {
        let name = shown(&self.output);
        match ending(&self.output).as_str() {
            "gif" => Ok(true),
            "png" if self.length.is_none() && self.fps.is_none() => Ok(false),
            "png" => Err(Failure::new(
                format!("`{name}` is a still picture, so it takes no `--for` or `--fps`"),
                "choose its moment with `--at`, or end the name in `.gif`",
            )),
            _ => Err(Failure::new(
                format!("cannot tell what to make of `{name}`"),
                "end the name in `.png` or `.gif`",
            )),
        }
    }
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn positive(typed: &str) -> Result<f64, &'static str> {
    typed.parse().ok().filter(|&number| number > 0.0).ok_or("give a number above 0, such as 2 or 0.5")
}
