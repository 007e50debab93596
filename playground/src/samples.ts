// The repository's samples as games of their own, and what the manual's examples borrow from them.

import type { Checker } from "./checker";
import { type Contents, type Files, type Game, folderOf, fromBase64, guessStart, isScene, nameOf } from "./files";

export class Samples {
  private library: Files;

  /** `json` is what `bundle.mjs` has written. */
  constructor(json: Uint8Array, private checker: Checker) {
    const all: Record<string, string | { base64: string }> = JSON.parse(new TextDecoder().decode(json));
    this.library = new Map(Object.entries(all).map(([path, it]) => [path, typeof it === "string" ? it : fromBase64(it.base64)]));
  }

  /** A sample is a folder of `scenes/` that has a `main`, or a `.txt` scene in any other but `parts/`. */
  names() {
    const scenes = [...this.library.keys()].filter((path) => /^scenes\/(?!parts\/).*\.txt$/.test(path));
    const name = (path: string) => (this.library.has(`${folderOf(path)}main.txt`) ? folderOf(path).slice(0, -1) : path.slice(0, -4));
    const names = new Set(scenes.map((path) => name(path).slice("scenes/".length)));
    return [...names].sort((a, b) => Number(a.includes("/")) - Number(b.includes("/")));
  }

  /** A sample as `paperstage new` writes one: moved so that it begins at `scenes/main.txt`. */
  async open(name: string): Promise<Game | null> {
    if (!this.names().includes(name)) return null;
    const moved = (text: string) =>
      text
        .replaceAll(`scenes/${name}/`, "scenes/")
        .replaceAll(`scenes/${name}.txt`, "scenes/main.txt")
        .replace(new RegExp(`\\bgo\\(${name}(\\.txt)?(?=[,)])`, "g"), "go(main")
        .replaceAll("../parts/", "parts/")
        .replaceAll("../../assets/", "../assets/");
    const move = (paths: string[]): Files => new Map(paths.map((path) => [moved(path), mapText(this.library.get(path) ?? "", moved)]));
    const paths = [...this.library.keys()];
    const isItsTest = (path: string) => new RegExp(`^tests/${name}(-.*)?\\.play$`).test(path);
    const isOwn = (path: string) =>
      [`scenes/${name}.txt`, `scripts/${name}.talk`].includes(path) || path.startsWith(`scenes/${name}/`) || isItsTest(path);
    const files = move(paths.filter(isOwn));
    await this.borrow(files, [move(paths.filter((path) => !isOwn(path) && !path.endsWith(".talk")))]);
    return { name: nameOf(name), start: guessStart(files), files };
  }

  /** Adds to an example the pictures, sounds and scenes that it names. Every scene reads all of `scripts/`, so that comes last. */
  complete(example: Files) {
    const without = (pattern: RegExp) => new Map([...this.library].filter(([path]) => !pattern.test(path)));
    return this.borrow(example, [without(/^(scripts|scenes)\//), without(/\.talk$/)]);
  }

  /** Adds what the scenes read, from the first of these offers with which they have no errors. */
  private async borrow(files: Files, offers: Files[]) {
    for (const offer of offers) {
      const needs = await this.checker.call("needs", new Map([...offer, ...files]), [...files.keys()].filter(isScene));
      if (offer !== offers[offers.length - 1] && needs.some(({ is_ok }) => !is_ok)) continue;
      const read = new Set(needs.flatMap(({ paths }) => paths));
      // A script may work out a picture's name, so a folder of pictures comes whole.
      const folders = new Set([...read].filter((path) => /^assets\/.*\/.*\.png$/.test(path)).map(folderOf));
      for (const [path, contents] of offer) {
        if (!files.has(path) && (read.has(path) || folders.has(folderOf(path)))) files.set(path, contents);
      }
      return;
    }
  }
}

const mapText = (contents: Contents, change: (text: string) => string) => (typeof contents === "string" ? change(contents) : contents);
