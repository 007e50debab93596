// The controls on the screen of a phone: a pad for the directions, and a button for each other action.

/** @type {Record<string, [number, number] | undefined>} */
const WAYS = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };

class TouchControls {
  /** @param {Say} say */
  constructor(say) {
    this.say = say;
    this.element = byId("touch");
    /** @type {(Control & { element: HTMLElement })[]} */
    this.controls = [];
    /**
     * Where each finger is, and whether it came down on the pad, which it then steers from anywhere.
     * @type {Map<number, { x: number, y: number, steers: boolean }>}
     */
    this.fingers = new Map();
    /** @type {Set<string>} */
    this.held = new Set();
    this.fingerprint = "";
    this.isWanted = matchMedia("(pointer: coarse)").matches;

    this.element.addEventListener("pointerdown", (event) => {
      // A new scene may take the control away from under the finger.
      this.element.setPointerCapture(event.pointerId);
      const steers = byId("ways").contains(/** @type {Node} */ (event.target));
      this.fingers.set(event.pointerId, { x: event.clientX, y: event.clientY, steers });
      this.report();
    });
    this.element.addEventListener("pointermove", (event) => {
      Object.assign(this.fingers.get(event.pointerId) ?? {}, { x: event.clientX, y: event.clientY });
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

  /** @param {Control[]} controls */
  lay(controls) {
    const fingerprint = JSON.stringify(controls);
    if (fingerprint === this.fingerprint) return;
    this.fingerprint = fingerprint;
    this.controls.forEach(({ element }) => element.remove());
    this.controls = controls.map((control) => {
      const [element, isWay] = [document.createElement("div"), control.place in WAYS];
      element.className = isWay ? `control way-${control.place}` : "control";
      element.textContent = isWay ? "" : control.label;
      // A Chinese letter is as wide as two others.
      const width = control.label.replace(/[^ -~]/g, "  ").length;
      if (control.place === "main" && width > 7) element.style.fontSize = `${Math.max(8, 100 / width)}px`;
      element.setAttribute("role", "button");
      element.setAttribute("aria-label", control.label);
      byId(isWay ? "ways" : control.place).append(element);
      return { ...control, element };
    });
    byId("ways").hidden = !byId("ways").hasChildNodes();
    this.want(this.isWanted);
  }

  report() {
    const held = new Set();
    for (const control of this.controls) {
      const isDown = [...this.fingers.values()].some((finger) => presses(finger, control));
      control.element.classList.toggle("down", isDown);
      if (isDown) held.add(control.button);
    }
    for (const button of new Set([...this.held, ...held])) {
      if (held.has(button) !== this.held.has(button)) this.say({ is: "touch", button, down: held.has(button) });
    }
    this.held = held;
  }
}

/**
 * @param {{ x: number, y: number, steers: boolean }} finger
 * @param {Control & { element: HTMLElement }} control
 */
function presses({ x, y, steers }, { place, element }) {
  const way = WAYS[place];
  if (steers !== Boolean(way)) return false;
  const box = (way ? byId("ways") : element).getBoundingClientRect();
  const [across, down] = [(x - box.left) / box.width - 0.5, (y - box.top) / box.height - 0.5];
  if (!way) return Math.max(Math.abs(across), Math.abs(down)) <= 0.56;
  // A diagonal is a narrow wedge, so that a game of single steps does not get two by chance.
  const reach = Math.hypot(across, down);
  return reach > 0.1 && (across * way[0] + down * way[1]) / reach > 0.54;
}
