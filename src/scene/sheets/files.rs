//! Loads a sheet that is a file, with the pictures and the further atlases that it names.

use std::sync::Arc;

use super::sheet::Sheet;
use crate::assets::{AssetError, Atlas, Image, foreign_art};
use crate::scene::library::FILE_LIMIT;
use crate::scene::{Asset, LibraryBuilder};
use crate::script::FileKind;
use crate::source::{Found, TEXT_LIMIT};

impl LibraryBuilder<'_, '_> {
    /// An atlas with the picture that it names, or an animated image that serves as a layout.
    pub(in crate::scene) fn sheet_file(&mut self, found: &Found) -> Result<Asset, AssetError> {
        let (stem, extension) = found.path.rsplit_once('.').unwrap_or((&found.path, ""));
        let name = found.path.rsplit('/').next().unwrap_or_default();
        let extension = extension.to_ascii_lowercase();
        if ["ase", "aseprite", "gif", "png", "jpg", "jpeg", "bmp", "webp"].contains(&extension.as_str()) {
            let Asset::Image(image) = self.decode(FileKind::Image, found)? else { return Ok(Asset::Missing) };
            let help =
                "name it with `image`, and give its layout in a section: `[sheet.hero]`, `frame = 16, 16`";
            let sheet = self.library.shelf.brought_by(&image).map(|sheet| (**sheet).clone());
            let sheet =
                sheet.ok_or_else(|| AssetError::new("this is a picture, and a sheet is a layout", help))?;
            return Ok(Asset::Sheet(Arc::new(Sheet { image: Some(image), ..sheet })));
        }
        if found.bytes.len() > TEXT_LIMIT {
            return Err(AssetError::new(
                "this atlas is over the limit of 16 MiB",
                "split it into smaller ones",
            ));
        }
        let mut read =
            |path: &str| self.reader.find(path, &found.path, TEXT_LIMIT).ok().map(|other| other.bytes);
        let mut atlas = Atlas::parse(&found.bytes, &mut read)
            .map_err(|bad| foreign_art(&found.path, &found.bytes).unwrap_or(bad))?;
        // Exports are often renamed in pairs. If the picture is not found even so, the actor's `image` must stand in.
        let namesake = format!("{}.png", stem.rsplit('/').next().unwrap_or_default());
        let image = self.packed_image(atlas.image.as_deref(), Some(&namesake), &found.path)?;
        let mut further_pages = Vec::new();
        for page in &atlas.further_pages {
            further_pages.push(self.packed_image(page.image.as_deref(), None, &found.path)?.ok_or_else(
                || {
                    let message =
                        format!("cannot find its image `{}`", page.image.as_deref().unwrap_or_default());
                    AssetError::new(message, "put all the images of an atlas beside it")
                },
            )?);
        }
        let pages: Vec<_> = [image.as_ref()].into_iter().chain(further_pages.iter().map(Some)).collect();
        check_pages(&mut atlas, &pages)?;
        Ok(Asset::Sheet(Arc::new(Sheet { further_pages, ..Sheet::of_atlas(name, atlas, image) })))
    }

    /// An export may name a picture by where it was on the artist's machine, so its bare name is tried too.
    fn packed_image(
        &mut self,
        named: Option<&str>,
        otherwise: Option<&str>,
        from: &str,
    ) -> Result<Option<Arc<Image>>, AssetError> {
        let base = named.and_then(|path| path.rsplit('/').next());
        for written in [named, base, otherwise].into_iter().flatten() {
            let Ok(found) = self.reader.find(written, from, FILE_LIMIT) else { continue };
            let decoded = self.decode(FileKind::Image, &found);
            let bad = |bad: AssetError| {
                AssetError::new(format!("in its image `{written}`, {}", bad.message), bad.help)
            };
            if let Asset::Image(image) = decoded.map_err(bad)? {
                return Ok(Some(image));
            }
        }
        Ok(None)
    }
}

/// Refuses a frame that is off its picture, and warns of a picture that is not of the size that the atlas says.
fn check_pages(atlas: &mut Atlas, pages: &[Option<&Arc<Image>>]) -> Result<(), AssetError> {
    for (number, frame) in atlas.frames.iter().enumerate() {
        // Finding a frame that is off the picture costs nothing; `cut` is then called only for its error message.
        if let Some(packed) = pages[frame.page].map(|image| &image.frames()[0].bitmap)
            && !packed.holds(frame.area)
        {
            atlas.cut(packed, number)?;
        }
    }
    let sizes = [atlas.size].into_iter().chain(atlas.further_pages.iter().map(|page| page.size));
    for (image, stated) in pages.iter().zip(sizes) {
        let (Some(image), Some((width, height))) = (image, stated) else { continue };
        let found = image.size();
        if (found.x, found.y) != (f64::from(width), f64::from(height)) {
            atlas.warnings.push(AssetError::new(
                format!(
                    "this atlas is for an image of {width} × {height} px, and its image has {} × {}",
                    found.x, found.y
                ),
                "the frames may be cut in the wrong places; export both again",
            ));
        }
    }
    Ok(())
}
