// The controls on the screen of a phone: a pad for the directions, and a button for each other action.
//
// Every control of a scene has its place from the start, and shows there while the scene has a use for it.

/**
 * @typedef {Control & { element: HTMLElement, use: Use, usedAt: number }} LaidControl
 *
 * @typedef {object} Finger
 * @property {string} group The id of the group of controls that it came down on. It presses no others.
 * @property {[number, number]} landed
 * @property {[number, number]} place
 * @property {number} since
 * @property {boolean} hasSlid
 * @property {string[]} buttons What it holds.
 */

/** @type {Record<string, [number, number] | undefined>} */
const WAYS = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };
/** Milliseconds between two looks at what the scene has a use for. */
const USE_INTERVAL = 100;
/** Milliseconds that a control stays after its last use, so that a short cooldown does not make it blink. */
const LINGER = 800;
/** A finger that is down for fewer milliseconds than this, and moves fewer pixels than that, is a tap. */
const TAP_TIME = 250;
const TAP_DISTANCE = 22;
/** A direction pulls if it is within about 57° of the finger, as a cosine. So a diagonal is a narrow wedge. */
const PULL = 0.54;
/** How many small buttons fit at the top. */
const MOST_IN_MENU = 2;

class TouchControls {
  /** @param {Say} say */
  constructor(say) {
    this.say = say;
    this.element = byId("touch");
    /** @type {LaidControl[]} */
    this.controls = [];
    /** @type {Map<number, Finger>} */
    this.fingers = new Map();
    /** @type {Set<string>} */
    this.held = new Set();
    this.fingerprint = "";
    this.isWanted = matchMedia("(pointer: coarse)").matches;
    /** The times of the last frame, and of the last look at the scene. */
    this.now = 0;
    this.lookedAt = -Infinity;

    this.element.addEventListener("pointerdown", (event) => {
      // A new scene may take the control away from under the finger.
      this.element.setPointerCapture(event.pointerId);
      const group = /** @type {Element} */ (event.target).closest("#ways, #menu, #main")?.id ?? "";
      /** @type {[number, number]} */
      const place = [event.clientX, event.clientY];
      this.fingers.set(event.pointerId, { group, landed: place, place, since: this.now, hasSlid: false, buttons: [] });
      this.report();
    });
    this.element.addEventListener("pointermove", (event) => {
      const finger = this.fingers.get(event.pointerId);
      if (!finger) return;
      finger.place = [event.clientX, event.clientY];
      finger.hasSlid ||= Math.hypot(event.clientX - finger.landed[0], event.clientY - finger.landed[1]) > TAP_DISTANCE;
      this.report();
    });
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      addEventListener(type, (event) => this.fingers.delete(event.pointerId) && this.report());
    }
    this.element.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /**
   * They show while the player goes by touch.
   * @param {boolean} isWanted
   */
  want(isWanted) {
    this.isWanted = isWanted;
    this.element.hidden = !isWanted || this.controls.length === 0;
  }

  /**
   * Takes the controls of a new scene.
   * @param {Control[]} controls
   */
  lay(controls) {
    this.lookedAt = -Infinity;
    this.controls.forEach((control) => (control.usedAt = -Infinity));
    const fingerprint = JSON.stringify(controls);
    if (fingerprint === this.fingerprint) return;
    this.fingerprint = fingerprint;
    this.controls.forEach(({ element }) => element.remove());
    this.controls = controls.map((control) => {
      const made = element("div");
      made.setAttribute("role", "button");
      made.setAttribute("aria-label", control.label);
      if (control.place in WAYS) {
        made.className = `control unused way-${control.place}`;
        byId("ways").append(made);
      } else {
        made.className = "control unused";
        made.textContent = control.label === "jump" ? words("jump") : control.label;
        // A Chinese letter is as wide as two others.
        made.style.setProperty("--letters", String(made.textContent.replace(/[^ -~]/g, "  ").length));
        const fitsMenu = control.place === "menu" && byId("menu").childElementCount < MOST_IN_MENU;
        byId(fitsMenu ? "menu" : "main").append(made);
      }
      return { ...control, element: made, use: "unused", usedAt: -Infinity };
    });
    this.want(this.isWanted);
  }

  /**
   * Shows the controls that are of use, and lets a resting finger turn into a diagonal.
   * @param {number} now
   */
  update(now) {
    this.now = now;
    if (this.element.hidden || now - this.lookedAt < USE_INTERVAL) return;
    this.lookedAt = now;
    const uses = /** @type {Use[]} */ (this.say({ is: "uses" }) ?? []);
    for (const [at, control] of this.controls.entries()) {
      if (uses[at] !== "unused") [control.use, control.usedAt] = [uses[at], now];
      else if (now - control.usedAt > LINGER && !this.held.has(control.button)) control.use = "unused";
      control.element.classList.toggle("unused", control.use === "unused");
    }
    this.report();
  }

  /** Tells the engine of each button that the fingers have pressed or let go. */
  report() {
    const shown = this.controls.filter((control) => control.use !== "unused");
    for (const finger of this.fingers.values()) {
      const within = shown.filter(({ element }) => element.parentElement?.id === finger.group);
      if (finger.group === "ways") {
        finger.buttons = steer(finger, within, this.now);
      } else if (finger.hasSlid || finger.buttons.length === 0) {
        // One that stays put keeps its button, and does not press what a new scene lays under it.
        finger.buttons = within.filter(({ element }) => isUnder(element, finger)).slice(0, 1).map((it) => it.button);
      }
    }
    const held = new Set([...this.fingers.values()].flatMap((finger) => finger.buttons));
    this.controls.forEach(({ element, button }) => element.classList.toggle("down", held.has(button)));
    for (const button of new Set([...this.held, ...held])) {
      if (held.has(button) !== this.held.has(button)) this.say({ is: "touch", button, down: held.has(button) });
    }
    this.held = held;
  }
}

/**
 * @param {HTMLElement} control
 * @param {Finger} finger
 */
function isUnder(control, { place: [x, y] }) {
  const [box, slack] = [control.getBoundingClientRect(), 3];
  return x > box.left - slack && x < box.right + slack && y > box.top - slack && y < box.bottom + slack;
}

/**
 * The buttons that a finger holds on the pad, which it steers from anywhere once it has come down on it.
 *
 * A tap is one direction, wherever it lands and however the fingertip rolls. A finger that stays or slides may hold
 * two, but only where the scene asks whether they are held: in a game of single steps, two would be two steps.
 * @param {Finger} finger
 * @param {LaidControl[]} ways
 * @param {number} now
 */
function steer(finger, ways, now) {
  const box = byId("ways").getBoundingClientRect();
  const [x, y] = finger.hasSlid || finger.buttons.length === 0 ? finger.place : finger.landed;
  const [across, down] = [(x - box.left) / box.width - 0.5, (y - box.top) / box.height - 0.5];
  const reach = Math.hypot(across, down);
  if (reach < 0.1) return finger.hasSlid ? [] : finger.buttons;
  /** @param {LaidControl} way */
  const pull = ({ place }) => {
    const [wayAcross, wayDown] = WAYS[place] ?? [0, 0];
    return (across * wayAcross + down * wayDown) / reach;
  };
  const pulling = ways.filter((way) => pull(way) > PULL).sort((a, b) => pull(b) - pull(a));
  const isTap = !finger.hasSlid && now - finger.since < TAP_TIME;
  if (!isTap && pulling.every((way) => way.use === "held")) return pulling.map((way) => way.button);
  const one = pulling.find((way) => finger.buttons.includes(way.button)) ?? pulling[0];
  return one ? [one.button] : [];
}
