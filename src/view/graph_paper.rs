//! The graph paper under a scene that has no `[stage]`.

use super::{Inherited, Painter, shown};
use crate::math::{Affine, Color, Rect, Vec2};
use crate::render::{Blend, Paint};

/// Pixels shown beyond each side of the stage.
pub const MARGIN: f64 = 140.0;
/// What lies round the stage.
pub const DESK: Color = Color::rgba(232, 234, 236, 255);

const PAPER: Color = Color::rgba(252, 252, 248, 255);
const FINE: Color = Color::rgba(90, 140, 190, 28);
const BOLD: Color = Color::rgba(90, 140, 190, 80);
const AXIS: Color = Color::rgba(70, 105, 145, 200);
const SQUARE: f64 = 20.0;
const NUMBERED: f64 = 100.0;

impl Painter<'_> {
    pub(super) fn graph_paper(&mut self, transform: &Affine) {
        let (shown, stage) = (shown(self.world), Rect::new(Vec2::ZERO, self.world.stage_size()));
        self.list.rect(
            &transform.shifted(stage.centre()),
            stage.size(),
            Paint { color: PAPER, blend: Blend::Normal },
        );
        let own = Inherited { transform: *transform, tint: Color::WHITE, opacity: 1.0 };
        for is_upright in [true, false] {
            let along = |point: Vec2| if is_upright { point.x } else { point.y };
            let point = |along: f64, across: f64| {
                if is_upright { Vec2::new(along, across) } else { Vec2::new(across, along) }
            };
            for square in (along(shown.min) / SQUARE) as i32 + 1..(along(shown.max) / SQUARE).ceil() as i32 {
                let at = f64::from(square) * SQUARE;
                let color = if square == 0 {
                    AXIS
                } else if at % NUMBERED == 0.0 {
                    BOLD
                } else {
                    FINE
                };
                // Lines are one whole pixel of the frame wide, so that they stay sharp at any size.
                let pixel = along(transform.point(point(at, 0.0))).round();
                let across = self.frame.max.x.max(self.frame.max.y);
                self.list.rect(
                    &Affine::translation(point(pixel + 0.5, across / 2.0)),
                    point(1.0, across),
                    Paint { color, blend: Blend::Normal },
                );
                if color == BOLD || square == 0 && is_upright {
                    let mut digits = [0; 8];
                    let label = self.view.texts.label(number(square * SQUARE as i32, &mut digits), 11.0);
                    self.text(
                        &label,
                        1.0,
                        point(at, 0.0) + Vec2::new(3.0, -16.0),
                        (AXIS, None),
                        Blend::Normal,
                        &own,
                    );
                }
            }
        }
    }
}

/// Writes a number without allocating.
fn number(value: i32, buffer: &mut [u8; 8]) -> &str {
    use std::io::Write;
    let mut rest = &mut buffer[..];
    _ = write!(rest, "{value}");
    let unused = rest.len();
    std::str::from_utf8(&buffer[..buffer.len() - unused]).unwrap_or_default()
}
