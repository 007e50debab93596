// Full screen, which the game, the page's button, F11 and the browser itself may each switch.

class FullScreen {
  /** @param {Say} say */
  constructor(say) {
    this.say = say;
    /** Whether the game wants it and the browser has refused, as it does until the player has pressed something. */
    this.isOwed = false;
    this.takesF11 = false;
    this.takesAltEnter = false;

    byId("full").addEventListener("click", () => this.toggle());
    document.addEventListener("fullscreenchange", () => {
      this.isOwed = false;
      byId("full").setAttribute("aria-pressed", String(this.isOn()));
      this.report();
    });
    for (const type of ["keyup", "pointerup"]) addEventListener(type, () => this.isOwed && this.set(true));
  }

  isOn() {
    return Boolean(document.fullscreenElement);
  }

  report() {
    this.say({ is: "fullscreen", on: this.isOn() });
  }

  toggle() {
    this.set(!this.isOn());
  }

  /** @param {boolean} isOn */
  set(isOn) {
    this.isOwed = false;
    if (isOn === this.isOn() || !document.fullscreenEnabled) return;
    const change = isOn ? document.documentElement.requestFullscreen() : document.exitFullscreen();
    change.catch(() => (this.isOwed = isOn));
  }

  /**
   * Says whether a key that has gone down is one that switches it, and does so.
   * @param {KeyboardEvent} event
   */
  takes(event) {
    const isAltEnter = event.altKey && event.key === "Enter" && !this.takesAltEnter;
    if (!isAltEnter && (event.code !== "F11" || this.takesF11)) return false;
    // Where the page may not, F11 is left to the browser.
    if (document.fullscreenEnabled) event.preventDefault();
    if (!event.repeat) this.toggle();
    return true;
  }
}
