// The game's frame: the player's own page, with the playground's engine in it.
//
// So input, sound, typing, touch and saves are exactly a player's, and keys reach the game only while the frame has
// the focus. The page round it is of the same site, and calls this directly.

import { type Bytes, type Changes, type Files } from "./files";
import { type Status, changeFiles, replaceFiles, request } from "./requests";

/** What the frame needs of the page round it. */
export interface Outer {
  module: WebAssembly.Module;
  /** The game as it is now, and the scene to play. */
  game(): { files: Files; scene: string; saves: string };
  /** Is told after each frame. */
  show(status: Status | null): void;
  log(kind: "log" | "warning" | "error", text: string): void;
  hasQuit(): void;
  /** An actor was dragged, and its file has changed. */
  write(path: string, bytes: Bytes): void;
  drop(dropped: DataTransfer): void;
  /** Takes the focus back. */
  leave(): void;
  /** Does work in which the engine meets files that it has not seen. */
  watch(work: () => void): void;
}

class GameFrame extends Page {
  private density = 0;
  private hasNews = false;
  private takesEscape = false;

  constructor(private outer: Outer) {
    super();
    listenToDrops((dropped) => outer.drop(dropped));
    addEventListener("keydown", (event) => event.code === "Escape" && !this.takesEscape && outer.leave());
  }

  override open() {
    return this.startEngine(this.outer.module);
  }

  override begin(seed: number) {
    const { core } = this;
    if (!core) return;
    const { files, scene, saves } = this.outer.game();
    replaceFiles(core, files);
    this.outer.watch(() => request(core, "run", { scene, seed, saves }));
    this.hasNews = true;
  }

  change(changes: Changes) {
    this.withEngine((core) => changeFiles(core, changes, this.outer.game().files));
    this.hasNews = true;
  }

  seek(moment: number) {
    this.withEngine((core) => request(core, "seek", { moment }));
  }

  override frame(core: Core, speaker: Speaker, now: number) {
    const density = (devicePixelRatio * this.stage.scale()) / this.stage.fit;
    if (density !== this.density) request(core, "density", { density: (this.density = density) });
    if (this.hasNews) this.outer.watch(() => super.frame(core, speaker, now));
    else super.frame(core, speaker, now);
    this.hasNews = false;
    this.outer.show(request(core, "status", {}));
  }

  override hear(notice: Notice) {
    // Not now: what the page does with these may call the engine, which is still at work.
    if (notice.is === "file") return queueMicrotask(() => this.outer.write(notice.path, notice.bytes));
    if (notice.is === "quit") return this.outer.hasQuit();
    if (notice.is === "log" || notice.is === "warning" || notice.is === "error") return this.outer.log(notice.is, notice.text);
    if (notice.is === "keyboard") this.takesEscape = notice.takes_escape;
    super.hear(notice);
  }

  private withEngine(work: (core: Core) => unknown) {
    this.guard(() => this.core && work(this.core));
  }
}

export type { GameFrame };
export type FrameWindow = Window & { makeFrame?: (outer: Outer) => GameFrame };

(window as FrameWindow).makeFrame = (outer) => new GameFrame(outer);
