// Messages for the player, shown over the game until they are closed.

/** @typedef {{ label: string, run: () => void }} Choice */

/** Milliseconds in which the buttons of a new message do nothing, so that taps meant for the game cannot close it. */
const TIME_TO_NOTICE = 700;
/** The most characters of details under one message. */
const MOST_DETAILS = 4000;

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(string | Node)[]} contents
 */
function element(tag, ...contents) {
  const made = document.createElement(tag);
  made.append(...contents);
  return made;
}

/**
 * What an author needs to mend a fault, folded away under what the player is told.
 * @param {string} text
 */
function detailsOf(text) {
  return element("details", element("summary", words("details")), element("pre", text));
}

class Notices {
  constructor() {
    this.box = byId("trouble");
    /**
     * There is at most one message on each topic.
     * @type {Map<string, HTMLElement>}
     */
    this.shown = new Map();
    this.timer = 0;
    byId("dismiss").addEventListener("click", () => [...this.shown.keys()].forEach((topic) => this.remove(topic)));

    // A phone clicks whatever is under a finger when it lifts, though that appeared only after it came down.
    let beganHere = false;
    addEventListener("pointerdown", (event) => (beganHere = this.box.contains(/** @type {Node} */ (event.target))), true);
    /** @param {MouseEvent} event */
    const ignoreStrayClick = (event) => {
      const isByKeyboard = event.detail === 0;
      if (beganHere || isByKeyboard) return;
      event.stopPropagation();
      event.preventDefault();
    };
    this.box.addEventListener("click", ignoreStrayClick, true);
  }

  /**
   * A choice closes its message.
   * @param {string} topic
   * @param {string} text
   * @param {Choice[]} choices
   */
  show(topic, text, choices = []) {
    // A game that saves every second must not keep the buttons from ever working.
    if (this.shown.get(topic)?.firstChild?.textContent === text) return;
    this.remove(topic);
    const message = element("div", element("p", text));
    for (const { label, run } of choices) {
      const button = message.appendChild(element("button", label));
      button.addEventListener("click", () => {
        this.remove(topic);
        run();
      });
    }
    this.shown.set(topic, message);
    byId("messages").prepend(message);
    this.box.hidden = false;

    const buttons = [...this.box.querySelectorAll("button")];
    buttons.forEach((button) => (button.disabled = true));
    clearTimeout(this.timer);
    this.timer = setTimeout(() => buttons.forEach((button) => (button.disabled = false)), TIME_TO_NOTICE);
  }

  /**
   * Adds to the details under the message on a topic.
   * @param {string} topic
   * @param {string} text
   */
  explain(topic, text) {
    const message = this.shown.get(topic);
    const details = message?.querySelector("pre");
    const known = details?.textContent ?? "";
    if (!details) message?.append(detailsOf(text));
    else if (known.length < MOST_DETAILS && !known.includes(text)) details.append(`\n\n${text}`);
  }

  /** @param {string} topic */
  remove(topic) {
    this.shown.get(topic)?.remove();
    this.shown.delete(topic);
    this.box.hidden = this.shown.size === 0;
  }
}
