// Loads the game, fits it to the window, and runs its frames. `pack --web` joins these scripts, with this one last.

/** A stage is drawn with no more pixels than this, unless it has more of its own; the browser stretches them. */
const MOST_PIXELS = 2560 * 1440;
/** Milliseconds. While pictures take longer, they are drawn with fewer pixels. */
const SLOW_PICTURE = 12;
/** The smallest module that has a vector instruction. */
const VECTOR_TRIAL = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** The canvas, as large as the window allows. */
class Stage {
  constructor() {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("stage"));
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d", { alpha: false }));
    this.view = { width: 1, height: 1 };
    /** Pixels of the screen for each of the stage. */
    this.fit = 1;
    this.mostPixels = MOST_PIXELS;
    this.slowness = 0;
    this.fingerprint = "";
    this.isBlank = true;
    // A phone that is short of memory may drop the canvas of a page in the background.
    this.canvas.addEventListener("contextrestored", () => (this.isBlank = true));
  }

  /** Pixels of the picture for each of the stage. */
  scale() {
    const most = Math.sqrt(this.mostPixels / (this.view.width * this.view.height));
    // A whole number keeps pixel art even when it is stretched.
    return this.fit <= most ? this.fit : Math.min(this.fit, Math.max(1, Math.floor(most)));
  }

  /** Looked at in each frame, since no event tells of every change: a move to a denser screen has none. */
  arrange() {
    const [{ width, height }, area, density] = [this.view, byId("area"), devicePixelRatio];
    byId("touch").classList.toggle("below", innerHeight > innerWidth);
    const fingerprint = [width, height, area.clientWidth, area.clientHeight, density].join();
    if (fingerprint === this.fingerprint || !area.clientWidth || !area.clientHeight) return;
    this.fingerprint = fingerprint;
    this.fit = Math.min(area.clientWidth / width, area.clientHeight / height) * density;
    const [across, down] = [Math.round(width * this.fit), Math.round(height * this.fit)];
    /** @type {(pixels: number) => string} */
    const length = (pixels) => `${Math.round(pixels) / density}px`;
    Object.assign(this.canvas.style, {
      width: length(across),
      height: length(down),
      left: length((area.clientWidth * density - across) / 2),
      top: length((area.clientHeight * density - down) / 2),
    });
  }

  /**
   * @param {Core} core
   * @param {number} scale
   */
  draw(core, scale) {
    const began = performance.now();
    if (!core.exports.paperstage_draw(scale) && !this.isBlank) return;
    this.show(core);
    this.canvas.style.imageRendering = this.fit >= 2 * scale ? "pixelated" : "auto";
    this.slowness = Math.max(0, this.slowness + (performance.now() - began > SLOW_PICTURE ? 1 : -1));
    if (this.slowness > 30) [this.slowness, this.mostPixels] = [0, 0.6 * this.canvas.width * this.canvas.height];
  }

  /** @param {Core} core */
  show(core) {
    const picture = core.picture();
    if (this.canvas.width !== picture.width || this.canvas.height !== picture.height) {
      Object.assign(this.canvas, { width: picture.width, height: picture.height });
    }
    this.context.putImageData(picture, 0, 0);
    this.isBlank = false;
  }
}

class Page {
  constructor() {
    this.stage = new Stage();
    this.pads = new Pads();
    this.touch = new TouchControls((message) => this.say(message));
    this.name = document.title;
    /** @type {Core | null} */
    this.core = null;
    /** Whether the game goes by the clock and the player. A scripted game does not, nor a game that has broken down. */
    this.isLive = false;
  }

  async start() {
    if (location.protocol === "file:") {
      throw new Refusal(
        "A browser will not play this game from a folder.\n\nUpload the folder to a site such as itch.io, or run\n" +
          "    python3 -m http.server\nin it and open http://localhost:8000",
      );
    }
    if (typeof WebAssembly !== "object" || !WebAssembly.validate(new Uint8Array(VECTOR_TRIAL))) {
      throw new Refusal("This browser lacks WebAssembly with vector instructions.\nChrome 91, Firefox 89 and Safari 16.4 have it.");
    }
    const [player, game] = await download([document.body.dataset.player ?? "", document.body.dataset.game ?? ""]);
    const core = (this.core = await Core.open(player, game, (notice) => this.hear(notice)));
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    core.say({ is: "play", seed, place: location.pathname.replace(/[^/]*$/, "") });
    const speaker = new Speaker(core);
    [this.isLive, this.stage.canvas.hidden, byId("cover").hidden] = [true, false, true];
    this.listen(speaker);
    this.stage.canvas.focus({ preventScroll: true });
    /** @param {number} now */
    const frame = (now) => {
      this.guard(() => this.frame(core, speaker, now));
      if (this.isLive) requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
    // A frame that is scrolled out of sight gets no animation frames, and a slow screen too few.
    setInterval(() => document.hidden || this.guard(() => speaker.feed()), 15);
    return this.tools(core);
  }

  /**
   * @param {Core} core
   * @param {Speaker} speaker
   * @param {number} now
   */
  frame(core, speaker, now) {
    if (this.pads.poll((message) => core.say(message))) {
      this.touch.want(false);
      speaker.unlock();
    }
    core.exports.paperstage_advance(now);
    speaker.feed();
    byId("hint").hidden = document.hasFocus() || this.touch.isWanted || this.pads.seen.size > 0;
    this.stage.arrange();
    this.stage.draw(core, this.stage.scale());
  }

  /** @param {Speaker} speaker */
  listen(speaker) {
    listenToKeys((message) => this.say(message));
    listenToPointer(byId("area"), this.stage.canvas, (message) => this.say(message));
    // Browsers differ in which of these count as the player's consent.
    for (const type of ["keydown", "pointerdown", "pointerup", "touchend", "click"]) {
      addEventListener(type, () => speaker.unlock(), { capture: true });
    }
    addEventListener("keydown", () => this.touch.want(false));
    addEventListener("pointerdown", (event) => {
      this.stage.canvas.focus({ preventScroll: true });
      if (event.pointerType === "touch") this.touch.want(true);
    });
    document.addEventListener("visibilitychange", () => {
      this.say({ is: "wake" });
      if (document.hidden) speaker.hush();
      else speaker.unlock();
    });
    byId("dismiss").addEventListener("click", () => {
      [byId("trouble").hidden, byId("errors").textContent] = [true, ""];
      this.stage.canvas.focus({ preventScroll: true });
    });
  }

  /** @param {Notice} notice */
  hear(notice) {
    switch (notice.is) {
      case "view":
        this.stage.view = notice;
        document.title = notice.title || this.name;
        break;
      case "controls":
        this.touch.lay(notice.controls);
        break;
      case "log":
        console.log(notice.text);
        break;
      case "warning":
        console.warn(notice.text);
        break;
      case "error": {
        console.error(notice.text);
        const shown = byId("errors").textContent ?? "";
        if (shown.length < 4000 && !shown.includes(notice.text)) byId("errors").append(`${notice.text}\n`);
        byId("trouble").hidden = false;
      }
    }
  }

  /** @param {FromPage} message */
  say(message) {
    return this.guard(() => this.core?.say(message));
  }

  /**
   * Does some of a live game's work. After a trap the engine is not called again.
   * @param {() => unknown} work
   */
  guard(work) {
    try {
      return this.isLive ? work() : null;
    } catch (error) {
      return this.giveUp(error);
    }
  }

  /** @param {unknown} error */
  giveUp(error) {
    const stopped = `The game has stopped: ${this.core?.panic || error}\n\nReload the page to start it again.`;
    const text = error instanceof Refusal ? error.message : stopped;
    console.error(text);
    [this.isLive, byId("cover").hidden, byId("progress").hidden] = [false, false, true];
    byId("refusal").textContent = text;
    return null;
  }

  /**
   * What `await paperstage` gives in the browser's console, for tests and benchmarks.
   * @param {Core} core
   */
  tools(core) {
    /** @param {string} [input] */
    const rehearse = (input) => {
      core.say({ is: "rehearse", input });
      this.isLive = false;
      this.stage.arrange();
      this.stage.draw(core, 1);
    };
    return {
      state: () => JSON.parse(String(core.say({ is: "state" }))),
      rehearse,
      /** @param {string} input */
      test: (input) => {
        rehearse(input);
        const verdict = core.say({ is: "test" });
        this.stage.draw(core, 1);
        return verdict;
      },
      /** One tick and its picture, with the milliseconds that the frame took and that the canvas then took. */
      step: () => {
        const began = performance.now();
        core.exports.paperstage_tick();
        const hasChanged = core.exports.paperstage_draw(1);
        const drawn = performance.now();
        if (hasChanged) this.stage.show(core);
        return { frame: drawn - began, canvas: performance.now() - drawn };
      },
    };
  }
}

/**
 * Each file is given as `NAME?VERSION SIZE`, so that no cache serves an old one, and one that is cut short is noticed.
 * @param {string[]} files
 */
function download(files) {
  const progress = /** @type {HTMLProgressElement} */ (byId("progress"));
  const parts = files.map((file) => file.split(" ")).map(([address, size]) => ({ address, size: Number(size) }));
  progress.max = parts.reduce((sum, { size }) => sum + size, 0);
  /** @param {{ address: string, size: number }} part */
  const fetchWhole = async ({ address, size }) => {
    const bytes = new Uint8Array(size);
    try {
      const response = await fetch(address);
      if (!response.ok || !response.body) throw new Error(`the server answers ${response.status}`);
      let got = 0;
      for (const reader = response.body.getReader(); got <= size; ) {
        const { value } = await reader.read();
        if (!value) break;
        if (got + value.length <= size) bytes.set(value, got);
        got += value.length;
        progress.value += value.length;
      }
      if (got !== size) throw new Error("it is not the file that was packed with this page");
      return bytes;
    } catch (error) {
      const [name, why] = [address.split("?")[0], error instanceof Error ? error.message : error];
      throw new Refusal(`Cannot load ${name}: ${why}.\n\nReload the page. If it is your game, upload all of its files again.`);
    }
  };
  return Promise.all(parts.map(fetchWhole));
}

{
  const page = new Page();
  Object.assign(window, { paperstage: page.start().catch((error) => page.giveUp(error)) });
}
