"""Finds the examples on a page of the manual, and makes the link that opens each in the playground.

An example is what `tests/suite/docs.rs` runs: a block marked `ini`, `toml` or `ron` is a whole scene, and one with
`file=PATH` is also that file of the page's game.
"""

import base64
import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

FENCED = re.compile(r"^```(?P<info>.*)\n(?P<text>(?:.*\n)*?)```$", re.MULTILINE)
# The name of a talk, a function or a named script.
DECLARED = re.compile(r"^(?:== |fn |(?=\w+(?:\(.*\))? =))(\w+)", re.MULTILINE)
ENDINGS = {"ini": "txt", "toml": "toml", "ron": "ron"}


@dataclass(frozen=True)
class Block:
    language: str
    file: str | None
    is_wrong: bool
    text: str
    start: int

    @staticmethod
    def of(found: re.Match[str]) -> "Block":
        language, *words = found["info"].split(" ")
        file = next((word.removeprefix("file=") for word in words if word.startswith("file=")), None)
        return Block(language, file, "error" in words, found["text"], found.start())

    @property
    def scene(self) -> str | None:
        """Where it lies in a game, if it is a scene."""
        if self.language not in ENDINGS:
            return None
        path = self.file or f"scenes/main.{ENDINGS[self.language]}"
        return path if path.startswith("scenes/") and path.rpartition(".")[2] in ENDINGS.values() else None


def files_beside(example: Block, page: list[Block]) -> dict[str, str]:
    """The page's named files: each as it last stood above the example, or else as it first does below."""
    above = [block for block in page if block.start < example.start]
    below = [block for block in page if block.start > example.start]
    return {block.file: block.text for block in below[::-1] + above if block.file and not block.is_wrong}


def is_needed(path: str, contents: str, text: str) -> bool:
    """Whether a text names a file, a script that the file declares, or a folder of levels that holds it."""
    file = PurePosixPath(path)
    names = DECLARED.findall(contents) if path.startswith("scripts/") else [file.stem]
    is_listed = f"levels({file.parent.name})" in text
    return is_listed or any(re.search(rf"\b{re.escape(name)}\b", text) for name in names)


def game_of(scene: str, example: Block, page: list[Block]) -> dict[str, str]:
    """The example, and those of the page's files that it leads to."""
    spare, game = files_beside(example, page), {scene: example.text}
    while True:
        text = "\n".join(game.values())
        more = {path: spare[path] for path in spare if path not in game and is_needed(path, spare[path], text)}
        if not more:
            return game
        game |= more


def run_link(example: Block, page: list[Block]) -> str | None:
    """An address that carries the whole example. Pictures and sounds come from the playground's samples."""
    if not (scene := example.scene):
        return None
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for path, text in sorted(game_of(scene, example, page).items()):
            # An entry with no date keeps the link the same from one build to the next.
            archive.writestr(zipfile.ZipInfo(path), text, zipfile.ZIP_DEFLATED)
    data = base64.urlsafe_b64encode(packed.getvalue()).decode().rstrip("=")
    return f"play/index.html#game={data}&open={quote(scene)}&samples"
