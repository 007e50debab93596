//! `paperstage bake`: a dressed doll as one flat sheet, with an atlas.

use std::fs;
use std::path::{Path, PathBuf};

use super::batch::GameArguments;
use super::output::{self, Stop, counted};
use super::png::png_name;
use crate::diagnostic::printable;
use crate::engine::{Game, Registry};
use crate::host::desktop::disk::is_same_file;
use crate::host::desktop::{Failure, Location};
use crate::syntax::Time;

const EXAMPLES: &str = "\
Examples:
  paperstage bake scenes/dress-up.txt doll -o knight.png     Write knight.png and knight.json
  paperstage bake . hero -o hero.png --at 5s                 As the hero is dressed after 5 s";

/// Flatten a dressed doll into one sheet, with a JSON atlas beside it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("path", |path| path.index(1).default_value(None).required(true)))]
pub struct Bake {
    #[command(flatten)]
    game: GameArguments,
    /// The actor's name or path
    #[arg(index = 2)]
    actor: String,
    /// The picture to write; the atlas is FILE.json
    #[arg(short, long, value_name = "FILE.png", value_parser = png_name)]
    output: PathBuf,
    /// The moment whose outfit is baked: 1.5s, 200ms or 90t (ticks)
    #[arg(long, value_name = "TIME", default_value = "0s")]
    at: Time,
}

impl Bake {
    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        let mut run = self.game.start(registry)?;
        while !run.session.has_reached(self.at) {
            run.tick();
        }
        let json = self.output.with_extension("json");
        self.refuse_overwrite(&run.session.game, &json)?;
        let (picture, mut atlas) = run.session.game.bake(&self.actor)?;
        atlas.image = self.output.file_name().map(|name| name.to_string_lossy().into_owned());
        let text = atlas.to_json(picture.width(), picture.height());
        for (path, bytes) in [(&self.output, picture.to_png()?), (&json, text.into_bytes())] {
            fs::write(path, bytes).map_err(|error| Failure::unwritable(path, &error))?;
        }
        let (frames, tags) = (counted(atlas.frames.len(), "frame"), counted(atlas.tags.len(), "tag"));
        let names = format!("{} and {}", self.output.display(), json.display());
        output::note(format_args!("wrote {}: {frames}, {tags}", printable(&names)));
        Ok(())
    }

    /// Refuses to write over the game's art, or over a JSON file that was not named, unless they were baked.
    fn refuse_overwrite(&self, game: &Game, json: &Path) -> Result<(), Failure> {
        let atlas = fs::read(json).ok();
        let maker = atlas.as_ref().and_then(|bytes| serde_json::from_slice::<serde_json::Value>(bytes).ok());
        if maker.is_some_and(|atlas| atlas["meta"]["app"] == "paperstage") {
            return Ok(());
        }
        let location = Location::find(&self.game.path)?;
        let is_output = |read: &str| is_same_file(&location.folder.root().join(read), &self.output);
        let message = match atlas {
            Some(_) => format!("the atlas would replace `{}`, which was not baked", json.display()),
            None if game.reads().files.keys().any(|read| is_output(read)) => {
                format!("`{}` is a picture that this game reads", self.output.display())
            }
            None => return Ok(()),
        };
        Err(Failure::new(message, "choose another name after `-o`"))
    }
}
