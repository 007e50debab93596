// The playground's engine, as the page sees it. `src/host/web/playground` is the other side.
//
// `Core`, `Page`, `element` and the other names that are used here with no import are those of the player's own
// scripts, in `src/host/web/page`. The page, the frame and the worker each load those first.

import { type Changes, bytesFor } from "./files";

/** In UTF-16 units. */
export type Span = [from: number, to: number];
export type Place = { path: string; range: Span; line: number };
export type Finding = { place: Place; severity: "error" | "warning"; message: string };
export type Form = "link" | "pack" | "page";
export type Offer = { label: string; category: string; detail: string; help: string; text: string; is_alias: boolean };

/** What the editor may ask about a place in a file, and the answers. Each `help` is in Markdown. */
export interface Questions {
  completion: { range: Span; options: Offer[] };
  hover: { range: Span; help: string } | null;
  signature: { label: string; help: string; active: { range: Span; help: string } | null } | null;
  definition: Place | null;
}

export interface Status {
  scene: string;
  is_paused: boolean;
  /** Whether the files have errors, and the game plays on without the last edits. */
  is_behind: boolean;
  slowdown: number;
  mode: "keep" | "replay" | "restart";
  rate: number;
  /** Moments of the timeline. */
  first: number;
  now: number;
  last: number;
}

/** Each request's fields, and its answer. */
interface Requests {
  put: [{ path: string }, null];
  clear: [{}, null];
  run: [{ scene: string; seed: number; saves: string }, null];
  density: [{ density: number }, null];
  status: [{}, Status | null];
  seek: [{ moment: number }, null];
  ask: [{ about: keyof Questions; path: string; at: number }, Questions[keyof Questions]];
  findings: [{}, Finding[]];
  decode: [{ path: string }, string | null];
  needs: [{ scene: string }, { paths: string[]; is_ok: boolean }];
  unzip: [{ name: string }, string | null];
  zip: [{ name: string; start: string; form: Form }, null];
}

export function request<Is extends keyof Requests>(core: Core, is: Is, fields: Requests[Is][0], file?: Uint8Array) {
  return core.say({ is, ...fields } as unknown as FromPage, file) as Requests[Is][1];
}

/** Gives an engine exactly these files. */
export function replaceFiles(core: Core, files: Changes) {
  request(core, "clear", {});
  putFiles(core, files);
}

/** Brings an engine up to date after these changes, which have left `all`. */
export function changeFiles(core: Core, changes: Changes, all: Changes) {
  if ([...changes.values()].includes(null)) replaceFiles(core, all);
  else putFiles(core, changes);
}

function putFiles(core: Core, files: Changes) {
  for (const [path, contents] of files) {
    if (contents !== null) request(core, "put", { path }, bytesFor(path, contents));
  }
}
