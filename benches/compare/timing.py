"""Runs `paperstage bench`."""

import json
import subprocess
from pathlib import Path
from typing import Any


def timed(binary: Path, scene: Path, frames: int, *options: str) -> dict[str, Any]:
    """The figures that it prints. A script that has stopped costs nothing, so an error in one ends the run."""
    command = [str(binary), "bench", str(scene), "--frames", str(frames), *options]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode or "error" in result.stderr:
        raise RuntimeError(result.stderr)
    return dict(json.loads(result.stdout))
