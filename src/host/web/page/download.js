// Fetches the player and the game, and says so when that stalls or fails.
//
// A browser may have cached a file that was cut short, and would serve that again on every reload. So trouble is noted
// in the page's history entry, which outlives a reload, and the next load then passes by the cache and repairs it.

/** Milliseconds without a byte after which a download counts as stalled. */
const STALL_TIME = 8000;

/** An error with words for the player. Its message is for the game's maker. */
class Failure extends Error {
  /**
   * @param {Word} word
   * @param {string} details
   */
  constructor(word, details) {
    super(details);
    this.word = word;
  }
}

/** @param {boolean} isSuspect */
function suspectCache(isSuspect) {
  try {
    if (isSuspect || history.state?.isCacheSuspect) history.replaceState({ isCacheSuspect: isSuspect }, "");
  } catch {
    // A sandboxed frame may have no history of its own.
  }
}

/**
 * Says on the cover why the game is not playing, or takes that back.
 * @param {Word | null} word
 * @param {string} details
 */
function showOnCover(word, details = "") {
  byId("refusal").replaceChildren(...(word ? [element("p", words(word))] : []), ...(details ? [detailsOf(details)] : []));
  byId("retry").hidden = word === null || word === "inFolder" || word === "oldBrowser";
}

/**
 * Each file is given as `NAME?VERSION SIZE`, so that no cache serves an old one, and one that is cut short is noticed.
 * @param {string[]} files
 */
async function download(files) {
  const progress = /** @type {HTMLProgressElement} */ (byId("progress"));
  const parts = files.map((file) => file.split(" ")).map(([address, size]) => ({ address, size: Number(size) }));
  progress.max = parts.reduce((sum, { size }) => sum + size, 0);
  const cache = history.state?.isCacheSuspect ? "reload" : "default";
  const others = new AbortController();

  let timer = 0;
  const stall = () => {
    suspectCache(true);
    showOnCover("stalled");
  };
  const watchForStall = () => {
    if (others.signal.aborted) return;
    showOnCover(null);
    clearTimeout(timer);
    timer = setTimeout(stall, STALL_TIME);
  };

  /** @param {{ address: string, size: number }} part */
  const fetchWhole = async ({ address, size }) => {
    const bytes = new Uint8Array(size);
    try {
      const response = await fetch(address, { cache, signal: others.signal });
      if (!response.ok || !response.body) throw new Error(`the server answers ${response.status}`);
      let got = 0;
      for (const reader = response.body.getReader(); got <= size; ) {
        const { value } = await reader.read();
        if (!value) break;
        if (got + value.length <= size) bytes.set(value, got);
        got += value.length;
        progress.value += value.length;
        watchForStall();
      }
      if (got !== size) throw new Error("it is not the file that was packed with this page");
      return bytes;
    } catch (error) {
      const [name, why] = [address.split("?")[0], error instanceof Error ? error.message : error];
      throw new Failure("notDownloaded", `Cannot load ${name}: ${why}.\nIf this goes on, upload all of the game's files again.`);
    }
  };

  watchForStall();
  try {
    return await Promise.all(parts.map(fetchWhole));
  } finally {
    others.abort();
    clearTimeout(timer);
  }
}
