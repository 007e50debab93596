// A game plays in a real browser as it does on the desktop. `.ci/web` runs the tests of this folder.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { errors, eventually, frames, own, packed, sample, site, state, stepped } from "./play.mjs";
import { paperstage, require } from "./site.mjs";

const { PNG } = require("pngjs");

/** The state and the picture that the command gives after this many ticks of a `.play` file. */
function onDesktop(game, play, ticks) {
  const [choice, picture] = [[game, "--input", path.join(game, "tests", play), "--at", `${ticks}t`], `${game}.png`];
  paperstage("render", ...choice, "-o", picture);
  return { state: JSON.parse(paperstage("trace", ...choice)), picture: PNG.sync.read(fs.readFileSync(picture)) };
}

function assertSame(png, wanted) {
  const seen = PNG.sync.read(png);
  assert.deepEqual([seen.width, seen.height], [wanted.width, wanted.height]);
  assert.equal(seen.data.findIndex((byte, at) => byte !== wanted.data[at]), -1, "the first byte that differs");
}

async function canvas(page) {
  return Buffer.from((await page.evaluate(() => document.querySelector("canvas").toDataURL())).split(",")[1], "base64");
}

test("the platformer, played through with real keys, ends as on the desktop", async () => {
  const game = sample("platformer");
  const page = await stepped(site.pack(game), { viewport: { width: 320, height: 176 + 28 } });
  const keys = { left: "ArrowLeft", right: "ArrowRight", jump: "Space", pause: "KeyP" };
  const lines = fs.readFileSync(path.join(game, "tests/platformer.play"), "utf8").matchAll(/^(\d+)t (\w+) (\S+)/gm);
  let now = 0;
  for (const [, tick, verb, action] of lines) {
    await frames(page, tick - now);
    now = Number(tick);
    if (verb !== "expect") await page.keyboard[{ press: "down", release: "up", tap: "press" }[verb]](keys[action]);
  }
  const desktop = onDesktop(game, "platformer.play", now);
  assert.equal(desktop.state.scene, "scenes/won.txt");
  assert.deepEqual(await state(page), desktop.state);
  // What the browser shows above the strip of its buttons.
  assertSame(await page.screenshot({ clip: { x: 0, y: 0, width: 320, height: 176 } }), desktop.picture);
  assert.deepEqual(errors(page), []);
});

for (const template of ["starter", "platformer", "shooter", "adventure", "sokoban", "breakout", "menus"]) {
  test(`each test of the ${template} passes, and ends in the desktop's state and pixels`, async () => {
    const game = sample(template);
    const [page, plays] = [await stepped(site.pack(game)), fs.readdirSync(path.join(game, "tests"))];
    assert(plays.length > 0);
    for (const play of plays) {
      const { ticks, expectations, failures } = await page.evaluate(async (play) => (await paperstage).test(play), play);
      assert.deepEqual(failures, []);
      assert.match(paperstage("test", path.join(game, "tests", play)), RegExp(`\\(${expectations} \\w+, ${ticks} tick`));
      const desktop = onDesktop(game, play, ticks);
      assert.deepEqual(await state(page), desktop.state);
      assertSame(await canvas(page), desktop.picture);
    }
    assert.deepEqual(errors(page), []);
  });
}

test("a test that does not hold fails in the page too", async () => {
  const page = await stepped(packed("[vars]\nn = 1", { "tests/a.play": "1t expect n == 2" }));
  const { failures } = await page.evaluate(async () => (await paperstage).test("a.play"));
  assert.match(failures.join(), /tests\/a.play:1/);
});

test("every data case gives the desktop's problems, state and pixels", async () => {
  const [page, differences] = [await stepped(packed("[a]")), []];
  const cases = JSON.parse(fs.readFileSync(process.env.PAPERSTAGE_CASES, "utf8"));
  assert(cases.length > 100);
  await page.evaluate(async () => {
    window.player = await WebAssembly.compile(await (await fetch("player.wasm")).arrayBuffer());
    window.listener = ({ is, text }) => ["warning", "error", "log"].includes(is) && heard.push(text);
  });
  for (const { name, pack, ticks, wanted } of cases) {
    const seen = await page.evaluate(async ([pack, ticks]) => {
      const bytes = Uint8Array.from(atob(pack), (letter) => letter.charCodeAt(0));
      const core = (window.core ??= await Core.open(player, listener));
      window.heard = [];
      try {
        core.say({ is: "open" }, bytes);
        core.say({ is: "rehearse" });
        for (let tick = 0; tick < ticks; tick++) core.exports.paperstage_tick();
        core.exports.paperstage_draw(1);
        const pixels = core.picture().data.reduce((sum, byte) => (Math.imul(sum, 31) + byte) >>> 0, 0);
        return { heard, state: core.say({ is: "state" }), pixels };
      } catch (error) {
        if (error instanceof Refusal) return { refused: error.message };
        window.core = null;
        return { trap: `${error} ${core.panic}` };
      }
    }, [pack, ticks]);
    try {
      assert.deepEqual(seen, wanted);
    } catch (difference) {
      differences.push(`${name}\n${difference.message.slice(0, 1500)}`);
    }
  }
  assert.equal(differences.length, 0, differences.slice(0, 10).join("\n\n"));
});

const nested = (depth, wrap, core) => Array.from({ length: depth }).reduce((inner) => wrap(inner), core);
const each = (count, item) => Array.from({ length: count }, (_, at) => item(at));
const lines = (count, line) => each(count, line).join("\n");
const SUM = nested(60, (inner) => `(1 + ${inner})`, `x${" + x".repeat(190)}`);
const DIVE = nested(18, (inner) => `if n > 0 { ${inner} }`, "return 1 + dive(n - 1);");
const fragment = (at) => [`scenes/${at}.txt`, at < 61 ? `include = ${at + 1}.txt` : `[a]\ny = ${SUM}`];
const wide = (at) => `[wide${at}]\ncolor = #f001\nsize = ${2 ** (28 + at)}, 1\non hit(dot) = set(n = n + 1)`;

/** The deepest nesting that the limits allow, for the stack, and sizes past 32 bits. Each is a scene and other files. */
const EXTREMES = {
  actors: [lines(62, (at) => `[a${at}]\nx = {1 + time}\nsize = 4\ncolor = red\n${at ? `parent = a${at - 1}` : ""}`)],
  prototypes: [lines(62, (at) => `[a${at}]\n${at ? `from = a${at - 1}` : "size = 9"}`)],
  includes: ["include = 0.txt", Object.fromEntries(each(62, fragment))],
  lists: [`[a]\nvar.list = ${nested(60, (inner) => `[${inner}]`, "x")}`],
  groups: [`[a]\nscript = ${nested(28, (inner) => `repeat(1, right(1) + ${inner})`, "wait(1t)")}`],
  calls: [`[scripts]\ns0 = set(y = ${SUM})\n${lines(60, (at) => `s${at + 1} = s${at}`)}\n[a]\nscript = s60`],
  rhai: [
    "[vars]\nn = 0\n[a]\nscript = deep(28), deep(99)",
    { "scripts/a.rhai": `fn dive(n) { ${DIVE} 1 } fn deep(n) { this.n = dive(n); }` },
  ],
  toml: ["include = a.toml", { "scenes/a.toml": `a = ${nested(60, (inner) => `{ b = ${inner} }`, "{ x = 1 }")}` }],
  ron: ["include = a.ron", { "scenes/a.ron": nested(60, (inner) => `(b: ${inner})`, "(x: 1)") }],
  hits: [`[vars]\nn = 0\n[dot]\ncount = 50\nsize = 1\nx = index * 9\n${lines(12, wide)}`],
  sizes: [lines(12, (at) => `[a${at}]\ntext = 紙W\nopacity = 0.2\nscale = ${8 ** at}\nscript = spin(${9 ** at})`)],
};

for (const [name, [scene, files]] of Object.entries(EXTREMES)) {
  test(`extremes of ${name} play as on the desktop`, async () => {
    const game = site.folder({ "scenes/main.txt": scene, "tests/a.play": "5t expect true", ...files });
    const page = await stepped(site.pack(game));
    await page.evaluate(async () => (await paperstage).test("a.play"));
    const desktop = onDesktop(game, "a.play", 5);
    assert.deepEqual(await state(page), desktop.state);
    assertSame(await canvas(page), desktop.picture);
  });
}

test("the game keeps to the clock, and takes keys, with nothing mocked", async () => {
  const page = await site.open(site.pack(sample("platformer")));
  await page.keyboard.press("Space");
  await eventually("the first level", async () => (await state(page)).scene === "scenes/level1.txt");
  await page.keyboard.down("d");
  await eventually("a coin", async () => (await state(page)).vars.coins > 0);
  assert.equal(await page.title(), "Rabbit Run");
  assert.deepEqual(errors(page), []);
});

test("a program's own steps and models play with its own player, and are refused with the stock one", async () => {
  const game = site.folder({ "scenes/main.txt": own("examples/custom.txt"), "tests/a.play": "40t expect true" });
  const [custom, folder] = [process.env.PAPERSTAGE_CUSTOM, site.folder()];
  const refused = spawnSync(custom, ["pack", game, "--web", folder], { encoding: "utf8" });
  assert.match(refused.stderr, /lacks this program's own steps and models: `star`, `spiral`/);
  const env = { ...process.env, PAPERSTAGE_WEB_PLAYER: process.env.PAPERSTAGE_CUSTOM_PLAYER };
  execFileSync(custom, ["pack", game, "--web", folder], { env, stdio: "pipe" });
  execFileSync(custom, ["render", game, "--at", "40t", "-o", `${game}.png`], { stdio: "pipe" });
  const page = await stepped(folder);
  await page.evaluate(async () => (await paperstage).test("a.play"));
  assertSame(await canvas(page), PNG.sync.read(fs.readFileSync(`${game}.png`)));
});
