// Tells the player what has become of a save, and exports and imports saves as a file.

/**
 * The text of each save, by its slot.
 * @typedef {Record<string, string>} Slots
 * @typedef {{ paperstage_saves: number, game: string, saves: Slots }} SavesFile
 */

/** The version of an exported file that is written, and the newest that is read. */
const SAVES_VERSION = 1;
/** In bytes. A larger file is not read at all. */
const LARGEST_IMPORT = 64 << 20;
/** The slot of `kept.json`, which holds the options and whatever else outlives a save. */
const KEPT_SLOT = "~kept";

class Saves {
  /**
   * @param {Notices} notices
   * @param {Say} say
   * @param {() => void} restart
   */
  constructor(notices, say, restart) {
    this.notices = notices;
    this.say = say;
    this.restart = restart;
    this.game = document.title;
    this.storage = new SaveStorage((outcome) => this.tell(outcome));
    this.hasWarnedOfForgetting = false;
    /**
     * What else the menu offers.
     * @type {() => Choice[]}
     */
    this.moreChoices = () => [];
    /** @type {Choice} */
    this.exportAll = { label: words("export"), run: () => this.export(this.stored().saves) };
    /** @type {Choice} */
    this.useOther = { label: words("useOther"), run: () => location.reload() };

    const picker = /** @type {HTMLInputElement} */ (byId("picker"));
    picker.addEventListener("change", async () => {
      const file = picker.files?.[0];
      if (!file) return;
      const contents = await readSavesFile(file, this.game);
      // Else choosing the same file again would be no change.
      picker.value = "";
      this.offerImport(contents);
    });
    addEventListener("storage", ({ key, newValue }) => {
      if (!key?.startsWith("paperstage/") || key.includes(KEPT) || notices.shown.has("tabs")) return;
      if (newValue === null || newValue === this.storage.seen.get(key) || !key.startsWith(this.stored().prefix)) return;
      notices.show("tabs", words("savedElsewhere"), [this.useOther]);
    });
  }

  /** The saves of this game. A game that has stopped has none. */
  stored() {
    const answer = /** @type {{ prefix: string, saves: Slots } | null} */ (this.say({ is: "saves" }));
    return answer ?? { prefix: "no game", saves: {} };
  }

  /**
   * It is called in the middle of a tick, and so must not call the engine.
   * @param {WriteOutcome} outcome
   */
  tell(outcome) {
    if (outcome === "conflict") {
      const useThis = { label: words("useThis"), run: () => this.storage.preferThisTab() };
      this.notices.show("tabs", words("twoSaves"), [this.useOther, useThis]);
    } else if (outcome !== "stored") {
      this.notices.show("unsaved", words(outcome === "full" ? "saveFull" : "saveBlocked"), [this.exportAll]);
    } else {
      this.notices.remove("unsaved");
      if (this.hasWarnedOfForgetting || !forgetsStorage()) return;
      this.hasWarnedOfForgetting = true;
      this.notices.show("forgetful", words("mayForget"), [this.exportAll]);
    }
  }

  /** Opens or closes the message that has the buttons to export and import. */
  toggleMenu() {
    if (this.notices.shown.has("saves")) return this.notices.remove("saves");
    const { prefix, saves } = this.stored();
    const copies = this.storage.keys().filter((key) => key.startsWith(prefix) && key.includes(KEPT));
    const older = copies.sort((a, b) => a.localeCompare(b, "en", { numeric: true })).map((key, at) => ({
      label: words("exportOlder", String(at + 1)),
      run: () => this.export({ [slotOf(key.slice(prefix.length))]: this.storage.read(key) ?? "" }),
    }));
    const hasSaves = Object.keys(saves).length > 0;
    const pick = { label: words("import"), run: () => byId("picker").click() };
    const choices = [...(hasSaves ? [this.exportAll] : []), pick, ...older, ...this.moreChoices()];
    this.notices.show("saves", words(hasSaves ? "aboutSaves" : "noSaves"), choices);
  }

  /** @param {Slots} saves */
  export(saves) {
    /** @type {SavesFile} */
    const contents = { paperstage_saves: SAVES_VERSION, game: this.game, saves };
    offerDownload(`${this.game}.saves.json`, new Blob([JSON.stringify(contents)], { type: "application/json" }));
  }

  /** @param {SavesFile | null} file */
  offerImport(file) {
    this.notices.remove("saves");
    if (!file) return this.notices.show("saves", words("notASave"));
    if (file.game === this.game) return this.import(file.saves);
    const anyway = { label: words("importAnyway"), run: () => this.import(file.saves) };
    this.notices.show("saves", words("otherGame", file.game.slice(0, 100)), [anyway]);
  }

  /**
   * The game starts again, since it reads its saves only then, and would else soon save over them.
   * @param {Slots} saves
   */
  import(saves) {
    const isImported = this.storage.replacing(() => this.say({ is: "import", saves }));
    if (isImported) {
      this.notices.remove("tabs");
      this.restart();
    }
    this.notices.show("saves", words(isImported ? "imported" : "notASave"));
  }
}

/**
 * @param {string} name
 * @param {Blob} contents
 */
function offerDownload(name, contents) {
  const link = element("a");
  link.href = URL.createObjectURL(contents);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * The slot of a save with a name such as `save-quick.json`.
 * @param {string} name
 */
function slotOf(name) {
  if (name.startsWith("kept.json")) return KEPT_SLOT;
  return /^save-([\p{L}\p{N}_-]+)/u.exec(name)?.[1] ?? "";
}

/**
 * Reads an exported file, or a single save as the desktop keeps it. The engine judges the saves themselves.
 * @param {File} file
 * @param {string} game A single save does not say which game it is from.
 * @returns {Promise<SavesFile | null>}
 */
async function readSavesFile(file, game) {
  if (file.size > LARGEST_IMPORT) return null;
  try {
    const text = await file.text();
    const contents = JSON.parse(text);
    if (!("paperstage_saves" in contents)) {
      return { paperstage_saves: SAVES_VERSION, game, saves: { [slotOf(file.name)]: text } };
    }
    // Half of a surrogate pair is no text to the engine.
    const isSave = (/** @type {[string, unknown]} */ [slot, save]) =>
      (slot === KEPT_SLOT || slotOf(`save-${slot}`) === slot) && typeof save === "string" && !/\p{Surrogate}/u.test(save);
    const isKnown = contents.paperstage_saves <= SAVES_VERSION && typeof contents.game === "string";
    const hasSlots = contents.saves.constructor === Object && Object.entries(contents.saves).every(isSave);
    return isKnown && hasSlots ? contents : null;
  } catch {
    return null;
  }
}

/** Safari, which every browser on an iPhone is inside, keeps the storage of a frame from another site only until it quits. */
function forgetsStorage() {
  const isSafari = /AppleWebKit/.test(navigator.userAgent) && !/Chrome\//.test(navigator.userAgent);
  return isSafari && [...(location.ancestorOrigins ?? [])].some((origin) => origin !== location.origin);
}
