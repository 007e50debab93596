//! `paperstage strings`: every text that players read, as a table for translators.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::check::Checked;
use super::destination::{self, Overwrite};
use super::output::{self, Stop, counted};
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::engine::{GameTexts, Loader, Registry};
use crate::host::desktop::disk::{Rights, is_same_file, shown};
use crate::host::desktop::{Failure, Location};
use crate::scene::{Sheet, SheetRow, is_language, language_tag};
use crate::source::{Found, Sources, Span, TEXT_LIMIT};
use crate::syntax::read_text;
use crate::world::talk::box_words_for;

const EXAMPLES: &str = "\
Examples:
  paperstage strings . -o assets/strings.csv                   Write the table, or bring it up to date
  paperstage strings . -o assets/strings.csv --language en     Give it a column for English too";

/// List every text that players read, in a CSV file for translators
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Strings {
    /// A game's folder, or one scene
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The table. The translations that are in it stay [default: the stage's `strings`, or assets/strings.csv]
    #[arg(short, long, value_name = "FILE.csv")]
    output: Option<PathBuf>,
    /// Add a column for this language, unless there is one
    #[arg(long, value_name = "LANGUAGE")]
    language: Vec<String>,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Strings {
    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        let location = Location::find(&self.path)?;
        let scenes = Checked::new(location.files(), registry.clone(), location.scenes()?, false).scenes;
        let texts = GameTexts::of(&Loader::new(location.files(), registry), &scenes);
        if !texts.errors.is_empty() {
            output::problems(&texts.errors);
            return Err(Stop::Errors);
        }
        let root = location.folder.root();
        let named: Vec<PathBuf> = texts.tables.iter().map(|table| root.join(table)).collect();
        let usual = || named.first().cloned().unwrap_or_else(|| root.join("assets/strings.csv"));
        let path = self.output.clone().unwrap_or_else(usual);
        let is_named = named.iter().any(|table| is_same_file(table, &path));
        let is_other_input =
            !is_named && texts.reads.iter().any(|read| is_same_file(&root.join(&**read), &path));

        let mut sheet = self.earlier_sheet(&path, is_named, is_other_input, &texts)?;
        for language in &self.language {
            if !sheet.header.cells.iter().any(|(heading, _)| language_tag(heading) == language_tag(language))
            {
                // A row may be longer than the header, and its last cells are no translations.
                let width =
                    sheet.rows.iter().map(|row| row.cells.len()).fold(sheet.header.cells.len(), usize::max);
                sheet.header.cells.resize(width, Default::default());
                sheet.header.cells.push((language.clone(), Span::default()));
            }
        }
        let languages = sheet.header.cells.iter().skip(1).map(|(heading, _)| heading.as_str());
        let languages = languages.filter(|heading| is_language(heading));
        let of_box = if texts.uses_built_in_box { box_words_for(languages) } else { Vec::new() };
        let sources: Vec<&str> = texts.sources.iter().map(|source| &**source).chain(of_box).collect();
        let (added, unused) = update(&mut sheet, &sources);

        let bytes = sheet.to_bytes().map_err(|error| Failure::unwritable(&path, &error.into()))?;
        if path.parent().is_some_and(|folder| folder.ends_with("assets") && is_in(folder, root)) {
            fs::create_dir_all(root.join("assets")).map_err(|error| Failure::unwritable(&path, &error))?;
        }
        destination::write(&path, &bytes, Rights::Document)?;
        let kept = match unused {
            0 => String::new(),
            _ => format!("; kept {} that no text needs now", counted(unused, "translated row")),
        };
        let count = counted(sheet.rows.len() - unused, "text");
        output::note(format_args!("wrote {}: {count}, {added} new{kept}", output::path(&path)));
        Ok(())
    }

    /// The table to bring up to date. One that cannot be read whole is never written over, even with `--force`.
    fn earlier_sheet(
        &self,
        path: &Path,
        is_named: bool,
        is_other_input: bool,
        texts: &GameTexts,
    ) -> Result<Sheet, Stop> {
        let is_readable =
            fs::metadata(path).is_ok_and(|there| there.is_file() && there.len() <= TEXT_LIMIT as u64);
        let bytes = if is_readable {
            fs::read(path).map_err(|error| Failure::unwritable(path, &error))?
        } else {
            Vec::new()
        };
        let found = Found { path: shown(path).into(), bytes, fingerprint: 0, miscased: false };
        let (mut sources, mut problems) = (Sources::default(), Diagnostics::default());
        let file = read_text(&found, &mut sources, &|_| false, &mut problems);
        let text = &sources.get(file).text;
        let sheet = Sheet::read(file, text).map_err(|problem| problems.push(*problem)).ok();

        let known: HashSet<&str> = texts.sources.iter().map(|source| &**source).collect();
        let has_texts = |sheet: &Sheet| sheet.rows.iter().any(|row| known.contains(&*row.source()));
        let is_csv = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
        let looks_like_one = Sheet::is_headed(text) || is_csv && sheet.as_ref().is_some_and(has_texts);
        let is_ours = is_named || looks_like_one && !is_other_input;
        self.overwrite.check(path, "a table of translations", |_| is_ours && is_readable)?;
        if !is_ours {
            return Ok(Sheet::default());
        }
        let problems: Vec<Problem> = problems.iter().map(|problem| Problem::new(problem, &sources)).collect();
        output::problems(&problems);
        sheet
            .filter(|_| problems.iter().all(|problem| problem.severity() != Severity::Error))
            .ok_or(Stop::Errors)
    }
}

fn is_in(folder: &Path, root: &Path) -> bool {
    let above = folder.parent().filter(|above| !above.as_os_str().is_empty());
    is_same_file(above.unwrap_or(Path::new(".")), root)
}

/// Adds a row for each new text below the others, and drops the rows that have neither a use nor anything typed in
/// them. Gives how many are new, and how many have no use.
fn update(sheet: &mut Sheet, sources: &[&str]) -> (usize, usize) {
    let wanted: HashSet<&str> = sources.iter().copied().collect();
    let has_work = |row: &SheetRow| row.cells.iter().skip(1).any(|(text, _)| !text.trim().is_empty());
    sheet.rows.retain(|row| has_work(row) || wanted.contains(&*row.source()));
    let unused = sheet.rows.iter().filter(|row| !wanted.contains(&*row.source())).count();
    let (mut there, before): (HashSet<String>, _) =
        (sheet.rows.iter().map(SheetRow::source).collect(), sheet.rows.len());
    sheet.rows.extend(
        sources.iter().filter(|&&source| there.insert(source.to_owned())).map(|source| SheetRow::of(source)),
    );
    (sheet.rows.len() - before, unused)
}
