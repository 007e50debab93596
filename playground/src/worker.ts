// The engine that answers the editor and handles zips, beside the page's own thread. `checker.ts` calls it.

import { type Bytes, type Changes, type Contents, type Files, apply, isText, withPlainLineEnds } from "./files";
import { type Form, type Questions, changeFiles, replaceFiles, request } from "./requests";

let module: WebAssembly.Module;
/** The game that is open. It is kept here too, to give to a new engine after a trap. */
let files: Files = new Map();
let core: Core | null = null;
/** The files that an engine has sent during this call. */
let sent = new Map<string, Bytes>();

/** An engine with no files. One that is used for a single call gives its memory back after it. */
function freshEngine() {
  return Core.open(module, (notice) => notice.is === "file" && sent.set(notice.path, notice.bytes));
}

async function engine() {
  if (!core) replaceFiles((core = await freshEngine()), files);
  return core;
}

function decodeWith(decoder: Core, raw: Map<string, Bytes>): Files {
  const decoded = ([path, bytes]: [string, Bytes]): [string, Contents] => {
    const text = isText(path) ? request(decoder, "decode", { path }, bytes) : null;
    return [path, text === null ? bytes : withPlainLineEnds(text)];
  };
  return new Map([...raw].map(decoded));
}

const calls = {
  start(compiled: WebAssembly.Module) {
    module = compiled;
  },

  open(all: Files) {
    files = all;
    if (core) replaceFiles(core, files);
  },

  change(changes: Changes) {
    apply(changes, files);
    if (core) changeFiles(core, changes, files);
  },

  ask: async (about: keyof Questions, path: string, at: number) => request(await engine(), "ask", { about, path, at }),

  findings: async () => request(await engine(), "findings", {}),

  /** Turns those of these files that are texts into strings. */
  decode: async (raw: Map<string, Bytes>) => decodeWith(await engine(), raw),

  async unzip(name: string, zip: Bytes) {
    const scratch = await freshEngine();
    const start = request(scratch, "unzip", { name }, zip);
    return { start, files: decodeWith(scratch, sent) };
  },

  async zip(name: string, start: string, form: Form, player?: Bytes) {
    request(await engine(), "zip", { name, start, form }, player);
    return [...sent.values()][0];
  },

  /** What each of these scenes reads, in a game of these files. */
  async needs(all: Files, scenes: string[]) {
    const scratch = await freshEngine();
    replaceFiles(scratch, all);
    return scenes.map((scene) => request(scratch, "needs", { scene }));
  },
};

export type Calls = typeof calls;
export type Call = { name: keyof Calls; values: unknown[] };
export type Reply = { value: unknown } | { failure: string };

async function reply({ name, values }: Call): Promise<Reply> {
  sent = new Map();
  try {
    return { value: await (calls[name] as (...values: unknown[]) => unknown)(...values) };
  } catch (error) {
    const failure = core?.panic || (error instanceof Error ? error.message : String(error));
    // Anything but a refusal may have stopped the engine halfway.
    if (!(error instanceof Refusal)) core = null;
    return { failure };
  }
}

// One call at a time, so that the replies come in the order of the calls.
let last = Promise.resolve();
addEventListener("message", ({ data }: MessageEvent<Call>) => {
  last = last.then(() => reply(data)).then((outcome) => postMessage(outcome));
});
