// Typing into a field, full screen, `quit`, and buttons that the player has chosen.

import assert from "node:assert/strict";
import { test } from "node:test";

import { actor, button, errors, eventually, frames, onPhones, packed, stepped, varsAfter } from "./play.mjs";

const FORM = `[vars]\nhero_name = ""\nheard = ""\n[stage]\nsize = 400, 300
on press(f4) = activate(form)\non press(n) = set(heard = heard + "n")\non press(space) = set(heard = heard + "_")
[hero]\nscript = control
[form]\nactive = false\nposition = 200, 100\non press(enter) = deactivate
[form.box]\nwidget = field\nbind = hero_name\nwidth = 300`;

const focused = (page) => page.evaluate(() => document.activeElement.id);
const name = async (page) => (await varsAfter(page, 4)).hero_name;
const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key);
  await frames(page, 3);
};

/** Chromium's own way in for an input method. */
async function inputMethod(page) {
  const session = await page.context().newCDPSession(page);
  return {
    /** A key that it takes, and what it then shows. */
    async compose(code, text) {
      await session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", code, key: "Process", windowsVirtualKeyCode: 229 });
      await session.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
      await session.send("Input.dispatchKeyEvent", { type: "keyUp", code });
    },
    commit: (text) => session.send("Input.insertText", { text }),
  };
}

test("a composition types a Chinese name at the caret, and there is none outside a field", async () => {
  const page = await stepped(packed(FORM), { viewport: { width: 800, height: 628 } });
  const method = await inputMethod(page);
  await frames(page, 1);
  assert.equal(await focused(page), "stage");
  await method.commit("無");
  await press(page, "n", "Space", "F4");
  assert.equal(await focused(page), "typing");
  const start = await page.locator("#typing").boundingBox();
  assert(start.x > 100 && start.x < 150 && start.y < 200 && start.y + start.height > 200, JSON.stringify(start));

  for (const [code, text] of [["KeyD", "d"], ["Backspace", "l"], ["KeyN", "lin"], ["Enter", "令狐"]]) await method.compose(code, text);
  assert.equal(await name(page), "");
  assert.equal(await page.locator("#typing").evaluate((it) => getComputedStyle(it).opacity), "1");
  await method.commit("令狐沖𠮷");
  assert.equal(await name(page), "令狐沖𠮷");
  assert((await page.locator("#typing").boundingBox()).x > start.x + 50);
  await press(page, "Backspace");
  assert.deepEqual(await varsAfter(page, 2), { hero_name: "令狐沖", heard: "n_" });
  assert.equal((await actor(page, "hero")).x, 0);

  await press(page, "Enter", "F2");
  assert.equal(await focused(page), "stage");
  await method.commit("無");
  await press(page, "n");
  assert.deepEqual(await varsAfter(page, 2), { hero_name: "令狐沖", heard: "n_n" });
  assert.deepEqual(errors(page), []);
});

test("a field takes keys, editing and the clipboard", async () => {
  const page = await stepped(packed(FORM));
  await press(page, "F4");
  await page.keyboard.type("Wand /'x");
  await press(page, "Backspace", "Home", "Delete", "l", "End");
  assert.equal(await name(page), "land /'");
  await press(page, "Shift+ArrowLeft", "Shift+ArrowLeft");
  await press(page, "Control+x", "Home", "Control+v");
  assert.equal(await name(page), "/'land ");
  await press(page, "Control+a");
  await press(page, "Control+c", "End", "Control+v", "Tab");
  await page.mouse.click(2, 2);
  assert.deepEqual([await varsAfter(page, 3), await focused(page)], [{ hero_name: "/'land /'land ", heard: "" }, "typing"]);
});

onPhones("a phone's keyboard types and erases with no keys", async (phone) => {
  const page = await stepped(packed(FORM.replace("active = false\n", "")), phone);
  await frames(page, 2);
  await page.locator("canvas").tap();
  assert.equal(await focused(page), "typing");
  await (await inputMethod(page)).commit("小龍女");
  await page.evaluate(() => document.execCommand("delete"));
  assert.equal(await name(page), "小龍");
});

test("a game with no field hears characters and keys alike", async () => {
  const scene = `[vars]\nheard = ""\nn = 0\n[stage]\non type = set(heard = heard + typed)\non press(w) = set(n = n + 1)`;
  const page = await stepped(packed(scene));
  await frames(page, 1);
  await page.keyboard.type("Wow!");
  assert.deepEqual([await varsAfter(page, 6), await focused(page)], [{ heard: "Wow!", n: 2 }, "stage"]);
});

test("the game, the keys and the button all switch full screen, and it is kept", async () => {
  const scene = `[vars]\nfull = {stage.fullscreen}\n[stage]\ntitle = Full\non press(f) = set(fullscreen = not stage.fullscreen)`;
  const page = await stepped(packed(scene));
  const becomes = (wanted) => eventually(`full screen to be ${wanted}`, async () => (
    (await varsAfter(page, 40)).full === wanted && (await page.evaluate(() => Boolean(document.fullscreenElement))) === wanted
  ));
  for (const [key, wanted] of [["f", true], ["F11", false], ["Alt+Enter", true], ["f", false]]) {
    await press(page, key);
    await becomes(wanted);
  }
  await button(page, "Full screen").click();
  await becomes(true);
  await page.reload();
  await page.evaluate(() => paperstage.then(() => {}));
  await press(page, "z");
  await becomes(true);
});

test("`quit` ends the game, and the page offers to play again", async () => {
  const page = await stepped(packed("[vars]\nn = 0\n[stage]\non press(q) = set(n = 1), quit"));
  await press(page, "q");
  assert.equal(await page.locator("#refusal").innerText(), "The game has ended.");
  await Promise.all([page.waitForEvent("load"), button(page, "Play again").click()]);
  await page.evaluate(() => paperstage.then(() => {}));
  assert.deepEqual([await varsAfter(page, 2), errors(page)], [{ n: 0 }, []]);
});

onPhones("a touch control follows its action to another key", async (phone) => {
  const scene = "[input]\nfire = x\n[vars]\nn = 0\n[stage]\nscript = rebind(fire)\non press(fire) = set(n = n + 1)";
  const page = await stepped(packed(scene), phone);
  await frames(page, 2);
  await press(page, "z");
  await page.locator("canvas").tap();
  await frames(page, 10);
  await button(page, "fire").tap();
  assert.equal((await varsAfter(page, 3)).n, 1);
});

test("the page's buttons never cover the picture", async () => {
  const page = await stepped(packed("[stage]\nsize = 400, 300"));
  for (const [width, height] of [[400, 300], [400, 328], [428, 300], [410, 320], [900, 300], [400, 900]]) {
    await page.setViewportSize({ width, height });
    await frames(page, 2);
    const [picture, tools] = await Promise.all(["canvas", "#tools"].map((part) => page.locator(part).boundingBox()));
    assert(tools.x >= picture.x + picture.width || tools.y >= picture.y + picture.height, `${width} × ${height}`);
    assert(picture.width >= (width + height >= 728 && width !== 410 ? 400 : 370), `${width} × ${height}`);
  }
});
