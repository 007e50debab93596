// Reports the keyboard, the mouse, and a finger on the stage. The engine knows what they mean.

/** @typedef {(message: FromPage) => unknown} Say */

/** Keys with which a browser would scroll, search or go back, also in the page round a frame. */
const NEVER_THE_BROWSERS = /^(Arrow|Page|Space$|Home$|End$|Backspace$|Slash$|Quote$)/;
/** Keys that work the page's own buttons and links, when one of those has the focus. */
const WORKS_A_BUTTON = /^(Enter|NumpadEnter|Space|Tab)$/;

/** In pixels. No browser takes a smaller step for one notch of a wheel. */
const SMALLEST_NOTCH = 33;
/** Milliseconds of quiet that end a stroke on a touchpad. */
const STROKE_GAP = 200;

/**
 * A key's place. The Enter of a phone's keyboard has none, and goes by its meaning.
 * @param {KeyboardEvent} event
 */
function codeOf(event) {
  return event.code || (event.key === "Enter" ? "Enter" : "");
}

/**
 * @param {Say} say
 * @param {(event: KeyboardEvent) => boolean} isTaken Whether a key that goes down is the page's or a field's.
 */
function listenToKeys(say, isTaken) {
  /** Whether the game has a use for each. If not, a key pressed with it is a shortcut of the browser's. */
  const uses = { Control: false, Alt: false };
  /**
   * The keys that went down as part of a shortcut. They may go on repeating after Ctrl is let go.
   * @type {Set<string>}
   */
  const shortcuts = new Set();

  addEventListener("keydown", (event) => {
    const code = codeOf(event);
    const isOnButton = event.target instanceof Element && event.target.matches("a, button, summary");
    if (isOnButton && WORKS_A_BUTTON.test(code)) return;
    if (isTaken(event)) return;
    const modifier = /** @type {"Control" | "Alt" | undefined} */ (/^(Control|Alt)/.exec(code)?.[0]);
    const isShortcut = event.metaKey || (event.ctrlKey && !uses.Control) || (event.altKey && !uses.Alt);
    if (!event.repeat) shortcuts.delete(code);
    if (isShortcut && !modifier) shortcuts.add(code);
    if (shortcuts.has(code)) return;
    const isUsed = Boolean(say({ is: "key", code, down: true }));
    if (modifier) uses[modifier] = isUsed;
    const leavesField = code === "Tab" && event.target === byId("typing");
    if (isUsed || leavesField || NEVER_THE_BROWSERS.test(code)) event.preventDefault();
  });
  addEventListener("keyup", (event) => {
    // On a Mac, keys that come up while Command is down are never reported.
    if (event.key === "Meta") say({ is: "blur" });
    const isUsed = say({ is: "key", code: codeOf(event), down: false });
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
 * A browser does not say whether it is a wheel or a touchpad that scrolls. A wheel sends one large step for each notch,
 * and a touchpad a step in every frame, small at first. So a stroke that has had a small step is a touchpad's, and the
 * engine gathers its pixels into notches as it does on the desktop.
 * @param {HTMLElement} area
 * @param {Say} say
 */
function listenToWheel(area, say) {
  let [isTouchpad, lastStep] = [false, -Infinity];
  /** @param {WheelEvent} event */
  const roll = (event) => {
    // A pinch comes as a wheel with Ctrl.
    if (event.ctrlKey) return;
    const { deltaX: across, deltaY: down } = event;
    const isSmall = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL && Math.hypot(across, down) < SMALLEST_NOTCH;
    isTouchpad = isSmall || (isTouchpad && event.timeStamp - lastStep <= STROKE_GAP);
    lastStep = event.timeStamp;
    if (Math.abs(down) <= Math.abs(across)) return;
    const isUsed = say({ is: "wheel", notches: isTouchpad ? 0 : Math.sign(down), pixels: isTouchpad ? down : 0 });
    if (isUsed) event.preventDefault();
  };
  area.addEventListener("wheel", roll, { passive: false });
}
