// The page's own buttons: full screen, mute, saves and the licences.

/** Outside `paperstage/`, where the saves are. It holds for all the games of a site. */
const MUTED_KEY = "paperstage-muted";

/** Gives the page's fixed parts their words. */
function nameParts() {
  document.documentElement.lang = LANGUAGE;
  byId("hint").textContent = words("clickToPlay");
  byId("retry").textContent = words("retry");
  /** @type {Record<string, Word>} */
  const labels = { progress: "loading", dismiss: "close", full: "fullScreen", mute: "mute", saves: "saves", licences: "licences" };
  for (const [id, word] of Object.entries(labels)) {
    byId(id).title = words(word);
    byId(id).setAttribute("aria-label", words(word));
  }
}

/**
 * @param {Speaker} speaker
 * @param {Saves} saves
 */
function setUpToolbar(speaker, saves) {
  // An iPhone has no full screen for a page, and the page round a frame may forbid it.
  byId("full").hidden = !document.fullscreenEnabled;

  /** @param {boolean} isMuted */
  const mute = (isMuted) => {
    speaker.mute(isMuted);
    byId("mute").setAttribute("aria-pressed", String(isMuted));
  };
  mute(storedText(MUTED_KEY) === "true");
  byId("mute").hidden = false;
  byId("mute").addEventListener("click", () => {
    mute(!speaker.isMuted);
    tryToStore(MUTED_KEY, String(speaker.isMuted));
  });

  byId("saves").hidden = false;
  byId("saves").addEventListener("click", () => saves.toggleMenu());
}
