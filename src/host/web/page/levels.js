// Level packs: zips that a player drops on the page, and that the browser keeps for that game.

/** @typedef {{ game: string, name: string, file: Blob }} StoredLevels */

/** In bytes. A larger file is not read at all. */
const LARGEST_LEVELS = 256 << 20;
/** In `localStorage`, from the first pack on. Without it a page need not wait for the database. */
const HAS_LEVELS_KEY = "paperstage-has-levels";

/** @param {IDBTransactionMode} mode */
async function levelStore(mode) {
  const database = await openDatabase("paperstage-levels", { packs: ["game", "name"] });
  return database.transaction("packs", mode).objectStore("packs");
}

/**
 * The packs of all the games of this site. A browser that blocks storage has none.
 * @returns {Promise<StoredLevels[]>}
 */
async function storedLevels() {
  if (!storedText(HAS_LEVELS_KEY)) return [];
  return levelStore("readonly").then((store) => resultOf(store.getAll())).catch(() => []);
}

/**
 * Says whether the browser has made the change.
 * @param {(store: IDBObjectStore) => unknown} change
 */
async function changeStoredLevels(change) {
  try {
    const store = await levelStore("readwrite");
    change(store);
    await committed(store.transaction);
    return tryToStore(HAS_LEVELS_KEY, "true") === "stored";
  } catch {
    return false;
  }
}

/**
 * Has files that are dragged onto a page come to it. The browser would otherwise leave the page to show them.
 * @param {(dropped: DataTransfer) => void} take
 */
function listenToDrops(take) {
  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    /** @param {DragEvent} event */
    const hear = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (type === "drop") take(event.dataTransfer);
    };
    addEventListener(type, hear, true);
  }
}

class LevelPacks {
  /**
   * @param {Core} core Its game is open, and has no level pack yet.
   * @param {Notices} notices
   * @param {(work: () => unknown) => unknown} guard Does work only while the game is live.
   * @param {() => void} restart
   */
  constructor(core, notices, guard, restart) {
    this.core = core;
    this.notices = notices;
    this.guard = guard;
    /** @type {Choice} */
    this.startAgain = { label: words("startAgain"), run: restart };
    /** @type {Set<string>} */
    this.names = new Set();
    this.knownGame = "";

    const picker = /** @type {HTMLInputElement} */ (byId("level-picker"));
    picker.addEventListener("change", () => {
      this.take([...(picker.files ?? [])]);
      picker.value = "";
    });
    listenToDrops((dropped) => this.take([...dropped.files]));
  }

  /** What the game's packs are stored under. It is asked for before any is added, since one may change the title. */
  game() {
    return (this.knownGame ||= String(this.core.say({ is: "name", place: placeOfPage() })));
  }

  /**
   * Adds the stored packs that are this game's. One that no longer suits it is reported, and stays until it is removed.
   * @param {StoredLevels[]} stored
   */
  async restore(stored) {
    for (const { name, file } of stored.filter(({ game }) => game === this.game())) {
      this.names.add(name);
      this.add(name, await bytesOf(file));
    }
  }

  /** @param {File[]} files */
  async take(files) {
    for (const file of files) {
      const { name } = file;
      const bytes = await bytesOf(file);
      if (!this.guard(() => this.add(name, bytes))) continue;
      this.names.add(name);
      // A copy, since the file on the player's disk may change or go.
      const isKept = await changeStoredLevels((store) => store.put({ game: this.game(), name, file: new Blob([bytes ?? ""]) }));
      this.notices.show(`levels ${name}`, words(isKept ? "levelsAdded" : "levelsNotKept", name), [this.startAgain]);
    }
  }

  /**
   * Says whether the engine has taken the pack.
   * @param {string} name
   * @param {Uint8Array | null} bytes
   */
  add(name, bytes) {
    this.game();
    try {
      if (!bytes) throw new Refusal(`It cannot be read, or is over the limit of ${LARGEST_LEVELS >> 20} MiB.`);
      this.core.say({ is: "add_levels", name }, bytes);
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.notices.show(`levels ${name}`, words("notLevels", name));
      this.notices.explain(`levels ${name}`, error.message);
      return false;
    }
  }

  /**
   * The buttons that add a pack, and remove each.
   * @returns {Choice[]}
   */
  choices() {
    const removals = [...this.names].map((name) => ({
      label: words("removeLevels", name),
      run: () => changeStoredLevels((store) => store.delete([this.game(), name])).then(() => location.reload()),
    }));
    return [{ label: words("addLevels"), run: () => byId("level-picker").click() }, ...removals];
  }
}

/** @param {Blob} file */
async function bytesOf(file) {
  if (file.size > LARGEST_LEVELS) return null;
  return file.arrayBuffer().then((buffer) => new Uint8Array(buffer), () => null);
}
