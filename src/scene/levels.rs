//! Lists the scenes of a folder for `levels()`.
//!
//! The list is made as the scene loads, since a tick does no I/O. Only the names of the files are read, so a level
//! with an error cannot break the menu that offers it. The reader notes each folder that was looked at, and so a file
//! that appears there is a reason to reload.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::LibraryBuilder;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::script::ListedLevel;
use crate::source::{FileId, Span, fold_file, folder_of, join};
use crate::syntax::is_scene_file;

const MOST_LEVELS: usize = 10_000;

/// The scene that is being loaded is the first file that was read.
const SCENE: FileId = FileId(0);

impl LibraryBuilder<'_, '_> {
    /// The levels in the folder with this name, else in the scene's own.
    pub(super) fn list_levels(
        &mut self,
        written: Option<&str>,
        span: Span,
        problems: &mut Diagnostics,
    ) -> Vec<ListedLevel> {
        let folder = match written {
            Some(written) => self.find_level_folder(written, span, problems),
            None => Some(folder_of(self.sources.path(SCENE)).to_owned()),
        };
        let Some(folder) = folder else { return Vec::new() };
        let files = self.reader.list(&folder);
        let mut levels = BTreeMap::new();
        for file in &files {
            let Some(name) = level_name(file) else { continue };
            let Some(path) = join(&folder, file) else { continue };
            let for_go = match written {
                Some(written) => format!("{}/{name}", written.trim_end_matches(['/', '\\'])),
                None => name.to_owned(),
            };
            // `cave.txt` and `cave.toml` are one level, since `go(cave)` finds only one of them.
            let place = (natural_order(name), fold_file(name));
            levels.entry(place).or_insert(ListedLevel { name: for_go.into(), path: path.into() });
        }
        if levels.len() > MOST_LEVELS {
            let message = format!("`{folder}` holds more than the limit of 10,000 levels");
            problems.push(Diagnostic::error(span, message).help("share them out among several folders"));
            return Vec::new();
        }
        let levels: Vec<ListedLevel> = levels.into_values().collect();
        self.reader.reads.listed.extend(levels.iter().map(|level| level.path.clone()));
        self.warn_of_listed_parts(&levels, span, problems);
        levels
    }

    /// Looks where `go` looks for a scene, so that `go` finds what is listed.
    fn find_level_folder(&mut self, written: &str, span: Span, problems: &mut Diagnostics) -> Option<String> {
        let [beside, scene] = [span.file, SCENE].map(|file| folder_of(self.sources.path(file)));
        let candidates = [beside, "assets", "", scene, "scenes"].map(|base| join(base, written));
        if candidates[0].is_none() {
            let message = format!("`{written}` is outside the game's folder");
            problems
                .push(Diagnostic::error(span, message).help("keep the levels in a folder under `scenes/`"));
            return None;
        }
        for candidate in candidates.iter().flatten() {
            if let Some(found) = self.reader.true_folder(candidate) {
                return Some(found);
            }
            // Listing it makes the host watch for it.
            self.reader.list(candidate);
        }
        let neighbours = self.reader.list(scene);
        let help = "make it in `scenes/`; if only level packs bring it, end the line with `# no warning`";
        let problem =
            Diagnostic::warning(span, format!("there is no folder `{written}`, so it has no levels"));
        problems.push(
            problem.help(help).suggest(written, neighbours.iter().filter_map(|it| it.strip_suffix('/'))),
        );
        None
    }

    /// A file that this scene includes is a part of it, and is seldom meant to be played alone.
    fn warn_of_listed_parts(&self, levels: &[ListedLevel], span: Span, problems: &mut Diagnostics) {
        let others = self.sources.files().skip(1);
        let read: Vec<&Arc<str>> = others.map(|file| &file.path).collect();
        let scene = self.sources.path(SCENE);
        if let Some(part) = levels.iter().find(|level| level.path != *scene && read.contains(&&level.path)) {
            let message = format!("this lists `{}` as a level, though it is a part of this scene", part.path);
            let help =
                "begin its name with `_`, or keep the levels in a folder of their own: `levels(worlds)`";
            problems.push(Diagnostic::warning(span, message).help(help));
        }
    }
}

/// What `go` knows a file by, if it is a level.
fn level_name(file: &str) -> Option<&str> {
    let (stem, _) = file.rsplit_once('.')?;
    // All but `_` are how editors name their locks and backups.
    let is_left_out = file.starts_with(['_', '.', '#', '~']) || fold_file(stem) == "main";
    // Without its ending, Notepad's `cave.txt.txt` would mean another file.
    (is_scene_file(file) && !is_left_out).then_some(if is_scene_file(stem) { file } else { stem })
}

/// A piece of a name. Numbers come before letters.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Piece {
    /// Without its leading zeros, so that the longer is the larger, however many digits it has.
    Number {
        length: usize,
        digits: String,
    },
    Letter(char),
}

/// What a name is sorted by: `level2` comes before `level10`, and `第二關` before `第十關`. No system's idea of an
/// alphabet has a say, so the order is the same on every machine.
fn natural_order(name: &str) -> Vec<Piece> {
    let letters: Vec<char> = fold_file(name).chars().collect();
    let is_numeral = |letter: &char| chinese_numeral(*letter).is_some();
    let is_one_number =
        |a: &char, b: &char| (a.is_ascii_digit() && b.is_ascii_digit()) || (is_numeral(a) && is_numeral(b));
    let piece = |run: &[char]| {
        let digits: String = match run[0] {
            '0'..='9' => run.iter().collect(),
            letter if is_numeral(&letter) => chinese_number(run).to_string(),
            letter => return Piece::Letter(letter),
        };
        let digits = digits.trim_start_matches('0').to_owned();
        Piece::Number { length: digits.len(), digits }
    };
    letters.chunk_by(is_one_number).map(piece).collect()
}

fn chinese_numeral(letter: char) -> Option<u64> {
    match letter {
        '〇' => Some(0),
        '十' => Some(10),
        '百' => Some(100),
        _ => "零一二三四五六七八九".chars().zip(0..).find(|&(own, _)| own == letter).map(|(_, value)| value),
    }
}

/// `二十一` is 21, and so is `二一`.
fn chinese_number(numerals: &[char]) -> u64 {
    let (mut total, mut digits) = (0_u64, 0_u64);
    for value in numerals.iter().copied().filter_map(chinese_numeral) {
        if value < 10 {
            digits = digits.saturating_mul(10).saturating_add(value);
        } else {
            total = total.saturating_add(digits.max(1).saturating_mul(value));
            digits = 0;
        }
    }
    total.saturating_add(digits)
}
