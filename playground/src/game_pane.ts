// The running game as the page sees it: its frame, and the buttons above that.

import type { Changes } from "./files";
import type { FrameWindow, GameFrame, Outer } from "./frame";
import type { Status } from "./requests";
import { recall, remember } from "./tab";
import { phrase } from "./words";

/** The tools' keys, which work in the editor too. F3 is the editor's there, and finds the next match. */
const TOOL_KEYS = /^F[125-9]$/;

export class GamePane {
  private iframe = byId("game") as HTMLIFrameElement;
  private timeline = byId("timeline") as HTMLInputElement;
  private frame: GameFrame | null = null;
  /** What a player's page gives in the browser's console. */
  tools: ReturnType<GameFrame["tools"]> | null = null;
  status: Status | null = null;
  /** Whether the game is left alone until its author asks for it, since it froze or crashed this tab before. */
  isHeldBack = recall("busy") === true;
  private hasStopped = false;
  private isWanted = false;

  constructor(private outer: Omit<Outer, "watch">) {
    remember("busy", null);
    this.iframe.addEventListener("load", () => this.enter());
    this.timeline.addEventListener("input", () => this.frame?.seek(this.timeline.valueAsNumber));
    for (const button of document.querySelectorAll<HTMLElement>("[data-key]")) this.bind(button, button.dataset.key ?? "");
    for (const type of ["keydown", "keyup"] as const) {
      addEventListener(type, (event) => {
        if (!TOOL_KEYS.test(event.code) || event.ctrlKey || event.altKey || event.metaKey) return;
        event.preventDefault();
        this.key(event.code, type === "keydown");
      });
    }
  }

  /** Begins the game afresh. */
  play() {
    [this.isWanted, this.isHeldBack] = [true, false];
    if (this.hasStopped) {
      // An engine that has trapped is of no more use. The frame gets a new one when it has loaded.
      [this.hasStopped, this.frame] = [false, null];
      this.iframe.contentWindow?.location.reload();
    } else if (this.frame) {
      this.frame.guard(() => this.frame?.play());
    } else {
      this.enter();
    }
  }

  change(changes: Changes) {
    if (this.hasStopped) this.play();
    else this.frame?.change(changes);
  }

  private async enter() {
    const inner = this.iframe.contentWindow as FrameWindow | null;
    const makeFrame = inner?.makeFrame;
    if (!inner || !makeFrame || !this.isWanted) return;
    // Each load of the frame is entered once.
    delete inner.makeFrame;
    const frame = makeFrame({ ...this.outer, show: (status) => this.show(status), watch: watchForFreeze });
    const giveUp = frame.giveUp.bind(frame);
    frame.giveUp = (error) => ((this.hasStopped = true), giveUp(error));
    [this.frame, this.hasStopped] = [frame, false];
    this.tools = await frame.start().catch(frame.giveUp);
  }

  /** A button holds its key for as long as it is held itself, so that going back scrubs. */
  private bind(button: HTMLElement, code: string) {
    button.title += ` (${code})`;
    button.addEventListener("pointerdown", (event) => {
      button.setPointerCapture(event.pointerId);
      this.key(code, true);
    });
    button.addEventListener("lostpointercapture", () => this.key(code, false));
    // The text or the game keeps the focus.
    button.addEventListener("mousedown", (event) => event.preventDefault());
    button.addEventListener("click", (event) => event.detail === 0 && [true, false].forEach((down) => this.key(code, down)));
  }

  private key(code: string, down: boolean) {
    this.frame?.say({ is: "key", code, down });
  }

  private show(status: Status | null) {
    this.status = status;
    this.outer.show(status);
    const { first, now, last, rate, slowdown, mode, is_paused } = status ?? NOT_STARTED;
    // While the game plays the knob stays at the end, and the page need not be laid out again in each frame.
    const fingerprint = [is_paused ? [first, now, last] : Math.floor((4 * now) / rate), slowdown, mode].join();
    if (fingerprint === this.timeline.dataset.shown) return;
    this.timeline.dataset.shown = fingerprint;
    Object.assign(this.timeline, { min: first, max: last, value: now });
    byId("time").textContent = (now / rate).toFixed(is_paused ? 2 : 0) + " s";
    byId("pause").setAttribute("aria-pressed", String(is_paused));
    setText("slow", slowdown === 1 ? "1×" : `1/${slowdown}`);
    setText("mode", phrase(mode));
  }
}

const NOT_STARTED = { first: 0, now: 0, last: 0, rate: 1, slowdown: 1, mode: "keep", is_paused: false } as const;

/** Leaves a text alone that is right already, or a click that has begun on it would be lost. */
function setText(id: string, text: string) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** The note is left behind only if the work never ends. A reload then shows the files without running them. */
function watchForFreeze(work: () => void) {
  remember("busy", true);
  try {
    work();
  } finally {
    remember("busy", null);
  }
}
