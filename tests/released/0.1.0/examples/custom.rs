//! Adds a step and a model from Rust, and keeps the whole `paperstage` command:
//!
//! ```sh
//! cargo run --release --example custom -- examples/custom.txt
//! ```

use std::process::ExitCode;

use paperstage::{Canvas, Context, Declaration, Failure, Progress, Registry, Start, Step, Vec2};

/// Winds outward from where the actor stands.
struct Spiral;

#[derive(Clone, Copy)]
struct Winding {
    growth: f64,
    speed: f64,
    /// How far from its start the actor has been moved so far.
    offset: Vec2,
}

impl Step for Spiral {
    type State = Winding;

    fn start(&self, start: &mut Start<'_>) -> Result<Winding, Failure> {
        Ok(Winding { growth: start.number("growth"), speed: start.number("speed"), offset: Vec2::ZERO })
    }

    fn advance(&self, winding: &mut Winding, context: &mut Context<'_>) -> Result<Progress, Failure> {
        let offset = Vec2::from_angle(winding.speed * context.time()) * (winding.growth * context.time());
        let before = std::mem::replace(&mut winding.offset, offset);
        Ok(Progress::moved(offset - before))
    }
}

/// A star with as many tips as the actor's var `tips` says.
fn star(canvas: &mut Canvas<'_>) {
    let corners = 2 * canvas.get("tips").unwrap_or(5.0).clamp(2.0, 100.0) as u32;
    let corner = |at: u32| {
        let reach = canvas.size().x / if at.is_multiple_of(2) { 2.0 } else { 5.0 };
        Vec2::from_angle(360.0 * f64::from(at) / f64::from(corners) - 90.0) * reach
    };
    let outline: Vec<Vec2> = (0..corners).map(corner).collect();
    canvas.polygon(&outline, canvas.color());
}

/// The built-in steps, `spiral` and `star`.
pub fn registry() -> Registry {
    let spiral = Declaration::motion("spiral 螺旋", "Winds outward from where the actor stands.")
        .number("growth", "20", "Pixels a second by which the radius grows.")
        .number("speed", "180deg/s", "How fast it goes round.");
    let mut registry = Registry::new();
    registry.step(spiral, Spiral).model("star", star);
    registry
}

/// Runs the command with them.
pub fn main() -> ExitCode {
    paperstage::main(registry())
}
