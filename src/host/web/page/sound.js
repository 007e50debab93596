// Hands the engine's own mix to Web Audio, a little ahead of time. So no browser needs a decoder for our formats.

/** Pairs of samples a second, as in `src/host/common/sound`. */
const RATE = 48000;
/** Seconds of sound in hand: more outlasts a slow frame, less is heard sooner. */
const LEAST_LEAD = 0.05;
const MOST_LEAD = 0.25;
/** Each trap leaves a little of the engine's stack behind. */
const MOST_TRAPS = 20;

class Speaker {
  /** @param {Core} core */
  constructor(core) {
    this.core = core;
    /** @type {AudioContext | null} */
    this.context = null;
    /** The first pair of samples that has not been handed over, by the context's clock. */
    this.next = 0;
    this.lead = LEAST_LEAD;
    this.unlockedAt = -Infinity;
    this.traps = 0;
    this.isMuted = false;
    /** @type {GainNode | null} */
    this.volume = null;
    try {
      this.context = new AudioContext({ sampleRate: RATE });
      this.volume = this.context.createGain();
      this.volume.connect(this.context.destination);
    } catch (error) {
      console.warn("the game plays in silence:", error);
    }
  }

  /** A browser allows sound only from the player's first key, click or tap on. */
  unlock() {
    if (!this.context || this.context.state === "running" || document.hidden) return;
    this.unlockedAt = performance.now();
    this.context.resume().catch(() => {});
  }

  /**
   * Sounds go on unheard, so the music is at the right place when it comes back.
   * @param {boolean} isMuted
   */
  mute(isMuted) {
    this.isMuted = isMuted;
    if (this.volume) this.volume.gain.value = isMuted ? 0 : 1;
  }

  hush() {
    this.context?.suspend().catch(() => {});
  }

  feed() {
    const context = this.context;
    if (!context || context.state !== "running" || this.traps >= MOST_TRAPS) {
      // The sound of the very key that unlocks is worth a short wait.
      if (performance.now() - this.unlockedAt > 500) this.core.say({ is: "muted" });
      return;
    }
    const now = context.currentTime * RATE;
    if (this.next < now) {
      if (this.next > 0) this.lead = Math.min(this.lead * 1.5, MOST_LEAD);
      this.next = Math.ceil(now + (LEAST_LEAD / 2) * RATE);
    }
    const pairs = Math.ceil((now + this.lead * RATE - this.next) / 128) * 128;
    if (pairs <= 0) return;
    // What a stall has added wears off in some seconds.
    this.lead = Math.max(this.lead - (0.01 * pairs) / RATE, LEAST_LEAD);
    const samples = this.mix(pairs);
    if (samples) {
      const buffer = context.createBuffer(2, pairs, RATE);
      for (const side of [0, 1]) {
        const channel = buffer.getChannelData(side);
        for (let at = 0; at < pairs; at++) channel[at] = samples[2 * at + side];
      }
      const source = context.createBufferSource();
      source.buffer = buffer;
      source.connect(this.volume ?? context.destination);
      source.start(this.next / RATE);
    }
    this.next += pairs;
  }

  /** @param {number} pairs */
  mix(pairs) {
    try {
      return this.core.mix(pairs);
    } catch (error) {
      console.warn("a damaged sound was cut short:", this.core.panic || error);
      this.core.panic = "";
      this.traps++;
      return null;
    }
  }
}
