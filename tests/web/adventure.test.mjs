// The adventure on a phone.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONES, errors, fingers, frames, own, sample, site, state, stepped } from "./play.mjs";

test("the adventure is won by touch, with a tap for each click of its mouse test and a swipe for the wheel", async () => {
  const page = await stepped(site.pack(sample("adventure")), PHONES[1]);
  const hold = await fingers(page);
  /** Puts a finger on each of these points of the stage in turn, for a frame each, and lifts it. */
  const touch = async (...points) => {
    const box = await page.locator("canvas").boundingBox();
    for (const [x, y] of points) {
      await hold({ x: box.x + (x * box.width) / 640, y: box.y + (y * box.height) / 384 });
      await frames(page, 1);
    }
    await hold();
  };
  let now = 0;
  for (const [, tick, line] of own("tests/adventure-mouse.play").toString().matchAll(/^(\d+)t +(.*)$/gm)) {
    if (line.includes("The End")) break;
    await frames(page, Math.max(0, tick - now));
    now = Number(tick) + 1;
    if (line.startsWith("click")) await touch(line.match(/\d+/g).map(Number));
    else if (line.includes("wheel_down")) await touch([420, 220], [420, 180], [420, 120]).then(() => frames(page, 2));
    else now -= 1;
  }
  await frames(page, 3);
  const { vars, talk } = await state(page);
  assert.deepEqual([vars.gear.hand, vars.journal.jade, talk?.text], ["iron_sword", "done", "The End"]);
  assert.deepEqual(errors(page), []);
});
