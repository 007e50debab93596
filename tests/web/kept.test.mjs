// Kept values and erased saves, in the browser's storage.

import assert from "node:assert/strict";
import { test } from "node:test";

import { errors, frames, packed, site, state, stepped, type } from "./play.mjs";

const GAME = (names) => `[vars]\nn = 0\nseen = 0\n[vars.kept]\nbest = 7\n[stage]\n${names}
on press(a) = set(n += 1)\non press(b) = set(best += 1)\non press(s) = save\non press(l) = load\non press(e) = erase
on press(q) = save(quick)\non press(p) = set(seen = [saved(), if(saved(quick), peek(quick).n, -1)])`;

const varsAfterKeys = async (page, keys) => (await type(page, keys), (await state(page)).vars);
const storedNames = (page) => page.evaluate(() => Object.keys(localStorage).sort());
const storedBest = (page) => page.evaluate(() => JSON.parse(localStorage["paperstage/a/kept.json"]).vars.best);

test("a kept value outlives a load and a reload, however soon that comes, and is in no save", async () => {
  const page = await stepped(packed(GAME("title = a")));
  assert.equal((await varsAfterKeys(page, "asbl")).best, 8);
  await frames(page, 40);
  assert.equal(await storedBest(page), 8);
  assert.doesNotMatch(await page.evaluate(() => localStorage["paperstage/a/save.json"]), /best/);

  // The second change comes too soon after the first to be written by the clock.
  await type(page, "bb");
  assert.equal(await storedBest(page), 9);
  await page.reload();
  const { best, n } = await varsAfterKeys(page, "");
  assert.deepEqual([best, n], [10, 0]);
  assert.deepEqual(errors(page), []);
  assert.equal((await varsAfterKeys(await site.visit(page, packed(GAME("title = b"))), "")).best, 7);
});

test("`erase` removes one save for good, and leaves the others and what is kept", async () => {
  const page = await stepped(packed(GAME("title = a")));
  assert.deepEqual((await varsAfterKeys(page, "asaqbp")).seen, [true, 2]);
  assert.deepEqual((await varsAfterKeys(page, "ep")).seen, [false, 2]);
  await page.reload();
  const { seen, n, best } = await varsAfterKeys(page, "lp");
  assert.deepEqual([seen, n, best], [[false, 2], 0, 8]);
  assert.deepEqual(await storedNames(page), ["paperstage/a/kept.json", "paperstage/a/save-quick.json"]);
  assert.deepEqual(errors(page), []);
});

test("an erased save does not come back from the game's earlier name", async () => {
  const page = await stepped(packed(GAME("title = a")));
  await type(page, "aas");
  await site.visit(page, packed(GAME("title = a\nsave_name = new")));
  assert.equal(await type(page, "le"), 2);
  await page.reload();
  assert.equal(await type(page, "l"), 0);
});
