// The controls on the screen of a phone.

import assert from "node:assert/strict";

import { RELEASED_ADVENTURE, actor, button, errors, eventually, fingers, frames, middle, onPhones, packed, sample, site, state, stepped, varsAfter } from "./play.mjs";

/** The labels of the controls that can be seen. */
async function shown(page) {
  return (await page.locator(".control:visible").evaluateAll((all) => all.map((it) => it.ariaLabel))).sort();
}

/** The picture, each control and each of the page's buttons lie within the screen, and none on another. */
async function assertApart(page, leastSize) {
  const parts = await page.locator("canvas, .control, #tools > :visible").evaluateAll((all) =>
    all.map((it) => ({ name: it.ariaLabel, ...it.getBoundingClientRect().toJSON() })),
  );
  const { width, height } = page.viewportSize();
  for (const [at, a] of parts.entries()) {
    assert(a.left >= 0 && a.top >= 0 && a.right <= width && a.bottom <= height, `${a.name} is off the screen`);
    assert(Math.min(a.width, a.height) >= leastSize, `${a.name} is ${a.width} × ${a.height}`);
    for (const b of parts.slice(0, at)) {
      const overlap = Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top);
      assert(overlap < 0.5, `${a.name} lies on ${b.name}`);
    }
  }
}

onPhones("the platformer is played with two thumbs", async (phone) => {
  const page = await stepped(site.pack(sample("platformer")), phone);
  const [hold, hero] = [await fingers(page), async () => (await state(page)).actors.find(({ path }) => /hero/.test(path))];
  await frames(page, 1);
  await hold("jump");
  await frames(page, 60);
  await hold();
  await frames(page, 10);
  assert.deepEqual(await shown(page), ["jump", "left", "pause", "right"]);
  // A pillar hangs over the start.
  await hold("right");
  await frames(page, 32);
  const start = await hero();
  await hold("right", "jump");
  await frames(page, 12);
  const leaping = await hero();
  assert(leaping.x > start.x + 10 && leaping.y < start.y - 20, JSON.stringify([start, leaping]));
  await hold();
  await frames(page, 60);
  const landed = await hero();
  assert.equal(landed.x, leaping.x);
  // The thumb slides over the pad: up, which on a keyboard jumps, and then left.
  await hold("right");
  await hold("up");
  await frames(page, 5);
  assert.equal((await hero()).y, landed.y);
  await hold("left");
  await eventually("a step back", async () => (await frames(page, 1), (await hero()).x < landed.x));
  await hold();
  await hold("pause");
  await frames(page, 2);
  assert((await actor(page, "pause")).visible);
  await page.keyboard.press("a");
  assert(!(await page.locator("#touch").isVisible()));
  assert.deepEqual(errors(page), []);
});

onPhones("a game shows only what it can use now, and nothing over its picture", async (phone) => {
  const page = await stepped(site.pack(RELEASED_ADVENTURE), phone);
  const tap = async (name) => (await button(page, name).tap(), await frames(page, 90), shown(page));
  await frames(page, 1);
  assert.deepEqual(await shown(page), ["continue", "ok"]);
  await assertApart(page, 36);
  const picture = await page.locator("canvas").boundingBox();
  assert(picture.width >= Math.min(phone.viewport.width, 540));

  const walking = await tap("ok");
  // The hero has no sword yet, and so no attack.
  assert.deepEqual(walking, ["down", "left", "ok", "pause", "right", "up"]);
  await assertApart(page, 36);
  assert.deepEqual(await page.locator("canvas").boundingBox(), picture);
  const place = await button(page, "pause").boundingBox();

  const paused = await tap("pause");
  assert(paused.includes("quit") && !paused.includes("ok") && !paused.includes("up"), `${paused}`);
  assert.deepEqual(await button(page, "pause").boundingBox(), place);
  assert.deepEqual(await tap("pause"), walking);
  assert.deepEqual(errors(page), []);
});

onPhones("any number of controls keeps clear of a picture of any shape, also after a turn", async (phone) => {
  const keys = (letters) => [...letters].map((key) => `on press(${key}) = show`).join("\n");
  const menu = "[input]\none = escape\ntwo = pad.start\nthree = pad.select\n[a]\nscript = control";
  const { width, height } = phone.viewport;
  for (const [scene, leastSize] of [
    ["[stage]\nsize = 844, 390\non click = show", 36],
    [`${menu}\n${keys(["one", "two", "three"])}\n[stage]\nsize = 300, 600`, 36],
    [`[stage]\nsize = 320, 180\nscript = control\n${keys("bcefghijklmnopqrtuvx")}`, 28],
  ]) {
    const page = await stepped(packed(scene), phone);
    await frames(page, 1);
    await assertApart(page, leastSize);
    await page.setViewportSize({ width: height, height: width });
    await frames(page, 1);
    await assertApart(page, leastSize);
  }
});

const WAYS = ["left", "right", "up", "down"];

/** A point of the pad, in degrees clockwise from the right. */
async function onPad(page, degrees) {
  const { x, y } = middle(await page.locator("#ways").boundingBox());
  return { x: x + 45 * Math.cos((degrees * Math.PI) / 180), y: y + 45 * Math.sin((degrees * Math.PI) / 180) };
}

onPhones("one tap is one direction, wherever it lands and however it rolls", async (phone) => {
  const handlers = WAYS.map((way) => `on press(${way}) = set(steps = steps + ["${way}"])`);
  const page = await stepped(packed(`[vars]\nsteps = []\n[stage]\n${handlers.join("\n")}`), phone);
  const hold = await fingers(page);
  await frames(page, 1);
  for (const degrees of [0, 40, 50, 130, 140, 220, 230, 310, 320]) {
    await hold(await onPad(page, degrees));
    await frames(page, 2);
    await hold(await onPad(page, degrees + (degrees % 90 < 45 ? 22 : -22)));
    // Even a slow tap is a single step.
    await frames(page, 30);
    await hold();
  }
  assert.equal((await varsAfter(page, 2)).steps.join(" "), "right right down down left left up up right");
});

onPhones("a thumb that stays on a diagonal steers both ways, but a tap there only one", async (phone) => {
  const page = await stepped(packed("[a]\nscript = control(60)"), phone);
  const hold = await fingers(page);
  await frames(page, 1);
  await hold(await onPad(page, 42));
  await frames(page, 8);
  await hold();
  const tapped = await actor(page, "a");
  assert(tapped.x > 5 && tapped.y === 0);
  await hold(await onPad(page, 42));
  await frames(page, 60);
  assert((await actor(page, "a")).y > 20);
});

onPhones("a finger does not press what a new scene lays under it", async (phone) => {
  const next = { "scenes/next.txt": "[vars]\nn = 0\n[stage]\non press(x) = set(n = n + 1)" };
  const page = await stepped(packed("[stage]\non press(z) = go(next)", next), phone);
  const hold = await fingers(page);
  await frames(page, 1);
  await hold("z");
  await frames(page, 20);
  await hold();
  assert.equal((await varsAfter(page, 2)).n, 0);
  await button(page, "x").tap();
  assert.equal((await varsAfter(page, 2)).n, 1);
});
