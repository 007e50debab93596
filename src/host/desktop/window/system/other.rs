//! The systems of which nothing more is asked.

use super::Desktop;
use crate::host::desktop::Failure;

pub struct System;

impl Desktop for System {
    fn new() -> Result<Self, Failure> {
        Ok(Self)
    }
}
