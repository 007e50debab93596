//! Lights and shadows: against values worked out by hand, and against the reference on seeded random lists.

use super::paths::{Dice, Renderers, seeds};
use crate::math::{Affine, Color, Random, Vec2};
use crate::render::{Alone, DrawList, Layer, Light, ListPosition, Renderer};

/// A run of walls, most of them joined end to end.
fn walls(dice: &mut Dice, is_wild: bool) -> Vec<[Vec2; 2]> {
    let mut end = dice.point(-40.0, 200.0);
    let mut wall = |dice: &mut Dice| {
        let mut from = if dice.below(3) == 0 { dice.point(-40.0, 200.0) } else { end };
        let step = dice.point(-40.0, 40.0);
        end = from + dice.one_of(&[step, Vec2::new(step.x, 0.0), Vec2::new(0.0, step.y)]);
        if is_wild {
            dice.spoil([&mut from.x, &mut from.y]);
        }
        [from, end]
    };
    (0..dice.one_of(&[0, 1, 8, 24])).map(|_| wall(dice)).collect()
}

pub fn light_at_random(list: &mut DrawList, dice: &mut Dice, since: Option<ListPosition>, is_wild: bool) {
    list.multiply(since, dice.color().times(Color::rgba(60, 60, 60, 255)), |list| {
        for _ in 0..4 {
            let most = dice.one_of(&[3.0, 40.0, 200.0]);
            let centre = dice.point(-20.0, 140.0);
            let mut light = Light { centre, radius: dice.between(0.0, most), color: dice.color() };
            if is_wild {
                dice.spoil([&mut light.centre.x, &mut light.centre.y, &mut light.radius]);
            }
            list.light(&light, &walls(dice, is_wild));
        }
    });
}

#[test]
fn lights_and_shadows_match_the_reference() {
    let (mut list, mut edges) = (DrawList::default(), 0);
    for seed in seeds(40) {
        let mut dice = Dice(Random::new(seed));
        let (sprites, is_wild) = ([(); 3].map(|()| dice.sprite()), seed % 3 == 2);
        list.begin(60 + dice.below(140), 20 + dice.below(60), dice.color());
        light_at_random(&mut list, &mut dice, None, is_wild);
        edges += list.edges.len();
        // Something is drawn before `since`, so a picture that reached beyond its bounds would show.
        list.push_layer(Layer::default());
        dice.item(&mut list, &sprites, false);
        let since = list.position();
        (0..3).for_each(|_| dice.item(&mut list, &sprites, false));
        if seed % 2 == 0 {
            light_at_random(&mut list, &mut dice, Some(since), is_wild);
        } else {
            list.multiply(Some(since), Color::CLEAR, |list| {
                (0..6).for_each(|_| dice.item(list, &sprites, false))
            });
        }
        list.pop();
        Renderers::new(seed).check(&list, seed);
    }
    assert!(edges > 100, "only {edges} edges of shadows were drawn");
}

#[test]
fn a_tile_is_drawn_again_when_only_a_shadow_moves() {
    let (mut list, mut renderers) = (DrawList::default(), Renderers::new(0));
    for step in 0..4 {
        let light = Light { centre: Vec2::new(20.0, 20.0), radius: 300.0, color: Color::WHITE };
        list.begin(200, 40, Color::WHITE);
        list.multiply(None, Color::BLACK, |list| {
            list.light(&light, &[[Vec2::new(60.0, 15.0), Vec2::new(60.0, 18.0 + f64::from(step))]]);
        });
        renderers.check(&list, 0);
    }
}

#[test]
fn no_light_leaks_between_walls_that_meet_or_overlap() {
    for seed in seeds(10) {
        let mut dice = Dice(Random::new(seed));
        let light =
            Light { centre: Vec2::ONE * 30.0 + dice.point(-3.0, 3.0), radius: 1e4, color: Color::WHITE };
        let turn = Affine::new(Vec2::ONE * 30.0, dice.between(0.0, 360.0), Vec2::ONE);
        let corner = |at: u32| turn.point(Vec2::from_angle(f64::from(at % 9) * 40.0) * 15.0);
        let mut walls: Vec<_> = (0..9).map(|at| [corner(at), corner(at + 1)]).collect();
        walls[3].reverse();
        walls.push([Vec2::new(50.0, 10.0), Vec2::new(52.0, 50.0)]);
        let mut list = DrawList::default();
        list.begin(60, 60, Color::WHITE);
        list.multiply(None, Color::BLACK, |list| list.light(&light, &walls));
        for (at, &pixel) in (0u32..).zip(Renderer::default().draw(&list, &Alone).pixels()) {
            let distance = Vec2::new(f64::from(at % 60) - 29.5, f64::from(at / 60) - 29.5).length();
            assert!(distance < 16.0 || pixel == 0xff00_0000, "seed {seed}: pixel {at} is {pixel:08x}");
            assert!(distance > 13.0 || pixel >= 0xfffe_fefe, "seed {seed}: pixel {at} is {pixel:08x}");
        }
    }
}
