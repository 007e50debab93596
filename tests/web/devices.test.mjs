// Keys, the mouse, a finger on the stage, and gamepads.

import assert from "node:assert/strict";
import { test } from "node:test";

import { actor, button, eventually, fingers, frames, middle, onPhones, packed, site, state, stepped, told, type, varsAfter } from "./play.mjs";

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
  assert.equal(await page.locator("canvas").getAttribute("width"), "800");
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

test("with `integer_scaling` the stage is enlarged by a whole number, and the mouse still points at the right place", async () => {
  const scene = CLICKS.replace("size = 400, 200", "size = 100, 50\ninteger_scaling = true").replace("300, 50", "70, 20");
  const page = await stepped(packed(scene), { viewport: { width: 450, height: 300 } });
  await frames(page, 1);
  assert.deepEqual(await page.locator("canvas").boundingBox(), { x: 25, y: 50, width: 400, height: 200 });
  await page.mouse.click(25 + 280, 50 + 80);
  assert.deepEqual((await varsAfter(page, 2)).at, [70, 20]);
});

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

onPhones("a gamepad of an unknown layout steers with its stick and hat, and holds nothing by itself", async (phone) => {
  const names = ["left", "right", "up", "down", "pad.a", "pad.start", "pad.aim_left", "pad.aim_up"];
  const scene = `[vars]\ndown = {[${names.map((name) => `held(${name})`)}]}\n[a]`;
  const page = await stepped(packed(scene), phone, () => (navigator.getGamepads = () => window.pads ?? []));
  const play = async (axes, down = []) => {
    const buttons = Array.from({ length: 17 }, (_, at) => ({ pressed: down.includes(at), value: +down.includes(at) }));
    await page.evaluate((pad) => (window.pads = [pad]), { index: 0, connected: true, mapping: "", buttons, axes });
    const held = (await varsAfter(page, 3)).down;
    return names.filter((_, at) => held[at]);
  };
  const axes = (x, y, hat) => [x, y, -1, -1, 0, 0, 0, 0, 0, hat];
  // A pedal and two triggers rest at −1, and the hat reads 0 until its first report.
  assert.deepEqual(await play(axes(0, -1, 0)), []);
  assert.deepEqual(await play(axes(1, -1, 9 / 7), [0, 9, 12]), ["right", "pad.a"]);
  assert.deepEqual(await play(axes(0, -1, 1)), ["left", "up"]);
  assert.deepEqual(await play(axes(0, -1, 1 / 7)), ["down"]);
  assert.match(await told(page), /gamepad’s layout/);
});

onPhones("a touchpad turns the wheel by its distance, and a wheel by every notch", async (phone) => {
  const scene = `[vars]\nups = 0\ndowns = 0\n[stage]
on press(mouse.wheel_up) = set(ups = ups + 1)\non press(mouse.wheel_down) = set(downs = downs + 1)`;
  const page = await stepped(packed(scene), phone);
  let [start, before] = [0, [0, 0]];
  const stroke = async (steps, across = 0) => {
    for (const [at, deltaY] of steps.entries()) {
      await page.evaluate(([deltaX, deltaY, value]) => {
        const event = new WheelEvent("wheel", { deltaX, deltaY, cancelable: true });
        document.querySelector("#area").dispatchEvent(Object.defineProperty(event, "timeStamp", { value }));
        showFrames(1);
      }, [across, deltaY, start + at * 16]);
    }
    start += 5000;
    const now = Object.values(await varsAfter(page, 30));
    const notches = now.map((count, at) => count - before[at]);
    before = now;
    return notches;
  };
  assert.deepEqual(await stroke([2, 10, 40, 100, 60, 20, 8]), [0, 6], "a flick of 240 pixels");
  assert.deepEqual(await stroke([1, -1, 2, -2, 1, -1, 1, -1]), [0, 0], "resting fingers tremble");
  assert.deepEqual(await stroke([3, 5, -4, 6], 30), [0, 0], "a stroke to the side");
  assert.deepEqual(await stroke([-15, -15, -15]), [1, 0]);
  assert.deepEqual(await stroke([100, 100, 120, -100, 53]), [1, 4]);
});

onPhones("taps and clicks count however short they are, and when two thumbs overlap", async (phone) => {
  const page = await stepped(packed(CLICKS), phone);
  await frames(page, 1);
  const box = await page.locator("canvas").boundingBox();
  const [x, y] = [box.x + box.width * 0.75, box.y + box.height * 0.25];
  for (let count = 0; count < 3; count++) await page.touchscreen.tap(x, y);
  const { at, clicks } = await varsAfter(page, 5);
  assert(clicks === 3 && Math.hypot(at[0] - 300, at[1] - 50) < 2, `${clicks} at ${at}`);
  assert.equal((await actor(page, "follower")).visible, false);

  const hold = await fingers(page);
  await hold(middle(box));
  await hold(middle(box), { x, y });
  await hold();
  assert.equal((await varsAfter(page, 5)).clicks, 4);

  // Some browsers report a tap on a touchpad when its button is up again.
  await page.mouse.move(x, y);
  for (const type of ["pointerdown", "pointerup"]) {
    await page.dispatchEvent("#area", type, { clientX: x, clientY: y, pointerId: 1, pointerType: "mouse", button: 0, buttons: 0 });
  }
  assert.equal((await varsAfter(page, 5)).clicks, 5);
});

onPhones("keys and controls within one frame arrive in their order", async (phone) => {
  const handlers = [..."epn"].map((key) => `on press(${key}) = set(typed = typed + "${key}")`);
  const page = await stepped(packed(`[vars]\ntyped = ""\n[stage]\n${handlers.join("\n")}`), phone);
  await frames(page, 1);
  for (const key of "npe") await button(page, key).tap();
  assert.equal((await varsAfter(page, 5)).typed, "npe");
  for (const key of "peenpe") await page.keyboard.press(key);
  assert.equal((await varsAfter(page, 8)).typed, "npepeenpe");
});

onPhones("Ctrl+S is not a move, unless the game has a use for Ctrl", async (phone) => {
  const noteTaken = () => addEventListener("keydown", (event) => setTimeout(() => (window.taken = event.defaultPrevented)));
  const page = await stepped(packed("[a]\nscript = control(60)"), phone, noteTaken);
  const y = async () => (await frames(page, 10), (await actor(page, "a")).y);
  for (const modifier of ["Control", "Alt", "Meta"]) {
    await page.keyboard.down(modifier);
    await page.keyboard.down("s");
    assert.deepEqual([await y(), await page.evaluate(() => taken)], [0, false], modifier);
    await page.keyboard.up(modifier);
    // The key repeats.
    await page.keyboard.down("s");
    assert.equal(await y(), 0, modifier);
    await page.keyboard.up("s");
  }
  await page.keyboard.press("s");
  assert.equal(await y(), 1);

  await site.visit(page, packed("[a]\nscript = control(60)\non press(ctrl) = hide"));
  await page.keyboard.press("Control+s");
  assert.deepEqual([await y(), await page.evaluate(() => taken)], [1, true]);
});
