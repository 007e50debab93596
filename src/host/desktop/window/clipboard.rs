//! The system's clipboard, for the text of a field.

/// The system is first asked when something is copied or pasted, since on Linux that takes a thread.
#[derive(Default)]
pub struct Clipboard {
    system: Option<arboard::Clipboard>,
    /// What was last copied, which serves where the system's clipboard cannot be reached.
    own: String,
}

impl Clipboard {
    pub fn copy(&mut self, text: &str) {
        text.clone_into(&mut self.own);
        if let Some(system) = self.system() {
            // It fails while another program holds the clipboard, and the player then tries again.
            _ = system.set_text(text);
        }
    }

    pub fn paste(&mut self) -> String {
        match self.system() {
            Some(system) => system.get_text().unwrap_or_default(),
            None => self.own.clone(),
        }
    }

    fn system(&mut self) -> Option<&mut arboard::Clipboard> {
        if self.system.is_none() {
            self.system = arboard::Clipboard::new().ok();
        }
        self.system.as_mut()
    }
}
