"""What a packed game weighs, and the web player's frames in headless Chromium."""

import json
import os
import queue
import shutil
import subprocess
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

PATIENCE = 900
FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
# Plays the page beside it, and posts each round's medians. The first round is for the browser to compile in.
TIMER = """<iframe src="index.html" onload="time(this.contentWindow, %s)"></iframe><script>
const median = (times) => times.sort((a, b) => a - b)[(times.length - 1) >> 1];
async function time(page, { input, frames, rounds }) {
  const found = [];
  try {
    const game = await page.paperstage;
    for (let round = 0; round <= rounds; round++) {
      game.rehearse(input ?? undefined);
      const steps = Array.from({ length: frames }, game.step);
      found.push({ frame: median(steps.map((it) => it.frame)), shown: median(steps.map((it) => it.frame + it.canvas)) });
      await new Promise((done) => setTimeout(done, 500));
    }
  } finally {
    fetch("/", { method: "POST", body: JSON.stringify(found.slice(1)) });
  }
}
</script>"""


class Handler(SimpleHTTPRequestHandler):
    posts: queue.Queue[bytes] = queue.Queue()

    def end_headers(self) -> None:
        # Without these a browser rounds its clock to a tenth of a millisecond.
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()

    def do_POST(self) -> None:
        self.posts.put(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(204)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def posted(site: Path, timer: str) -> Any:
    """Opens a page in this folder, in a browser that has seen no other, and gives the JSON that the page posts."""
    (site / "timer.html").write_text(timer, encoding="utf-8")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(site)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    profile = tempfile.mkdtemp()
    command = [os.environ.get("CHROMIUM", "chromium"), *FLAGS.split(), f"--user-data-dir={profile}"]
    command += ["--window-size=1400,900"]
    command += ["--no-sandbox"] * (os.geteuid() == 0) + [f"http://127.0.0.1:{server.server_port}/timer.html"]
    with server, subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as browser:
        try:
            found = json.loads(Handler.posts.get(timeout=PATIENCE))
        finally:
            browser.terminate()
            server.shutdown()
    shutil.rmtree(profile, ignore_errors=True)
    return found


def frames(site: Path, play: str | None, count: int, rounds: int) -> tuple[float, float]:
    """The best round's median frame in milliseconds, without and with the copy to the canvas."""
    plan = json.dumps({"input": play, "frames": count, "rounds": rounds}).replace('"', "&quot;")
    found = posted(site, TIMER % plan)
    if len(found) < rounds:
        raise RuntimeError(f"{site} did not play")
    return min(each["frame"] for each in found), min(each["shown"] for each in found)
