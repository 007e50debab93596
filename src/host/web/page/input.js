// Reports the keyboard, the mouse, and a finger on the stage. The engine knows what they mean.

/** @typedef {(message: FromPage) => unknown} Say */

/** Keys with which a browser would scroll, search or go back, also in the page round a frame. */
const NEVER_THE_BROWSERS = /^(Arrow|Page|Space$|Home$|End$|Backspace$|Slash$|Quote$)/;
/** Keys that work the page's own buttons and links, when one of those has the focus. */
const WORKS_A_BUTTON = /^(Enter|NumpadEnter|Space|Tab)$/;

/** Pixels that a touchpad scrolls for one notch of a wheel. */
const NOTCH = 100;
/** The fewest milliseconds between two notches from a touchpad. */
const NOTCH_TIME = 100;
/** Milliseconds of quiet that end a stroke on a touchpad. */
const STROKE_GAP = 200;

/** @param {Say} say */
function listenToKeys(say) {
  /** Whether the game has a use for each. If not, a key pressed with it is a shortcut of the browser's. */
  const uses = { Control: false, Alt: false };
  /**
   * The keys that went down as part of a shortcut. They may go on repeating after Ctrl is let go.
   * @type {Set<string>}
   */
  const shortcuts = new Set();

  addEventListener("keydown", (event) => {
    const { code } = event;
    const isOnButton = event.target instanceof Element && event.target.matches("a, button, summary");
    if (isOnButton && WORKS_A_BUTTON.test(code)) return;
    const modifier = /** @type {"Control" | "Alt" | undefined} */ (/^(Control|Alt)/.exec(code)?.[0]);
    const isShortcut = event.metaKey || (event.ctrlKey && !uses.Control) || (event.altKey && !uses.Alt);
    if (!event.repeat) shortcuts.delete(code);
    if (isShortcut && !modifier) shortcuts.add(code);
    if (shortcuts.has(code)) return;
    const isUsed = Boolean(say({ is: "key", code, down: true }));
    if (modifier) uses[modifier] = isUsed;
    if (isUsed || NEVER_THE_BROWSERS.test(code)) event.preventDefault();
  });
  addEventListener("keyup", (event) => {
    // On a Mac, keys that come up while Command is down are never reported.
    if (event.key === "Meta") say({ is: "blur" });
    const isUsed = say({ is: "key", code: event.code, down: false });
    // Windows opens the browser's menu when Alt comes up.
    if (isUsed && event.key === "Alt") event.preventDefault();
  });
  addEventListener("blur", () => say({ is: "blur" }));
}

/**
 * @param {HTMLElement} area
 * @param {HTMLCanvasElement} stage
 * @param {Say} say
 */
function listenToPointer(area, stage, say) {
  /**
   * The pointer that came down last, while it is down.
   * @type {number | null}
   */
  let holder = null;
  let place = { x: 0, y: 0 };
  /** @param {PointerEvent} event */
  const report = (event) => {
    let buttons = event.buttons;
    if (event.type === "pointerdown") {
      // Two thumbs that tap by turns overlap, and each tap is a click.
      if (holder !== null) say({ is: "pointer", ...place, buttons: 0 });
      area.setPointerCapture((holder = event.pointerId));
      // A tap on a touchpad may be over before it is reported. `button` counts left, middle, right.
      buttons |= [1, 4, 2][event.button] ?? 0;
    }
    if (holder === null ? event.pointerType === "touch" : holder !== event.pointerId) return;
    if (event.type === "pointerup" || event.type === "pointercancel") holder = null;
    const box = stage.getBoundingClientRect();
    // A cancelled pointer has no place.
    if (event.type !== "pointercancel" && box.width > 0 && box.height > 0) {
      place = { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height };
    }
    say({ is: "pointer", ...place, buttons: holder === null ? 0 : buttons & 7 });
  };
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
    area.addEventListener(type, report);
  }
  area.addEventListener("contextmenu", (event) => event.preventDefault());
  // The middle button would start to scroll.
  area.addEventListener("mousedown", (event) => event.button === 1 && event.preventDefault());
}

/**
 * A wheel sends one large step for each notch. A touchpad sends a step in every frame, small at first, and goes on for
 * a second or so after the fingers have left. So a stroke that has had a small step is a touchpad's. Its first few
 * pixels are a notch, so that the game answers at once; after that a notch takes both distance and time.
 * @param {HTMLElement} area
 * @param {Say} say
 */
function listenToWheel(area, say) {
  let stroke = { isTouchpad: false, rolled: 0, lastStep: -Infinity, lastNotch: -Infinity };
  let isUsed = false;
  /** @param {WheelEvent} event */
  const roll = (event) => {
    // A pinch comes as a wheel with Ctrl.
    if (event.ctrlKey) return;
    const now = event.timeStamp;
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : NOTCH;
    const [across, down] = [event.deltaX * pixels, event.deltaY * pixels];
    if (now - stroke.lastStep > STROKE_GAP) stroke = { isTouchpad: false, rolled: 0, lastStep: now, lastNotch: -Infinity };
    stroke.lastStep = now;
    stroke.isTouchpad ||= Math.hypot(across, down) < NOTCH / 3;
    if (Math.abs(down) <= Math.abs(across)) return;
    stroke.rolled += down;
    const needed = stroke.lastNotch === -Infinity ? 4 : NOTCH;
    if (!stroke.isTouchpad || (Math.abs(stroke.rolled) >= needed && now - stroke.lastNotch >= NOTCH_TIME)) {
      isUsed = Boolean(say({ is: "wheel", up: stroke.rolled < 0 }));
      [stroke.rolled, stroke.lastNotch] = [0, now];
    }
    // Chrome lets only the first step of a stroke decide whether the page scrolls, and that may come before any notch.
    if (isUsed || stroke.lastNotch === -Infinity) event.preventDefault();
  };
  area.addEventListener("wheel", roll, { passive: false });
}
