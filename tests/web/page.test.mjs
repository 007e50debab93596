// The packed page in a real browser, as a player meets it. `.ci/web` runs these.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { Site, paperstage, require } from "./site.mjs";

const { PNG } = require("pngjs");
const PHONE = { viewport: { width: 844, height: 390 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
const own = (name) => fs.readFileSync(new URL(`../../${name}`, import.meta.url));

let site;
before(async () => (site = await Site.start()));
afterEach(() => Promise.all(site.browser.contexts().map((context) => context.close())));
after(() => site.stop());

/** Frames then come only from `frames`, a sixtieth of a second apart and as unevenly as a screen's. */
function stopTheScreen() {
  let [waiting, count] = [[], 0];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.showFrames = (more) => {
    for (; more > 0; more--, count++) {
      waiting.splice(0).forEach((callback) => callback(1000 + (count * 1000) / 60 + [0, -2, 2][count % 3]));
    }
  };
}

const frames = (page, count) => page.evaluate((count) => showFrames(count), count);
const state = (page) => page.evaluate(async () => (await paperstage).state());
const varsAfter = async (page, count) => (await frames(page, count), (await state(page)).vars);
const actor = async (page, name) => (await state(page)).actors.find(({ path }) => path === name);
const errors = (page) => page.said.filter((line) => line.startsWith("error"));
const packed = (scene, more) => site.pack(site.folder({ "scenes/main.txt": scene, ...more }));
const stepped = (folder, options, ...scripts) => site.open(folder, options, stopTheScreen, ...scripts);

async function eventually(what, attempt) {
  for (const deadline = Date.now() + 60_000; !(await attempt()); await new Promise((done) => setTimeout(done, 30))) {
    assert(Date.now() < deadline, `waited in vain for ${what}`);
  }
}

function sample(template) {
  const game = site.folder();
  paperstage("new", game, "--template", template);
  return game;
}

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

/** Puts down exactly these fingers, each on the middle of the control with that label. */
async function fingers(page) {
  const screen = await page.context().newCDPSession(page);
  let down = [];
  return async (...labels) => {
    const boxes = await Promise.all(labels.map((label) => page.locator(`[aria-label="${label}"]`).boundingBox()));
    const touchPoints = boxes.map((box, id) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2, id }));
    const type = labels.length === down.length ? "touchMove" : labels.length ? "touchStart" : "touchEnd";
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    down = labels;
  };
}

test("the platformer, played through with real keys, ends as on the desktop", async () => {
  const game = sample("platformer");
  const page = await stepped(site.pack(game), { viewport: { width: 320, height: 176 } });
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
  // What the browser shows, but for the link in its corner.
  assertSame(await page.screenshot({ style: "#licences { display: none }" }), desktop.picture);
  assert.deepEqual(errors(page), []);
});

for (const template of ["starter", "platformer", "shooter", "adventure", "sokoban", "breakout"]) {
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
    window.player = await (await fetch("player.wasm")).arrayBuffer();
    window.listener = ({ is, text }) => ["warning", "error", "log"].includes(is) && heard.push(text);
  });
  for (const { name, pack, ticks, wanted } of cases) {
    const seen = await page.evaluate(async ([pack, ticks]) => {
      const bytes = Uint8Array.from(atob(pack), (letter) => letter.charCodeAt(0));
      const core = (window.core ??= await Core.open(player, bytes, listener));
      window.heard = [];
      try {
        core.give(bytes);
        core.exports.paperstage_open();
        core.outcome();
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

test("every key of the game's has a key of the browser's", async () => {
  const pairs = `KeyK k Digit7 7 F4 f4 ArrowUp up Space space Enter enter NumpadEnter enter Escape escape Tab tab
    Backspace backspace Delete delete Insert insert Home home End end PageUp page_up PageDown page_down CapsLock caps_lock
    ShiftLeft left_shift ShiftRight shift ControlRight right_ctrl ControlLeft ctrl AltRight alt Comma comma Period period
    Slash slash Backslash backslash Semicolon semicolon Quote apostrophe Backquote backquote Minus minus Equal equals
    BracketLeft left_bracket BracketRight right_bracket Numpad3 numpad3 NumpadAdd numpad_plus NumpadSubtract numpad_minus
    NumpadMultiply numpad_times NumpadDivide numpad_divide NumpadDecimal numpad_period`.match(/\S+ \S+/g);
  const names = [...new Set(pairs.map((pair) => pair.split(" ")[1]))];
  const handlers = names.map((name) => `on press(${name}) = set(seen = seen + ["${name}"])`);
  const page = await stepped(packed(`[vars]\nseen = []\n[stage]\n${handlers.join("\n")}`));
  for (const [code, name] of pairs.map((pair) => pair.split(" "))) {
    const before = (await state(page)).vars.seen.length;
    await page.keyboard.press(code);
    assert((await varsAfter(page, 1)).seen.slice(before).includes(name), code);
  }
});

const CLICKS = `[vars]\nat = (0, 0)\nclicks = 0\nothers = 0\n[stage]\nsize = 400, 200
on press(mouse.right) = set(others = others + 1)\non press(mouse.wheel_down) = set(others = others + 10)
[target]\nposition = 300, 50\nsize = 20\ncolor = red\non click = set(clicks = clicks + 1, at = (mouse.x, mouse.y))
[follower]\nx = {mouse.x}\nvisible = {held(mouse.left)}`;

test("the stage fits the window, and the mouse points at the right place on it", async () => {
  const page = await stepped(packed(CLICKS), { viewport: { width: 800, height: 600 } });
  await frames(page, 1);
  assert.deepEqual(await page.locator("canvas").boundingBox(), { x: 0, y: 100, width: 800, height: 400 });
  assert.equal(PNG.sync.read(await canvas(page)).width, 800);
  await page.mouse.click(100, 200);
  await page.mouse.click(600, 200);
  await page.mouse.click(600, 200, { button: "right" });
  await page.mouse.wheel(0, 120);
  await eventually("the wheel", async () => (await varsAfter(page, 3)).others > 1);
  assert.deepEqual((await state(page)).vars, { at: [300, 50], clicks: 1, others: 11 });

  await page.setViewportSize({ width: 600, height: 100 });
  await frames(page, 1);
  assert.deepEqual(await page.locator("canvas").boundingBox(), { x: 200, y: 0, width: 200, height: 100 });
  await page.mouse.move(250, 50);
  await page.mouse.down();
  await frames(page, 2);
  const { x, visible } = await actor(page, "follower");
  assert.deepEqual([x, visible], [100, true]);
  assert(!(await page.locator("#touch").isVisible()));
});

test("a tap on the stage is a click", async () => {
  const page = await stepped(packed(CLICKS), { ...PHONE, viewport: { width: 800, height: 400 } });
  await frames(page, 1);
  await page.touchscreen.tap(600, 100);
  assert.deepEqual(await varsAfter(page, 3), { at: [300, 50], clicks: 1, others: 0 });
  assert.equal((await actor(page, "follower")).visible, false);
});

for (const viewport of [PHONE.viewport, { width: 390, height: 844 }]) {
  test(`the platformer is played with two thumbs on a phone ${viewport.width} wide`, async () => {
    const page = await stepped(site.pack(sample("platformer")), { ...PHONE, viewport });
    const [hold, hero] = [await fingers(page), async () => (await state(page)).actors.find(({ path }) => /hero/.test(path))];
    await frames(page, 1);
    await hold("jump");
    await frames(page, 60);
    await hold();
    await frames(page, 5);
    const start = await hero();
    await hold("right");
    await hold("right", "jump");
    await frames(page, 12);
    const leaping = await hero();
    assert(leaping.x > start.x + 10 && leaping.y < start.y - 20, JSON.stringify([start, leaping]));
    await hold();
    await frames(page, 60);
    const landed = await hero();
    assert.equal(landed.x, leaping.x);
    // The thumb slides over the pad: up, which on a keyboard jumps, and then left.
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
}

test("gamepads come, keep their numbers, and go", async () => {
  const scene = `[a]\nscript = control(60)\nvar.held = {[held(pad.a), held(pad2.start), held(pad.rt), held(pad.aim_up)]}`;
  const page = await stepped(packed(scene), {}, () => (navigator.getGamepads = () => window.pads ?? []));
  const play = async (...pads) => {
    const pad = ({ down = [], axes = [0, 0, 0, 0] }, index) => {
      const buttons = Array.from({ length: 17 }, (_, at) => ({ pressed: down.includes(at), value: +down.includes(at) }));
      return { index, connected: true, mapping: "standard", buttons, axes };
    };
    await page.evaluate((pads) => (window.pads = pads), pads.map((it, index) => it && pad(it, index)));
    await frames(page, 10);
    const { x, y, vars } = await actor(page, "a");
    return [Math.round(x), Math.round(y), vars.held];
  };
  assert.deepEqual(await play({ axes: [0.2, 0, 0, 0] }), [0, 0, [false, false, false, false]]);
  assert.deepEqual(await play({ down: [0, 7], axes: [0.9, 0, 0, -1] }), [10, 0, [true, false, true, true]]);
  assert.deepEqual(await play({ down: [12] }, { down: [9] }), [10, -10, [false, true, false, false]]);
  assert.deepEqual(await play(null, { down: [9] }), [10, -10, [false, true, false, false]]);
});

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

const SAVING = (title) => `[vars]\nn = 0\n[stage]\n${title}
on press(a) = set(n = n + 1)\non press(s) = save\non press(l) = load\non press(d) = save(存檔)\non press(k) = load(存檔)`;

async function type(page, keys) {
  for (const key of keys) await page.keyboard.press(key).then(() => frames(page, 2));
  return (await state(page)).vars.n;
}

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
  assert.equal(JSON.parse(stored["paperstage/a/save.json"]).version, 1);
});

/** The game in a frame of a long page that scrolls. */
async function framed(folder, attributes) {
  const frame = `<iframe src="${site.address(folder)}" width=400 height=300 ${attributes}></iframe>`;
  const page = await site.blank({}, stopTheScreen);
  await page.goto(site.address(site.folder({ "index.html": `<body style="height: 5000px">${frame}<input>` })));
  const game = page.frames()[1];
  await game.evaluate(() => paperstage.then(() => {}));
  return Object.assign(game, { outer: page, keyboard: page.keyboard });
}

test("in a frame it asks for a click, scrolls nothing, and lets go of keys with the focus", async () => {
  const game = await framed(packed("[a]\nscript = control(60)"), "");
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

test("where storage and gamepads are forbidden, it says so at a save and plays on", async () => {
  const forbid = () => {
    const refuse = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get: refuse });
    navigator.getGamepads = refuse;
  };
  const page = await stepped(packed(SAVING("title = a")), {}, forbid);
  assert.equal(await type(page, "aasal"), 2);
  assert.match(await page.locator("#trouble").innerText(), /cannot write the save: the browser blocks/);
  await page.locator("#dismiss").click();
  assert.equal(await type(page, "a"), 3);
});

test("an author's text stays text, and a failed script is shown while the game goes on", async () => {
  const title = `</title><script>window.ran = 1</script> "{{script}}" & 紙`;
  const quoted = JSON.stringify(title.replaceAll("{", "{{").replaceAll("}", "}}"));
  const scene = `[vars]\nn = 0\n[input]\n"<img src=x>" = z\n[stage]\ntitle = ${quoted}\nscript = wait(1t), set(n = 1 / n)`;
  const page = await stepped(packed(scene), PHONE);
  await frames(page, 5);
  assert.deepEqual([await page.title(), await page.locator("h1").textContent()], [title, title]);
  assert.equal(await page.locator(".control").textContent(), "<img src=x>");
  assert.deepEqual(await page.evaluate(() => [window.ran, document.images.length]), [undefined, 0]);
  assert.match(await page.locator("#trouble").innerText(), /scenes\/main.txt:7/);
  assert.equal((await state(page)).tick, 5);
  const [licences] = await Promise.all([page.waitForEvent("popup"), page.locator("#licences").click()]);
  assert.match(await licences.locator("pre").innerText(), /MIT License[^]*Unifont/);
});

test("a page that cannot play says why", async () => {
  const folder = packed("[a]");
  const local = await site.blank();
  await local.goto(pathToFileURL(path.join(folder, "index.html")).href);
  assert.match(await local.locator("#refusal:not(:empty)").innerText(), /from a folder[^]*http\.server/);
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
