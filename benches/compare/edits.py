"""How soon a save shows in the window, and how long a replay takes."""

import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import scenes
from display import HEIGHT, PATIENCE, WIDTH, Display, display

ROOT = Path(__file__).resolve().parents[2]
# Each game's level, and a file that all its scenes include.
GAMES = {
    "shooter": ("第一關.txt", "星空.txt"),
    "platformer": ("level1.txt", "meadow.txt"),
    "adventure": ("village.txt", "screen.txt"),
}
SAVES = 20
# Two patches side by side in the middle of the screen: one shows each save, and one counts the frames.
PATCHES = """
[saved_patch]
fixed = true
position = stage.width / 2 - 20, stage.height / 2
size = 40
hitbox = none
depth = -99
color = #{:06x}

[ticking_patch]
from = saved_patch
position = stage.width / 2 + 20, stage.height / 2
color = {{rgb(0, 1, round(time * 60) % 256)}}
"""
SAVED, TICKING = (WIDTH // 2 - 12, HEIGHT // 2), (WIDTH // 2 + 12, HEIGHT // 2)


@dataclass
class Edited:
    path: Path
    text: str
    color: int = 0x400000

    def save(self) -> None:
        self.color += 1
        self.path.write_text(self.text + PATCHES.format(self.color), encoding="utf-8")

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
    return Edited(path, path.read_text(encoding="utf-8"))


def saves(binary: Path, folder: Path) -> Iterator[list[str]]:
    cases = [(f"The {game}", copy_of(game, folder / game), GAMES[game][0]) for game in GAMES]
    long = Edited(folder / "long.txt", scenes.long_file(10_000))
    with display() as screen:
        for name, edited, level in [*cases, ("A file of 10,000 actors", long, "long.txt")]:
            edited.save()
            with screen.run([binary, edited.path.with_name(level)]):
                screen.until(edited.color, *SAVED)
                found = []
                for _ in range(SAVES):
                    time.sleep(0.131)
                    found.append(edited.time_a_save(screen))
            times = sorted(ms for ms, _ in found)
            dropped = sum(ticks for _, ticks in found)
            yield [name, f"{times[SAVES // 2]:.0f}", f"{times[SAVES * 95 // 100 - 1]:.0f}", str(dropped)]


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
