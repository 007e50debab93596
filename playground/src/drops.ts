// Files, folders and zips that are dropped on the page or picked.

import type { Checker } from "./checker";
import {
  type Bytes, type Files, type Game, MOST_BYTES, MOST_FILES, endingOf, existing, guessStart, isUsable, isWithinLimits, nameOf, placeFor,
} from "./files";
import { Trouble, phrase } from "./words";

/** Each file by its path from what was dropped. */
export type Dropped = [path: string, file: File][];
/** A zip or a folder that has a scene is a game of its own. Anything else is added to the open game. */
export type Arrival = { game: Game } | { added: Files };

const LITTER = /^(\.|~\$|(desktop\.ini|thumbs\.db|__macosx|target|node_modules)$)/i;
const GAME_FOLDER = /^(scenes|scripts|assets|tests)\//i;

const tooLarge = () => new Trouble(phrase("tooLarge", `${MOST_BYTES >> 20} MiB / ${MOST_FILES}`));

/** Call this in the event itself, after which the browser takes the files back. */
export async function filesOf(transfer: DataTransfer): Promise<Dropped> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return [...transfer.files].map((file) => [file.name, file]);
  const found: Dropped = [];
  for (let entry = entries.pop(); entry; entry = entries.pop()) {
    if (LITTER.test(entry.name)) continue;
    if (found.length > MOST_FILES) throw tooLarge();
    if (entry.isFile) {
      const file = entry as FileSystemFileEntry;
      found.push([entry.fullPath.slice(1), await new Promise<File>((resolve, reject) => file.file(resolve, reject))]);
      continue;
    }
    // A reader gives a folder's entries a few at a time.
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const more = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    for (let some = await more(); some.length > 0; some = await more()) entries.push(...some);
  }
  return found;
}

export async function receive(dropped: Dropped, open: Files, checker: Checker): Promise<Arrival> {
  if (dropped.length > MOST_FILES || dropped.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) throw tooLarge();
  const [loose, arrived] = [new Map<string, Bytes>(), new Map() as Files];
  for (const [path, file] of dropped) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (endingOf(path) !== "zip") loose.set(path, bytes);
    if (endingOf(path) !== "zip" || path.includes("/")) continue;
    const { files, start = null } = await unzip(path, bytes, checker);
    const first = start ?? guessStart(files);
    if (first && dropped.length === 1 && (start || isGame(files))) return { game: { name: path.slice(0, -4), start: first, files } };
    files.forEach((contents, inner) => arrived.set(inner, contents));
  }
  const decoded = await checker.call("decode", loose);
  const game = folderAsGame(decoded);
  return game ? { game } : { added: placed(new Map([...arrived, ...decoded]), open) };
}

/** A page for itch.io holds its game as a zip of its own. */
async function unzip(name: string, bytes: Bytes, checker: Checker) {
  const outer = await checker.call("unzip", name, bytes);
  const inner = outer.files.has("player.wasm") && outer.files.get("game.zip");
  return inner instanceof Uint8Array ? checker.call("unzip", name, inner) : outer;
}

/** A pack of pictures often has a `readme.txt` or a `licence.txt`, which does not make it a game. */
function isGame(files: Files) {
  const start = guessStart(files);
  const text = files.get(start);
  return typeof text === "string" && (/^scenes\//i.test(start) || /^\s*[[［【(]/m.test(text));
}

function folderAsGame(all: Files): Game | null {
  const tops = new Set([...all.keys()].map((path) => path.slice(0, path.indexOf("/") + 1)));
  const [top] = tops;
  if (tops.size !== 1 || !top || GAME_FOLDER.test(top)) return null;
  const inside = [...all].map(([path, contents]) => [path.slice(top.length), contents] as const);
  const files = new Map(inside.filter(([path]) => isUsable(path, new Map())));
  return isGame(files) ? { name: top.slice(0, -1), start: guessStart(files), files } : null;
}

/** The paths that these files get in the open game. */
function placed(arrived: Files, open: Files): Files {
  const added: Files = new Map();
  for (const [from, contents] of arrived) {
    let path = GAME_FOLDER.test(from) ? from : `assets/${from}`;
    if (from === nameOf(from)) path = placeFor(from, open);
    if (!isUsable(path, open)) throw new Trouble(phrase("badName", path));
    added.set(existing(path, open) ?? path, contents);
  }
  if (!isWithinLimits(new Map([...open, ...added]))) throw tooLarge();
  return added;
}
