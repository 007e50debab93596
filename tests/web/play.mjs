// What the tests share: a site, a screen that stands still, and ways to play and to look.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, afterEach, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { Site, paperstage } from "./site.mjs";

export const PHONES = [[390, 664], [844, 390]].map(([width, height]) => (
  { viewport: { width, height }, deviceScaleFactor: 2, hasTouch: true, isMobile: true }
));
export const own = (name) => fs.readFileSync(new URL(`../../${name}`, import.meta.url));
/** A game that is played with named actions alone, and so with the page's own controls. */
export const RELEASED_ADVENTURE = fileURLToPath(new URL("../released/0.1.0/games/samples/scenes/adventure/main.txt", import.meta.url));

export let site;
before(async () => (site = await Site.start()));
afterEach(() => Promise.all(site.browser.contexts().map((context) => context.close())));
after(() => site.stop());

/** Frames then come only from `frames`, a sixtieth of a second apart and as unevenly as a screen's. */
export function stopTheScreen() {
  let [waiting, count] = [[], 0];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.showFrames = (more) => {
    for (; more > 0; more--, count++) {
      waiting.splice(0).forEach((callback) => callback(1000 + (count * 1000) / 60 + [0, -2, 2][count % 3]));
    }
  };
}

export const frames = (page, count) => page.evaluate((count) => showFrames(count), count);
export const state = (page) => page.evaluate(async () => (await paperstage).state());
export const varsAfter = async (page, count) => (await frames(page, count), (await state(page)).vars);
export const actor = async (page, name) => (await state(page)).actors.find(({ path }) => path === name);
export const errors = (page) => page.said.filter((line) => line.startsWith("error"));
export const packed = (scene, more) => site.pack(site.folder({ "scenes/main.txt": scene, ...more }));
export const stepped = (folder, options, ...scripts) => site.open(folder, options, stopTheScreen, ...scripts);

export async function eventually(what, attempt) {
  for (const deadline = Date.now() + 60_000; !(await attempt()); await new Promise((done) => setTimeout(done, 30))) {
    assert(Date.now() < deadline, `waited in vain for ${what}`);
  }
}

export function sample(template) {
  const game = site.folder();
  paperstage("new", game, "--template", template);
  return game;
}

export const SAVING = (title) => `[vars]\nn = 0\n[stage]\n${title}
on press(a) = set(n = n + 1)\non press(s) = save\non press(l) = load\non press(d) = save(存檔)\non press(k) = load(存檔)`;

export async function type(page, keys) {
  await page.evaluate(() => paperstage.then(() => {}));
  for (const key of keys) await page.keyboard.press(key).then(() => frames(page, 2));
  return (await state(page)).vars.n;
}

/** A test for a phone held upright, and one for a phone held sideways. */
export function onPhones(name, body) {
  for (const phone of PHONES) test(`${name}, at ${phone.viewport.width} × ${phone.viewport.height}`, () => body(phone));
}

/** The checksum that a zip and a gzip file share. */
const crc32 = (bytes) => gzipSync(bytes).subarray(-8).readUInt32LE();

/** A zip of these files, which are stored as they are. A name may be given as bytes, in a list of pairs. */
export function zipOf(files) {
  const numbers = (size, ...all) => Buffer.concat(all.map((it) => Buffer.from(Uint32Array.of(it).buffer, 0, size)));
  const [entries, directory] = [[], []];
  for (const [name, contents] of (Array.isArray(files) ? files : Object.entries(files)).map((pair) => pair.map((it) => Buffer.from(it)))) {
    const about = [numbers(2, 20, 0, 0, 0, 33), numbers(4, crc32(contents), contents.length, contents.length), numbers(2, name.length, 0)];
    const offset = Buffer.concat(entries).length;
    directory.push(Buffer.from("PK\x01\x02\x14\0"), ...about, numbers(2, 0, 0, 0), numbers(4, 0, offset), name);
    entries.push(Buffer.from("PK\x03\x04"), ...about, name, contents);
  }
  const [body, list, count] = [Buffer.concat(entries), Buffer.concat(directory), entries.length / 6];
  return Buffer.concat([body, list, Buffer.from("PK\x05\x06"), numbers(2, 0, 0, count, count), numbers(4, list.length, body.length), numbers(2, 0)]);
}

/** Drags these files from the disk onto a point of the page, as the system would. */
export async function drop(page, files, at = { x: 200, y: 200 }) {
  const folder = site.folder(files);
  const tops = new Set(Object.keys(files).map((name) => `${folder}/${name.split("/")[0]}`));
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, ...at, data: { items: [], files: [...tops], dragOperationsMask: 1 } });
  }
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const told = (page) => page.locator("#trouble").innerText();
export const middle = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

/** Puts down exactly these fingers, each at a point or on the middle of the control with that label. */
export async function fingers(page) {
  const screen = await page.context().newCDPSession(page);
  const pointOf = async (it) => (it.x ? it : middle(await page.locator(`[aria-label="${it}"]`).boundingBox()));
  let down = [];
  return async (...places) => {
    const touchPoints = (await Promise.all(places.map(pointOf))).map((point, id) => ({ ...point, id }));
    const type = places.length === down.length ? "touchMove" : places.length ? "touchStart" : "touchEnd";
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    // The browser hands a move to the page only with its next picture.
    if (type === "touchMove") await page.waitForTimeout(100);
    down = places;
  };
}

/** The game in a frame of a long page that scrolls, and whose text field has the focus. `host` is that page's. */
export async function framed(folder, options = {}, host = "127.0.0.1", ...scripts) {
  const frame = `<iframe src="${site.address(folder)}" width=370 height=300 allow=fullscreen></iframe>`;
  const head = `<meta name=viewport content="width=device-width">`;
  const html = `${head}<body style="height: 5000px">${frame}<input><script>document.querySelector("input").focus()</script>`;
  const page = await site.blank(options, stopTheScreen, ...scripts);
  await page.goto(site.address(site.folder({ "index.html": html })).replace("127.0.0.1", host));
  const game = page.frames()[1];
  await game.evaluate(() => paperstage.then(() => {}));
  return Object.assign(game, { outer: page, keyboard: page.keyboard });
}
