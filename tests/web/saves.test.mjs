// Saves in the browser: stored, refused, contested by another tab, exported and imported.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { RELEASED_ADVENTURE, SAVING, button, fingers, framed, frames, middle, onPhones, own, packed, site, state, stepped, stopTheScreen, told, type } from "./play.mjs";

test("saves survive a reload and a new upload, and belong to one game", async () => {
  const folder = packed(SAVING("title = 冒險 / 2"));
  const page = await stepped(folder);
  assert.equal(await type(page, "aasada"), 4);
  await page.reload();
  assert.deepEqual([await type(page, ""), await type(page, "l"), await type(page, "k")], [0, 2, 3]);
  assert.equal(await type(await site.visit(page, packed(SAVING("title = 冒險 / 2"))), "l"), 2);
  assert.equal(await type(await site.visit(page, packed(SAVING("title = 冒險"))), "l"), 0);
  const untitled = packed(SAVING(""));
  await type(await site.visit(page, untitled), "as");
  assert.equal(await type(await site.visit(page, packed(SAVING(""))), "l"), 0);
  assert.equal(await type(await site.visit(page, untitled), "l"), 1);
});

test("a damaged save is set aside, not lost", async () => {
  const page = await stepped(packed(SAVING("title = a")), {}, () => (localStorage["paperstage/a/save.json"] = "{oops"));
  assert.equal(await type(page, "laasal"), 2);
  assert.match(page.said.join(), /this save is damaged/);
  const stored = await page.evaluate(() => ({ ...localStorage }));
  assert.equal(stored["paperstage/a/save.json~kept-1"], "{oops");
  assert.equal(JSON.parse(stored["paperstage/a/save.json"]).version, 2);
});

/** The `n` of each stored save, by its name. */
async function stored(page) {
  const entries = Object.entries(await page.evaluate(() => ({ ...localStorage })));
  return Object.fromEntries(entries.map(([key, text]) => [key.split("/").pop(), JSON.parse(text).vars.n]));
}

async function exported(page, label = "Export saves") {
  const [download] = await Promise.all([(page.outer ?? page).waitForEvent("download"), button(page, label).tap()]);
  return { name: download.suggestedFilename(), mimeType: "application/json", buffer: fs.readFileSync(await download.path()) };
}

async function importFile(page, file, outcome) {
  if (await page.locator("#dismiss").isVisible()) await page.locator("#dismiss").tap();
  await button(page, "Saves").tap();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Import saves").tap()]);
  await chooser.setFiles(file);
  await page.getByText(outcome).waitFor();
}

function forbidStorage() {
  const refuse = () => {
    throw new DOMException("denied", "SecurityError");
  };
  Object.defineProperty(window, "localStorage", { get: refuse });
  navigator.getGamepads = refuse;
}

/** As Safari has it in a frame from another site: it works, and is kept nowhere. */
function forgetfulStorage() {
  const methods = { getItem: (key) => value[key] ?? null, setItem: (key, text) => (value[key] = text) };
  const value = Object.create(methods);
  Object.defineProperty(window, "localStorage", { value });
}

test("a save that the first release stored is still found", async () => {
  const old = own("tests/web/save-0.1.0.json").toString();
  for (const [title, name] of [["title = My 冒險 / 100%", "my 冒險 %2f 100%25"], ["title = Level {n}", null], ["", null]]) {
    const folder = packed(SAVING(title));
    const page = await stepped(folder);
    await page.evaluate(([name, old]) => {
      name ??= location.pathname.replace(/[^/]*$/, "").toLowerCase().replaceAll("%", "%25").replaceAll("/", "%2f");
      localStorage[`paperstage/${name}/save.json`] = old;
    }, [name, old]);
    assert.equal(await type(await site.visit(page, folder), "l"), 7, title);
  }
});

onPhones("a save from a scene that is gone is told of, kept, and can be exported", async (phone) => {
  const page = await stepped(packed(SAVING("title = a")), phone);
  const old = own("tests/web/save-0.1.0.json").toString().replace("main.txt", "cave.txt");
  await page.evaluate((old) => Object.assign(localStorage, { "paperstage/a/save.json": old, "paperstage/a/save-b.json": "{" }), old);
  await page.reload();
  await type(page, "las");
  assert.match(await told(page), /^A saved game could not be loaded/);
  await button(page, "Saves").tap();
  assert.deepEqual(JSON.parse((await exported(page, "Export older save 1")).buffer).saves, { "": old });
  await button(page, "Saves").tap();
  assert.deepEqual(Object.keys(JSON.parse((await exported(page)).buffer).saves), [""]);
});

onPhones("a second tab never saves over a newer save unseen", async (phone) => {
  const folder = packed(SAVING("title = a"));
  const first = await stepped(folder, phone);
  const second = await first.context().newPage();
  await second.addInitScript(stopTheScreen);
  await site.visit(second, folder);
  await type(first, "aaaaas");
  await second.getByText("saved in another tab").waitFor();

  await type(second, "asas");
  assert.match(await told(second), /newer save from another tab/);
  assert.deepEqual(await stored(second), { "save.json": 5, "save.json~kept-1": 2 });
  assert.equal(await type(second, "al"), 2);
  await button(second, "Use this one").tap();
  assert.deepEqual(await stored(second), { "save.json": 2, "save.json~kept-2": 5 });
  await type(second, "as");
  assert(!(await second.locator("#trouble").isVisible()));

  await type(first, "as");
  await Promise.all([first.waitForEvent("load"), button(first, "Use the other tab’s save").tap()]);
  assert.equal(await type(first, "l"), 3);
  // The player can get back what was set aside.
  await button(first, "Saves").tap();
  await importFile(first, await exported(first, "Export older save 1"), "are imported");
  assert.equal(await type(first, "l"), 6);
});

onPhones("the tap on quit does not close the warning that the save failed", async (phone) => {
  const page = await stepped(site.pack(RELEASED_ADVENTURE), phone, forbidStorage);
  const hold = await fingers(page);
  await frames(page, 1);
  for (const name of ["ok", "pause"]) await button(page, name).tap().then(() => frames(page, 60));
  const quit = middle(await button(page, "quit").boundingBox());
  await hold(quit);
  await frames(page, 3);
  await hold();
  await page.waitForTimeout(1000);
  await page.touchscreen.tap(quit.x, quit.y);
  await frames(page, 60);
  assert.match(await told(page), /Your progress was not saved/);
  assert.match((await state(page)).scene, /main/);
});

onPhones("nor do taps on the stage where its close button appears", async (phone) => {
  const page = await stepped(packed("[stage]\nsize = 100, 100\non click = save"), phone, forbidStorage);
  const hold = await fingers(page);
  await frames(page, 1);
  await page.locator("canvas").tap();
  await frames(page, 2);
  const close = middle(await page.locator("#dismiss").boundingBox());
  await page.locator("#dismiss").tap();
  assert(!(await page.locator("#trouble").isVisible()));
  await hold(close);
  await frames(page, 2);
  await hold();
  await page.waitForTimeout(100);
  assert.match(await told(page), /Your progress was not saved/);
});

onPhones("where storage and gamepads are forbidden, a game plays on, and its save is exported and imported", async (phone) => {
  const page = await stepped(packed(SAVING("title = a")), phone, forbidStorage);
  assert.equal(await type(page, "aasal"), 2);
  assert.match(await told(page), /keeps no data for this site/);
  const file = await exported(page);
  await page.reload();
  assert.equal(await type(page, "l"), 0);
  await importFile(page, file, "are imported");
  assert.equal(await type(page, "l"), 2);
});

onPhones("a full storage is told of, and a save stays until there is room for its copy", async (phone) => {
  const page = await stepped(packed(SAVING("title = a")), phone);
  await page.evaluate(() => {
    localStorage["paperstage/a/save.json"] = "{oops".repeat(1000);
    for (let size = 1 << 22, count = 0; size > 0; count++) {
      try {
        localStorage[`filler ${count}`] = "x".repeat(size);
      } catch {
        size >>= 1;
      }
    }
  });
  await page.reload();
  await type(page, "as");
  assert.match(await told(page), /no room left/);
  assert.match(await page.evaluate(() => localStorage["paperstage/a/save.json"]), /^\{oops/);
  await page.evaluate(() => localStorage.removeItem("filler 0"));
  await type(page, "s");
  assert.doesNotMatch(await told(page), /no room left/);
  const after = await page.evaluate(() => ["", "~kept-1"].map((end) => localStorage[`paperstage/a/save.json${end}`]));
  assert.deepEqual([JSON.parse(after[0]).vars.n, after[1]], [1, "{oops".repeat(1000)]);
});

onPhones("Safari in a frame from another site is offered an export, which another browser imports", async (phone) => {
  const userAgent = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) AppleWebKit/605.1.15 Version/17.0 Safari/604.1";
  const folder = packed(SAVING("title = 冒險"));
  const game = await framed(folder, { ...phone, userAgent }, "localhost", forgetfulStorage);
  await game.locator("canvas").tap();
  await type(game, "aadas");
  assert.match(await told(game), /may forget your saved game/);
  const file = await exported(game);
  assert.equal(file.name, "冒險.saves.json");

  const page = await stepped(folder, { ...phone, userAgent });
  await type(page, "as");
  assert(!(await page.locator("#trouble").isVisible()));
  await importFile(page, file, "are imported");
  assert.deepEqual(await stored(page), { "save.json": 3, "save-存檔.json": 2, "save.json~kept-1": 1 });
  assert.deepEqual([await type(page, ""), await type(page, "l"), await type(page, "k")], [0, 3, 2]);
});

onPhones("an import takes a desktop's save, asks about another game's, and refuses the rest", async (phone) => {
  const page = await stepped(packed(SAVING("title = a")), phone);
  const save = own("tests/web/save-0.1.0.json").toString();
  const file = (text, name = "a.json") => ({ name, mimeType: "application/json", buffer: Buffer.from(text) });
  const bundle = (fields) => file(JSON.stringify({ paperstage_saves: 1, game: "a", saves: { "": save }, ...fields }));
  await type(page, "as");
  const bad = [{ paperstage_saves: 2 }, { saves: { "": save, b: "{oops" } }, { saves: { "a~kept-1": save } }, { saves: [save] }];
  for (const refused of [file("PK"), file("{}"), ...bad.map(bundle)]) await importFile(page, refused, "is not a save");
  await importFile(page, bundle({ game: "<b>other" }), "from “<b>other”");
  assert.deepEqual([await stored(page), await type(page, "")], [{ "save.json": 1 }, 1]);
  await button(page, "Import it anyway").tap();
  assert.equal(await type(page, "l"), 7);
  await importFile(page, file(`\ufeff${save}`, "save-存檔 (1).json"), "are imported");
  assert.equal(await type(page, "k"), 7);
});
