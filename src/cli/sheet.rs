//! `paperstage sheet`: a picture of a sheet, with its frames numbered and its clips listed.

use std::path::PathBuf;
use std::sync::Arc;

use super::destination::{self, Overwrite};
use super::output::{self, Stop};
use super::png::{SHEET, is_earlier, png_name, to_png};
use crate::diagnostic::printable;
use crate::engine::{Game, Loader, Registry};
use crate::host::desktop::disk::{Rights, is_same_file, shown};
use crate::host::desktop::{Failure, Location};
use crate::render::{Alone, DrawList, Renderer};
use crate::scene::sheets::{self, Art, Grid, Layout, guess_frame};
use crate::source::Reads;
use crate::syntax::is_scene_file;
use crate::view::ContactSheet;

const EXAMPLES: &str = "\
Examples:
  paperstage sheet hero.png -o look.png                  Guess the size of the frames
  paperstage sheet tiles.png --frame 16,16 --spacing 1 -o look.png
  paperstage sheet body.png lpc -o look.png              A Liberated Pixel Cup character
  paperstage sheet hero.aseprite -o look.png             Also a GIF, or a JSON or XML atlas
  paperstage sheet scenes/main.txt person -o look.png    The scene's [sheet.person]";

/// Draw a sprite sheet with its frames numbered and its clips listed
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Sheet {
    /// An image, an atlas, a scene, or `lpc` for that layout alone
    file: PathBuf,
    /// For a scene, one of its sheets or actors; for an image, `lpc`
    name: Option<String>,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png", value_parser = png_name)]
    output: PathBuf,
    /// The size of a frame [default: a guess]
    #[arg(long, value_name = "W,H", value_parser = |typed: &str| pair(typed, 1), conflicts_with = "name")]
    frame: Option<[u32; 2]>,
    /// The pixels before the first frame
    #[arg(long, value_name = "X,Y", value_parser = |typed: &str| pair(typed, 0), requires = "frame")]
    margin: Option<[u32; 2]>,
    /// The pixels between frames
    #[arg(long, value_name = "X,Y", value_parser = |typed: &str| pair(typed, 0), requires = "frame")]
    spacing: Option<[u32; 2]>,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Sheet {
    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        let art = self.art(registry)?;
        let mut list = DrawList::default();
        let contact_sheet =
            ContactSheet::new(&art, &self.file.file_name().unwrap_or_default().to_string_lossy())?;
        contact_sheet.fill(&mut list);
        if list.is_overfull() {
            return Err(Failure::new(
                "this sheet's frames cover more than the limit on pixels",
                "cut it into fewer frames",
            )
            .into());
        }
        let bytes = to_png(Renderer::default().draw(&list, &Alone), SHEET)?;
        self.overwrite
            .check(&self.output, "a picture from `sheet`", |old| is_earlier(&self.output, old, &bytes))?;
        destination::write(&self.output, &bytes, Rights::Document)?;
        output::note(format_args!("wrote {}", output::path(&self.output)));
        contact_sheet.lines().try_for_each(|line| output::result(printable(&line)))
    }

    fn art(&self, registry: Registry) -> Result<Art, Stop> {
        if self.file.as_os_str().eq_ignore_ascii_case("lpc") && !self.file.is_file() {
            return Ok(Art::blank(&Arc::new(sheets::Sheet::lpc())));
        }
        let location = Location::find(&self.file)?;
        let (loader, path) = (Loader::new(location.files(), registry), location.scene()?);
        let spare = |reads: &Reads| {
            let is_read =
                reads.files.keys().any(|it| is_same_file(&location.folder.root().join(&**it), &self.output));
            let message = format!("`{}` is a picture that is being read", shown(&self.output));
            if is_read && !self.overwrite.force {
                Err(Stop::Misused(Failure::new(
                    message,
                    "choose another name, or add `--force` to replace it",
                )))
            } else {
                Ok(())
            }
        };
        if !is_scene_file(&path) {
            let (art, reads) = loader.art(&path).map_err(|bad| {
                let line = bad.line.map(|line| format!(", line {line}")).unwrap_or_default();
                Failure::new(format!("`{}`{line}: {}", shown(&self.file), bad.message), bad.help)
            })?;
            return spare(&reads).and_then(|()| self.laid_out(art));
        }
        let loaded = loader.load(&path);
        spare(loaded.reads())?;
        output::problems(loaded.problems());
        let art = Game::start(loader, &loaded, None, 0).ok_or(Stop::Errors)?.art(self.name.as_deref())?;
        if self.frame.is_some() { self.laid_out(art) } else { Ok(art) }
    }

    /// A file's art under the layout that was asked for, else its own, else a guess.
    fn laid_out(&self, art: Art) -> Result<Art, Stop> {
        let [margin, spacing] = [self.margin, self.spacing].map(Option::unwrap_or_default);
        let grid = |frame| sheets::Sheet::of_layout(Layout::Grid(Grid { frame, margin, spacing }));
        let sheet = match (&self.name, self.frame, art.image(None)) {
            (Some(name), ..) if name.eq_ignore_ascii_case("lpc") => sheets::Sheet::lpc(),
            (Some(name), ..) => {
                let help = "for an image, write `lpc` or `--frame W,H`; for a declared sheet, name its scene";
                return Err(Stop::Misused(Failure::new(format!("unknown layout `{name}`"), help)));
            }
            (_, Some(frame), _) => grid(frame),
            (_, _, Some(image)) if art.sheet.is_none() => {
                let (sheet, guess) = match guess_frame(&image.frames()[0].bitmap) {
                    None => (sheets::Sheet::lpc(), "`sheet = lpc`".to_owned()),
                    Some(frame @ [width, height]) => (grid(frame), format!("`frame = {width}, {height}`")),
                };
                output::note(format_args!("guessed {guess}; if that is wrong, give `--frame W,H`"));
                sheet
            }
            _ => return Ok(art),
        };
        Ok(Art { sheet: Some(Arc::new(sheet)), ..art })
    }
}

/// `16`, `16,24` or `16x24`. PowerShell makes `16 24` of the second.
fn pair(typed: &str, least: u32) -> Result<[u32; 2], String> {
    let parts = typed.split([',', '，', 'x', 'X', '×', ' ']).filter(|part| !part.is_empty());
    let sides = parts.map(|part| part.parse().ok().filter(|side| (least..=16_384).contains(side)));
    match sides.collect::<Option<Vec<u32>>>().as_deref() {
        Some(&[both]) => Ok([both, both]),
        Some(&[across, down]) => Ok([across, down]),
        _ => Err(format!("give one or two whole numbers from {least} to 16384, such as 16,24")),
    }
}
