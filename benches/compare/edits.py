"""How soon a save shows in the window, and how long a replay takes."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import scenes
import tables
from display import HEIGHT, PATIENCE, WIDTH, Display, display

ROOT = Path(__file__).resolve().parents[2]
# Each game's level, and a file that all its scenes include.
GAMES = {
    "shooter": ("第一關.txt", "星空.txt"),
    "platformer": ("level1.txt", "meadow.txt"),
    "adventure": ("village.txt", "screen.txt"),
}
SAVES = 40
HEADINGS = "Save|Median|95th percentile|Frames dropped"
# Two patches side by side in the middle of the screen: one shows each save, and one counts the frames.
PATCHES = """
[saved_patch]
fixed = true
position = stage.width / 2 - 20, stage.height / 2
size = 40
hitbox = none
depth = -99
color = {}

[ticking_patch]
from = saved_patch
position = stage.width / 2 + 20, stage.height / 2
color = {{rgb(0, 1, round(time * 60) % 256)}}
"""
SAVED, TICKING = (WIDTH // 2 - 12, HEIGHT // 2), (WIDTH // 2 + 12, HEIGHT // 2)


@dataclass
class Edited:
    path: Path
    # The file's text, for each colour of the patch.
    text: Callable[[int], str]
    color: int = 0x400000

    def save(self) -> None:
        self.color += 1
        self.path.write_text(self.text(self.color), encoding="utf-8", newline="")

    def time_a_save(self, screen: Display) -> tuple[float, int]:
        """The milliseconds until a save shows, and how many ticks were not shown meanwhile."""
        self.save()
        began, tick, dropped = time.perf_counter(), screen.pixel(*TICKING), 0
        while time.perf_counter() < began + PATIENCE:
            has_shown, now = screen.pixel(*SAVED) == self.color, screen.pixel(*TICKING)
            dropped, tick = dropped + max((now - tick) % 256 - 1, 0), now
            if has_shown:
                return (time.perf_counter() - began) * 1e3, dropped
            time.sleep(0.0005)
        raise TimeoutError(f"a save of {self.path} never showed")


def copy_of(game: str, folder: Path) -> Edited:
    for part in ("scenes", "scripts", "assets"):
        shutil.copytree(ROOT / part, folder / part, dirs_exist_ok=True)
    path = folder / "scenes" / game / GAMES[game][1]
    text = path.read_text(encoding="utf-8")
    return Edited(path, lambda color: text + PATCHES.format(f"#{color:06x}"))


def long_file(folder: Path, change: Callable[[int], str]) -> Edited:
    """The patch stands in the middle of the file, and each save moves all that follows it by a few bytes."""
    text = scenes.long_file(10_000)
    middle = text.index("[t5000]")
    return Edited(folder / "long.txt", lambda color: text[:middle] + change(color) + text[middle:])


def new_value(color: int) -> str:
    return PATCHES.format(f"#{color:06x}" + " " * (color % 3))


def new_actor(color: int) -> str:
    return new_value(color) + f"[added{color}]\nfrom = thing\nscript = circle({color % 9 + 1})\n"


def long_table(folder: Path) -> Edited:
    """The patch takes its colour from a cell in the middle of the table."""
    text = tables.sheet(10_000)
    row = 'item5000,"Sword, no. 5000",'
    before, after = text[: text.index(row) + len(row)], text[text.index(",", text.index(row) + len(row)) :]
    cell = "{{rgb(floor({0} / 65536), floor({0} / 256) % 256, {0} % 256)}}".format("items.item5000.whole0")
    scene = scenes.stage(800, 600) + "[vars.const]\nitems = table(items.csv)\n" + PATCHES.format(cell)
    (folder / "table.txt").write_text(scene, encoding="utf-8")
    return Edited(folder / "items.csv", lambda color: f"{before}{color}{after}")


def time_saves(binary: Path, cases: list[tuple[str, Edited, str]]) -> Iterator[list[str]]:
    """Each case has a name, the file to save, and the scene beside it to play."""
    with display() as screen:
        for name, edited, level in cases:
            edited.save()
            with screen.run([binary, edited.path.with_name(level)]):
                screen.until(edited.color, *SAVED)
                found = []
                for _ in range(SAVES):
                    time.sleep(0.331)
                    found.append(edited.time_a_save(screen))
            times = sorted(ms for ms, _ in found)
            dropped = sum(ticks for _, ticks in found)
            yield [name, f"{times[SAVES // 2]:.0f}", f"{times[SAVES * 95 // 100 - 1]:.0f}", str(dropped)]


def saves(binary: Path, folder: Path) -> Iterator[list[str]]:
    return time_saves(binary, [(f"The {game}", copy_of(game, folder / game), GAMES[game][0]) for game in GAMES])


def large_saves(binary: Path, folder: Path) -> Iterator[list[str]]:
    cases = [
        ("One value in a file of 10,000 actors", long_file(folder, new_value), "long.txt"),
        ("A new actor with a script, in that file", long_file(folder, new_actor), "long.txt"),
        ("One cell in a table of 10,000 rows and 20 columns", long_table(folder), "table.txt"),
    ]
    return time_saves(binary, cases)


def replays(binary: Path, folder: Path) -> Iterator[list[str]]:
    """The games play side by side for a minute, on the input that wins each."""
    with ExitStack() as stack:
        playing = []
        for game in GAMES:
            edited, screen = copy_of(game, folder / game), stack.enter_context(display())
            edited.save()
            options = ["--reload", "replay", "--input", str(ROOT / f"tests/{game}.play")]
            stack.enter_context(screen.run([binary, edited.path.with_name("main.txt"), *options]))
            playing.append((game, edited, screen))
        time.sleep(60)
        for game, edited, screen in playing:
            times = sorted(edited.time_a_save(screen)[0] for _ in range(3))
            yield [f"Replaying a minute of the {game}, from the save to its frame", f"{times[1]:.0f} ms"]
