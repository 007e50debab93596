//! Every instruction set and thread count gives the reference's exact pixels, on seeded random lists.

use std::sync::Arc;

use crate::assets::{Sprite, premultiply};
use crate::math::{Affine, Color, Random, Vec2};
use crate::render::lanes::Vectors;
use crate::render::{Blend, DrawList, Filter, Paint, Renderer, Workers, reference};

/// Fresh threads for each frame.
struct Spawned(usize);

impl Workers for Spawned {
    fn count(&self) -> usize {
        self.0
    }

    fn run(&self, job: &(dyn Fn(usize) + Sync)) {
        std::thread::scope(|scope| (0..self.0).for_each(|worker| drop(scope.spawn(move || job(worker)))));
    }
}

pub struct Dice(pub Random);

impl Dice {
    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.0.fraction()
    }

    pub fn below(&mut self, end: u32) -> u32 {
        self.between(0.0, end.into()) as u32
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// Often a whole or a half, where ties are, or a hair off one.
    fn number(&mut self, least: f64, most: f64) -> f64 {
        let number = self.between(least, most);
        self.one_of(&[number, number, number.round(), number.round() + 0.5])
            + self.one_of(&[0.0, 0.0, 1e-9, -1e-9])
    }

    pub fn point(&mut self, least: f64, most: f64) -> Vec2 {
        Vec2::new(self.number(least, most), self.number(least, most))
    }

    pub fn color(&mut self) -> Color {
        let [r, g, b, a] = [(); 4].map(|()| self.below(256) as u8);
        self.one_of(&[Color::WHITE, Color::rgba(r, g, b, 255), Color::rgba(r, g, b, a)])
    }

    /// Opaque, translucent, a blob with clear borders, noise, or noise with hard edges.
    pub fn sprite(&mut self) -> Arc<Sprite> {
        let [width, height] = [(); 2].map(|()| self.one_of(&[3, 20, 90])).map(|most| 1 + self.below(most));
        let style = self.below(5);
        let pixels = (0..width * height).map(|index| {
            let place = Vec2::new(
                f64::from(index % width) / f64::from(width),
                f64::from(index / width) / f64::from(height),
            );
            let blob = ((0.4 - (place - Vec2::new(0.45, 0.5)).length()) * 3000.0) as u8;
            let alpha = [
                255,
                self.below(255) as u8,
                blob,
                self.one_of(&[0, 255, 255, 254, 1]),
                self.one_of(&[0, 255]),
            ][style as usize];
            premultiply(Color { a: alpha, ..self.color() })
        });
        Arc::new(Sprite::new(width, height, pixels.collect()))
    }

    pub fn transform(&mut self, size: Vec2) -> Affine {
        let origin = Vec2::new(self.number(-30.0, size.x + 30.0), self.number(-30.0, size.y + 30.0));
        let (angle, zoom, uneven) =
            (self.between(0.0, 360.0), self.between(0.05, 3.0), self.point(-2.0, 2.0));
        let angle = self.one_of(&[0.0, 0.0, 0.0, 0.0, angle, angle, 90.0, 180.0, 45.0, 1e-5]);
        let scale = Vec2::ONE * self.one_of(&[1.0, 1.0, 1.0, 2.0, 1.5, zoom]);
        let scale = self.one_of(&[scale, scale, scale, scale.times(Vec2::new(-1.0, 1.0)), uneven]);
        let transform = Affine::new(origin, angle, scale);
        if self.below(12) == 0 { transform * Affine::new(Vec2::ZERO, 30.0, Vec2::ONE) } else { transform }
    }

    /// Now and then replaces a number with one that no sane scene has.
    pub fn spoil<'a>(&mut self, numbers: impl IntoIterator<Item = &'a mut f64>) {
        for number in numbers {
            if self.below(8) == 0 {
                let odd =
                    [f64::NAN, f64::INFINITY, 0.0, 1e-300, 1e-30, 1e-9, 1e-3, 300.0, 3e4, 1e9, 1e30, 1e300];
                *number = self.one_of(&odd) * self.one_of(&[1.0, -1.0]);
            }
        }
    }

    pub fn item(&mut self, list: &mut DrawList, sprites: &[Arc<Sprite>], is_wild: bool) {
        let mut at = self.transform(Vec2::new(list.width().into(), list.height().into()));
        let blend = self.one_of(&[
            Blend::Normal,
            Blend::Normal,
            Blend::Normal,
            Blend::Normal,
            Blend::Add,
            Blend::Multiply,
        ]);
        let paint = Paint { color: self.color(), blend };
        let reach = self.one_of(&[2.0, 20.0, 60.0]);
        let (mut size, mut width) = (self.point(0.0, reach), self.number(0.0, 8.0));
        size.y = self.one_of(&[size.x, size.y]);
        let mut points: Vec<_> = (0..self.below(7)).map(|_| self.point(-reach, reach)).collect();
        if is_wild {
            let vectors =
                [&mut at.x_axis, &mut at.y_axis, &mut at.origin, &mut size].into_iter().chain(&mut points);
            self.spoil(vectors.flat_map(|vector| [&mut vector.x, &mut vector.y]).chain([&mut width]));
        }
        match self.below(10) {
            0 => list.rect(&at, size, paint),
            1 => list.ellipse(&at, size, paint),
            2 => list.ring(&at, size, width, paint),
            3 => list.polygon(&at, &points, paint),
            4 => list.stroke(&at, &points, self.below(2) == 0, width, paint),
            _ => {
                let sprite = &sprites[self.below(sprites.len() as u32) as usize];
                list.sprite(&at, sprite, paint, self.one_of(&[Filter::Nearest, Filter::Smooth]));
            }
        }
    }
}

/// A renderer for each instruction set that this machine has, with its own number of threads.
pub struct Renderers(Vec<(Vectors, Renderer, Spawned)>);

impl Renderers {
    pub fn new(seed: u64) -> Self {
        let all = [Vectors::Portable, Vectors::PortableWide, Vectors::Avx2, Vectors::Avx512];
        let present = all.into_iter().filter(|vectors| vectors.is_present()).zip(seed as usize..);
        Self(
            present
                .map(|(vectors, number)| (vectors, Renderer::with(vectors), Spawned(1 + number % 3)))
                .collect(),
        )
    }

    #[track_caller]
    pub fn check(&mut self, list: &DrawList, seed: u64) {
        let expected = reference::draw(list);
        for (vectors, renderer, threads) in &mut self.0 {
            let frame = renderer.draw(list, threads);
            assert_eq!((frame.width(), frame.height()), (list.width(), list.height()));
            if let Some(at) =
                frame.pixels().iter().zip(expected.pixels()).position(|(found, due)| found != due)
            {
                let (x, y) = (at as u32 % list.width(), at as u32 / list.width());
                let (found, due) = (frame.pixels()[at], expected.pixels()[at]);

                panic!(
                    "seed {seed}, {vectors:?}, {} threads: ({x}, {y}) is {found:08x}, not {due:08x}",
                    threads.0
                );
            }
        }
    }
}

/// `PAPERSTAGE_SEEDS` multiplies the number of cases.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("PAPERSTAGE_SEEDS").map_or(1, |times| times.parse().unwrap())
}

fn check_random_lists(count: u64, most_items: u32, is_wild: bool) {
    let mut list = DrawList::default();
    for seed in seeds(count) {
        let mut dice = Dice(Random::new(seed));
        let sprites = [(); 5].map(|()| dice.sprite());
        list.begin(1 + dice.below(200), 1 + dice.below(80), dice.color());
        (0..dice.below(most_items)).for_each(|_| dice.item(&mut list, &sprites, is_wild));
        Renderers::new(seed).check(&list, seed);
    }
}

#[test]
fn sparse_lists_match_the_reference() {
    check_random_lists(40, 20, false);
}

#[test]
fn crowded_lists_match_the_reference() {
    check_random_lists(8, 300, false);
}

#[test]
fn huge_flat_and_broken_items_match_the_reference() {
    check_random_lists(30, 20, true);
}

#[test]
fn tiny_items_and_translucent_sprites_in_front_match_the_reference() {
    for seed in seeds(6) {
        let (mut dice, mut list) = (Dice(Random::new(seed)), DrawList::default());
        let (sprites, size) = ([(); 5].map(|()| dice.sprite()), Vec2::new(150.0, 45.0));
        list.begin(150, 45, dice.color());
        (0..5).for_each(|_| dice.item(&mut list, &sprites, false));
        for _ in 0..40 {
            let (width, height) = (7 + dice.below(140), 7 + dice.below(30));
            let pixels = (0..width * height).map(|_| premultiply(dice.color().faded(0.9))).collect();
            let (translucent, color) = (Arc::new(Sprite::new(width, height, pixels)), dice.color());
            let color = dice.one_of(&[color, Color::WHITE]);
            let paint = Paint { color, blend: dice.one_of(&[Blend::Normal, Blend::Normal, Blend::Add]) };
            let place = Affine::translation(dice.transform(size).origin);
            list.sprite(&place, &translucent, paint, Filter::Nearest);
            let at = dice.transform(size);
            let small = Affine { x_axis: at.x_axis * 0.5, y_axis: at.y_axis * 0.5, ..at };
            let filter = dice.one_of(&[Filter::Nearest, Filter::Smooth]);
            let crumb = Arc::new(Sprite::new(2, 2, (0..4).map(|_| premultiply(dice.color())).collect()));
            match dice.below(4) {
                0 => list.ellipse(&small, Vec2::ONE, paint),
                1 => list.rect(&small, Vec2::ONE * 1.5, Paint { color, blend: Blend::Multiply }),
                2 => list.polygon(&small, &[Vec2::ZERO, Vec2::RIGHT * 2.0, Vec2::ONE], paint),
                _ => list.sprite(&dice.one_of(&[small, place]), &crumb, paint, filter),
            }
        }
        Renderers::new(seed).check(&list, seed);
    }
}

#[test]
fn a_prepared_sprite_draws_what_its_sprite_would() {
    for seed in seeds(12) {
        let (mut dice, [mut instanced, mut plain]) =
            (Dice(Random::new(seed)), [(); 2].map(|()| DrawList::default()));
        [&mut instanced, &mut plain].into_iter().for_each(|list| list.begin(190, 70, Color::BLACK));
        let looks = [(); 3].map(|()| {
            let (color, blend) = (dice.color(), dice.one_of(&[Blend::Normal, Blend::Add, Blend::Multiply]));
            let (sprite, paint) = (dice.sprite(), dice.one_of(&[Paint::default(), Paint { color, blend }]));
            (instanced.prepare_sprite(&sprite, paint), sprite, paint)
        });
        for _ in 0..50 {
            let ((prepared, sprite, paint), mut origin) =
                (&looks[dice.below(3) as usize], dice.point(-50.0, 200.0));
            dice.spoil([&mut origin.x]);
            instanced.prepared_sprite(prepared, origin);
            plain.sprite(&Affine::translation(origin), sprite, *paint, Filter::Nearest);
        }
        assert!(reference::draw(&instanced) == reference::draw(&plain), "seed {seed}");
        Renderers::new(seed).check(&instanced, seed);
    }
}

#[test]
fn a_tile_with_more_than_the_first_pass_can_hold_matches_the_reference() {
    let mut dice = Dice(Random::new(1));
    let translucent =
        (0..64 * 16).map(|index| if index == 500 { 0xff00_ff00 } else { 0x0301_0203 }).collect();
    let (translucent, sprites) =
        (Arc::new(Sprite::new(64, 16, translucent)), [(); 5].map(|()| dice.sprite()));
    for (tiny_items, translucent_sprites) in [(1500, 0), (0, 20)] {
        let mut list = DrawList::default();
        list.begin(128, 32, Color::BLACK);
        (0..30).for_each(|_| dice.item(&mut list, &sprites, false));
        for _ in 0..tiny_items {
            let at = Affine::translation(Vec2::new(dice.between(0.0, 128.0), dice.between(0.0, 32.0)));
            list.ellipse(&at, Vec2::ONE * 0.7, dice.color().into());
        }
        (0..translucent_sprites).for_each(|_| {
            list.sprite(&Affine::scaling(Vec2::ONE * 2.0), &translucent, Paint::default(), Filter::Nearest)
        });
        Renderers::new(0).check(&list, 1);
    }
}

#[test]
fn drawing_only_what_changed_matches_the_reference() {
    for seed in seeds(2) {
        let (mut dice, mut list, mut renderers) =
            (Dice(Random::new(seed)), DrawList::default(), Renderers::new(seed));
        let mut sprites = [(); 3].map(|()| dice.sprite());
        let mut items: Vec<u64> = (0..16).map(|item| seed * 100 + item).collect();
        let (mut width, mut background) = (270, Color::CLEAR);
        for step in 0..14 {
            let [first, second] = [(); 2].map(|()| dice.below(items.len() as u32) as usize);
            match step % 7 {
                0 => items[first] += 1000,
                1 => items.swap(first, second),
                2 => drop(items.remove(first)),
                3 => background = dice.color(),
                4 => width -= 9,
                5 => {
                    // The same size and placements with other pixels, as after a reload.
                    let (old, across) = (&sprites[0], sprites[0].width());
                    let pixels =
                        (0..across * old.height()).map(|at| old.pixel(at % across, at / across) & !255);
                    sprites[0] = Arc::new(Sprite::new(across, old.height(), pixels.collect()));
                }
                _ => {}
            }
            list.begin(width, 70, background);
            items.iter().for_each(|&item| Dice(Random::new(item)).item(&mut list, &sprites, false));
            renderers.check(&list, seed);
            assert!(step % 7 != 6 || renderers.0.iter().all(|(_, renderer, _)| !renderer.changed()));
            assert!(step % 7 != 4 || renderers.0.iter().all(|(_, renderer, _)| renderer.changed()));
        }
    }
}
