// Reports gamepads, in the standard layout of the Gamepad API.

/** Where Chrome puts the d-pad of a gamepad whose layout it does not know. */
const HAT_AXIS = 9;

/** Gamepads send no events, and are looked at before each frame. */
class Pads {
  /** @param {Notices} notices */
  constructor(notices) {
    this.notices = notices;
    /**
     * What each was last seen doing, and which of its axes have been seen at rest.
     * @type {Map<number, { fingerprint: string, rested: Set<number> }>}
     */
    this.seen = new Map();
    this.hasWarned = false;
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
    for (const pad of pads) {
      const seen = this.seen.get(pad.index) ?? { fingerprint: "", rested: new Set() };
      this.seen.set(pad.index, seen);
      const raw = {
        buttons: pad.buttons.map((button) => button.value || Number(button.pressed)),
        axes: pad.axes.map((amount) => amount || 0),
      };
      const { buttons, axes } = pad.mapping === "standard" ? raw : guessLayout(raw, seen.rested);
      const fingerprint = `${buttons} ${axes}`;
      if (seen.fingerprint === fingerprint) continue;
      seen.fingerprint = fingerprint;
      say({ is: "pad", index: pad.index, buttons, axes });
      if (!buttons.some((amount) => amount > 0.5)) continue;
      isPressed = true;
      if (pad.mapping === "standard" || this.hasWarned) continue;
      this.hasWarned = true;
      this.notices.show("gamepad", words("strangePad"));
    }
    return isPressed;
  }
}

/**
 * What can be trusted of a gamepad that is not in the standard layout. Nearly all have a stick as their first two axes
 * and their main buttons first. The rest comes in any order: a trigger that rests at −1 would read as a stick held
 * over for ever. So even those axes count only once they have been seen at rest, which a pedal or a throttle never is.
 * @param {{ buttons: number[], axes: number[] }} raw
 * @param {Set<number>} rested
 */
function guessLayout(raw, rested) {
  const axes = [0, 1].map((axis) => {
    if (Math.abs(raw.axes[axis]) < 0.3) rested.add(axis);
    return rested.has(axis) ? raw.axes[axis] : 0;
  });
  // A hat rests above 1, and goes from −1 for up to 1 for up and left, clockwise in eighths of a turn.
  const hat = raw.axes[HAT_AXIS];
  if (hat > 1.1) rested.add(HAT_AXIS);
  const eighth = rested.has(HAT_AXIS) && hat <= 1.1 ? Math.round((hat + 1) * 3.5) : -1;
  const upDownLeftRight = [[7, 0, 1], [3, 4, 5], [5, 6, 7], [1, 2, 3]].map((way) => Number(way.includes(eighth)));
  const main = [0, 1, 2, 3].map((button) => raw.buttons[button] ?? 0);
  return { buttons: [...main, ...Array(8).fill(0), ...upDownLeftRight], axes };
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
