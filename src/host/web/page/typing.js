// Typing into a game's field. The browser gives its input method, a phone's keyboard and the clipboard only to an
// element that can be edited, so one stands at the caret and has the focus while the game's field has.
//
// It holds no text of the game's: whatever is complete is passed on and taken out. It is in sight only while it
// holds something half composed.

/**
 * What the element holds when it is empty. A phone's keyboard does not report its keys, so Backspace is known there
 * by the loss of this.
 */
const GUARD = "\u200b";

/** The editing keys, by their `KeyboardEvent.key`, with the engine's names for them. */
const EDITING_KEYS = new Map([
  ["Backspace", "backspace"], ["Delete", "delete"], ["ArrowLeft", "left"], ["ArrowRight", "right"], ["Home", "home"], ["End", "end"],
]);
/** The keys that stay the game's while a field has the focus. */
const LEFT_TO_THE_GAME = /^(Enter|Escape|Tab|ArrowUp|ArrowDown|PageUp|PageDown|F\d+)$/;
const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

class TextInput {
  /**
   * @param {Say} say
   * @param {HTMLCanvasElement} stage
   */
  constructor(say, stage) {
    this.say = say;
    this.stage = stage;
    this.element = /** @type {HTMLInputElement} */ (byId("typing"));
    /** @type {Field | null} */
    this.field = null;
    /** Whether the game listens to what is typed with no field too. */
    this.isHeard = false;
    this.isComposing = false;

    this.element.addEventListener("compositionstart", () => this.setComposing(true));
    this.element.addEventListener("compositionend", () => {
      this.setComposing(false);
      this.passOn();
    });
    this.element.addEventListener("input", () => this.isComposing || this.passOn());
    this.element.addEventListener("paste", (event) => {
      event.preventDefault();
      say({ is: "text", text: event.clipboardData?.getData("text/plain") ?? "" });
    });
    for (const type of /** @type {const} */ (["copy", "cut"])) {
      this.element.addEventListener(type, (event) => {
        event.preventDefault();
        if (!this.field?.selection) return;
        event.clipboardData?.setData("text/plain", this.field.selection);
        if (type === "cut") say({ is: "edit", chord: "backspace" });
      });
    }
  }

  /** What has the focus whenever the player has turned to the game. */
  focusTarget() {
    return this.field ? this.element : this.stage;
  }

  /**
   * @param {Field | null} field
   * @param {boolean} isHeard
   */
  want(field, isHeard) {
    const [hadFocus, hadField] = [document.activeElement === this.focusTarget(), Boolean(this.field)];
    [this.field, this.isHeard] = [field, isHeard];
    if (Boolean(field) === hadField) return;
    if (field) this.element.hidden = false;
    if (hadFocus) this.focusTarget().focus({ preventScroll: true });
    this.element.hidden = !field;
    this.setComposing(false);
    this.clear();
  }

  /** Follows the caret. The browser puts the candidates beside the element. */
  arrange() {
    if (!this.field) return;
    const box = this.stage.getBoundingClientRect();
    const left = Math.min(Math.max(this.field.x, 0), 1) * box.width;
    const top = Math.min(Math.max(this.field.y, 0), 1) * box.height;
    const height = this.field.height * box.height;
    Object.assign(this.element.style, {
      left: `${box.left + left}px`,
      top: `${box.top + top}px`,
      height: `${Math.max(height, 20)}px`,
      maxWidth: `${Math.max(box.width - left, 1)}px`,
      // An iPhone zooms in on an element with smaller letters.
      fontSize: `${Math.max(height * 0.75, 16)}px`,
    });
  }

  /**
   * Looks at a key that has gone down or is repeating, and says whether it is the field's and not the game's.
   * @param {KeyboardEvent} event
   */
  takes(event) {
    if (!this.field) {
      const isShortcut = event.metaKey || (event.ctrlKey && !event.getModifierState("AltGraph"));
      if (this.isHeard && [...event.key].length === 1 && !isShortcut) this.say({ is: "text", text: event.key });
      return false;
    }
    // Safari ends a composition before it reports the key that did so, which then has only this code to show it.
    if (event.isComposing || event.keyCode === 229) return true;
    const chord = chordOf(event);
    if (chord) {
      event.preventDefault();
      this.say({ is: "edit", chord });
    }
    return !LEFT_TO_THE_GAME.test(event.key);
  }

  /** @param {boolean} isComposing */
  setComposing(isComposing) {
    this.isComposing = isComposing;
    this.element.classList.toggle("composing", isComposing);
  }

  passOn() {
    const { value } = this.element;
    if (!value.includes(GUARD)) this.say({ is: "edit", chord: "backspace" });
    const text = value.split(GUARD).join("");
    if (text) this.say({ is: "text", text });
    this.clear();
  }

  clear() {
    this.element.value = GUARD;
    this.element.setSelectionRange(1, 1);
  }
}

/**
 * An editing key with its modifiers, as a `.play` file writes it.
 * @param {KeyboardEvent} event
 */
function chordOf(event) {
  const isShortcut = IS_APPLE ? event.metaKey : event.ctrlKey && !event.altKey;
  // Under a layout with other letters than Latin ones, a shortcut goes by its place.
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : event.code === "KeyA" && "a";
  if (isShortcut && letter === "a") return "ctrl+a";
  let key = EDITING_KEYS.get(event.key);
  if (!key) return null;
  if (event.metaKey && key === "left") key = "home";
  if (event.metaKey && key === "right") key = "end";
  const isByWord = IS_APPLE ? event.altKey : event.ctrlKey;
  return `${isByWord ? "ctrl+" : ""}${event.shiftKey ? "shift+" : ""}${key}`;
}
