//! Gathers the many small scrolls of a touchpad into the notches of a mouse wheel.

/// How far fingers scroll for one notch, where the system measures that in pixels.
#[cfg(any(test, feature = "web", target_os = "linux", target_os = "macos"))]
pub const PIXELS_PER_NOTCH: f64 = 40.0;

/// Fractions that should add up to a notch, such as ten tenths, may fall short of it by rounding.
const ROUNDING: f64 = 1e-6;

#[derive(Debug, Default)]
pub struct Wheel {
    /// The part of a notch that has been scrolled since the last whole one.
    rest: f64,
}

impl Wheel {
    /// Adds a scroll, and gives the whole notches that it completes. Turning back starts afresh, so that the
    /// first notch takes the same distance either way.
    pub fn turn(&mut self, notches: f64) -> i32 {
        if !notches.is_finite() || notches == 0.0 {
            return 0;
        }
        if self.rest * notches < 0.0 {
            self.rest = 0.0;
        }
        self.rest += notches;
        let whole = (self.rest + ROUNDING.copysign(notches)).trunc();
        self.rest -= whole;
        whole as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notches(scrolls: &[f64]) -> Vec<i32> {
        let mut wheel = Wheel::default();
        scrolls.iter().map(|&scroll| wheel.turn(scroll)).collect()
    }

    #[test]
    fn a_wheel_keeps_its_notches() {
        assert_eq!(notches(&[1.0, 1.0, -1.0, -3.0, 0.0, f64::NAN, 1.0]), [1, 1, -1, -3, 0, 0, 1]);
    }

    #[test]
    fn a_touchpad_counts_by_distance_however_it_is_cut_up() {
        for pixels in [0.5, 1.0, 4.0, 25.0, -4.0] {
            let steps = vec![pixels / PIXELS_PER_NOTCH; (200.0 / f64::abs(pixels)) as usize];
            assert_eq!(notches(&steps).iter().sum::<i32>(), if pixels > 0.0 { 5 } else { -5 });
        }
    }

    #[test]
    fn trembling_fingers_turn_nothing() {
        assert_eq!(notches(&[0.9, -0.1, 0.2, -0.5, -0.5]), [0, 0, 0, 0, -1]);
    }
}
