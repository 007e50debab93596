// The game that is open, and the keeping of each change to it.
//
// A sample or a link opens as a draft, which has a new id and is stored from its first change on. So nothing that is
// opened can replace what the visitor has made.
//
// Three things keep work from being lost. Each change is written at once. Until the database has it, its text is also
// in the tab's own notes, where a reload finds it. And a write names the revision that it follows: tabs tell each other
// of theirs and so stay in step, but one that has missed a revision goes on in a copy rather than writing over it.

import { type Changes, type Contents, type Files, type Game, apply } from "./files";
import { type About, readGame, storedGames, writeGame } from "./store";
import { recall, remember } from "./tab";
import { phrase } from "./words";

export type Keeping = "draft" | "saving" | "kept" | "failed";
type Details = Partial<Pick<About, "name" | "start">>;
/** The texts that were on their way to the database, and the page's address then. */
type Unsaved = { address: string; about: About; texts: [string, string][] };

export interface WorkListener {
  /** Files, the name or the first scene have changed, here or in another tab. */
  changed(changes: Changes): void;
  keeping(keeping: Keeping): void;
  /** The work has gone on in a copy. */
  copied(): void;
}

const freshId = () => Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");

export class Work {
  keeping: Keeping;
  private listener: WorkListener | null = null;
  private writer = freshId();
  /** The changes that no write has begun on, and those of the write that is under way. */
  private waiting: Map<string, Contents | null> | null = null;
  private writing: Changes = new Map();
  private saving = Promise.resolve();
  private tabs: BroadcastChannel | null = null;

  constructor(public about: About, readonly files: Files) {
    this.keeping = about.revision > 0 ? "kept" : "draft";
  }

  /** A draft finds the saves that were made when the same `source` was last opened, unless a stored game has those. */
  static async draft({ name, start, files }: Game, source: string) {
    const taken = (await storedGames()).map(({ saves }) => saves);
    const checksum = [...source].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) >>> 0, 0);
    let saves = `playground${checksum.toString(36)}`;
    while (taken.includes(saves)) saves += "x";
    return new Work({ id: freshId(), name, start, saves, revision: 0, changed: 0, writer: "" }, files);
  }

  static async stored(id: string) {
    const game = await readGame(id).catch(() => null);
    return game && new Work(game.about, game.files);
  }

  /** The work that this tab was still writing when it was reloaded, if any. `open` opens the page's address. */
  static async interrupted(open: () => Promise<Work>) {
    const unsaved = recall("unsaved") as Unsaved | null;
    if (unsaved?.address !== location.hash) return null;
    const work = (await Work.stored(unsaved.about.id)) ?? (await open());
    // If another tab has written since, the older revision makes this go on in a copy.
    if (work.about.revision > 0 && work.about.writer !== unsaved.about.writer) work.about.revision = unsaved.about.revision;
    work.change(new Map(unsaved.texts), { name: unsaved.about.name });
    return work;
  }

  listen(listener: WorkListener) {
    this.listener = listener;
    listener.keeping(this.keeping);
    if (typeof BroadcastChannel === "undefined") return;
    this.tabs = new BroadcastChannel("paperstage-playground");
    this.tabs.onmessage = ({ data }: MessageEvent<{ about: About; changes: Changes }>) => {
      const isNext = data.about.id === this.about.id && data.about.revision === this.about.revision + 1;
      if (!isNext || this.keeping !== "kept") return;
      this.about = data.about;
      apply(data.changes, this.files);
      listener.changed(data.changes);
    };
  }

  /** Waits for the writes, and says whether nothing would be lost by leaving. */
  async isSafe() {
    await this.saving;
    return this.keeping !== "failed";
  }

  close() {
    this.tabs?.close();
    [this.listener, this.tabs] = [null, null];
    remember("unsaved", null);
  }

  change(changes: Changes, details: Details = {}) {
    apply(changes, this.files);
    Object.assign(this.about, details);
    this.waiting = new Map([...(this.waiting ?? []), ...changes]);
    if (this.keeping !== "saving") {
      this.tell("saving");
      this.saving = this.save();
    }
    this.noteUnsaved();
    this.listener?.changed(changes);
  }

  private async save() {
    try {
      while (this.waiting) {
        [this.writing, this.waiting] = [this.waiting, null];
        await this.write();
      }
      this.writing = new Map();
      this.tell("kept");
      remember("unsaved", null);
    } catch {
      this.waiting = new Map([...this.writing, ...(this.waiting ?? [])]);
      this.tell("failed");
    }
  }

  private async write() {
    const isFirst = this.about.revision === 0;
    if (isFirst) await this.takeFreeName();
    const stamp = { revision: this.about.revision + 1, changed: Date.now(), writer: this.writer };
    const about = { ...this.about, ...stamp };
    if (await writeGame(about, isFirst ? new Map(this.files) : this.writing)) {
      Object.assign(this.about, stamp);
      this.tabs?.postMessage({ about, changes: this.writing });
      return;
    }
    Object.assign(this.about, { id: freshId(), name: phrase("copyOf", this.about.name), revision: 0 });
    await this.write();
    this.listener?.copied();
  }

  private async takeFreeName() {
    const taken = (await storedGames()).map(({ name }) => name);
    const { name } = this.about;
    for (let number = 2; taken.includes(this.about.name); number++) this.about.name = `${name} ${number}`;
  }

  private noteUnsaved() {
    const changes = [...new Map([...this.writing, ...(this.waiting ?? [])])];
    const texts = changes.filter((change): change is [string, string] => typeof change[1] === "string");
    remember("unsaved", { address: location.hash, about: { ...this.about, writer: this.writer }, texts } satisfies Unsaved);
  }

  private tell(keeping: Keeping) {
    this.keeping = keeping;
    this.listener?.keeping(keeping);
  }
}
