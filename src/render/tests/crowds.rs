//! Crowds of unscaled sprites, which are blended in planes, give the reference's exact pixels.

use std::sync::Arc;

use super::paths::{Dice, Renderers, seeds};
use crate::assets::Sprite;
use crate::math::{Affine, Color, Random, Vec2};
use crate::render::{Blend, DrawList, Filter, Paint};

/// Some of the sprites, anywhere on the frame or across its edges, of which some are mirrored, tinted or added.
fn crowd(dice: &mut Dice, list: &mut DrawList, sprites: &[Arc<Sprite>], count: u32) {
    let (width, height) = (f64::from(list.width()), f64::from(list.height()));
    for _ in 0..count {
        let origin = Vec2::new(dice.between(-40.0, width + 10.0), dice.between(-40.0, height));
        let place = Affine::new(origin, 0.0, Vec2::new(dice.one_of(&[1.0, 1.0, -1.0]), 1.0));
        let painted = Paint { color: dice.color(), blend: dice.one_of(&[Blend::Normal, Blend::Add]) };
        let paint = dice.one_of(&[Paint::default(), Paint::default(), painted]);
        list.sprite(&place, &sprites[dice.below(sprites.len() as u32) as usize], paint, Filter::Nearest);
    }
}

fn sprite(width: u32, height: u32, pixel: impl FnMut(u32) -> u32) -> Arc<Sprite> {
    Arc::new(Sprite::new(width, height, (0..width * height).map(pixel).collect()))
}

#[test]
fn crowds_among_other_items_match_the_reference() {
    for seed in seeds(12) {
        let (mut dice, mut list) = (Dice(Random::new(seed)), DrawList::default());
        let mut sprites = [(); 4].map(|()| dice.sprite()).to_vec();
        sprites.push(sprite(30 + dice.below(40), 33, |at| {
            0x5000_0000 | at.wrapping_mul(0x0001_0305) & 0x3f_3f3f
        }));
        list.begin(100 + dice.below(80), 20 + dice.below(40), Color { a: 255, ..dice.color() });
        (0..dice.one_of(&[0, 6])).for_each(|_| dice.item(&mut list, &sprites, false));
        if seed % 4 == 0 {
            list.push_clip(&Affine::translation(Vec2::new(60.0, 20.0)), Vec2::new(70.0, 25.0));
            crowd(&mut dice, &mut list, &sprites, 20);
            list.pop();
        }
        crowd(&mut dice, &mut list, &sprites, 150);
        (0..dice.one_of(&[0, 4])).for_each(|_| dice.item(&mut list, &sprites, false));
        Renderers::new(seed).check(&list, seed);
    }
}

#[test]
fn a_crowd_that_hides_all_but_one_pixel_or_all_matches_the_reference() {
    for (seed, hole) in [(0, 0), (1, 128 * 32 - 1), (2, 128 * 17 + 64), (3, u32::MAX)] {
        let (mut dice, mut list) = (Dice(Random::new(seed)), DrawList::default());
        list.begin(128, 32, Color::BLACK);
        let sprites = [sprite(128, 32, |at| 0x4020_1000 + at % 64)];
        (0..20).for_each(|_| list.sprite(&Affine::IDENTITY, &sprites[0], Paint::default(), Filter::Nearest));
        let cover = sprite(128, 32, |at| if at == hole { 0 } else { 0xff00_0000 | at });
        list.sprite(&Affine::IDENTITY, &cover, Paint::default(), Filter::Nearest);
        crowd(&mut dice, &mut list, &sprites, 10);
        Renderers::new(seed).check(&list, seed);
    }
}

#[test]
fn a_crowd_with_more_sprites_or_blocks_than_fit_matches_the_reference() {
    let mut dice = Dice(Random::new(1));
    let large: Vec<_> = (0..12).map(|n| sprite(160, 160, |at| 0x2000_0000 | (at * n) & 0x1f_1f1f)).collect();
    let thin = [sprite(150, 2, |at| 0x0301_0200 + at % 3)];
    for (sprites, count) in [(&large[..], 40), (&thin[..], 2000)] {
        let mut list = DrawList::default();
        list.begin(128, 32, Color::BLACK);
        crowd(&mut dice, &mut list, sprites, count);
        Renderers::new(0).check(&list, 1);
    }
}
