//! Counts allocations. It is a binary of its own with one test, as the allocator counts for all threads.

use std::alloc::System;
use std::sync::{Arc, Mutex};

use paperstage::{Files, Game, Input, MemoryFiles, Notice, Registry, Reload};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// One scene file that can be rewritten.
#[derive(Clone, Default)]
struct Edited(Arc<Mutex<MemoryFiles>>);

impl Edited {
    fn write(&self, text: &str) {
        *self.0.lock().unwrap() = MemoryFiles::new().with("main.txt", text);
    }

    fn start(&self, text: &str) -> Game {
        self.write(text);
        Game::load(self.clone(), "main.txt", Registry::new()).unwrap()
    }
}

impl Files for Edited {
    fn read(&self, path: &str, limit: usize) -> std::io::Result<Vec<u8>> {
        self.0.lock().unwrap().read(path, limit)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.0.lock().unwrap().list(folder)
    }
}

fn held() -> usize {
    HEAP.stats().bytes_allocated - HEAP.stats().bytes_deallocated
}

fn play(game: &mut Game, frames: u32) {
    for _ in 0..frames {
        game.tick(&Input::default());
        game.draw();
    }
}

fn reloads_leave_actors_and_memory_flat() {
    let scene = |round: usize| {
        // Each round has a text of its own, but the first few fill the cache with every glyph at every place.
        let bits = round * 37 % 256;
        format!(
            "[stage]\nsize = 64, 64\n[vars]\nv{round:03} = 1\n[only{round:03}]\ncount = 20\nscript = circle\n\
             [kept]\ncount = 50\ntext = {bits:08b}\nvar.n = {round}\nscript = forever(right({round}), left)\n\
             on every(1t) = wait({round}s)\n"
        )
    };
    let files = Edited::default();
    let mut game = files.start(&scene(1));
    let mut after = |rounds: std::ops::Range<usize>| {
        for round in rounds {
            files.write(&scene(round));
            game.reload(Reload::Keep).unwrap();
            play(&mut game, 2);
        }
        let actors = game.state_json().matches("\"path\"").count();
        (actors, held())
    };
    let (early, late) = (after(100..120), after(120..220));
    assert_eq!((early.0, late.0), (70, 70));
    assert!(late.1 <= early.1 + 2048, "{} bytes have become {}", early.1, late.1);
}

fn a_steady_frame_allocates_nothing() {
    let mut game = Edited::default().start(
        "[stage]\nsize = 64, 64\non every(1t) = spawn(spark, count=84, direction=index * 4, hp=2, color=red)\n\
         [vars]\nscore = 0\n[scripts]\nfly(far) = forward(far, for=0.1s) + tween(opacity, 0, for=0.1s)\n\
         [spark]\nactive = false\nx = 32\ny = 32\nshape = circle\nradius = 2\nvar.hp = 1\n\
         script = fly(hp * 10), destroy\non destroy = send(done, to=label)\n\
         [label]\ntext = Score {score}\non message(done) = set(x = count(spark, hp > 5))\n",
    );
    play(&mut game, 30);
    let before = HEAP.stats();
    play(&mut game, 60);
    let during = HEAP.stats() - before;
    assert!(game.state_json().contains("spark#7500"), "5,000 are spawned a second");
    assert_eq!((during.allocations, during.reallocations), (0, 0));
}

fn loops_and_calls_allocate_nothing() {
    let mut game = Edited::default().start(
        "[stage]\nsize = 64, 64\n[vars]\nside = 20\nsum = 0\nways = [-1, 0, 1]\n[scripts]\n\
         add(n) = match(n % 3, 0 = return, else = set(sum += n))\ntwice(steps) = steps, steps\n\
         sweep = for(y in 1..side, for(x in range(side), let(n = 0), while(n < 2, set(n += 1)), \
         for(way in ways, if(way > 0, break), twice(add(x + way)))))\n\
         ping(next, n) = sweep, wait(1t), next, pong(mark(n))\n\
         pong(next) = wait(1t), next, ping(show, sum)\nmark(n) = set(x = n % 2)\n\
         [a]\nscript = ping(show, 0)\n",
    );
    play(&mut game, 10);
    let before = HEAP.stats();
    play(&mut game, 40);
    let during = HEAP.stats() - before;
    assert!(!game.take_notices().iter().any(|notice| matches!(notice, Notice::Problem(_))));
    assert!(!game.state_json().contains("\"sum\":0"));
    assert_eq!((during.allocations, during.reallocations), (0, 0));
}

/// Its script's state and its place in the draw list count too.
fn a_circling_actor_takes_at_most_400_bytes() {
    let heap = |actors: usize| {
        let before = held();
        let mut game = Edited::default().start(&format!(
            "[stage]\nsize = 1280, 720\n[dot]\nactive = false\nshape = circle\nradius = 1.5\ncolor = cyan\n\
             script = circle(random(5, 40), random(0, 360), random(30, 300))\n\
             [a]\nfrom = dot\ncount = {}\nx = random(120, 1160)\ny = random(120, 600)\n\
             [a.b]\nfrom = dot\n[a.b.c]\nfrom = dot\n[a.b.c.d]\nfrom = dot\n",
            actors / 4
        ));
        play(&mut game, 1);
        held() - before
    };
    let each = (heap(100_000) - heap(10_000)) / 90_000;
    println!("{each} bytes an actor");
    assert!(each <= 400);
}

#[test]
fn memory() {
    a_circling_actor_takes_at_most_400_bytes();
    reloads_leave_actors_and_memory_flat();
    a_steady_frame_allocates_nothing();
    loops_and_calls_allocate_nothing();
}
