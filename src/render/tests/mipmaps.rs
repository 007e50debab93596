//! Smooth sprites below half size.

use std::sync::Arc;

use super::paths::{Dice, Renderers, seeds};
use crate::assets::Sprite;
use crate::math::{Affine, Color, Random, Vec2};
use crate::render::{Alone, DrawList, Filter, Frame, Paint, Renderer, reference};

const WHITE: u32 = u32::MAX;
const BLACK: u32 = 0xff00_0000;

fn sprite(width: u32, height: u32, pixel: impl Fn(u32, u32) -> u32) -> Arc<Sprite> {
    Arc::new(Sprite::new(
        width,
        height,
        (0..width * height).map(|at| pixel(at % width, at / width)).collect(),
    ))
}

fn listed(sprite: &Arc<Sprite>, transform: &Affine, filter: Filter) -> DrawList {
    let mut list = DrawList::default();
    list.begin(48, 48, Color::CLEAR);
    list.sprite(transform, sprite, Paint::default(), filter);
    list
}

fn draw(sprite: &Arc<Sprite>, transform: &Affine) -> Frame {
    Renderer::default().draw(&listed(sprite, transform, Filter::Smooth), &Alone).clone()
}

fn place(corner: f64, degrees: f64, [across, down]: [f64; 2]) -> Affine {
    Affine::new(Vec2::ONE * corner, degrees, Vec2::new(across, down))
}

#[test]
fn mipmaps_and_their_pixels_match_the_reference() {
    for seed in seeds(60) {
        let mut dice = Dice(Random::new(seed));
        let (source, angle) = (dice.sprite(), dice.between(0.0, 360.0));
        let [small, other] = [0.49, 1.2].map(|most| dice.between(0.02, most));
        let scale = dice.one_of(&[[small, small], [-small, other], [other, small]]);
        let transform = place(dice.between(15.0, 30.0), dice.one_of(&[0.0, angle]), scale);
        let list = listed(&source, &transform, Filter::Smooth);
        if let Some(drawn) = list.sprites.first() {
            assert_eq!(**drawn, *reference::mipmap(source, scale.map(f64::abs)), "seed {seed}");
        }
        Renderers::new(seed).check(&list, seed);
    }
}

#[test]
fn fine_stripes_become_an_even_grey_wherever_they_lie() {
    for side in [128, 125] {
        let stripes = sprite(side, side, |x, _| if x % 2 == 0 { WHITE } else { BLACK });
        for (step, scale) in [0.24, 0.17, 0.1].into_iter().enumerate() {
            let frame = draw(&stripes, &place(3.0 + step as f64 * 0.3, 0.0, [scale; 2]));
            let greys: Vec<_> = frame.pixels().iter().filter(|&&it| it != 0).map(|it| it & 255).collect();
            assert!(greys.len() > 100 && greys.iter().all(|grey| grey.abs_diff(128) <= 4), "{greys:?}");
        }
    }
}

#[test]
fn a_thin_outline_keeps_its_ink_as_it_moves() {
    // One pixel wide, with a clear border of one pixel.
    let is_outline = |x: u32, y: u32| x.min(y).min(127 - x).min(127 - y) == 1;
    let outline = sprite(128, 128, |x, y| if is_outline(x, y) { WHITE } else { 0 });
    for (step, degrees) in (0..10).zip([0.0, 20.0].into_iter().cycle()) {
        let frame = draw(&outline, &place(15.0 + f64::from(step) / 10.0, degrees, [0.125; 2]));
        let ink = f64::from(frame.pixels().iter().map(|pixel| pixel >> 24).sum::<u32>()) / 255.0;
        assert!((ink / (500.0 / 64.0) - 1.0).abs() < 0.05, "{ink} at step {step}");
    }
}

#[test]
fn opaque_tiles_stay_opaque_and_join() {
    let (tile, mut list) = (sprite(21, 13, |x, y| BLACK | (x * y)), DrawList::default());
    list.begin(30, 20, Color::CLEAR);
    for at in 0..144 {
        let corner = Vec2::new(f64::from(at % 12 * 21), f64::from(at / 12 * 13));
        list.sprite(&place(-0.3, 0.0, [0.14; 2]).shifted(corner), &tile, Paint::default(), Filter::Smooth);
    }
    assert!(Renderer::default().draw(&list, &Alone).pixels().iter().all(|&pixel| pixel >= BLACK));
}

#[test]
fn a_squashed_sprite_stays_sharp_along_its_length() {
    let stripes = sprite(64, 32, |_, y| if y % 2 == 0 { WHITE } else { BLACK });
    let frame = draw(&stripes, &place(0.0, 0.0, [0.1, 1.0]));
    assert_eq!([0, 1, 2, 3].map(|y| frame.pixels()[y * 48 + 2]), [WHITE, BLACK, WHITE, BLACK]);
}

#[test]
fn mipmaps_take_memory_only_once_they_show_and_at_most_three_times_their_sprite() {
    let noise = sprite(256, 256, |x, y| BLACK | (x * y));
    let alone = noise.bytes();
    (0..360).for_each(|degrees| _ = listed(&noise, &place(9.0, degrees.into(), [0.5; 2]), Filter::Smooth));
    listed(&noise, &place(0.0, 0.0, [0.1; 2]), Filter::Nearest);
    listed(&noise, &place(500.0, 0.0, [0.1; 2]), Filter::Smooth);
    assert_eq!(noise.bytes(), alone);

    let scales = || (0..12).map(|halvings| 1.0 / f64::from(1 << halvings));
    scales().for_each(|scale| _ = listed(&noise, &place(0.0, 0.0, [scale; 2]), Filter::Smooth));
    assert!((alone * 13 / 10..alone * 14 / 10).contains(&noise.bytes()));
    for across in scales() {
        scales().for_each(|down| _ = listed(&noise, &place(0.0, 0.0, [across, down]), Filter::Smooth));
    }
    assert!(noise.bytes() < alone * 41 / 10);
}
