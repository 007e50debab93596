// Shares the window between the picture, the touch controls and the page's own buttons. `page.css` does the rest.
//
// Nothing lies over the picture: the rest goes beside it or above and below it, whichever leaves it larger. With a
// mouse the buttons go into the picture's margin if it has one. In full screen they are otherwise left out.

/** In CSS pixels: the strip that the page's own buttons take on a touch screen, and the margin that they need without. */
const TOUCH_STRIP = 48;
const MOUSE_STRIP = 28;
/** Between two touch controls, and round them. */
const GAP = 6;

class Layout {
  constructor() {
    this.fingerprint = "";
  }

  /**
   * @param {{ width: number, height: number }} view
   * @param {TouchControls} touch
   */
  arrange(view, touch) {
    const { clientWidth: width, clientHeight: height } = document.documentElement;
    const isFullScreen = Boolean(document.fullscreenElement);
    const fingerprint = [width, height, view.width, view.height, touch.isWanted, touch.fingerprint, isFullScreen].join();
    if (fingerprint === this.fingerprint) return;
    this.fingerprint = fingerprint;
    /** @type {(across: number, down: number) => number} */
    const fitWithout = (across, down) => Math.min((width - across) / view.width, (height - down) / view.height);
    const { dataset, style } = document.body;

    if (!touch.isWanted) {
      const fit = fitWithout(0, 0);
      const [beside, below] = [(width - view.width * fit) / 2, (height - view.height * fit) / 2];
      const hasMargin = Math.max(beside, below) >= MOUSE_STRIP;
      const isBelow = hasMargin ? below >= MOUSE_STRIP : fitWithout(0, MOUSE_STRIP) >= fitWithout(MOUSE_STRIP, 0);
      if (isFullScreen && !hasMargin) dataset.layout = "mouse-bare";
      else dataset.layout = isBelow ? "mouse-below" : "mouse-beside";
      style.setProperty("--kept", `${hasMargin ? 0 : MOUSE_STRIP}px`);
      return;
    }

    // A key is one arrow of the pad, which is three keys wide and high.
    const key = Math.round(Math.min(Math.max((width < height ? width * 0.135 : height * 0.112), 44), 64));
    const hasControls = touch.controls.length > 0;
    const side = hasControls ? 3 * key + 2 * GAP : TOUCH_STRIP;
    const bottom = hasControls ? 3 * key + 4 * GAP : 0;
    const isBeside = fitWithout(2 * side, 0) >= fitWithout(0, TOUCH_STRIP + bottom);
    dataset.layout = isBeside ? "touch-beside" : "touch-below";

    const hasPad = byId("ways").hasChildNodes();
    const room = isBeside ? [side - GAP, height - TOUCH_STRIP - 3 * GAP] : [width - (hasPad ? side : 0) - 3 * GAP, 3 * key];
    const button = buttonSize(byId("main").childElementCount, room, Math.floor(key * 1.4));
    for (const [name, pixels] of Object.entries({ key, side, bottom, button, strip: TOUCH_STRIP, gap: GAP })) {
      style.setProperty(`--${name}`, `${pixels}px`);
    }
  }
}

/**
 * The largest size at which so many buttons fit.
 * @param {number} count
 * @param {number[]} room Its width and height.
 * @param {number} largest
 */
function buttonSize(count, [width, height], largest) {
  let size = largest;
  while (size > 16 && Math.floor(width / (size + GAP)) * Math.floor(height / (size + GAP)) < count) size--;
  return size;
}
