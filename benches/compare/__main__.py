"""Print the tables of docs/performance.md: python3 benches/compare [PART...]

Run nothing else meanwhile. The rivals are those of benches/peers, which are installed and built when first needed.
`sizes` and `web` need the web player, which `pack --web` must find, and `web` needs `chromium`.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

sys.dont_write_bytecode = True
import edits
import effects
import engines
import flow
import growth
import keystrokes
import lights
import logic
import menus
import playground
import scenes
import space
import tables
import texts
import web
from display import HEIGHT, WIDTH, display
from timing import timed

ROOT = Path(__file__).resolve().parents[2]
PEERS = ROOT / "benches/peers"
BLITTERS = "blend2d,blend2d-mt,sdl3,sdl2,pixman"
SHADERS = "blend2d,blend2d-mt,vello,vello-mt"
# The peers that come near the fastest on each workload.
WORKLOADS = {"sprites": BLITTERS, "translucent": BLITTERS, "rotated": SHADERS, "dolls": BLITTERS, "circles": SHADERS}

Record = dict[str, Any]
Rows = Iterator[list[str]]


def output(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    if result.returncode:
        sys.exit(f"{result.stderr}{command[0]} failed")
    return result.stdout


def fastest(records: list[Record]) -> Record:
    return min(records, key=lambda record: record["median_ms"])


@dataclass
class Bench:
    binary: Path
    against: Path | None
    samples: Path
    folder: Path
    rounds: int
    all_peers: bool

    def scene(self, text: str) -> Path:
        (path := self.folder / "scene.txt").write_text(text, encoding="utf-8")
        return path

    def frames(self, scene: Path, count: int, *options: str) -> Record:
        return timed(self.binary, scene, count, *options)

    def best(self, scene: Path, count: int, *options: str) -> Record:
        return fastest([self.frames(scene, count, *options) for _ in range(self.rounds)])


def workload(name: str, bench: Bench, contenders: str | None = None) -> Rows:
    contenders = contenders or WORKLOADS[name]
    if not (scene := bench.folder / f"{name}.txt").exists():
        output(sys.executable, PEERS / "generate.py", bench.folder)
    chosen = [] if bench.all_peers else ["--peers", f"{contenders},memcpy"]
    shared, alone, lines = [], [], []
    for _ in range(bench.rounds):
        shared.append(bench.frames(scene, 200))
        alone.append(bench.frames(scene, 200, "--threads", "1"))
        lines += output(sys.executable, PEERS / "run.py", name, "--frames", "20", *chosen).splitlines()
    records = [json.loads(line) for line in lines]
    floor = fastest([record for record in records if record["peer"] == "memcpy"])["median_ms"]
    rivals = [record for record in records if not record["peer"].startswith("memcpy")]
    ours, one = fastest(shared), fastest(alone)["median_ms"]
    rival, lone = fastest(rivals), fastest([record for record in rivals if record["threads"] == 1])
    ms = ours["median_ms"]
    yield [
        f"`{name}`",
        f"{ms:.2f}",
        f"{rival['median_ms']:.2f} {rival['peer']}",
        f"**{rival['median_ms'] / ms:.1f} ×**",
        f"{one:.2f}",
        f"{lone['median_ms']:.2f} {lone['peer']}",
        f"{lone['median_ms'] / one:.1f} ×",
        f"{ours['p99_ms'] / ms:.1f}",
        f"{ms / floor:.1f}",
    ]


def vectors(bench: Bench) -> Rows:
    """The two workloads in which a peer comes near, with both sides held to each instruction set in turn."""
    widest = bench.frames(bench.scene("[stage]"), 1)["vectors"]
    for instructions in {"avx512": ["avx2", "avx512"]}.get(widest, [widest]):
        with mock.patch.dict(os.environ, PAPERSTAGE_VECTORS=instructions):
            for name in ("sprites", "translucent"):
                for title, *figures in workload(name, bench, "blend2d,blend2d-mt,sdl2"):
                    yield [f"{title}, {instructions}", *figures]


def orbits(bench: Bench) -> Rows:
    love = min(float(output("love", PEERS / "src/love").split()[-1]) for _ in range(bench.rounds))
    scene = bench.scene(scenes.orbits(100_000))
    ours, one = bench.best(scene, 120), bench.best(scene, 120, "--threads", "1")
    update = ours["update_ms"]
    yield ["Update", f"{update:.2f} ms; LÖVE {love:.2f} ms: **{love / update:.1f} ×**"]
    yield ["Whole frame", f"{ours['median_ms']:.1f} ms; on one thread {one['median_ms']:.1f} ms"]


def heap(_: Bench) -> Rows:
    printed = output("cargo", "test", "--quiet", "--test", "memory", "--", "--nocapture")
    for size in re.findall(r"(\d+) bytes an actor", printed):
        yield ["Heap for each further actor", f"{size} bytes"]


def peak_mib(bench: Bench, scene: Path, frames: int) -> float:
    process = subprocess.Popen([bench.binary, "bench", scene, "--frames", str(frames)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{scene} did not run")
    return usage.ru_maxrss / 1024


def scale(bench: Bench) -> Rows:
    for actors in (10_000, 100_000, 1_000_000):
        # The prototype counts toward the limit of a million.
        scene = bench.scene(scenes.orbits(actors - 8))
        began = time.perf_counter()
        mib = peak_mib(bench, scene, 1)
        start = (time.perf_counter() - began) * 1e3
        ours = bench.best(scene, 20)
        yield [f"{actors:,}", f"{start:.0f}", f"{ours['update_ms']:.2f}", f"{ours['median_ms']:.1f}", f"{mib:.0f}"]


def general(bench: Bench) -> Rows:
    def row(name: str, scene: Path, count: int, *options: str) -> list[str]:
        ours, one = bench.best(scene, count, *options), bench.best(scene, count, *options, "--threads", "1")
        return [name, *(f"{ms:.2f}" for ms in (ours["median_ms"], ours["update_ms"], one["median_ms"]))]

    for name, text in scenes.crowds(bench.folder, bench.samples).items():
        yield row(name, bench.scene(text), 60)
    for game in edits.GAMES:
        yield row(f"The {game}, as its test plays it", ROOT, 1800, "--input", f"tests/{game}.play")


def hits(bench: Bench) -> Rows:
    few, many = (bench.best(ROOT / f"benches/scenes/hits-{n}.txt", 60)["update_ms"] for n in (10_000, 100_000))
    yield ["Update of 10,000 moving actors with `on hit`", f"{few:.2f} ms"]
    yield ["Of 100,000 at the same density", f"{many:.1f} ms: **{many / few:.1f} ×** that"]


def maps(bench: Bench) -> Rows:
    small, large = (bench.best(scenes.tiled(bench.folder, *size), 300)["median_ms"] for size in ((82, 46), (1000, 1000)))
    yield ["A scrolling 1,000 × 1,000 tile map", f"{large:.2f} ms: **{large / small:.2f} ×** one screen's"]


def outfits(bench: Bench) -> Rows:
    if not bench.samples.is_dir():
        yield ["1,000 dolls in 1,000 outfits", "not measured: it needs `--samples`"]
        return
    scene = bench.scene(scenes.outfits(bench.folder, bench.samples))
    yield ["1,000 dolls in 1,000 outfits", f"{peak_mib(bench, scene, 240):.0f} MiB"]


def solar_system() -> str:
    text = (ROOT / "scenes/solar-system.txt").read_text(encoding="utf-8")
    return text.replace("background = black", f"background = #{engines.BACKGROUND:06x}")


def start(bench: Bench) -> Rows:
    # The others centre their windows by themselves.
    godot = ["godot3", "--audio-driver", "Dummy", "--position", f"{WIDTH // 2 - 250},{HEIGHT // 2 - 200}"]
    commands: dict[str, list[str | Path]] = {
        "Paperstage": [bench.binary, bench.scene(solar_system())],
        "LÖVE": ["love", engines.write(bench.folder / "love", engines.LOVE)],
        "Godot 3": [*godot, "--path", engines.write(bench.folder / "godot", engines.GODOT)],
    }
    corner = (WIDTH // 2 - 245, HEIGHT // 2 + 195)
    with display() as screen:
        for name, command in commands.items():
            times, sizes = [], []
            for _ in range(5):
                began = time.perf_counter()
                with screen.run(command) as program:
                    screen.until(engines.BACKGROUND, *corner)
                    times.append((time.perf_counter() - began) * 1e3)
                    time.sleep(0.2)
                    sizes.append(program.peak_mib())
                screen.until(0, *corner)
            yield [name, f"{statistics.median(times):.0f}", f"{statistics.median(sizes):.0f}"]


def window(bench: Bench) -> Rows:
    with display() as screen:
        with screen.run([bench.binary, bench.scene(re.sub("script.*", "", solar_system()))]) as program:
            time.sleep(1)
            before = program.cpu_seconds()
            time.sleep(4)
            yield ["A still scene", f"{(program.cpu_seconds() - before) / 4:.1%} of one core"]


def sample(bench: Bench, template: str) -> Path:
    if not (game := bench.folder / f"new-{template}").exists():
        output(bench.binary, "new", game, "--template", template)
    return game


def sizes(bench: Bench) -> Rows:
    for template in edits.GAMES:
        game, page, program = sample(bench, template), bench.folder / "page.zip", bench.folder / "program"
        output(bench.binary, "pack", game, "--web", page)
        output(bench.binary, "pack", game, "--exe", "-o", program)
        yield [f"The {template} for the web, zipped", f"{page.stat().st_size / 2**20:.1f} MiB"]
        yield [f"The {template} as an executable", f"{program.stat().st_size / 2**20:.1f} MiB"]


def web_frames(bench: Bench) -> Rows:
    def row(name: str, path: Path, count: int, play: str | None = None) -> list[str]:
        output(bench.binary, "pack", path, "--web", site := bench.folder / "page")
        options = ["--input", str(path / "tests" / play)] if play else []
        native = bench.best(path, count, "--threads", "1", *options)["median_ms"]
        frame, shown = web.frames(site, play, count, bench.rounds)
        return [name, f"{native:.3f}", f"{frame:.3f}", f"**{frame / native:.1f} ×**", f"{shown:.3f}"]

    for game in edits.GAMES:
        yield row(f"The {game}, as its test plays it", sample(bench, game), 1800, f"{game}.play")
    (heavy := bench.folder / "heavy").mkdir()
    output(sys.executable, PEERS / "generate.py", heavy)
    (heavy / "orbits.txt").write_text(scenes.orbits(100_000), encoding="utf-8")
    (heavy / "hits.txt").write_bytes((ROOT / "benches/scenes/hits-10000.txt").read_bytes())
    for name in (*WORKLOADS, "orbits", "hits"):
        yield row(f"`{name}`", heavy / f"{name}.txt", 60)


def against(bench: Bench) -> Rows:
    """This build beside another, in turns, to show what a change costs."""
    if not bench.against:
        return
    other = replace(bench, binary=bench.against)
    output(sys.executable, PEERS / "generate.py", bench.folder)
    cases = {f"`{name}`": bench.folder / f"{name}.txt" for name in WORKLOADS}
    cases["`orbits`"] = bench.scene(scenes.orbits(100_000))
    cases["`hits`"] = ROOT / "benches/scenes/hits-10000.txt"
    cases["A scrolling map"] = scenes.tiled(bench.folder, 1000, 1000)
    runs = {name: (scene, 100, ["--threads", "1"]) for name, scene in cases.items()}
    released = ROOT / "tests/released/0.1.0/games/samples"
    for game in edits.GAMES:
        # The released samples are the ones that both builds can play.
        runs[f"The {game}"] = (released, 1800, ["--threads", "1", "--input", str(released / f"tests/{game}.play")])
    for name, (scene, count, options) in runs.items():
        turns = [[build.frames(scene, count, *options) for build in (bench, other)] for _ in range(bench.rounds)]
        row = [name]
        for field in ("update_ms", "median_ms"):
            ours, theirs = (min(turn[side][field] for turn in turns) for side in (0, 1))
            row.append(f"{ours:.3f} ÷ {theirs:.3f} = **{ours / theirs:.2f}**")
        yield row


RIVALS = "Workload|Paperstage|Fastest peer|Ratio|One thread|Peer on one|Ratio|p99 ÷ median|÷ `memcpy`"
AGAINST_PEER = "Work|Paperstage|Peer|Speed over the peer"
MEASURES = "Measure|Found"
PARTS: dict[str, tuple[str, Callable[[Bench], Rows]]] = {
    **{name: (RIVALS, partial(workload, name)) for name in WORKLOADS},
    "vectors": (RIVALS, vectors),
    "orbits": (MEASURES, orbits),
    "heap": (MEASURES, heap),
    "scale": ("Actors|Load and one frame|Update|Whole frame|Peak MiB", scale),
    "hits": (MEASURES, hits),
    "maps": (MEASURES, maps),
    "outfits": (MEASURES, outfits),
    "general": ("Scene|Whole frame|Its update|On one thread", general),
    "start": ("Engine|Start to first frame|Peak MiB", start),
    "window": (MEASURES, window),
    "sizes": (MEASURES, sizes),
    "web": ("Scene|Desktop, one thread|Web|Ratio|Web, with the copy to the canvas", web_frames),
    "playground": (MEASURES, lambda bench: playground.playground(bench.folder, bench.rounds)),
    "replays": (MEASURES, lambda bench: edits.replays(bench.binary, bench.folder)),
    "saves": (edits.HEADINGS, lambda bench: edits.saves(bench.binary, bench.folder)),
    "large-saves": (edits.HEADINGS, lambda bench: edits.large_saves(bench.binary, bench.folder)),
    "keystrokes": (keystrokes.HEADINGS, lambda bench: keystrokes.keystrokes(bench.binary, bench.folder)),
    "lua": (
        "Work|Paperstage|Lua 5.4|Speed over Lua|LuaJIT|Speed over LuaJIT",
        lambda bench: logic.against_lua(bench.binary, bench.rounds),
    ),
    "cells": (
        "Change|Nanoseconds, among 100|Among 100,000|Growth",
        lambda bench: logic.cells(bench.binary, bench.folder, bench.rounds),
    ),
    "still": (
        "100,000 actors, each with|Tick, over that without|The same while they move",
        lambda bench: logic.still(bench.binary, bench.folder, bench.rounds),
    ),
    "games": (
        "Game, as its test plays it|Ticks|Median update, µs|Mean update, µs",
        lambda bench: logic.games(bench.binary, bench.rounds),
    ),
    "flow": (MEASURES, lambda bench: flow.loops(bench.binary, bench.folder, bench.rounds)),
    "menus": (
        "List|20 rows|10,000 rows|Ratio|Layouts",
        lambda bench: menus.menus(bench.binary, bench.rounds),
    ),
    "questions": (
        "Question|Tick, with 1,000 askers|With 10,000|Growth",
        lambda bench: space.questions(bench.binary, bench.folder, bench.rounds),
    ),
    "near": (AGAINST_PEER, lambda bench: space.near(bench.binary, bench.rounds)),
    "boxes": (AGAINST_PEER, lambda bench: space.boxes(bench.binary, bench.rounds)),
    "digging": (
        "Change|Nanoseconds, on 40 × 40|On 1,000 × 1,000|Growth",
        lambda bench: space.changed_cells(bench.binary, bench.folder, bench.rounds),
    ),
    "survivor": ("Whole frame|Its update|p99|Of a 60 Hz frame", lambda bench: space.survivor(bench.binary, bench.rounds)),
    "texts": (
        "Texts|Changing|Still|Of half a 60 Hz frame",
        lambda bench: texts.texts(bench.binary, bench.rounds),
    ),
    "lights": (
        "Threads|Paperstage|Blend2D|Ratio",
        lambda bench: lights.against_blend2d(bench.binary, bench.folder, bench.rounds),
    ),
    "night": (
        "Threads|Whole frame|p99|Of half a 60 Hz frame",
        lambda bench: lights.night(bench.binary, bench.folder, bench.rounds),
    ),
    "blur": (
        "Radius|Threads|Paperstage, a whole frame|OpenCV, the blur alone|Ratio",
        lambda bench: effects.blur(bench.binary, bench.folder, bench.rounds),
    ),
    "effects": ("Effect|Two threads|One", lambda bench: effects.costs(bench.binary, bench.folder, bench.rounds)),
    "growth": ("Input|Size|At that size|At ten times|Growth", lambda bench: growth.growth(bench.binary, bench.rounds)),
    "limits": ("Limit|Seconds|Peak MiB|Refused", lambda bench: growth.limits(bench.binary, bench.rounds)),
    "tables": (MEASURES, lambda bench: tables.tables(bench.binary, bench.rounds)),
    "against": ("Scene, on one thread|Update, over the other build's|Whole frame", against),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    parser.add_argument("--binary", type=Path, help="time this program, and build none")
    parser.add_argument("--against", type=Path, help="another build of the program, for the part `against`")
    parser.add_argument("--samples", type=Path, default=ROOT.parent / "shared/samples", help="real art, if you have it")
    parser.add_argument("--rounds", type=int, default=3, help="each program's best round counts (default: 3)")
    parser.add_argument("--all-peers", action="store_true", help="time the slow peers too")
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if "against" in options.parts and not options.against:
        parser.error("the part `against` needs --against")
    parts = options.parts or [name for name in PARTS if name != "against" or options.against]
    if not options.binary:
        subprocess.run(["cargo", "build", "--release"], check=True, cwd=ROOT)
    binary, last_heading = (options.binary or ROOT / "target/release/paperstage").resolve(), ""
    with tempfile.TemporaryDirectory() as folder:
        other = options.against.resolve() if options.against else None
        bench = Bench(binary, other, options.samples, Path(folder), options.rounds, options.all_peers)
        for heading, part in (PARTS[name] for name in parts):
            if heading != last_heading:
                print(f"\n| {heading.replace('|', ' | ')} |\n|{'---|' * (heading.count('|') + 1)}")
            last_heading = heading
            for row in part(bench):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
