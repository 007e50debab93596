// What the part of the page's address after `#` opens. A browser sends that part to no server.

import type { Checker } from "./checker";
import { type Bytes, fromBase64, guessStart, isScene, toBase64Url } from "./files";
import type { Samples } from "./samples";
import { storedGames } from "./store";
import { Trouble, phrase } from "./words";
import { Work } from "./work";

/** In characters. Browsers take longer addresses, but not all of them twice this. */
export const LONGEST_LINK = 500_000;

const fields = () => new URLSearchParams(location.hash.slice(1));

/** The file that the address says to show. */
export const fileInAddress = () => fields().get("open");

export const addressOfWork = (id: string, open?: string) => `#${new URLSearchParams({ work: id, ...(open ? { open } : {}) })}`;

export function linkTo(name: string, zip: Bytes) {
  return `${location.origin}${location.pathname}#${new URLSearchParams({ name, game: toBase64Url(zip) })}`;
}

export class Opener {
  constructor(private checker: Checker, private samples: Samples) {}

  /** Fails with a `Trouble` if the address names something that cannot be opened. */
  async fromAddress() {
    const [link, sample, id] = ["game", "sample", "work"].map((name) => fields().get(name));
    if (link !== null) return this.link(link);
    if (sample !== null) return this.sample(sample);
    if (id === null) return this.latest();
    const work = await Work.stored(id);
    if (!work) throw new Trouble(phrase("notHere"));
    return work;
  }

  /** What the visitor last worked on, or a game to begin with. */
  async latest() {
    const [newest] = await storedGames();
    return (newest && (await Work.stored(newest.id))) ?? this.sample("starter");
  }

  private async sample(name: string) {
    const game = await this.samples.open(name);
    if (!game) throw new Trouble(phrase("noSample", name.slice(0, 80)));
    return Work.draft(game, name);
  }

  private async link(data: string) {
    const [open, name, borrows] = [fileInAddress(), fields().get("name"), fields().has("samples")];
    try {
      const { files, start: packed } = await this.checker.call("unzip", "link", fromBase64(data));
      const start = open && files.has(open) && isScene(open) ? open : (packed ?? guessStart(files));
      if (!start) throw new Error("It holds no scene.");
      if (borrows) await this.samples.complete(files);
      return await Work.draft({ name: name?.slice(0, 80) || phrase(borrows ? "example" : "sharedGame"), start, files }, data);
    } catch (error) {
      throw new Trouble(phrase("badLink"), error);
    }
  }
}
