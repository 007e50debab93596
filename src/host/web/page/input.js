// Reports the keyboard, the mouse, a finger on the stage, and gamepads. The engine knows what they mean.

/** @typedef {(message: FromPage) => unknown} Say */

/** Keys with which a browser would scroll, search or go back, also in the page round a frame. */
const NEVER_THE_BROWSERS = /^(Arrow|Page|Space$|Home$|End$|Backspace$|Slash$|Quote$)/;

/** @param {Say} say */
function listenToKeys(say) {
  for (const [type, down] of /** @type {const} */ ([["keydown", true], ["keyup", false]])) {
    addEventListener(type, (event) => {
      // On a Mac, keys that come up while Command is down are never reported.
      if (event.key === "Meta" && !down) say({ is: "blur" });
      if (down && (event.metaKey || event.target instanceof HTMLAnchorElement || event.target instanceof HTMLButtonElement)) {
        return;
      }
      const isUsed = say({ is: "key", code: event.code, down });
      // A shortcut stays the browser's, unless the game has a use for its Ctrl or Alt.
      if (/^(Control|Alt)/.test(event.code)) usesModifier = Boolean(isUsed);
      const isShortcut = (event.ctrlKey || event.altKey) && !usesModifier;
      if (!isShortcut && (isUsed || NEVER_THE_BROWSERS.test(event.code))) event.preventDefault();
    });
  }
  let usesModifier = false;
  addEventListener("blur", () => say({ is: "blur" }));
}

/**
 * @param {HTMLElement} area
 * @param {HTMLCanvasElement} stage
 * @param {Say} say
 */
function listenToPointer(area, stage, say) {
  /**
   * The pointer that is down. Other fingers are ignored meanwhile.
   * @type {number | null}
   */
  let holder = null;
  /** @param {PointerEvent} event */
  const report = (event) => {
    if (holder !== null && holder !== event.pointerId) return;
    if (event.type === "pointerdown") area.setPointerCapture((holder = event.pointerId));
    if (holder === null && event.pointerType === "touch") return;
    const isOver = event.type === "pointerup" || event.type === "pointercancel";
    const box = stage.getBoundingClientRect();
    // A cancelled pointer has no place.
    if (event.type !== "pointercancel" && box.width > 0 && box.height > 0) {
      place = { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height };
    }
    say({ is: "pointer", ...place, buttons: isOver || holder === null ? 0 : event.buttons & 7 });
    if (isOver) holder = null;
  };
  let place = { x: 0, y: 0 };
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
    area.addEventListener(type, report);
  }
  area.addEventListener("contextmenu", (event) => event.preventDefault());
  // The middle button would start to scroll.
  area.addEventListener("mousedown", (event) => event.button === 1 && event.preventDefault());

  // A touchpad sends many small steps where a wheel sends one notch.
  let [rolled, isUsed] = [0, false];
  /** @param {WheelEvent} event */
  const roll = (event) => {
    const step = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 40;
    if (event.ctrlKey || step === 0) return;
    const isNew = Math.sign(step) !== Math.sign(rolled);
    rolled = isNew ? step : rolled + step;
    if (isNew || Math.abs(rolled) >= 40) {
      isUsed = Boolean(say({ is: "wheel", up: step < 0 }));
      rolled = Math.sign(step);
    }
    if (isUsed) event.preventDefault();
  };
  area.addEventListener("wheel", roll, { passive: false });
}

/** Gamepads send no events, and are looked at before each frame. */
class Pads {
  constructor() {
    /**
     * What each was last seen doing.
     * @type {Map<number, string>}
     */
    this.seen = new Map();
  }

  /**
   * Says whether a button has just gone down.
   * @param {Say} say
   */
  poll(say) {
    const pads = connectedPads();
    for (const index of this.seen.keys()) {
      if (pads.some((pad) => pad.index === index)) continue;
      this.seen.delete(index);
      say({ is: "unplugged", index });
    }
    let isPressed = false;
    for (const { index, axes, buttons } of pads) {
      const amounts = buttons.map((button) => button.value || Number(button.pressed));
      const fingerprint = `${amounts} ${axes}`;
      if (this.seen.get(index) === fingerprint) continue;
      this.seen.set(index, fingerprint);
      say({ is: "pad", index, buttons: amounts, axes: axes.map((amount) => amount || 0) });
      isPressed ||= buttons.some((button) => button.pressed);
    }
    return isPressed;
  }
}

/** @returns {Gamepad[]} */
function connectedPads() {
  try {
    return [...navigator.getGamepads()].flatMap((pad) => (pad?.connected ? [pad] : []));
  } catch {
    // The page round a frame may forbid gamepads.
    return [];
  }
}
