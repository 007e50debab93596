//! Masks and the effects that read neighbouring pixels: against what they should mean, and against the reference.

use std::sync::Arc;

use super::groups::{BLENDS, BLUE, RED, draw};
use super::paths::{Dice, Renderers, seeds};
use crate::assets::{Sprite, premultiply};
use crate::math::{Affine, Color, Random, Vec2};
use crate::render::list::MOST_NESTED;
use crate::render::{
    Alone, Blend, DrawList, Effects, Filter, Glow, Layer, Outline, Paint, Recolor, Renderer, Shadow,
};

fn blur(radius: f64) -> Effects {
    Effects { blur: radius, ..Effects::default() }
}

/// A box with these effects.
fn boxed(list: &mut DrawList, effects: &Effects, centre: Vec2, size: Vec2, color: Color) {
    let shift = list.push_effects(Layer::default(), effects, centre);
    list.rect(&Affine::translation(centre + shift), size, color.into());
    list.pop();
}

fn random_effects(dice: &mut Dice) -> Effects {
    let mut radius = || {
        let most = dice.one_of(&[2.0, 6.0, 14.0]);
        dice.between(0.0, most)
    };
    let [width, glow, soft, blur] = [(); 4].map(|()| radius());
    let outline = Outline { width: dice.one_of(&[width / 3.0, 1.0, 2.0]), color: dice.color() };
    let color = dice.color();
    let glow =
        Glow { radius: glow, strength: dice.between(0.0, 3.0), color: dice.one_of(&[None, Some(color)]) };
    let shadow =
        Shadow { offset: dice.point(-20.0, 20.0), radius: dice.one_of(&[0.0, soft]), color: dice.color() };
    Effects {
        outline: dice.one_of(&[None, None, Some(outline)]),
        glow: dice.one_of(&[None, None, Some(glow)]),
        shadow: dice.one_of(&[None, None, Some(shadow)]),
        blur: dice.one_of(&[0.0, 0.0, blur]),
    }
}

fn random_layer(dice: &mut Dice) -> Layer {
    let (faded, recolor) =
        (dice.between(0.1, 1.0), Recolor { overlay: dice.color(), saturation: dice.between(0.0, 3.0) });
    let plain = Layer::default().recolor;
    Layer {
        opacity: dice.one_of(&[1.0, faded]),
        blend: dice.one_of(&BLENDS),
        recolor: dice.one_of(&[plain, plain, recolor]),
    }
}

/// Random items and groups, at most `depth` deep.
fn fill(list: &mut DrawList, dice: &mut Dice, sprites: &[Arc<Sprite>], depth: u32, is_wild: bool) {
    for _ in 0..3 {
        (0..dice.below(5)).for_each(|_| dice.item(list, sprites, is_wild));
        if depth == 0 || dice.below(4) == 0 {
            continue;
        }
        let kind = dice.below(5);
        match kind {
            0 => list.push_clip(&dice.transform(Vec2::new(80.0, 40.0)), dice.point(40.0, 200.0)),
            1 => list.push_layer(random_layer(dice)),
            // The items are not moved by the shift, which is small for an origin at the far corner.
            _ => {
                list.push_effects(random_layer(dice), &random_effects(dice), Vec2::ONE * 1000.0);
            }
        }
        fill(list, dice, sprites, depth - 1, is_wild);
        if kind == 1 {
            list.push_mask();
            fill(list, dice, sprites, depth - 1, is_wild);
            list.pop();
        }
        list.pop();
    }
}

#[test]
fn nested_effects_and_masks_match_the_reference() {
    let (mut list, mut offscreens) = (DrawList::default(), 0);
    for seed in seeds(12) {
        let mut dice = Dice(Random::new(seed));
        let sprites = [(); 3].map(|()| dice.sprite());
        list.begin(1 + dice.below(150), 1 + dice.below(50), dice.color());
        fill(&mut list, &mut dice, &sprites, 2, seed % 4 == 3);
        if seed % 3 == 0 {
            list.filter_frame(&random_effects(&mut dice));
        }
        offscreens += list.offscreens.all.len();
        Renderers::new(seed).check(&list, seed);
    }
    assert!(offscreens > 15, "only {offscreens} pictures were made");
}

#[test]
fn a_change_to_any_part_of_an_effect_is_redrawn() {
    let mut dice = Dice(Random::new(1));
    let (mut list, mut renderers, mut last) = (DrawList::default(), Renderers::new(0), None);
    let (mut layer, mut centre, mut color) = (Layer::default(), Vec2::new(20.0, 12.0), RED);
    let mut outline = Outline { width: 1.0, color: BLUE };
    let mut glow = Glow { radius: 3.0, strength: 1.0, color: None };
    let mut shadow = Shadow { offset: Vec2::new(2.0, 2.0), radius: 0.0, color: Color::BLACK };
    let (mut radius, mut stage) = (0.0, Effects::default());
    for change in 0..20 {
        match change {
            1 => outline.width = 1.5,
            2 => outline.color = Color::WHITE,
            3 => glow.radius = 2.5,
            4 => glow.strength = 2.0,
            5 => glow.color = Some(BLUE),
            6 => shadow.offset.x = -2.0,
            7 => shadow.offset.y = -2.0,
            8 => shadow.radius = 1.0,
            9 => shadow.color = RED,
            10 => radius = 1.0,
            11 => layer.opacity = 0.7,
            12 => layer.blend = Blend::Add,
            13 => layer.recolor.saturation = 0.5,
            14 => centre.x = 2.0,
            15 => centre.x = 1.0,
            16 => stage.blur = 2.0,
            17 => stage = Effects { glow: Some(glow), ..Effects::default() },
            18 => color = Color { a: 100, ..dice.color() },
            19 => stage = Effects::default(),
            _ => {}
        }
        list.begin(40, 24, Color::rgba(90, 120, 150, 255));
        let effects =
            Effects { outline: Some(outline), glow: Some(glow), shadow: Some(shadow), blur: radius };
        let shift = list.push_effects(layer, &effects, centre);
        boxed(&mut list, &blur(1.0), centre + shift, Vec2::new(6.0, 4.0), color);
        list.pop();
        list.filter_frame(&stage);
        renderers.check(&list, change);
        let frame = Renderer::default().draw(&list, &Alone).clone();
        assert!(last.replace(frame.clone()) != Some(frame), "change {change} changes nothing");
    }
}

#[test]
fn a_frame_shows_what_a_larger_one_does_in_its_place() {
    for seed in seeds(12) {
        let mut dice = Dice(Random::new(seed));
        let (sprite, effects) = (dice.sprite(), [(); 2].map(|()| random_effects(&mut dice)));
        let places =
            [(); 5].map(|()| Vec2::new(dice.below(100).into(), dice.below(80).into()) - Vec2::ONE * 40.0);
        let scene = |list: &mut DrawList, corner: Vec2| {
            let outer = corner + list.push_effects(Layer::default(), &effects[0], corner + places[0]);
            let inner = outer + list.push_effects(Layer::default(), &effects[1], outer + places[1]);
            for place in places {
                list.sprite(&Affine::translation(inner + place), &sprite, Paint::default(), Filter::Nearest);
                list.rect(&Affine::translation(inner - place), Vec2::new(9.0, 30.0), RED.into());
            }
            list.pop();
            list.pop();
        };
        let small = draw(30, 20, BLUE, |list| scene(list, Vec2::ZERO));
        let large = draw(270, 260, BLUE, |list| scene(list, Vec2::ONE * 120.0));
        let rows = large.pixels().chunks(270).skip(120).take(20);
        assert!(rows.flat_map(|row| &row[120..150]).eq(small.pixels()), "seed {seed}: {effects:?}");
    }
}

#[test]
fn a_blur_is_near_a_gaussian_and_keeps_a_frame_opaque() {
    for radius in [9.0, 16.0, 50.0, 378.0] {
        let frame = draw(800, 3, Color::BLACK, |list| {
            list.rect(&Affine::translation(Vec2::new(800.0, 0.0)), Vec2::ONE * 800.0, Color::WHITE.into());
            list.filter_frame(&blur(radius));
        });
        let deviation = radius / 3.0 + 0.5;
        for (x, pixel) in frame.pixels()[..800].iter().enumerate() {
            let due = 127.5 * (1.0 + libm::erf((x as f64 - 399.5) / (deviation * std::f64::consts::SQRT_2)));
            assert!(
                (f64::from(pixel & 255) - due).abs() < 4.0 && pixel >> 24 == 255,
                "{radius}, {x}: {pixel:08x}"
            );
        }
    }
}

#[test]
fn an_outline_of_one_pixel_has_no_corners() {
    let effects = Effects { outline: Some(Outline { width: 1.0, color: BLUE }), ..Effects::default() };
    let frame = draw(3, 3, Color::CLEAR, |list| boxed(list, &effects, Vec2::ONE * 1.5, Vec2::ONE, RED));
    let [red, blue] = [RED, BLUE].map(premultiply);
    assert_eq!(frame.pixels(), [0, blue, 0, blue, red, blue, 0, blue, 0]);
}

#[test]
fn equal_groups_share_one_picture_wherever_they_are() {
    let mut list = DrawList::default();
    list.begin(200, 100, Color::BLACK);
    for step in 0..50 {
        boxed(
            &mut list,
            &blur(6.0),
            Vec2::new(20.0 + f64::from(step) * 3.0, 20.0 + f64::from(step)),
            Vec2::ONE * 8.0,
            RED,
        );
    }
    assert_eq!((list.placements.len(), list.offscreens.all.len()), (50, 1));
}

#[test]
fn pictures_past_the_limits_are_left_out_and_reported() {
    let mut list = DrawList::default();
    list.begin(4000, 4000, Color::BLACK);
    for count in 1..=5 {
        boxed(&mut list, &blur(count.into()), Vec2::ONE * 2000.0, Vec2::ONE * 3900.0, RED);
        assert_eq!((list.placements.len(), list.lacks_effects()), (count.min(4) as usize, count > 4));
    }
    for depth in [MOST_NESTED, MOST_NESTED + 1] {
        list.begin(8, 8, Color::BLACK);
        let origin = (0..depth)
            .fold(Vec2::ONE * 4.0, |at, _| at + list.push_effects(Layer::default(), &blur(0.2), at));
        list.rect(&Affine::translation(origin), Vec2::ONE * 500.0, RED.into());
        (0..depth).for_each(|_| list.pop());
        assert_eq!(list.is_nested_too_deep(), depth > MOST_NESTED);
        let due = premultiply(if depth > MOST_NESTED { Color::BLACK } else { RED });
        assert_eq!(Renderer::default().draw(&list, &Alone).pixels(), [due; 64]);
    }
}

#[test]
fn broken_numbers_draw_without_a_panic() {
    for number in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -1.0, 1e-300] {
        let shadow = Shadow { offset: Vec2::ONE * number, radius: 1.0, color: BLUE };
        let glow = Glow { radius: 1.0, strength: number, color: None };
        let effects = Effects {
            outline: Some(Outline { width: number, color: BLUE }),
            glow: Some(glow),
            shadow: Some(shadow),
            blur: 0.0,
        };
        let frame = draw(4, 4, Color::BLACK, |list| {
            let shift = list.push_effects(Layer::default(), &effects, Vec2::ONE * number);
            list.rect(&Affine::translation(shift), Vec2::ONE * 4.0, RED.into());
            list.pop();
        });
        assert_eq!(frame.pixels()[0], premultiply(RED), "{number}");
    }
}
