// Level packs that a player adds to a page.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { button, drop, packed, site, stepped, type, zipOf } from "./play.mjs";

const KEYS = "on press(a) = set(n += 1)\non press(s) = save\non press(l) = load";
const MAIN = (title) => `[vars]\nn = 0\n[stage]\ntitle = ${title}\n${KEYS}\non press(g) = go(bonus)`;
const BONUS = (more) => zipOf({ "winter/scenes/bonus.txt": `[vars]\nn = 0\n[stage]\n${KEYS}\non press(b) = set(n += ${more})` });

test("a dropped level pack joins the running game, outlives a reload, and can be replaced and removed", async () => {
  const folder = packed(MAIN("a"));
  const page = await stepped(folder);
  assert.equal(await type(page, "agb"), 1);
  await drop(page, { "冬.zip": BONUS(10) });
  await page.getByText("The levels of “冬.zip” are added. If").waitFor();
  assert.equal(await type(page, "gbs"), 11);

  await page.reload();
  assert.equal(await type(page, "lb"), 21);
  assert.equal(await type(await site.visit(page, packed(MAIN("another game"))), "gb"), 0);

  await site.visit(page, folder);
  await button(page, "Saves").click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Add levels").click()]);
  await chooser.setFiles({ name: "冬.zip", mimeType: "application/zip", buffer: BONUS(100) });
  await button(page, "Start again").click();
  assert.equal(await type(page, "gb"), 100);

  await button(page, "Saves").click();
  await Promise.all([page.waitForEvent("load"), button(page, "Remove “冬.zip” and start again").click()]);
  assert.equal(await type(page, "gb"), 0);
});

test("what is no level pack for this game is refused, and the game plays on", async () => {
  const folder = packed(MAIN("a"));
  const page = await stepped(folder);
  const refused = [
    ["notes.txt", "hello", /is not a zip file/],
    ["cut.zip", BONUS(1).subarray(0, 60), /cut short or damaged/],
    ["whole.zip", fs.readFileSync(`${folder}/game.zip`), /is a whole game/],
    ["empty.zip", zipOf({ "readme.md": "hello" }), /has no levels/],
    ["outside.zip", zipOf({ "../scenes/bonus.txt": "[a]" }), /outside itself/],
    ["broken.zip", zipOf({ "scenes/main.txt": "[a]\nscript = nonsense(" }), /scenes\/main\.txt:2/],
  ];
  for (const [name, contents, why] of refused) {
    await drop(page, { [name]: contents });
    await page.getByText(`“${name}” is not a level pack`).waitFor();
    assert.match(await page.locator("#messages pre").first().textContent(), why);
  }
  assert.equal(await type(page, "aa"), 2);
  await page.reload();
  assert.equal(await type(page, "a"), 1);
  assert(await page.locator("#trouble").isHidden());
});
