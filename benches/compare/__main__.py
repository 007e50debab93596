"""Print the tables of docs/performance.md: python3 benches/compare PEERS [PART...]

PEERS is the folder of rival renderers, with its `run` and `generate.py`. Run nothing else meanwhile.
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
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
import edits
import engines
import scenes
import web
from display import HEIGHT, WIDTH, display

ROOT = Path(__file__).resolve().parents[2]
BLITTERS = "blend2d,blend2d-mt,sdl3,sdl2,pixman"
SHADERS = "blend2d,blend2d-mt,vello,vello-mt"
# Each workload's target, and the peers that come near the fastest on it.
WORKLOADS = {
    "sprites": (2, BLITTERS),
    "translucent": (1.5, BLITTERS),
    "rotated": (5, SHADERS),
    "dolls": (4, BLITTERS),
    "circles": (5, SHADERS),
}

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
    peers: Path
    folder: Path
    rounds: int
    all_peers: bool

    def scene(self, text: str) -> Path:
        (path := self.folder / "scene.txt").write_text(text, encoding="utf-8")
        return path

    def frames(self, scene: Path, count: int, *options: str) -> Record:
        return dict(json.loads(output(self.binary, "bench", scene, "--frames", str(count), *options)))

    def best(self, scene: Path, count: int, *options: str) -> Record:
        return fastest([self.frames(scene, count, *options) for _ in range(self.rounds)])


def workload(name: str, bench: Bench) -> Rows:
    target, contenders = WORKLOADS[name]
    if not (scene := bench.folder / f"{name}.txt").exists():
        output(sys.executable, bench.peers / "generate.py", bench.folder)
    chosen = [] if bench.all_peers else ["--peers", f"{contenders},memcpy"]
    shared, alone, lines = [], [], []
    for _ in range(bench.rounds):
        shared.append(bench.frames(scene, 200))
        alone.append(bench.frames(scene, 200, "--threads", "1"))
        lines += output(sys.executable, bench.peers / "run", name, "--frames", "20", *chosen).splitlines()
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
        f"{target} ×",
        f"{one:.2f}",
        f"{lone['median_ms']:.2f} {lone['peer']}",
        f"{lone['median_ms'] / one:.1f} ×",
        f"{ours['p99_ms'] / ms:.1f}",
        f"{ms / floor:.1f}",
    ]


def orbits(bench: Bench) -> Rows:
    love = min(float(output("love", bench.peers / "src/love").split()[-1]) for _ in range(bench.rounds))
    scene = bench.scene(scenes.orbits(100_000))
    ours, one = bench.best(scene, 120), bench.best(scene, 120, "--threads", "1")
    update = ours["update_ms"]
    yield ["Update", f"{update:.2f} ms; LÖVE {love:.2f} ms: **{love / update:.1f} ×**", "4 ×"]
    yield ["Whole frame", f"{ours['median_ms']:.1f} ms; on one thread {one['median_ms']:.1f} ms", "16.7 ms"]


def heap(_: Bench) -> Rows:
    printed = output("cargo", "test", "--quiet", "--test", "memory", "--", "--nocapture")
    for size in re.findall(r"(\d+) bytes an actor", printed):
        yield ["Heap for each further actor", f"{size} bytes", "400 bytes"]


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

    for name, text in scenes.crowds(bench.folder, bench.peers.parent / "samples").items():
        yield row(name, bench.scene(text), 60)
    for game in edits.GAMES:
        yield row(f"The {game}, as its test plays it", ROOT, 1800, "--input", f"tests/{game}.play")


def hits(bench: Bench) -> Rows:
    few, many = (bench.best(ROOT / f"benches/scenes/hits-{n}.txt", 60)["update_ms"] for n in (10_000, 100_000))
    yield ["Update of 10,000 moving actors with `on hit`", f"{few:.2f} ms", "4.17 ms"]
    yield ["Of 100,000 at the same density", f"{many:.1f} ms: **{many / few:.1f} ×** that", "13 ×"]


def maps(bench: Bench) -> Rows:
    small, large = (bench.best(scenes.tiled(bench.folder, *size), 300)["median_ms"] for size in ((82, 46), (1000, 1000)))
    yield ["A scrolling 1,000 × 1,000 tile map", f"{large:.2f} ms: **{large / small:.2f} ×** one screen's", "1.2 ×"]


def outfits(bench: Bench) -> Rows:
    scene = bench.scene(scenes.outfits(bench.folder, bench.peers.parent / "samples"))
    yield ["1,000 dolls in 1,000 outfits", f"{peak_mib(bench, scene, 240):.0f} MiB", "100 MiB"]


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
            yield ["A still scene", f"{(program.cpu_seconds() - before) / 4:.1%} of one core", "2%"]


def sample(bench: Bench, template: str) -> Path:
    if not (game := bench.folder / f"new-{template}").exists():
        output(bench.binary, "new", game, "--template", template)
    return game


def sizes(bench: Bench) -> Rows:
    for template in edits.GAMES:
        game, page, program = sample(bench, template), bench.folder / "page.zip", bench.folder / "program"
        output(bench.binary, "pack", game, "--web", page)
        output(bench.binary, "pack", game, "--exe", "-o", program)
        yield [f"The {template} for the web, zipped", f"{page.stat().st_size / 2**20:.1f} MiB", "8 MiB"]
        yield [f"The {template} as an executable", f"{program.stat().st_size / 2**20:.1f} MiB", "25 MiB"]


def web_frames(bench: Bench) -> Rows:
    def row(name: str, path: Path, count: int, play: str | None = None) -> list[str]:
        output(bench.binary, "pack", path, "--web", site := bench.folder / "page")
        options = ["--input", str(path / "tests" / play)] if play else []
        native = bench.best(path, count, "--threads", "1", *options)["median_ms"]
        frame, shown = web.frames(site, play, count, bench.rounds)
        return [name, f"{native:.3f}", f"{frame:.3f}", f"**{frame / native:.1f} ×**", "3 ×", f"{shown:.3f}"]

    for game in edits.GAMES:
        yield row(f"The {game}, as its test plays it", sample(bench, game), 1800, f"{game}.play")
    (heavy := bench.folder / "heavy").mkdir()
    output(sys.executable, bench.peers / "generate.py", heavy)
    (heavy / "orbits.txt").write_text(scenes.orbits(100_000), encoding="utf-8")
    (heavy / "hits.txt").write_bytes((ROOT / "benches/scenes/hits-10000.txt").read_bytes())
    for name in (*WORKLOADS, "orbits", "hits"):
        yield row(f"`{name}`", heavy / f"{name}.txt", 60)


RIVALS = "Workload|Paperstage|Fastest peer|Ratio|Target|One thread|Peer on one|Ratio|p99 ÷ median|÷ `memcpy`"
TARGETS = "Measure|Found|Target"
PARTS: dict[str, tuple[str, Callable[[Bench], Rows]]] = {
    **{name: (RIVALS, partial(workload, name)) for name in WORKLOADS},
    "orbits": (TARGETS, orbits),
    "heap": (TARGETS, heap),
    "scale": ("Actors|Load and one frame|Update|Whole frame|Peak MiB", scale),
    "hits": (TARGETS, hits),
    "maps": (TARGETS, maps),
    "outfits": (TARGETS, outfits),
    "general": ("Scene|Whole frame|Its update|On one thread", general),
    "start": ("Engine|Start to first frame|Peak MiB", start),
    "window": (TARGETS, window),
    "sizes": (TARGETS, sizes),
    "web": ("Scene|Desktop, one thread|Web|Ratio|Target|Web, with the copy to the canvas", web_frames),
    "replays": (TARGETS, lambda bench: edits.replays(bench.binary, bench.folder)),
    "saves": ("Scene|Median|95th percentile|Target|Frames dropped", lambda bench: edits.saves(bench.binary, bench.folder)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    parser.add_argument("--binary", type=Path, help="time this program, and build none")
    parser.add_argument("--rounds", type=int, default=3, help="each program's best round counts (default: 3)")
    parser.add_argument("--all-peers", action="store_true", help="time the slow peers too")
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if not options.binary:
        subprocess.run(["cargo", "build", "--release"], check=True, cwd=ROOT)
    binary, last_heading = (options.binary or ROOT / "target/release/paperstage").resolve(), ""
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(binary, options.peers.resolve(), Path(folder), options.rounds, options.all_peers)
        for heading, part in (PARTS[name] for name in options.parts or PARTS):
            if heading != last_heading:
                print(f"\n| {heading.replace('|', ' | ')} |\n|{'---|' * (heading.count('|') + 1)}")
            last_heading = heading
            for row in part(bench):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
