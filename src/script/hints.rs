//! Words that people bring from other tools, and what to write here. None is close to its answer in spelling.

use crate::diagnostic::Diagnostic;
use crate::source::fold;

/// Words separated by spaces, and the hint for them.
type Hints = &'static [(&'static str, &'static str)];

pub const KEYS: Hints = &[
    ("pos location", "did you mean `position`?"),
    ("w", "did you mean `width`?"),
    ("h", "did you mean `height`?"),
    ("r", "did you mean `radius`?"),
    ("angle rotate rot", "did you mean `rotation`?"),
    ("alpha transparency", "did you mean `opacity`? It runs from 0 to 1"),
    ("透明度", "did you mean `不透明度`? It runs from 0 to 1"),
    ("z z_index zindex layer order", "did you mean `depth`? Larger is further back"),
    ("img sprite src picture texture", "did you mean `image`?"),
    ("fill", "did you mean `color`?"),
    ("stroke border", "did you mean `outline`?"),
    ("bg background_color bgcolor", "did you mean `background`? It is a key of `[stage]`"),
    ("fps", "did you mean `rate`? It is a key of `[stage]`"),
    ("label caption", "did you mean `text`?"),
    ("hidden", "write `visible = false`"),
    ("name", "an actor's name is its section's: `[hero]`"),
];

pub const STEPS: Hints = &[
    ("goto go_to move_to moveto glide", "`to(x, y)` moves to a place, and `go(scene)` changes the scene"),
    ("rotate", "`turn(90)` turns once, and `spin` keeps turning"),
    ("sleep delay pause", "did you mean `wait`?"),
    ("print", "`log(…)` writes to the terminal, and `set(text = …)` on the screen"),
    ("loop", "loop with `forever(…)`, `repeat(n, …)`, `while(condition, …)` or `for(x in list, …)`"),
    ("follow", "did you mean `chase`?"),
    ("delete remove kill die", "did you mean `destroy`?"),
    ("消失 刪除 删除", "did you mean `銷毀`, or `隱藏`?"),
    ("create clone instantiate", "did you mean `spawn`?"),
    ("複製 复制 建立分身", "did you mean `生成`?"),
    ("broadcast emit", "did you mean `send`?"),
    ("fade", "write `tween(opacity, 0, for=1s)`"),
    ("jump", "`control` lets a body jump; by script, write `set(velocity.y = -300)`"),
    ("stop", "`run(wait(0))` ends an actor's script, and `set(velocity = (0, 0))` its drift"),
];

pub const EVENTS: Hints = &[
    ("key keydown key_down keypress", "did you mean `press`?"),
    ("keyup key_up", "did you mean `release`?"),
    ("collide collision touch overlap", "did you mean `hit`?"),
    ("update tick step", "write `on every(1t)`, or put a value in `{braces}` to keep it up to date"),
    ("timer interval", "did you mean `every`?"),
    ("init create ready load spawn", "did you mean `start`?"),
];

pub const SHAPES: Hints = &[(
    "triangle star hexagon 三角形 星形 六角形",
    "write `shape = polygon`, with corners such as `points = (0, -20), (20, 20), (-20, 20)`",
)];

pub fn hint_for(hints: Hints, typed: &str) -> Option<&'static str> {
    let typed = fold(typed);
    hints.iter().find(|(words, _)| words.split(' ').any(|word| word == typed)).map(|(_, hint)| *hint)
}

impl Diagnostic {
    /// Replaces the help if `typed` is one of the words in `hints`.
    pub fn hint_from(self, typed: &str, hints: Hints) -> Self {
        Self { help: hint_for(hints, typed).map(str::to_owned).or(self.help), ..self }
    }
}
