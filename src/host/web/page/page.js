// Starts the game and runs its frames. The playground's frame is a kind of this page.

/** The smallest module that has a vector instruction. */
const VECTOR_TRIAL = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

/** Fails, with words for the player, where no game can be played. */
function checkBrowser() {
  if (location.protocol === "file:") {
    const help = "Upload the folder to a site such as itch.io, or run\n    python3 -m http.server\nin it and open http://localhost:8000";
    throw new Failure("inFolder", help);
  }
  if (typeof WebAssembly !== "object" || !WebAssembly.validate(new Uint8Array(VECTOR_TRIAL))) {
    throw new Failure("oldBrowser", "It lacks WebAssembly with vector instructions.\nChrome 91, Firefox 89 and Safari 16.4 have it.");
  }
}

class Page {
  constructor() {
    nameParts();
    /** @type {Say} */
    const say = (message) => this.say(message);
    this.notices = new Notices();
    this.saves = new Saves(this.notices, say, () => this.guard(() => this.play()));
    this.stage = new Stage();
    this.layout = new Layout();
    this.pads = new Pads(this.notices);
    this.touch = new TouchControls(say);
    this.typing = new TextInput(say, this.stage.canvas);
    this.fullScreen = new FullScreen(say);
    this.name = document.title;
    /** @type {Core | null} */
    this.core = null;
    /** @type {Speaker | null} */
    this.speaker = null;
    /** Whether the game has ended itself, which the page shows once the engine has returned. */
    this.hasQuit = false;
    /** @type {{ field: Field | null, isHeard: boolean }} */
    this.wanted = { field: null, isHeard: false };
    /** Whether the game goes by the clock and the player. A scripted game does not, nor a game that has broken down. */
    this.isLive = false;
    byId("retry").addEventListener("click", () => location.reload());
  }

  async start() {
    checkBrowser();
    const core = await this.open();
    this.play();
    suspectCache(false);
    const speaker = new Speaker(core);
    [this.isLive, this.stage.canvas.hidden, byId("cover").hidden] = [true, false, true];
    this.speaker = speaker;
    setUpToolbar(speaker, this.saves);
    this.listen(speaker);
    this.keepFocus();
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

  /** Starts the engine, and gives it the game's files. */
  async open() {
    const stored = storedLevels();
    const [player, game] = await download([document.body.dataset.player ?? "", document.body.dataset.game ?? ""]);
    const core = await this.startEngine(await WebAssembly.compile(player));
    core.say({ is: "open" }, game);
    const levels = new LevelPacks(core, this.notices, (work) => this.guard(work), () => this.guard(() => this.play()));
    await levels.restore(await stored);
    this.saves.moreChoices = () => levels.choices();
    return core;
  }

  /** @param {WebAssembly.Module} module */
  async startEngine(module) {
    return (this.core = await Core.open(module, (notice) => this.hear(notice), this.saves.storage));
  }

  /** Begins the game, with the saves that are stored now. */
  play() {
    this.saves.storage.catchUp();
    this.pads.seen.clear();
    this.begin(crypto.getRandomValues(new Uint32Array(1))[0]);
    if (this.fullScreen.isOn()) this.fullScreen.report();
  }

  /** @param {number} seed */
  begin(seed) {
    this.core?.say({ is: "play", seed, place: placeOfPage() });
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
    this.typing.want(this.wanted.field, this.wanted.isHeard);
    this.touch.update(now);
    byId("hint").hidden = document.hasFocus() || this.touch.isWanted || this.pads.seen.size > 0;
    this.arrange();
    this.stage.draw(core, this.stage.scale());
    if (this.hasQuit) this.end();
  }

  /** A page cannot close itself, so it falls silent and offers to start again. */
  end() {
    this.isLive = false;
    this.speaker?.hush();
    this.typing.want(null, false);
    this.fullScreen.set(false);
    byId("refusal").replaceChildren(element("p", words("ended")));
    byId("retry").textContent = words("playAgain");
    [byId("cover").hidden, byId("retry").hidden, byId("progress").hidden, byId("saves").hidden] = [false, false, true, true];
    byId("retry").focus();
  }

  arrange() {
    this.layout.arrange(this.stage.view, this.touch);
    this.stage.arrange();
    this.typing.arrange();
  }

  /** @param {Speaker} speaker */
  listen(speaker) {
    listenToKeys((message) => this.say(message), (event) => this.fullScreen.takes(event) || this.typing.takes(event));
    listenToPointer(byId("area"), this.stage.canvas, (message) => this.say(message));
    listenToWheel(byId("area"), (message) => this.say(message));
    // Browsers differ in which of these count as the player's consent.
    for (const type of ["keydown", "pointerdown", "pointerup", "touchend", "click"]) {
      addEventListener(type, () => this.hasQuit || speaker.unlock(), { capture: true });
    }
    // The keys of a phone's own keyboard do not mean that there is a real one.
    addEventListener("keydown", () => this.typing.field || this.touch.want(false));
    // Not before the finger lifts, since making room for the controls moves whatever it is on.
    addEventListener("pointerup", (event) => event.pointerType === "touch" && this.touch.want(true));
    // The engine stores what it has kept when it hears this.
    addEventListener("pagehide", () => this.say({ is: "wake" }));
    document.addEventListener("visibilitychange", () => {
      this.say({ is: "wake" });
      if (document.hidden || this.hasQuit) speaker.hush();
      else speaker.unlock();
    });
  }

  /**
   * The stage has the focus whenever the player has turned to the game, so that Space is the game's and not that of the
   * button last clicked. In a frame it waits for a click, since the player may be typing in the page round it.
   */
  keepFocus() {
    const focus = () => this.typing.focusTarget().focus({ preventScroll: true });
    if (window.top === window) focus();
    addEventListener("pointerdown", focus);
    // A button, a link or the stage takes the focus as the mouse goes down on it, whether or not a click follows.
    addEventListener("mousedown", (event) => {
      const takers = this.typing.field ? "a, button, summary, #area" : "a, button, summary";
      if (event.target instanceof Element && event.target.closest(takers)) event.preventDefault();
    });
    // A phone shows its keyboard only for a focus that a tap gives.
    byId("area").addEventListener("pointerup", (event) => {
      if (event.pointerType !== "touch" || !this.typing.field || this.typing.isComposing) return;
      this.typing.element.blur();
      focus();
    });
    addEventListener("click", (event) => {
      const isByKeyboard = event.detail === 0;
      if (!isByKeyboard || document.activeElement === document.body || event.target === byId("licences")) focus();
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
      case "keyboard":
        // Not now: moving the focus may end a composition, whose text would call the engine from inside itself.
        this.wanted = { field: notice.field, isHeard: notice.hears_typing };
        [this.fullScreen.takesF11, this.fullScreen.takesAltEnter] = [notice.takes_f11, notice.takes_alt_enter];
        break;
      case "fullscreen":
        this.fullScreen.set(notice.on);
        break;
      case "quit":
        this.hasQuit = true;
        break;
      case "log":
        console.log(notice.text);
        break;
      case "warning":
      case "error": {
        console[notice.is === "error" ? "error" : "warn"](notice.text);
        const isAboutSave = /^(save(-.*)?|kept)\.json$/.test(notice.file);
        if (!isAboutSave && notice.is === "warning") break;
        const topic = isAboutSave ? "saveUnread" : "mistake";
        this.notices.show(topic, words(topic));
        this.notices.explain(topic, notice.text);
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
    const details = this.core?.panic || (error instanceof Error ? error.message : String(error));
    console.error(details);
    if (!this.isLive) suspectCache(true);
    const word = this.isLive ? "stopped" : "notStarted";
    showOnCover(error instanceof Failure ? error.word : word, details);
    [this.isLive, byId("cover").hidden, byId("progress").hidden, byId("saves").hidden] = [false, false, true, true];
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
      this.arrange();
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
