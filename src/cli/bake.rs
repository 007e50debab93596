//! `paperstage bake`: a dressed doll as one flat sheet, with an atlas.

use std::fs;
use std::path::{Path, PathBuf};

use image::codecs::png::CompressionType;
use serde_json::Value as Json;

use super::batch::GameArguments;
use super::destination::{Outputs, Overwrite};
use super::output::{self, Stop, counted};
use super::png::{self, png_name};
use crate::engine::{Game, Registry};
use crate::host::desktop::disk::{Rights, is_same_file, shown};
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
    #[command(flatten)]
    overwrite: Overwrite,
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
        let command = command_for(&serde_json::from_str(&text).unwrap_or_default());
        let mut outputs = Outputs::default();
        outputs.add(&self.output, &png::marked(&picture.to_png()?, &command), Rights::Document)?;
        outputs.add(&json, text.as_bytes(), Rights::Document)?;
        outputs.commit()?;
        let (frames, tags) = (counted(atlas.frames.len(), "frame"), counted(atlas.tags.len(), "tag"));
        output::note(format_args!(
            "wrote {} and {}: {frames}, {tags}",
            output::path(&self.output),
            output::path(&json)
        ));
        Ok(())
    }

    /// Refuses to write over a picture or an atlas that is not as an earlier bake left it.
    fn refuse_overwrite(&self, game: &Game, json: &Path) -> Result<(), Failure> {
        let read = |path: &Path| if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() };
        let (atlas, picture) =
            (serde_json::from_slice::<Json>(&read(json)).unwrap_or_default(), read(&self.output));
        let (has_baked_atlas, maker) = (atlas["meta"]["app"] == "paperstage", png::maker(&picture));
        let is_baked = match maker {
            Some(command) => command.starts_with("bake "),
            None => has_baked_atlas && png::unmarked_size(&picture, CompressionType::default()).is_some(),
        };
        let root = Location::find(&self.game.path)?.folder.root().to_owned();
        let is_art = game.reads().files.keys().any(|read| is_same_file(&root.join(&**read), &self.output));
        if is_art && !is_baked && !self.overwrite.force {
            let message = format!("`{}` is a picture that this game reads", shown(&self.output));
            return Err(Failure::new(message, "choose another name, or add `--force` to replace it"));
        }
        self.overwrite.check(&self.output, "a picture from `bake`", |_| is_baked)?;
        let is_unedited = maker.is_none_or(|command| command == command_for(&atlas));
        self.overwrite.check(json, "an atlas from `bake`", |_| has_baked_atlas && is_unedited)
    }
}

/// What a baked picture's mark says. It vouches for the atlas too, however that is spaced.
fn command_for(atlas: &Json) -> String {
    format!("bake {:08x}", png::checksum(atlas.to_string().as_bytes()))
}
