// The page round the game: loading, its buttons and messages, and the focus.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { actor, button, framed, frames, onPhones, packed, site, state, stepped, told, type } from "./play.mjs";

test("in a frame it asks for a click, scrolls nothing, and lets go of keys with the focus", async () => {
  const game = await framed(packed("[a]\nscript = control(60)"));
  await game.outer.locator("input").click();
  await frames(game, 1);
  assert(await game.locator("#hint").isVisible());
  await game.outer.mouse.click(200, 150);
  for (const key of ["Space", "PageDown", "End"]) await game.keyboard.press(key);
  await game.keyboard.down("ArrowDown");
  await frames(game, 10);
  assert(!(await game.locator("#hint").isVisible()));
  await game.outer.waitForTimeout(300);
  assert.equal(await game.outer.evaluate(() => scrollY), 0);
  await game.outer.locator("input").click();
  await frames(game, 10);
  assert.equal(Math.round((await actor(game, "a")).y), 10);
});

onPhones("a frame leaves the focus with the page round it", async (phone) => {
  const game = await framed(packed("[a]\nscript = control(60)"), phone);
  await frames(game, 2);
  await game.keyboard.type("sad");
  assert.equal(await game.outer.locator("input").inputValue(), "sad");
});

onPhones("the keys are still the game's after the © link and the page's buttons", async (phone) => {
  const page = await stepped(packed("[vars]\nn = 0\n[stage]\non press(space) = set(n = n + 1)"), phone);
  await frames(page, 1);
  let presses = 0;
  for (const how of ["tap", "click"]) {
    const [licences] = await Promise.all([page.waitForEvent("popup"), page.locator("#licences")[how]()]);
    await licences.close();
    assert.equal(await type(page, ["Space"]), ++presses);
    await button(page, "Mute")[how]();
    assert.equal(await type(page, ["Space"]), ++presses);
  }
  assert.equal(await button(page, "Mute").getAttribute("aria-pressed"), "false");
  // They can still be worked from the keyboard.
  await button(page, "Mute").focus();
  assert.equal(await type(page, ["Space"]), presses);
  assert.equal(await button(page, "Mute").getAttribute("aria-pressed"), "true");
});

onPhones("a button enters and leaves full screen, and is left out where there is none", async (phone) => {
  const page = await site.open(packed(`[vars]\nn = 0\n[stage]\non click = set(n = 1)`), phone);
  for (const wanted of [true, false]) {
    await button(page, "Full screen").tap();
    await page.waitForFunction((wanted) => Boolean(document.fullscreenElement) === wanted, wanted);
    await page.locator(`#full[aria-pressed=${wanted}]`).waitFor();
  }
  assert.equal((await state(page)).vars.n, 0);
  const without = await site.open(packed("[a]"), phone, () => delete Document.prototype.fullscreenEnabled);
  assert.deepEqual([await button(without, "Full screen").count(), await button(without, "Mute").count()], [0, 1]);
});

onPhones("a stalled download says so, takes that back when it goes on, and can be tried again", async (phone) => {
  const [folder, page] = [packed("[a]"), await site.blank(phone)];
  const waiting = [];
  site.answer(folder, "game.zip", (response, bytes) => {
    response.writeHead(200).write(bytes.subarray(0, 10));
    waiting.push(() => response.write(bytes.subarray(10, 20)));
  });
  await page.goto(site.address(folder));
  await page.getByText("The download has stalled").waitFor();
  waiting[0]();
  await page.getByText("The download has stalled").waitFor({ state: "hidden" });
  await page.getByText("The download has stalled").waitFor();
  site.answer(folder, "game.zip", (response, bytes) => response.end(bytes));
  await button(page, "Try again").tap();
  await page.locator("canvas").waitFor();
});

onPhones("a retry passes by a cache that holds a bad file, and mends it", async (phone) => {
  for (const spoil of [(bytes) => bytes.subarray(0, 100), (bytes) => bytes.fill(7, 2)]) {
    const [folder, page] = [packed("[a]"), await site.blank(phone)];
    let requests = 0;
    site.answer(folder, "game.zip", (response, bytes) => {
      response.writeHead(200, { "cache-control": "max-age=9999, immutable" }).end(++requests === 1 ? spoil(bytes) : bytes);
    });
    await assert.rejects(site.visit(page, folder), /The game could not (be downloaded|start)/);
    await button(page, "Try again").tap();
    await page.locator("canvas").waitFor();
    await page.reload();
    await page.locator("canvas").waitFor();
    assert.equal(requests, 2);
  }
});

onPhones("messages are in the browser's language", async (phone) => {
  const folder = packed("[a]");
  fs.rmSync(path.join(folder, "player.wasm"));
  const [english, traditional, simplified] = [["en", "Try again"], ["zh-Hant", "再試一次"], ["zh-Hans", "重试"]];
  const wanted = { fr: english, "zh-TW": traditional, "zh-HK": traditional, "zh-CN": simplified, "zh-Hans-HK": simplified };
  for (const [locale, words] of Object.entries(wanted)) {
    const page = await site.blank({ ...phone, locale });
    await page.goto(site.address(folder));
    assert.deepEqual([await page.getAttribute("html", "lang"), await page.locator("#retry:visible").innerText()], words);
    assert.doesNotMatch(await page.locator("#refusal").innerText(), /404|wasm/);
    const entries = await page.evaluate(() => Object.values(WORDS));
    assert(entries.every((entry) => entry.length === 3 && entry.slice(1).every((text) => /\p{Script=Han}/u.test(text))));
  }
});

onPhones("an author's text stays text, and a failed script is told of while the game goes on", async (phone) => {
  const title = `</title><script>window.ran = 1</script> "{{script}}" & 紙`;
  const quoted = JSON.stringify(title.replaceAll("{", "{{").replaceAll("}", "}}"));
  const scene = `[vars]\nn = 0\n[input]\n"<img src=x>" = z\n[stage]\ntitle = ${quoted}\nscript = wait(1t), set(n = 1 / n)
var.key = "z"
on press({key}) = show`;
  const page = await stepped(packed(scene), phone);
  await frames(page, 5);
  assert.deepEqual([await page.title(), await page.locator("h1").textContent()], [title, title]);
  assert.equal(await page.locator(".control").textContent(), "<img src=x>");
  assert.deepEqual(await page.evaluate(() => [window.ran, document.images.length]), [undefined, 0]);
  assert.match(await told(page), /^Something went wrong in the game/);
  assert.doesNotMatch(await told(page), /main.txt/);
  await page.locator("#trouble summary").tap();
  assert.match(await told(page), /scenes\/main.txt:7/);
  assert.equal((await state(page)).tick, 5);
  const [licences] = await Promise.all([page.waitForEvent("popup"), page.locator("#licences").click()]);
  assert.match(await licences.locator("pre").innerText(), /MIT License[^]*Unifont/);
});

test("a page that cannot play says why", async () => {
  const folder = packed("[a]");
  const local = await site.blank();
  await local.goto(pathToFileURL(path.join(folder, "index.html")).href);
  assert.match(await local.locator("#refusal:not(:empty)").textContent(), /from a folder[^]*http\.server/);
  await assert.rejects(site.open(folder, {}, () => (WebAssembly.validate = () => false)), /vector instructions/);
  const game = path.join(folder, "game.zip");
  const whole = fs.readFileSync(game);
  fs.writeFileSync(game, whole.subarray(0, 100));
  await assert.rejects(site.open(folder), /Cannot load game.zip: it is not the file/);
  fs.writeFileSync(game, whole.fill(7, 2));
  await assert.rejects(site.open(folder), /`game.zip` is cut short or damaged/);
  fs.rmSync(game);
  await assert.rejects(site.open(folder), /Cannot load game.zip: the server answers 404/);
});
