"""How soon the language server answers a keystroke, in the adventure grown to 200 scenes."""

import json
import queue
import shutil
import subprocess
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from display import PATIENCE, Program

ROOT = Path(__file__).resolve().parents[2]
HEADINGS = "Keystroke|Median|95th percentile|Until all scenes are checked"
SCENES = 200
PEOPLE = 3
KEYSTROKES = 40
# The seconds between keystrokes. In the longer pauses the server has begun on the other scenes.
PAUSES = (0.06, 0.12, 0.09, 0.26)
PERSON = """
[game.person{person}]
from = talker
position = {x}, 120
var.role = "mei"
on message(greeting) = meet_{scene}_{person}
"""
DOOR = """
[game.exit]
position = 200, 60
size = 16
on hit(hero) = go(place{next}, fade=0.3s)
"""
TALK = """== meet_{scene}_{person}
Stranger: You have come a long way, {{hero_name}}. This is stop {scene} on the road.
* What do you sell?
    Stranger: A bun costs {{items.bun.price}} coins, and you have {{coins}}.
* Here, take this. (if coins > {person})
    > set(coins -= {person})

"""
# Each file is typed in at the end of the last line that has these words. The typing spoils a name there.
TYPED = {
    "In a scene": ("scenes/adventure/place100.txt", "= meet_100_1"),
    "In a file that all scenes include": ("scenes/adventure/screen.txt", "zoom = 2"),
    "In a talk": ("scripts/places.talk", "> set(coins -= 2)\n\n== meet_101_0"),
}

Json = dict[str, Any]


def write_game(folder: Path) -> None:
    """Each place has the village's map and people, with its includes, tables and translations, and more of its own."""
    for part in ("assets", "scripts", "scenes/adventure", "scenes/parts"):
        shutil.copytree(ROOT / part, folder / part)
    village, talks = (folder / "scenes/adventure/village.txt").read_text(encoding="utf-8"), ""
    for scene in range(SCENES):
        people = "".join(PERSON.format(scene=scene, person=n, x=40 * n) for n in range(PEOPLE))
        text = village + people + DOOR.format(next=(scene + 1) % SCENES)
        (folder / f"scenes/adventure/place{scene}.txt").write_text(text, encoding="utf-8")
        talks += "".join(TALK.format(scene=scene, person=n) for n in range(PEOPLE))
    (folder / "scripts/places.talk").write_text(talks, encoding="utf-8")


class Editor:
    """Just enough of a client to type, and to hear diagnostics."""

    def __init__(self, to_server: IO[bytes], from_server: IO[bytes]) -> None:
        self.to_server, self.version = to_server, 0
        self.heard: queue.Queue[Json] = queue.Queue()
        threading.Thread(target=self.listen, args=[from_server], daemon=True).start()
        capabilities = {"textDocument": {"publishDiagnostics": {"versionSupport": True}}}
        self.send("initialize", {"capabilities": capabilities}, id=0)

    def listen(self, stream: IO[bytes]) -> None:
        while header := stream.readline():
            stream.readline()
            self.heard.put(json.loads(stream.read(int(header.split()[1]))))

    def send(self, method: str, params: Json, **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.to_server.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.to_server.flush()

    def tell(self, what: str, path: Path, document: Json, **params: list[Json]) -> tuple[float, list[Json]]:
        """The milliseconds until a file's new version has its diagnostics, and those."""
        self.version += 1
        document, began = {"uri": path.as_uri(), "version": self.version, **document}, time.perf_counter()
        self.send(f"textDocument/{what}", {"textDocument": document, **params})
        while True:
            said = self.heard.get(timeout=5 * PATIENCE).get("params", {})
            if (said.get("uri"), said.get("version")) == (path.as_uri(), self.version):
                return (time.perf_counter() - began) * 1e3, said["diagnostics"]

    def open(self, path: Path) -> float:
        return self.tell("didOpen", path, {"languageId": "", "text": path.read_text(encoding="utf-8")})[0]

    def type(self, path: Path, after: str) -> list[float]:
        """Types a letter and deletes it, over and over. The error must come and go with it."""
        text = path.read_text(encoding="utf-8")
        lines = text[: text.rindex(after) + len(after.split("\n")[0])].split("\n")
        start, end = ({"line": len(lines) - 1, "character": len(lines[-1]) + n} for n in (0, 1))
        changes = [{"range": {"start": start, "end": start}, "text": "q"}, {"range": {"start": start, "end": end}, "text": ""}]
        times = []
        for stroke in range(KEYSTROKES):
            time.sleep(PAUSES[stroke // 2 % len(PAUSES)])
            milliseconds, found = self.tell("didChange", path, {}, contentChanges=[changes[stroke % 2]])
            if any(it["range"]["start"]["line"] == start["line"] for it in found) != (stroke % 2 == 0):
                raise RuntimeError(f"keystroke {stroke} in {path.name} gave {found}")
            times.append(milliseconds)
        return sorted(times)


def seconds_until_idle(server: Program) -> float:
    began, used = time.perf_counter(), -1.0
    while used != (used := server.cpu_seconds()):
        time.sleep(0.3)
    return time.perf_counter() - began - 0.3


def keystrokes(binary: Path, folder: Path) -> Iterator[list[str]]:
    write_game(game := folder / "many-scenes")
    with subprocess.Popen([binary, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        editor, server = Editor(process.stdin, process.stdout), Program(process.pid)
        try:
            first = editor.open(game / "scenes/adventure/main.txt")
            for name, (path, after) in TYPED.items():
                editor.open(game / path)
                times = editor.type(game / path, after)
                rest = seconds_until_idle(server)
                yield [name, f"{times[KEYSTROKES // 2]:.0f}", f"{times[KEYSTROKES * 95 // 100 - 1]:.0f}", f"{rest:.1f} s"]
            yield [f"Opening the first file; the peak is {server.peak_mib():.0f} MiB", "", "", f"{first / 1e3:.1f} s"]
        finally:
            process.kill()
