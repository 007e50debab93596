//! Checks that images fit the sheets that cut them, and that what is worn shows.

use std::sync::Arc;

use super::art::{Art, Source};
use super::costume::{Costume, Pose, Wardrobe};
use super::parts::Part;
use super::sheet::{Cell, Clip, Facing, Layout, Sheet};
use crate::assets::Image;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::{DefId, Key, Scene, Target};
use crate::script::Value;
use crate::source::{Name, NameMap, Span};

/// After looking at so many pixels, every layer is taken to show.
const MOST_PIXELS: f64 = 2e8;

pub struct Fitting<'a> {
    pub scene: &'a Scene,
    pub problems: &'a mut Diagnostics,
    /// How many costumes have been made.
    pub checked: usize,
    /// Whether each cell that has been looked at is clear.
    clear: NameMap<bool>,
    pixels: f64,
    /// What [`Self::doubtful_clips`] has found, by the fingerprint of the art.
    doubtful: NameMap<Arc<[u16]>>,
    sheets: Vec<Option<Arc<Sheet>>>,
}

fn size(image: &Image) -> String {
    format!("{} × {} px", image.size().x, image.size().y)
}

fn images(art: &Art) -> Vec<&Arc<Image>> {
    match &art.source {
        Source::One(image) => vec![image],
        Source::Series(series) => series.files.iter().map(|(_, image)| image).collect(),
    }
}

/// The first cell of a clip that some art lacks, with where the clip is declared.
fn stray(art: &Art, clip: &Clip) -> Option<(Cell, Option<Span>)> {
    art.image(Some(clip))?;
    let mut cells = clip.runs.iter().flat_map(|(_, run)| run.cells.iter().map(|&cell| (cell, run.span)));
    cells.find(|&(cell, _)| art.pick(Some(clip), cell).is_none())
}

/// Why an image cannot be cut by a sheet without a remainder.
fn misfit(sheet: &Sheet, image: &Image) -> Option<String> {
    match &sheet.layout {
        Layout::Frames => None,
        Layout::Grid(grid) => {
            let [columns, rows] = grid.count(image);
            let last = grid.area(columns.saturating_sub(1), rows.saturating_sub(1));
            let left = [image.size().x - f64::from(last.x), image.size().y - f64::from(last.y)];
            let fits = |at: usize| left[at] <= f64::from(grid.frame[at] + grid.margin[at] + grid.spacing[at]);
            (columns * rows == 0 || !fits(0) || !fits(1))
                .then(|| format!("is no whole number of {} × {} px frames", grid.frame[0], grid.frame[1]))
        }
        Layout::Atlas(atlas) => {
            let mut frames = atlas.frames.iter().filter(|frame| frame.page == 0);
            let stray = frames.find(|frame| !image.frames()[0].bitmap.holds(frame.area))?;
            Some(format!("does not hold the frame `{}`", stray.name))
        }
    }
}

impl<'a> Fitting<'a> {
    pub fn new(scene: &'a Scene, problems: &'a mut Diagnostics) -> Self {
        Self {
            scene,
            problems,
            checked: 0,
            clear: NameMap::default(),
            pixels: 0.0,
            doubtful: NameMap::default(),
            sheets: Vec::new(),
        }
    }

    /// Where a section names its picture.
    fn span(&self, id: DefId) -> Span {
        let line = self.scene.line(id, Key::Image).or(self.scene.line(id, Key::Sheet));
        line.map_or(self.scene.definition(id).word.span, |line| line.expr.span)
    }

    /// An actor's own image, with the clips that it plays.
    pub fn body(&mut self, id: DefId, costume: Option<&Costume>, clips: &[u16], has_heirs: bool) {
        let (Some(costume), span) = (costume, self.span(id)) else { return };
        self.checked += 1;
        let Some(body) = costume.parts.first().filter(|part| part.slot.is_none()) else {
            if !has_heirs
                && costume
                    .sheet
                    .as_ref()
                    .is_some_and(|it| matches!(it.layout, Layout::Atlas(_)) && it.image.is_none())
            {
                let problem = Diagnostic::error(span, "cannot find this atlas's image");
                self.problems.push(problem.help("put it beside the atlas, or name it with `image`"));
            }
            return;
        };
        self.layers(id, &body.art);
        self.own_sheet(&body.art, span, &|at| clips.contains(&at));
    }

    /// The clips for which some art lacks a file or a cell. They are found once, however many actors share the art.
    fn doubtful_clips(&mut self, art: &Art, sheet: &Sheet) -> Arc<[u16]> {
        let is_doubtful = |clip: &Clip| art.image(Some(clip)).is_none() || stray(art, clip).is_some();
        let find =
            || (0..).zip(&sheet.clips).filter(|(_, clip)| is_doubtful(clip)).map(|(at, _)| at).collect();
        // A sheet that is made for one costume goes with it, and the next may have its address.
        self.sheets.push(art.sheet.clone());
        self.doubtful.entry(Name(art.fingerprint())).or_insert_with(find).clone()
    }

    /// Art against the sheet that is named beside it.
    fn own_sheet(&mut self, art: &Art, span: Span, is_used: &dyn Fn(u16) -> bool) {
        let Some(sheet) = &art.sheet else { return };
        self.first_page_only(art, span);
        for (image, why) in images(art).into_iter().filter_map(|image| Some((image, misfit(sheet, image)?))) {
            let message =
                format!("this image does not fit the sheet `{}`: at {} it {why}", sheet.name, size(image));
            let is_usable = matches!(sheet.layout, Layout::Grid(_)) && sheet.cell_count(image) > 0;
            let problem =
                if is_usable { Diagnostic::warning(span, message) } else { Diagnostic::error(span, message) };
            self.problems.push(problem.help("check the sheet's `frame`, `margin` and `spacing`"));
        }
        for &at in self.doubtful_clips(art, sheet).iter() {
            let clip = &sheet.clips[usize::from(at)];
            let Some(image) = art.image(Some(clip)) else {
                if is_used(at) {
                    let problem =
                        Diagnostic::warning(span, format!("there is no file for the clip `{}`", clip.text));
                    self.problems
                        .push(problem.help(format!("add one with `{}` for `{{animation}}`", clip.file)));
                }
                continue;
            };
            let Some((cell, declared)) =
                stray(art, clip).filter(|(_, declared)| declared.is_some() || is_used(at))
            else {
                continue;
            };
            let has = match (cell, &sheet.layout) {
                (Cell::At { row, column }, Layout::Grid(grid)) => {
                    let [columns, rows] = grid.count(image);
                    format!("it needs row {row}, column {column}, and the image has {rows} rows of {columns}")
                }
                (Cell::Number(number), _) => {
                    format!("it needs frame {number}, and the image has {}", sheet.cell_count(image))
                }
                _ => "the image has no rows".to_owned(),
            };
            let problem = Diagnostic::error(
                declared.unwrap_or(span),
                format!("the clip `{}` runs off its sheet: {has}", clip.text),
            );
            let problem =
                problem.help("rows, columns and frames count from 0, and a range includes both ends");
            self.problems.push(if declared.is_some() { problem.also(span, size(image)) } else { problem });
        }
    }

    /// An image that stands in for an atlas's own can do so only for the first of several.
    fn first_page_only(&mut self, art: &Art, span: Span) {
        let Some(sheet) = art.sheet.as_ref().filter(|sheet| !sheet.further_pages.is_empty()) else { return };
        if sheet
            .image
            .as_ref()
            .is_some_and(|own| !images(art).into_iter().all(|image| Arc::ptr_eq(image, own)))
        {
            let message = format!("this image replaces only the first of the images of `{}`", sheet.name);
            self.problems.push(Diagnostic::warning(span, message).help("give this art an atlas of its own"));
        }
    }

    fn layers(&mut self, id: DefId, art: &Art) {
        let (Some(line), Source::One(image)) = (self.scene.line(id, Key::Layers), &art.source) else {
            return;
        };
        let known = image.layers().iter().map(|layer| &*layer.name);
        for name in line.expr.as_constant().map_or(&[][..], Value::items).iter().filter_map(Value::as_text) {
            if !known.clone().any(|known| Name::new(known) == Name::new(name)) {
                let help = match known.clone().take(12).collect::<Vec<_>>() {
                    names if names.is_empty() => "only Aseprite files have layers".to_owned(),
                    names => format!("it has `{}`", names.join("`, `")),
                };
                let problem = Diagnostic::error(line.expr.span, format!("this image has no layer `{name}`"));
                self.problems.push(problem.help(help).suggest(name, known.clone()));
            }
        }
    }

    /// An image or prototype that an actor may wear, named at `span`.
    pub fn item(&mut self, wearer: DefId, home: Name, item: &Arc<str>, span: Span, clips: &[u16]) {
        let mut wardrobe = Wardrobe { home, ..Wardrobe::default() };
        wardrobe.put(Name(0), Arc::default, Some(item.clone()));
        let Some(costume) = self.scene.costume_of(wearer, &wardrobe) else { return };
        self.checked += 1;
        if let Some(section) = self.scene.worn_prototype(home, item) {
            self.prototype(section, span, &costume);
        }
        for part in costume.parts.iter().filter(|part| part.slot.is_some()) {
            let at = part.section.map_or(span, |section| self.span(section));
            part.section.inspect(|&section| self.layers(section, &part.art));
            match part.is_apart {
                true => self.own_sheet(&part.art, at, &|_| false),
                false => self.shared_sheet(part, &costume.parts[0].art, at, clips),
            }
        }
        for &clip in clips {
            let pose = Pose { clip, ..Pose::STILL };
            if self.is_empty(&costume, pose) == Some(true) {
                let clip = costume.clip(pose).map_or("", |clip| &*clip.text);
                let problem = Diagnostic::warning(
                    span,
                    format!("`{item}` is empty in every frame of the clip `{clip}`"),
                );
                self.problems.push(
                    problem.help("it will not show while that clip plays; its art may be for other clips"),
                );
            }
        }
    }

    /// A worn prototype is read as it is written, and never runs.
    fn prototype(&mut self, top: DefId, span: Span, costume: &Costume) {
        let scene = self.scene;
        let sections = (top..scene.definition(top).end).take(256);
        let lines = sections.flat_map(|id| scene.definition(id).bindings()).map(|line| scene.binding(line));
        let mut names_art = false;
        for (line, key) in
            lines.filter_map(|line| if let Target::Key(key) = line.target { Some((line, key)) } else { None })
        {
            names_art |= matches!(key, Key::Image | Key::Sheet);
            let (message, help) = match key {
                Key::Rotation | Key::Scale | Key::Shape | Key::Text | Key::Anchor => {
                    ("has no effect on a worn part", "a child with `attach` is an actor, and takes every key")
                }
                Key::Active => continue,
                _ if line.expr.as_constant().is_none() => (
                    "is left out where this is worn",
                    "a worn part takes fixed values; declare a variant with `from`",
                ),
                _ => continue,
            };
            self.problems
                .push(Diagnostic::warning(line.expr.span, format!("`{}` {message}", key.name())).help(help));
        }
        if !names_art && costume.parts.iter().all(|part| part.slot.is_none()) {
            let problem = Diagnostic::warning(span, "this prototype has no image to wear");
            self.problems.push(problem.help("give it, or its children, an `image`"));
        }
    }

    /// A layer that is cut by its wearer's sheet must have the cells that the body has.
    fn shared_sheet(&mut self, part: &Part, body: &Art, span: Span, clips: &[u16]) {
        let (art, Some(sheet), None) = (&part.art, &part.art.sheet, part.still) else { return };
        self.first_page_only(art, span);
        let (own, bodies) = (images(art), images(body));
        let odd = own.iter().filter(|image| bodies.iter().all(|body| body.size() != image.size()));
        let mut why = odd.clone().find_map(|image| Some((*image, misfit(sheet, image)?)));
        for &at in self.doubtful_clips(art, sheet).iter() {
            let clip = &sheet.clips[usize::from(at)];
            let is_needed = clips.contains(&at) || clip.runs.iter().any(|(_, run)| run.span.is_some());
            if why.is_none() && is_needed && stray(art, clip).is_some() && stray(body, clip).is_none() {
                why = art
                    .image(Some(clip))
                    .map(|image| (image, format!("has no room for the clip `{}`", clip.text)));
            }
        }
        if let (None, Source::One(image), Source::One(under), Layout::Grid(grid)) =
            (&why, &art.source, &body.source, &sheet.layout)
        {
            let ([columns, rows], [needed, least]) = (grid.count(image), grid.count(under));
            let is_short = sheet.clips.is_empty() && rows < least;
            why = (columns != needed || is_short)
                .then(|| (image, format!("differs from the body's {}", size(under))));
        }
        if let Some((image, why)) = why {
            let message = format!(
                "this layer's size does not fit the sheet `{}`: at {} it {why}",
                sheet.name,
                size(image)
            );
            let help = "a layer has its wearer's layout; art with another goes in a prototype with a `sheet` of its own";
            self.problems.push(Diagnostic::error(span, message).help(help));
        }
    }

    /// Whether what is worn has cells for a clip, all of them clear. Nothing if it has none.
    fn is_empty(&mut self, costume: &Costume, pose: Pose) -> Option<bool> {
        let poses = Facing::all().flat_map(|facing| {
            (0..costume.frame_count(Pose { facing, ..pose })).map(move |frame| Pose { frame, facing, ..pose })
        });
        let worn = costume.parts.iter().filter(|part| part.slot.is_some());
        let mut picks =
            worn.flat_map(|part| poses.clone().filter_map(move |pose| costume.pick(part, pose))).peekable();
        picks.peek()?;
        Some(picks.all(|(pick, _)| {
            self.pixels += 16.0;
            self.pixels < MOST_PIXELS
                && pick.layers_fingerprint().is_none()
                && *self.clear.entry(Name(pick.fingerprint())).or_insert_with(|| {
                    self.pixels += pick.size().x * pick.size().y;
                    pick.cut(pick.image).is_clear()
                })
        }))
    }
}
