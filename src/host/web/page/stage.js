// Fits the picture to its room, and draws it with as many pixels as the device can keep up with.

/** A stage is drawn with no more pixels than this, unless it has more of its own; the browser stretches them. */
const MOST_PIXELS = 2560 * 1440;
/** Milliseconds. While pictures take longer, they are drawn with fewer pixels. */
const SLOW_PICTURE = 12;

/** The canvas, as large as its room allows. */
class Stage {
  constructor() {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("stage"));
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d", { alpha: false }));
    this.view = { width: 1, height: 1, is_integer: false };
    /** Pixels of the screen for each of the stage. */
    this.fit = 1;
    this.mostPixels = MOST_PIXELS;
    this.slowness = 0;
    this.fingerprint = "";
    this.isBlank = true;
    // A phone that is short of memory may drop the canvas of a page in the background.
    this.canvas.addEventListener("contextrestored", () => (this.isBlank = true));
  }

  /** Pixels of the picture for each of the stage. */
  scale() {
    const most = Math.sqrt(this.mostPixels / (this.view.width * this.view.height));
    if (this.fit <= most) return this.fit;
    // A whole number keeps pixel art even when it is stretched, and under `integer_scaling` the stretch is whole too.
    let scale = Math.max(1, Math.floor(most));
    while (this.view.is_integer && scale > 1 && this.fit % scale !== 0) scale--;
    return Math.min(this.fit, scale);
  }

  /** Looked at in each frame, since no event tells of every change: a move to a denser screen has none. */
  arrange() {
    const [{ width, height, is_integer }, area, density] = [this.view, byId("area"), devicePixelRatio];
    const fingerprint = [width, height, is_integer, area.clientWidth, area.clientHeight, density].join();
    if (fingerprint === this.fingerprint || !area.clientWidth || !area.clientHeight) return;
    this.fingerprint = fingerprint;
    this.fit = Math.min(area.clientWidth / width, area.clientHeight / height) * density;
    if (is_integer && this.fit >= 1) this.fit = Math.floor(this.fit + 1e-6);
    const [across, down] = [Math.round(width * this.fit), Math.round(height * this.fit)];
    /** @type {(pixels: number) => string} */
    const length = (pixels) => `${Math.round(pixels) / density}px`;
    Object.assign(this.canvas.style, {
      width: length(across),
      height: length(down),
      left: length((area.clientWidth * density - across) / 2),
      top: length((area.clientHeight * density - down) / 2),
    });
  }

  /**
   * @param {Core} core
   * @param {number} scale
   */
  draw(core, scale) {
    const began = performance.now();
    if (!core.exports.paperstage_draw(scale) && !this.isBlank) return;
    this.show(core);
    this.canvas.style.imageRendering = this.fit >= 2 * scale ? "pixelated" : "auto";
    this.slowness = Math.max(0, this.slowness + (performance.now() - began > SLOW_PICTURE ? 1 : -1));
    if (this.slowness > 30) [this.slowness, this.mostPixels] = [0, 0.6 * this.canvas.width * this.canvas.height];
  }

  /** @param {Core} core */
  show(core) {
    const picture = core.picture();
    if (this.canvas.width !== picture.width || this.canvas.height !== picture.height) {
      Object.assign(this.canvas, { width: picture.width, height: picture.height });
    }
    this.context.putImageData(picture, 0, 0);
    this.isBlank = false;
  }
}
