// A game's files in the page: their kinds, their names and their limits.

export type Bytes = Uint8Array<ArrayBuffer>;
/** A text has no byte order mark, and its lines end in `\n`, so that the editor and the engine count places alike. */
export type Contents = string | Bytes;
export type Files = Map<string, Contents>;
/** New contents by path, or null for a file that goes. */
export type Changes = ReadonlyMap<string, Contents | null>;
/** Files, and the scene that they start with. */
export type Game = { name: string; start: string; files: Files };

/** As in `src/host/web/playground/zips.rs`. */
export const MOST_BYTES = 64 << 20;
export const MOST_FILES = 2000;

const SCENES = ["txt", "scene", "ini", "toml", "ron"];
const MAPS = ["map", "tmx", "tmj", "tsx", "tsj", "tx", "tj", "ldtk", "ldtkl"];
const TEXTS = [...SCENES, ...MAPS, "talk", "rhai", "play", "csv", "tsv", "json", "xml", "atlas", "md"];

export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);
export const endingOf = (path: string) => /\.([^./]*)$/.exec(path)?.[1].toLowerCase() ?? "";
export const isText = (path: string) => TEXTS.includes(endingOf(path));
export const isScene = (path: string) => SCENES.includes(endingOf(path)) && !/^(scripts|assets|tests)\//i.test(path);
export const sizeOf = (contents: Contents) => (typeof contents === "string" ? new Blob([contents]).size : contents.length);

export function bytesFor(path: string, contents: Contents): Bytes {
  if (typeof contents !== "string") return contents;
  // Excel reads a table as UTF-8 only with the mark, and the mark overrules a line that names the file's old encoding.
  const needsMark = /\.[ct]sv$/i.test(path) || /encoding/i.test(contents.slice(0, 256));
  return new TextEncoder().encode(needsMark && /[^\0-\x7f]/.test(contents) ? `\ufeff${contents}` : contents);
}

export const withPlainLineEnds = (text: string) => text.replace(/\r\n?/g, "\n");

export function apply(changes: Changes, files: Files) {
  for (const [path, contents] of changes) {
    if (contents === null) files.delete(path);
    else files.set(path, contents);
  }
}

export function isWithinLimits(files: Files) {
  return files.size <= MOST_FILES && [...files.values()].reduce((sum, it) => sum + sizeOf(it), 0) <= MOST_BYTES;
}

/** The scene that a game most likely starts with: the `main` nearest the top, else the first in `scenes/`. */
export function guessStart(files: Files) {
  const rank = (path: string) =>
    (/^main\./i.test(nameOf(path)) ? 0 : 1000) + (/^scenes\//i.test(path) ? 0 : 100) + path.split("/").length;
  return [...files.keys()].filter(isScene).sort().sort((a, b) => rank(a) - rank(b))[0];
}

/** The path that a game has for this one, in any letter case, as on Windows. */
export function existing(path: string, files: Files) {
  return [...files.keys()].find((other) => other.toLowerCase() === path.toLowerCase());
}

/** Where a file goes that comes with no folder: over the only one of its name, else where the engine looks for its kind. */
export function placeFor(name: string, files: Files) {
  const namesakes = [...files.keys()].filter((path) => nameOf(path).toLowerCase() === name.toLowerCase());
  if (namesakes.length === 1) return namesakes[0];
  const ending = endingOf(name);
  if (SCENES.includes(ending)) return `scenes/${name}`;
  if (ending === "talk") return `scripts/${name}`;
  return ending === "play" ? `tests/${name}` : `assets/${name}`;
}

/** Whether a file of this path could be unpacked on any system, beside these. */
export function isUsable(path: string, files: Files) {
  const parts = path.split("/");
  const isSound = parts.length <= 16 && parts.every((part) => /^[^\0-\x1f\x7f-\x9f\\:*?"<>|]*[^\0-\x20\x7f-\x9f\\:*?"<>|.]$/.test(part));
  const isFolderToo = [...files.keys()].some((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`));
  return isSound && !isFolderToo && path !== "paperstage.json";
}

export function toBase64Url(bytes: Uint8Array) {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** It takes both alphabets, and fails on what is neither. */
export function fromBase64(text: string): Bytes {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}
