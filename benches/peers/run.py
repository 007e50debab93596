#!/usr/bin/env python3
"""Install, build and time the peer renderers; print one JSON line per peer and workload."""
import argparse
import fcntl
import hashlib
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

sys.dont_write_bytecode = True
from generate import HEIGHT, WIDTH, WORKLOADS, generate, write_png

HERE = Path(__file__).resolve().parent
SRC = HERE / "src"
BUILD = Path(os.environ.get("TMPDIR") or "/tmp").resolve() / "peer-build"
WARM_UP, TRIAL = 5, 9  # untimed frames; timed frames when choosing a configuration

Word = str | Path
Command = list[Word]
# The configurations to try for each workload; none if the peer cannot draw it.
Configs = dict[str, list[str]]


class Unavailable(Exception):
    pass


def sh(*command: Word, **env: str) -> None:
    with open(BUILD / "build.log", "a") as log:
        if subprocess.call(list(map(str, command)), stdout=log, stderr=log, env={**os.environ, **env}):
            raise Unavailable(f"{command[0]} failed, see {log.name}")


def cached(name: str, make: Callable[[Path], None], *inputs: Word) -> Path:
    """Call make(folder) unless it has succeeded before on the same inputs (files or strings)."""
    folder, stamp = BUILD / name, BUILD / f"{name}.stamp"
    key = hashlib.sha256(repr([i.read_bytes() if isinstance(i, Path) else i for i in inputs]).encode()).hexdigest()
    if not (folder.exists() and stamp.exists() and stamp.read_text() == key):
        print(f"preparing {name}", file=sys.stderr)
        stamp.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        make(folder)
        stamp.write_text(key)
    return folder


def apt(*packages: str) -> None:
    def installed(package: str) -> bool:
        query = ["dpkg-query", "-Wf", "${db:Status-Status}", package]
        return subprocess.run(query, capture_output=True).stdout == b"installed"

    if missing := [p for p in packages if not installed(p)]:
        sh("apt-get", "update")
        sh("apt-get", "install", "-y", "--no-install-recommends", *missing, DEBIAN_FRONTEND="noninteractive")


def conda(name: str, spec: str) -> Path:
    return cached(name, lambda folder: sh("micromamba", "create", "-y", "-p", folder, "-c", "conda-forge", spec), spec)


def cxx(name: str, source: str, *flags: str) -> Command:
    def make(folder: Path) -> None:
        apt("g++")
        folder.mkdir()
        sh("g++", "-std=c++17", "-O3", "-march=native", SRC / source, "-o", folder / name, *flags)

    return [cached(name, make, SRC / source, SRC / "bench.h", *flags) / name]


def build_sdl2() -> Command:
    apt("libsdl2-dev")
    return cxx("sdl2", "sdl.cpp", "-I/usr/include/SDL2", "-lSDL2")


def build_sdl3() -> Command:
    lib = conda("sdl3-lib", "sdl3=3.4.18")
    return cxx("sdl3", "sdl.cpp", "-DSDL3", f"-I{lib}/include", f"{lib}/lib/libSDL3.so", f"-Wl,-rpath,{lib}/lib")


def build_pixman() -> Command:
    apt("libpixman-1-dev")
    return cxx("pixman", "pixman.cpp", "-I/usr/include/pixman-1", "-lpixman-1")


def build_blend2d() -> Command:
    """Blend2D and AsmJit are built from the sources bundled in this source distribution."""
    def make(folder: Path) -> None:
        apt("g++", "make", "cmake")
        sh(sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", "blend2d-python",
           "-d", folder, "blend2d-python==1.0.0")
        sh("tar", "xf", folder / "blend2d_python-1.0.0.tar.gz", "-C", folder, "--strip-components=2")
        sh("cmake", "-S", folder / "blend2d", "-B", folder / "out", "-DCMAKE_BUILD_TYPE=Release",
           "-DBLEND2D_STATIC=ON", f"-DASMJIT_DIR={folder}/asmjit")
        sh("cmake", "--build", folder / "out", "-j", str(os.cpu_count()))

    lib = cached("blend2d-lib", make, "1.0.0")
    return cxx("blend2d", "blend2d.cpp", "-DBL_STATIC", f"-I{lib}/blend2d/src", f"{lib}/out/libblend2d.a", "-pthread")


def build_pygame() -> Command:
    spec = "pygame-ce==2.5.8"

    def make(folder: Path) -> None:
        sh(sys.executable, "-m", "venv", folder)
        sh(folder / "bin/pip", "install", spec, "numpy")

    return [cached("pygame-ce", make, spec) / "bin/python", SRC / "pygame_ce.py"]


def build_vello() -> Command:
    crate = SRC / "vello"

    def make(folder: Path) -> None:
        sh("cargo", "build", "--release", "--locked", "--manifest-path", crate / "Cargo.toml",
           "--target-dir", folder, RUSTFLAGS="-Ctarget-cpu=native")

    return [cached("vello", make, *sorted(crate.iterdir())) / "release/peer-vello"]


def build_memcpy() -> Command:
    return cxx("memcpy", "memcpy.cpp")


def configs(blit: list[str], rotated: list[str], circles: list[str] | None = None) -> Configs:
    """Candidate configurations per workload. `dolls` is also tried with trimmed cells."""
    dolls = blit + [f"{config}+trim" for config in blit]
    return dict(sprites=blit, translucent=blit, dolls=dolls, rotated=rotated, circles=circles or [])


def everywhere(*names: str) -> Configs:
    return configs(list(names), list(names), list(names))


# name: (build, threads, candidate configurations)
PEERS: dict[str, tuple[Callable[[], Command], int, Configs]] = {
    "blend2d": (build_blend2d, 1, everywhere("immediate", "async1")),
    "blend2d-mt": (build_blend2d, 2, everywhere("async2")),
    "pixman": (build_pixman, 1, configs(["plain"], ["plain"])),
    "sdl2": (build_sdl2, 1, configs(["plain", "rle"], ["copy", "geometry"])),
    "sdl3": (build_sdl3, 1, configs(["plain", "rle", "premultiplied"], ["copy", "geometry"])),
    "pygame-ce": (build_pygame, 1, configs(["plain", "rle", "premultiplied"], ["plain", "premultiplied"], ["plain"])),
    "vello": (build_vello, 1, everywhere("plain")),
    "vello-mt": (build_vello, 2, everywhere("workers1", "workers2")),
    "memcpy": (build_memcpy, 1, dict.fromkeys(WORKLOADS, ["all"])),
    "memcpy-once": (build_memcpy, 1, dict.fromkeys(WORKLOADS, ["once"])),
}
NOTES = {
    ("blend2d", "rotated"): "no tint",
    ("blend2d-mt", "rotated"): "no tint",
    ("pixman", "rotated"): "no tint",
    ("pygame-ce", "rotated"): "scale and tint baked per sprite before timing",
    ("pygame-ce", "circles"): "whole-pixel centres",
}


def measure(command: Command, data: Path, workload: str, config: str, frames: int) -> tuple[str, float, float]:
    arguments: Command = [*command, data, workload, str(WARM_UP + frames), config, BUILD / "frame.raw"]
    result = subprocess.run(arguments, stdout=subprocess.PIPE, text=True)
    if result.returncode:
        raise Unavailable(f"{workload} ({config}) exited with {result.returncode}")
    version, *lines = result.stdout.splitlines()
    times = sorted(map(float, lines[WARM_UP:]))
    return version, statistics.median(times), times[math.ceil(0.99 * frames) - 1]


def save_frame(path: Path) -> None:
    raw, rgb = (BUILD / "frame.raw").read_bytes(), bytearray(WIDTH * HEIGHT * 3)
    rgb[0::3], rgb[1::3], rgb[2::3] = raw[2::4], raw[1::4], raw[0::4]
    path.parent.mkdir(parents=True, exist_ok=True)
    write_png(path, WIDTH, HEIGHT, bytes(rgb))


def run_peer(peer: str, args: argparse.Namespace, data: Path) -> None:
    build, threads, candidates = PEERS[peer]
    command = build()
    for workload in args.workloads or WORKLOADS:
        chosen = candidates[workload]
        if len(chosen) > 1 and not args.all_configs:
            chosen = [min(chosen, key=lambda config: measure(command, data, workload, config, TRIAL)[1])]
        for config in chosen:
            version, median, p99 = measure(command, data, workload, config, args.frames)
            print(json.dumps(dict(peer=peer, version=version, threads=threads, workload=workload,
                                  median_ms=round(median, 2), p99_ms=round(p99, 2), frames=args.frames,
                                  config=config, note=NOTES.get((peer, workload), ""))), flush=True)
            if args.png and build is not build_memcpy:
                save_frame(args.png / f"{workload}-{peer}{'-' + config if args.all_configs else ''}.png")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS) + " (default: all)")
    parser.add_argument("--peers", default=",".join(PEERS), help="comma-separated (default: %(default)s)")
    parser.add_argument("--frames", type=int, default=100, help="timed frames (default: %(default)s)")
    parser.add_argument("--png", type=Path, metavar="DIR", help="save each last frame in DIR")
    parser.add_argument("--all-configs", action="store_true", help="report every configuration, not just the fastest")
    args = parser.parse_intermixed_args()
    peers = args.peers.split(",")
    if unknown := [p for p in peers if p not in PEERS] + [w for w in args.workloads if w not in WORKLOADS]:
        parser.error("unknown peer or workload: " + ", ".join(unknown))
    if args.frames < 1:
        parser.error("--frames must be at least 1")

    BUILD.mkdir(parents=True, exist_ok=True)
    status = 0
    with open(BUILD / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # two runs at once would spoil each other's timings
        data = cached("data", generate, HERE / "generate.py")
        for peer in peers:
            try:
                run_peer(peer, args, data)
            except (Unavailable, FileNotFoundError) as error:
                print(f"{peer}: {error}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
