"""The playground: what it weighs, how soon it shows a game, and how soon that follows a key.

PAPERSTAGE_PLAYGROUND names a folder that `playground/build` has filled. Without it, one is built.
"""

import gzip
import json
import os
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

import web

KEYSTROKES = 40
# The playground fetches these only for an export, or when they are asked for.
LATER = {"player.wasm", "licences.html"}
# Times the playground in a frame of a laptop's size. A marker is added to the first scene, and each keystroke replaces
# the last digit of its colour. A time ends with the browser's frame in which the canvas has that colour.
TIMER = r"""<body style="margin: 0"><script type="module">
const { sample, keystrokes } = %s;
const sleep = (time) => new Promise((done) => setTimeout(done, time));
const afterFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
async function until(isSo) {
  const began = performance.now();
  while (!isSo()) {
    if (performance.now() - began > 60000) throw new Error(`waited in vain for ${isSo}`);
    await afterFrame();
  }
  return performance.now();
}
const found = { keys: [] };
try {
  const began = performance.now();
  const frame = Object.assign(document.createElement("iframe"), { src: `index.html#sample=${sample}`, width: 1366, height: 700 });
  document.body.append(frame);
  const canvas = () => frame.contentDocument?.querySelector("#game")?.contentDocument?.querySelector("canvas");
  found.first = (await until(() => frame.contentDocument?.querySelector("#cover")?.hidden && canvas()?.hasAttribute("width"))) - began;

  const { editor } = await frame.contentWindow.paperstage;
  const blue = () => canvas().getContext("2d").getImageData(2, 2, 1, 1).data[2];
  const marker = "\n[marker]\nfixed = true\ndepth = -1000000\nposition = 0, 0\nsize = 40, 40\ncolor = #0000f0";
  if (keystrokes) {
    editor.dispatch({ changes: { from: editor.state.doc.length, insert: marker } });
    await until(() => blue() === 0xf0);
    editor.focus();
  }
  for (let key = 0; key < keystrokes; key++) {
    const [end, digit] = [editor.state.doc.length, 1 + (key %% 9)];
    editor.dispatch({ selection: { anchor: end - 1, head: end }, scrollIntoView: true });
    // Some pauses are long enough for the check of all scenes to have begun.
    await sleep(80 + ((key * 37) %% 200));
    const pressed = performance.now();
    frame.contentDocument.execCommand("insertText", false, String(digit));
    found.keys.push((await until(() => blue() === 0xf0 + digit)) - pressed);
  }
} catch (error) {
  found.error = String(error);
}
fetch("/", { method: "POST", body: JSON.stringify(found) });
</script>"""


def timed(site: Path, sample: str, keystrokes: int) -> tuple[float, list[float]]:
    """Milliseconds to the first frame with nothing cached, and from each keystroke to its frame."""
    found = web.posted(site, TIMER % json.dumps({"sample": sample, "keystrokes": keystrokes}))
    if "error" in found:
        raise RuntimeError(f"the playground did not play the {sample}: {found['error']}")
    return found["first"], found["keys"]


def playground(folder: Path, rounds: int) -> Iterator[list[str]]:
    site = folder / "playground"
    if built := os.environ.get("PAPERSTAGE_PLAYGROUND"):
        shutil.copytree(built, site)
    else:
        subprocess.run([Path(__file__).resolve().parents[2] / "playground/build", site], check=True)
    mib = {file.name: len(gzip.compress(file.read_bytes(), 6)) / 2**20 for file in site.iterdir()}
    yield ["The playground, gzipped", f"**{sum(size for name, size in mib.items() if name not in LATER):.1f} MiB**"]
    yield ["The player that an export for itch.io then fetches", f"{mib['player.wasm']:.1f} MiB"]
    first = statistics.median(timed(site, "starter", 0)[0] for _ in range(rounds))
    yield ["To its first frame, on loopback with nothing cached", f"**{first / 1000:.2f} s**"]
    for sample in ("starter", "adventure"):
        keys = timed(site, sample, KEYSTROKES)[1]
        median, late = statistics.median(keys), statistics.quantiles(keys, n=20)[-1]
        yield [f"A keystroke to its frame, in the {sample}", f"{median:.0f} ms; **{late:.0f} ms** at the 95th percentile"]
