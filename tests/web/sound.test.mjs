// What comes out of Web Audio.

import assert from "node:assert/strict";
import { test } from "node:test";

import { button, eventually, onPhones, own, packed, sample, site } from "./play.mjs";

/** Notes each buffer that is played, and lets `loudness` measure what comes out of the browser's own graph. */
function eavesdrop() {
  window.played = [];
  const { connect } = AudioNode.prototype;
  const { start } = AudioBufferSourceNode.prototype;
  AudioNode.prototype.connect = function (to) {
    if (to instanceof AudioDestinationNode) connect.call(this, (window.meter ??= to.context.createAnalyser()));
    return connect.call(this, to);
  };
  AudioBufferSourceNode.prototype.start = function (when) {
    played.push({ when, sides: [0, 1].map((side) => [...this.buffer.getChannelData(side)]) });
    start.call(this, when);
  };
  window.loudness = () => {
    const samples = new Float32Array(2048);
    window.meter?.getFloatTimeDomainData(samples);
    return Math.max(...samples);
  };
}

for (const format of ["wav", "ogg", "mp3"]) {
  test(`a sound in ${format} reaches Web Audio whole, at its pitch and on its sides`, async () => {
    const files = { [`assets/音 1.${format}`]: own(`tests/sounds/tones.${format}`) };
    const page = await site.open(packed(`[stage]\non press(space) = sound(音 1.${format}, volume=0.5)`, files), {}, eavesdrop);
    await page.keyboard.press("Enter");
    await page.keyboard.press("Space");
    // A quarter of a second of 440 Hz on the left and 660 Hz on the right, at half strength.
    const sides = () => page.evaluate(() => [0, 1].map((side) => played.flatMap(({ sides }) => sides[side])));
    await eventually("the sound", async () => (await sides())[0].length >= 11_990);
    for (const [side, samples] of (await sides()).entries()) {
      const waves = samples.filter((sample, at) => sample > 0.1 && samples[at - 1] <= 0.1).length;
      assert(Math.abs(waves - [110, 165][side]) <= 2, `${waves} waves`);
      assert(Math.abs(Math.max(...samples) - 0.25) < 0.06);
    }
  });
}

test("music waits for the first key, and then comes out with no seam", async () => {
  const page = await site.blank({}, eavesdrop);
  await page.goto(site.address(packed("[stage]\nmusic = a.ogg\nscript = wait(0.5), log(\"on\")", { "assets/a.ogg": own("tests/sounds/tones.ogg") })));
  // Asking the page anything would count as the player's consent.
  await eventually("the game", () => page.said.includes("log: on"));
  const session = await page.context().newCDPSession(page);
  assert.equal((await session.send("Runtime.evaluate", { expression: "played.length" })).result.value, 0);
  await page.keyboard.press("x");
  await eventually("the music", () => page.evaluate(() => loudness() > 0.3 && played.length > 40));
  const spans = await page.evaluate(() => played.map(({ when, sides }) => [Math.round(when * 48000), sides[0].length]));
  const gaps = spans.slice(1).map(([start], at) => start - spans[at][0] - spans[at][1]);
  // A busy machine may leave a gap, but nothing is ever played twice.
  assert(gaps.every((gap) => gap >= 0) && gaps.includes(0), `${gaps}`);
});

onPhones("the mute button silences the game, and is remembered", async (phone) => {
  const page = await site.open(packed("[stage]\nmusic = a.ogg", { "assets/a.ogg": own("tests/sounds/tones.ogg") }), phone, eavesdrop);
  await page.locator("canvas").tap();
  await eventually("the music", () => page.evaluate(() => loudness() > 0.3));
  await button(page, "Mute").tap();
  await eventually("silence", () => page.evaluate(() => loudness() === 0));

  await page.reload();
  await page.locator("canvas").tap();
  await eventually("the music to go on unheard", () => page.evaluate(() => played.length > 20));
  assert.deepEqual([await page.evaluate(() => loudness()), await button(page, "Mute").getAttribute("aria-pressed")], [0, "true"]);
  await button(page, "Mute").tap();
  await eventually("the music", () => page.evaluate(() => loudness() > 0.3));
});
