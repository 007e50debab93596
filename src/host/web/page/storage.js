// The browser's `localStorage`, as the engine sees it: a place where every write succeeds.
//
// Two things keep a write from being stored. The browser may refuse it. Or another tab may have saved under that key
// since this one read it; then the newer save stays where it is, and this tab's goes into a copy beside it. Either way
// the write is held here, so that the game and an export still find it, and the player is told.
//
// A copy of the save at KEY is at `KEY~kept-N`. No save is replaced until the copies that were asked for are stored.

/** @typedef {"stored" | "blocked" | "full" | "conflict"} WriteOutcome */

const KEPT = "~kept-";

class SaveStorage {
  /** @param {(outcome: WriteOutcome) => void} listener */
  constructor(listener) {
    this.listener = listener;
    /**
     * What the game has read or written under each key.
     * @type {Map<string, string | null>}
     */
    this.seen = new Map();
    /**
     * The writes that are not stored, each with the reason.
     * @type {Map<string, { text: string, outcome: WriteOutcome }>}
     */
    this.held = new Map();
    /**
     * For each key in conflict, that of the copy which has this tab's save.
     * @type {Map<string, string>}
     */
    this.ownCopies = new Map();
    /** Whether the player has chosen that writes replace whatever is there. */
    this.isReplacing = false;
  }

  /** Call this just before the game reads its saves. */
  catchUp() {
    this.seen = new Map(storedKeys().map((key) => [key, storedText(key)]));
    for (const key of this.ownCopies.keys()) this.held.delete(key);
    this.ownCopies.clear();
  }

  /** @param {StorageRequest} request */
  answer(request) {
    if (request.is === "keys") return this.keys();
    if (request.is === "read") return this.read(request.key);
    if (request.is === "write") this.write(request.key, request.text);
    else this.remove(request.key);
    return null;
  }

  keys() {
    return [...new Set([...storedKeys(), ...this.held.keys()])];
  }

  /** @param {string} key */
  read(key) {
    return this.held.get(key)?.text ?? storedText(key);
  }

  /**
   * @param {string} key
   * @param {string} text
   */
  write(key, text) {
    const outcome = this.store(key, text);
    if (outcome === "stored") this.held.delete(key);
    else this.held.set(key, { text, outcome });
    if (key.includes(KEPT)) return;
    // One slot that is stored does not make up for another that is not.
    const unstored = [...this.held].find(([other]) => !other.includes(KEPT));
    this.listener(outcome === "stored" && unstored ? unstored[1].outcome : outcome);
  }

  /**
   * A save that another tab has made since is not the one that the player meant, and stays.
   * @param {string} key
   */
  remove(key) {
    this.held.delete(key);
    const hasUnstoredCopy = [...this.held.keys()].some((other) => other.startsWith(key + KEPT));
    const there = storedText(key);
    if (there === null || there !== this.seen.get(key) || hasUnstoredCopy) return;
    localStorage.removeItem(key);
    this.seen.delete(key);
  }

  /**
   * Lets the writes that `work` makes replace what is stored, after a copy of that is made.
   * @template T
   * @param {() => T} work
   */
  replacing(work) {
    this.isReplacing = true;
    try {
      return work();
    } finally {
      this.isReplacing = false;
    }
  }

  /** Ends every conflict in favour of this tab. */
  preferThisTab() {
    const conflicts = [...this.held].filter(([, { outcome }]) => outcome === "conflict");
    this.replacing(() => conflicts.forEach(([key, { text }]) => this.write(key, text)));
  }

  /**
   * @param {string} key
   * @param {string} text
   * @returns {WriteOutcome}
   */
  store(key, text) {
    const there = storedText(key);
    const wouldReplace = there !== null && there !== text;
    if (wouldReplace && !this.isReplacing && there !== this.seen.get(key)) {
      const copy = this.ownCopies.get(key) ?? this.freeCopyKey(key);
      this.ownCopies.set(key, copy);
      tryToStore(copy, text);
      return "conflict";
    }
    if (wouldReplace && this.isReplacing && !this.copiesOf(key).some((copy) => this.read(copy) === there)) {
      this.held.set(this.freeCopyKey(key), { text: there, outcome: "full" });
    }
    for (const [copy, unstored] of this.held) {
      if (!copy.startsWith(key + KEPT)) continue;
      const outcome = tryToStore(copy, unstored.text);
      if (outcome !== "stored") return outcome;
      this.held.delete(copy);
    }
    const outcome = tryToStore(key, text);
    if (outcome !== "stored") return outcome;
    this.seen.set(key, text);
    const ownCopy = this.ownCopies.get(key);
    if (ownCopy && storedText(ownCopy) === text) localStorage.removeItem(ownCopy);
    this.ownCopies.delete(key);
    return outcome;
  }

  /** @param {string} key */
  copiesOf(key) {
    return this.keys().filter((other) => other.startsWith(key + KEPT));
  }

  /** @param {string} key */
  freeCopyKey(key) {
    const taken = new Set(this.copiesOf(key));
    let number = 1;
    while (taken.has(key + KEPT + number)) number++;
    return key + KEPT + number;
  }
}

/** The name of last resort for what a game stores: the address of its folder. */
function placeOfPage() {
  return location.pathname.replace(/[^/]*$/, "");
}

// Where a browser blocks storage, even naming `localStorage` throws.

function storedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith("paperstage/"));
  } catch {
    return [];
  }
}

/** @param {string} key */
function storedText(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} text
 * @returns {WriteOutcome}
 */
function tryToStore(key, text) {
  try {
    localStorage.setItem(key, text);
    return "stored";
  } catch (error) {
    return error instanceof Error && error.name === "QuotaExceededError" ? "full" : "blocked";
  }
}
