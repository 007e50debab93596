// Rigid bodies give the same numbers in a browser as on the desktop, however long their errors have to grow.

import assert from "node:assert/strict";
import { test } from "node:test";

import { errors, frames, own, site, state, stepped } from "./play.mjs";
import { paperstage } from "./site.mjs";

test("a pile of 1,000 boxes ends as on the desktop, to the last digit", async () => {
  const game = site.folder({ "scenes/main.txt": own("benches/peers/logic/boxes.txt") });
  const page = await stepped(site.pack(game), { viewport: { width: 320, height: 208 } });
  await frames(page, 180);
  const seen = await state(page);
  const wanted = JSON.parse(paperstage("trace", game, "--at", "180t"));
  const tumbled = wanted.actors.filter(({ rotation }) => Math.abs(rotation) > 1);
  assert(tumbled.length > 20, `only ${tumbled.length} boxes have turned`);
  assert.deepEqual(seen, wanted);
  assert.deepEqual(errors(page), []);
});
