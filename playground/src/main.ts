// Starts the playground.

import { App } from "./app";
import { Checker } from "./checker";
import { Samples } from "./samples";
import { nameElements } from "./words";

async function start() {
  checkBrowser();
  const { engine = "", samples = "", worker = "" } = document.body.dataset;
  const [bytes, library, script] = await download([engine, samples, worker]);
  const checker = new Checker(script);
  const module = await WebAssembly.compile(bytes);
  await checker.call("start", module);
  const app = new App(module, checker, new Samples(library, checker));
  await app.start();
  suspectCache(false);
  byId("cover").hidden = true;
  // What `await paperstage` gives in the browser's console, for tests and benchmarks.
  return {
    state: () => (app.game.status && app.game.tools?.state()) ?? null,
    status: () => app.game.status,
    files: () => Object.fromEntries(app.work.files),
    editor: app.editor.view,
  };
}

function giveUp(error: unknown) {
  console.error(error);
  suspectCache(true);
  showOnCover(error instanceof Failure ? error.word : "notStarted", error instanceof Error ? error.message : String(error));
  byId("progress").hidden = true;
  return null;
}

/** Dragging the line between the text and the game shares the room between them. */
function listenToDivider() {
  const divider = byId("divider");
  divider.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  });
  divider.addEventListener("pointermove", (event) => {
    const share = Math.min(Math.max(event.clientX / innerWidth, 0.25), 0.8);
    if (divider.hasPointerCapture(event.pointerId)) document.body.style.setProperty("--split", `${100 * share}%`);
  });
}

nameElements();
listenToDivider();
byId("retry").addEventListener("click", () => location.reload());
Object.assign(window, { paperstage: start().catch(giveUp) });
