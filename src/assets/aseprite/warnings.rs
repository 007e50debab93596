//! What an Aseprite file may ask of its picture and not get.

use super::{Aseprite, word};
use crate::assets::AssetError;

impl Aseprite<'_> {
    fn warn(&mut self, message: String, help: &str) {
        let warning = AssetError::new(message, help);
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn warn_of_unknown(&mut self, what: &str) {
        let message = format!("this Aseprite file has {what} that is not known, and is shown without it");
        self.warn(
            message,
            "if it looks wrong, export it as a sprite sheet with JSON, and name that with `sheet`",
        );
    }

    pub(super) fn warn_of_pixel_ratio(&mut self) {
        let (width, height) = (self.header.pixel_width, self.header.pixel_height);
        if width != height && width != 0 && height != 0 {
            self.warn(
                format!("this Aseprite file has a pixel ratio of {width}:{height}, and its pixels are drawn square"),
                &format!("give the actor `scale = {width}, {height}`"),
            );
        }
    }

    /// Colours are taken as sRGB, whatever the profile in this chunk.
    pub(super) fn warn_of_profile(&mut self, body: &[u8]) {
        const EMBEDDED: u16 = 2;
        const FIXED_GAMMA: u16 = 1;
        // An embedded profile has its name in ASCII or in UTF-16.
        let says = |name: &[u8]| body.windows(name.len()).any(|window| window == name);
        let is_foreign = word(body, 0) == Some(EMBEDDED) && !says(b"sRGB") && !says(b"s\0R\0G\0B");
        if is_foreign || word(body, 2).is_some_and(|flags| flags & FIXED_GAMMA != 0) {
            self.warn(
                "this Aseprite file has a colour profile other than sRGB, so its colours may differ here"
                    .to_owned(),
                "in Aseprite, convert it to sRGB under Sprite > Properties",
            );
        }
    }
}
