"""How cost grows with the size of a game, and how quickly a game past a limit is refused.

Both go by the processor time of a whole run of the program, so other work on the machine matters little.
"""

import os
import struct
import subprocess
import tempfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

MOST_GROWTH = 13
MOST_SECONDS = 2
MOST_MIB = 1024

MAIN = "scenes/main.txt"
CHECK = ("check", MAIN)
CHECK_ALL = ("check", ".")
PLAY = ("run", MAIN, "--headless", "--ticks", "20")
TICK = ("run", MAIN, "--headless", "--ticks", "2")
DRAW = ("render", MAIN, "-o", "out.png")

# The text of the main scene, or every file by its path.
Game = str | dict[str, str | bytes]


@dataclass
class Cost:
    seconds: float
    mib: float
    errors: str


def run(binary: Path, game: Game, command: tuple[str, ...], rounds: int) -> Cost:
    """The cheapest of some runs of a command in a new folder that holds the game."""
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        for name, contents in ({MAIN: game} if isinstance(game, str) else game).items():
            (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        for _ in range(rounds):
            Path(folder, "out.png").unlink(missing_ok=True)
            with tempfile.TemporaryFile() as said:
                process = subprocess.Popen([binary, *command], cwd=folder, stdout=said, stderr=said)
                _, _, usage = os.wait4(process.pid, 0)
                said.seek(0)
                errors = "".join(line.decode() for line in said if line.startswith(b"error"))
            costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, errors))
    return min(costs, key=lambda cost: cost.seconds)


def each(count: int, text: str) -> str:
    """The text so many times, with `@` as its number and `^` as the next."""
    return "".join(text.replace("@", str(n)).replace("^", str((n + 1) % count)) for n in range(count))


def png(width: int, height: int, shade: int = 0) -> bytes:
    """A picture of one grey. Pictures of different shades are different files."""

    def chunk(tag: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + tag + body + struct.pack(">I", zlib.crc32(tag + body))

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    rows = (b"\0" + bytes([shade % 256]) * width) * height
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b"")


def actors(count: int, lines: str) -> str:
    """Actors that stand apart, each with a name and a tag of its own."""
    return "[stage]\n" + each(count, f"[thing@]\nsize = 4\nx = @0\ntags = kind@\n{lines}\n")


def includes(count: int) -> Game:
    def part(n: int) -> str:
        return (f"include = part{n + 1}.txt\n" if n + 1 < count else "") + each(100, f"[part{n}_@]\nsize = 4\n")

    return {MAIN: "include = part0.txt\n[stage]\n", **{f"scenes/part{n}.txt": part(n) for n in range(count)}}


def levels(count: int) -> Game:
    level = "[stage]\non click = go(level{}.txt)\n[hero]\nsize = 4\non hit(ghost{}) = hide\n"
    return {MAIN: "[stage]\n", **{f"scenes/level{n}.txt": level.format((n + 1) % count, n) for n in range(count)}}


def clips(count: int, rest: str) -> dict[str, str | bytes]:
    sheet = "[stage]\n[sheet.moves]\nframe = 4, 4\n" + each(count, "clip.move@ = frames(0..3)\n")
    return {MAIN: sheet + rest, "assets/moves.png": png(16, 16)}


def series(count: int) -> Game:
    files = {f"assets/hero/move{n}.png": png(16, 16) for n in range(count)}
    return {**clips(count, "[hero]\nsheet = moves\nimage = hero/{animation}.png\n"), **files}


def plays(count: int) -> str:
    return each(count, "play(move@), ") + "hide\n"


def heirs(count: int) -> str:
    return "".join(f"[a{n + 1}]\nfrom = a{n - n % 10}\n" for n in range(count))


def images(count: int, lines: str = "image = picture@.png") -> Game:
    files = {f"assets/picture{n}.png": png(1 + n // 256, 1, n) for n in range(count)}
    return {MAIN: actors(count, lines), **files}


def functions(count: int) -> Game:
    return {MAIN: actors(count, "script = act@"), "scripts/all.rhai": each(count, "fn act@() { this.y += 1; }\n")}


def keystrokes(count: int) -> Game:
    return {MAIN: "[stage]\non press(a) = wait(1t)\n", "tests/keys.play": each(count, "@t tap a\n")}


@dataclass
class Input:
    name: str
    size: int
    game: Callable[[int], Game]
    command: tuple[str, ...]
    # What its errors say, if it is meant to have some.
    error: str = ""


DOLL = "sheet = moves\nimage = moves.png\n"
SPARKS = "[spark]\nactive = false\nscript = destroy\n[fire]\non every(1t) = spawn(spark)\n"
MESSAGES = "on every(1t) = send(note@)\non message(note^) = set(y = y + 1)"
WAITS = "on every(1t) = send(note@)\nscript = forever(wait(until=message(note^)))"
SENDERS = "[a]\ncount = {}\non every(1t) = send(point)\non message(stop) = hide\n[hud]\non message(point) = show\n"
SPAWNS = "script = spawn(shot@)\n[shot@]\nactive = false"
CHILDREN = "[p.child@]\ny = {child^.x}\n"
SHEETS = "[sheet.own@]\nframe = 4, 4\nclip.walk = frames(0..3)\n[a@]\nsheet = own@\nimage = moves.png\n"
HANDLERS = "on message(note@) = show\n"
SCRIPTS = "act@ = wait(1t), run(act^)\n"
INPUTS = [
    Input("Actors that each listen for another tag", 300, lambda n: actors(n, "on hit(kind^) = hide"), PLAY),
    Input("The same, while actors come and go", 300, lambda n: actors(n, "on hit(kind^) = hide") + SPARKS, PLAY),
    Input("The same, in a condition", 300, lambda n: actors(n, "script = wait(until=hit(kind^))"), PLAY),
    Input("Actors that each count another tag", 300, lambda n: actors(n, "y = {count(kind^)}"), PLAY),
    Input("Actors that each send another message", 300, lambda n: actors(n, MESSAGES), PLAY),
    Input("Actors that each wait for another message", 300, lambda n: actors(n, WAITS), PLAY),
    Input("Senders of one message", 1000, lambda n: SENDERS.format(n), PLAY),
    Input("Actors that each follow another", 300, lambda n: actors(n, "y = {thing^.x}"), PLAY),
    Input("Actors that each spawn another prototype", 300, lambda n: actors(n, SPAWNS), TICK),
    Input("Children of copies that each follow another", 300, lambda n: "[p]\ncount = 2\n" + each(n, CHILDREN), PLAY),
    Input("A chain of includes", 6, includes, CHECK),
    Input("The same, checked as a folder", 6, includes, CHECK_ALL),
    Input("Scenes that lead to one another", 30, levels, CHECK_ALL),
    Input("Unknown tags", 200, lambda n: actors(n, "on hit(ghost@) = hide"), CHECK),
    Input("Misspelt tags", 45, lambda n: actors(n, "on hit(kimd@) = hide"), CHECK),
    Input("Unknown names", 45, lambda n: actors(n, "y = thimg@.x"), CHECK, "unknown"),
    Input("Unknown prototypes", 45, lambda n: actors(n, "from = thimg@"), CHECK, "thimg"),
    Input("Missing images", 45, lambda n: images(n, "image = pictuer@.png"), CHECK, "pictuer"),
    Input("Clips", 300, lambda n: clips(n, f"[hero]\n{DOLL}"), CHECK),
    Input("Clips that a script plays", 300, lambda n: clips(n, f"[hero]\n{DOLL}script = {plays(n)}"), CHECK),
    Input("Clips, and an actor for each", 300, lambda n: clips(n, each(n, f"[a@]\n{DOLL}animation = move@\n")), TICK),
    Input("Clips with a file each", 300, series, CHECK),
    Input("Sheets", 300, lambda n: clips(1, each(n, SHEETS)), TICK),
    Input("Images", 100, images, TICK),
    Input("Heirs of one another", 300, lambda n: "[a0]\nsize = 4\n" + heirs(n), TICK),
    Input("Globals", 500, lambda n: "[stage]\n[vars]\n" + each(n, "v@ = @\n"), TICK),
    Input("Vars of one actor", 95, lambda n: "[stage]\n[a]\n" + each(n, "var.v@ = {time + @}\n"), PLAY),
    Input("Handlers of one actor", 190, lambda n: "[stage]\n[a]\n" + each(n, HANDLERS), PLAY),
    Input("Named scripts", 300, lambda n: actors(n, "script = act@") + "[scripts]\n" + each(n, SCRIPTS), TICK),
    Input("Actions", 300, lambda n: actors(n, "on press(act@) = hide") + "[input]\n" + each(n, "act@ = a\n"), PLAY),
    Input("Rhai functions", 100, functions, TICK),
    Input("Lines of a `.play` file", 1000, keystrokes, ("test",)),
]


def growth(binary: Path, rounds: int) -> Iterator[list[str]]:
    for case in INPUTS:
        small, large = (run(binary, case.game(size), case.command, rounds) for size in (case.size, 10 * case.size))
        ratio = large.seconds / small.seconds
        verdict = f"**{ratio:.1f} ×**" + ("" if ratio <= MOST_GROWTH else f", over {MOST_GROWTH}")
        for cost in (small, large):
            if case.error not in cost.errors or (cost.errors and not case.error):
                verdict = f"did not run as meant: {cost.errors[:100]!r}"
        yield [case.name, f"{case.size:,}", f"{small.seconds * 1e3:.0f}", f"{large.seconds * 1e3:.0f}", verdict]


def large_images() -> Game:
    files = {f"assets/picture{n}.png": png(4096, 4096, n) for n in range(17)}
    return {MAIN: actors(17, "image = picture@.png"), **files}


def many_steps() -> Game:
    return "[stage]\n" + each(110, "[a@]\nscript = " + "hide, " * 10_000 + "show\n")


def many_terms() -> Game:
    return "[stage]\n" + each(65, "[a@]\nvar.list = [" + "x," * 95_000 + "x]\n")


FLOOD = "[a]\ncount = {}\nscript = wait(1t), send(ping)\non message(ping) = send(ping), send(ping)\n"
SPINNERS = "[stage]\nscript = spawn(a, count=100000)\n[a]\nactive = false\nscript = spin" + " + spin" * 49
FORKS = "[scripts]\nfork(n) = if(n > 0, fork(n - 1) + fork(n - 1), spin)\n[a]\ncount = 100\nscript = fork(16)\n"
# A name, the game, the command, and the words by which the error names the limit.
LIMITS: list[tuple[str, Callable[[], Game], tuple[str, ...], str]] = [
    ("Pixels of all images", large_images, CHECK, "1 GiB of pixels"),
    ("Parts, in scripts", many_steps, CHECK, "6,000,000 parts"),
    ("Parts, in lists", many_terms, CHECK, "6,000,000 parts"),
    ("Steps under way, of spawned actors", lambda: SPINNERS, TICK, "4,000,000"),
    ("Steps under way", lambda: "[a]\ncount = 900000\nscript = spin" + " + spin" * 7, TICK, "4,000,000"),
    ("Steps under way, by a script that calls itself", lambda: FORKS, TICK, "limit of"),
    ("Messages that one actor answers", lambda: FLOOD.format(1), TICK, "limit of"),
    ("Messages that a crowd answers", lambda: FLOOD.format(1000), TICK, "limit of"),
    ("Messages in a loop", lambda: "[a]\ncount = 50\nscript = repeat(1e5, send(ping))", TICK, "1,000,000 messages"),
    ("Steps with no time going by", lambda: "[a]\ncount = 1000\nscript = repeat(1e9, show)", TICK, "limit of"),
    ("Actors that each spawn two", lambda: "[a]\nscript = spawn(a, count=2), destroy", TICK, "100,000 actors"),
    ("Huge texts", lambda: "[a]\ncount = 50\nfont_size = 3000 + index\ntext = 龍Q\noutline = red, 200", DRAW, "texts"),
]


def limits(binary: Path, rounds: int) -> Iterator[list[str]]:
    for name, game, command, words in LIMITS:
        cost = run(binary, game(), command, rounds)
        if words not in cost.errors:
            verdict = f"not refused as meant: {cost.errors[:100]!r}"
        elif cost.seconds > MOST_SECONDS or cost.mib > MOST_MIB:
            verdict = f"over {MOST_SECONDS} s or {MOST_MIB} MiB"
        else:
            verdict = "in time"
        yield [name, f"{cost.seconds:.2f}", f"{cost.mib:.0f}", verdict]
