// The engine, as the page sees it. `src/host/web` is the other side of each call and message here.

/**
 * @typedef {{ label: string, button: string, place: string }} Control
 * @typedef {{ x: number, y: number, height: number, selection: string }} Field
 * @typedef {"unused" | "pressed" | "held"} Use
 *
 * @typedef {{ is: "open" } | { is: "add_levels", name: string } | { is: "name", place: string }
 *   | { is: "play", seed: number, place: string } | { is: "rehearse", input?: string }
 *   | { is: "test" | "state" | "uses" | "saves" | "wake" | "muted" | "blur" } | { is: "import", saves: Slots }
 *   | { is: "key", code: string, down: boolean }
 *   | { is: "pointer", x: number, y: number, buttons: number } | { is: "wheel", notches: number, pixels: number }
 *   | { is: "text", text: string } | { is: "edit", chord: string } | { is: "fullscreen", on: boolean }
 *   | { is: "touch", button: string, down: boolean } | { is: "unplugged", index: number }
 *   | { is: "pad", index: number, buttons: number[], axes: readonly number[] }} FromPage
 *
 * @typedef {{ is: "log", text: string } | { is: "warning" | "error", text: string, file: string }
 *   | { is: "controls", controls: Control[] } | { is: "fullscreen", on: boolean } | { is: "quit" }
 *   | { is: "keyboard", field: Field | null, hears_typing: boolean,
 *       takes_escape: boolean, takes_f11: boolean, takes_alt_enter: boolean }
 *   | { is: "view", width: number, height: number, title: string | null, is_integer: boolean }
 *   | { is: "file", path: string, bytes: Uint8Array<ArrayBuffer> }} Notice
 * @typedef {{ is: "keys" } | { is: "read" | "remove", key: string } | { is: "write", key: string, text: string }} StorageRequest
 * @typedef {Exclude<Notice, { is: "file" }> | { is: "file", path: string, start: number, length: number }
 *   | StorageRequest | { is: "refused" | "panicked", text: string } | { is: "answer", value: unknown }} ToPage
 *
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(count: number, words: number) => number} main
 * @property {(length: number) => number} paperstage_room
 * @property {() => void} paperstage_attach
 * @property {() => void} paperstage_hear
 * @property {(milliseconds: number) => void} paperstage_advance
 * @property {() => void} paperstage_tick
 * @property {(scale: number) => number} paperstage_draw
 * @property {() => number} paperstage_picture
 * @property {(pairs: number) => number} paperstage_mix
 */

/** The engine's reason for not doing as it was told. */
class Refusal extends Error {}

class Core {
  /**
   * @param {WebAssembly.Module} module
   * @param {(notice: Notice) => void} listener
   * @param {SaveStorage} [storage] A scripted game needs none.
   */
  static async open(module, listener, storage) {
    const page = {
      /** @type {(start: number, length: number) => void} */
      tell: (start, length) => core.take(start >>> 0, length),
      now: () => performance.now(),
    };
    /** @type {WebAssembly.Imports} */
    const imports = { page };
    // Some libraries link in the hooks of `wasm-bindgen`, though the engine uses nothing that calls them.
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      (imports[from] ??= {})[name] ??= () => {
        throw new Error(`the player calls \`${name}\`, which this page does not have`);
      };
    }
    const instance = await WebAssembly.instantiate(module, imports);
    const core = new Core(/** @type {Exports} */ (/** @type {unknown} */ (instance.exports)), listener, storage);
    core.exports.main(0, 0);
    return core;
  }

  /**
   * @param {Exports} exports
   * @param {(notice: Notice) => void} listener
   * @param {SaveStorage} [storage]
   */
  constructor(exports, listener, storage) {
    this.storage = storage;
    this.exports = exports;
    this.listener = listener;
    /** @type {unknown} */
    this.answer = null;
    /** Why the engine is about to trap, if it knows. */
    this.panic = "";
  }

  /**
   * @param {FromPage} message
   * @param {Uint8Array} [file] What goes with it.
   */
  say(message, file) {
    if (file) {
      this.give(file);
      this.exports.paperstage_attach();
    }
    this.give(new TextEncoder().encode(JSON.stringify(message)));
    this.exports.paperstage_hear();
    return this.outcome();
  }

  /** The last picture drawn. It lies in the engine's memory, and is good until the next call. */
  picture() {
    const start = this.exports.paperstage_picture() >>> 0;
    const [width, height] = new Uint32Array(this.exports.memory.buffer, start, 2);
    return new ImageData(new Uint8ClampedArray(this.exports.memory.buffer, start + 8, width * height * 4), width, height);
  }

  /**
   * The next samples, left and right by turns, unless they are silence.
   * @param {number} pairs
   */
  mix(pairs) {
    const start = this.exports.paperstage_mix(pairs) >>> 0;
    return start ? new Float32Array(this.exports.memory.buffer, start, 2 * pairs) : null;
  }

  outcome() {
    const answer = this.answer;
    this.answer = null;
    if (answer instanceof Refusal) throw answer;
    return answer;
  }

  /** @param {Uint8Array} bytes */
  give(bytes) {
    // Allocating may move the memory, so its buffer is asked for afterwards.
    const start = this.exports.paperstage_room(bytes.length) >>> 0;
    new Uint8Array(this.exports.memory.buffer, start, bytes.length).set(bytes);
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  take(start, length) {
    /** @type {ToPage} */
    const message = JSON.parse(new TextDecoder().decode(new Uint8Array(this.exports.memory.buffer, start, length)));
    switch (message.is) {
      case "answer":
        this.answer = message.value;
        break;
      case "refused":
        this.answer = new Refusal(message.text);
        break;
      case "panicked":
        this.panic = message.text;
        break;
      case "file": {
        const bytes = new Uint8Array(this.exports.memory.buffer, message.start, message.length).slice();
        this.listener({ is: "file", path: message.path, bytes });
        break;
      }
      case "keys":
      case "read":
      case "remove":
      case "write":
        this.give(new TextEncoder().encode(JSON.stringify({ Ok: this.storage?.answer(message) })));
        break;
      default:
        this.listener(message);
    }
  }
}
