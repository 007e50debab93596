// The playground as an author uses it: typing, errors, help, and the tools.

import assert from "node:assert/strict";
import { test } from "node:test";

import { button, drop, errors, eventually, own, zipOf } from "./play.mjs";
import {
  GAME, LAPTOP, actor, canvas, colourAt, files, linkTo, ownGames, play, playground, retype, select, shownText, state, status, turns,
} from "./playground.mjs";

const playsOn = async (page) => {
  const { now } = await status(page);
  await eventually("more ticks", async () => (await status(page)).now > now + 5);
};

test("a typed change shows in the canvas with the state kept, and an error is underlined while the game plays on", async () => {
  const page = await playground(linkTo(`# 飛機 𠮷\n${GAME}`));
  await turns(page, "#ff0000");
  await play(page, "aaa", 3);
  await retype(page, "ff0000", "00aa00");
  await turns(page, "#00aa00");
  assert.equal((await state(page)).vars.score, 3, "the a's that were typed in the editor are not the game's");

  await retype(page, "", "script = sprin(90)");
  await eventually("the underline", async () => `${await page.locator(".cm-lintRange-error").allTextContents()}` === "sprin");
  assert.match(await page.locator("#problems").innerText(), /scenes\/main\.txt:16 .*sprin[^]*plays on as it was/);
  await playsOn(page);
  assert.deepEqual([await colourAt(page), await colourAt(page, 0.5, 0.95)], ["#00aa00", "#102030"]);

  await page.locator("#problems button").click();
  await page.keyboard.type("right");
  await page.locator(".cm-lintRange-error").waitFor({ state: "detached" });
  await eventually("the mended script", async () => (await actor(page, "box")).x > 100);
  assert.equal((await state(page)).vars.score, 3);
  assert.deepEqual(errors(page), []);
});

test("a game that opens with an error starts when that is mended", async () => {
  const page = await playground(linkTo(GAME));
  await page.evaluate((hash) => (location.hash = hash), linkTo(GAME.replace("#ff0000", "#00ff0")));
  await page.locator(".cm-lintRange-error").waitFor();
  assert.equal(await status(page), null);
  await retype(page, "00ff0", "0000ff");
  await turns(page, "#0000ff");
});

test("completion, parameter hints, hover and going to a declaration come from the engine", async () => {
  const page = await playground(linkTo(GAME.replace("score = 0", "# The <b>points</b> 分數\nscore = 0")));
  await retype(page, "", "script = circ");
  await page.getByRole("option", { name: /^circle/ }).click();
  await page.keyboard.type("(");
  await page.locator(".help pre", { hasText: "circle(radius" }).waitFor();
  assert.match(await shownText(page), /script = circle\($/);
  await page.keyboard.type("5)");

  const place = await page.evaluate(async () => {
    const { editor } = await paperstage;
    return editor.coordsAtPos(editor.state.doc.toString().indexOf("score") + 2);
  });
  await page.mouse.move(place.left, place.top + 6, { steps: 3 });
  assert.match(await page.locator(".cm-tooltip-hover").innerText(), /The <b>points<\/b> 分數/);
  await select(page, "sco");
  await page.keyboard.press("F12");
  await page.locator(".cm-activeLine", { hasText: "score = 0" }).waitFor();
});

test("it pauses, rewinds, shows an actor's trail and values, and writes a drag into the text", async () => {
  const page = await playground(linkTo(`${GAME}\n[mover]\nposition = 20, 90\nradius = 3\nscript = forever(right(40), left(40))\n`));
  await play(page, "aa", 2);
  await button(page, "Pause or go on").click();
  await eventually("the pause", async () => (await status(page)).is_paused);
  const { now } = await status(page);
  await page.keyboard.press("F7");
  await eventually("a step back", async () => (await state(page)).tick === now - 1);
  await page.locator("#timeline").fill("0");
  await eventually("the first moment", async () => (await state(page)).tick === 0);
  assert.equal((await state(page)).vars.score, 0);

  const box = await canvas(page).boundingBox();
  const at = (x, y) => [box.x + (x * box.width) / 200, box.y + (y * box.height) / 100];
  const alongThePath = () => Promise.all([40, 41, 42, 43, 44, 45].map((x) => colourAt(page, x / 200, 0.9)));
  await page.mouse.click(...at(20, 90), { delay: 100 });
  await eventually("the trail", async () => (await alongThePath()).some((colour) => colour !== "#102030"));
  await eventually("the inspector", async () => (await colourAt(page, 0.98, 0.35)) !== "#102030");

  await page.mouse.move(...at(20, 90));
  await page.mouse.down();
  await page.mouse.move(...at(30, 80), { steps: 8 });
  await page.mouse.up();
  await eventually("the drag in the text", async () => (await shownText(page)).includes("position = 30, 80"));
  await eventually("the drag in the game", async () => (await actor(page, "mover")).y === 80);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+z");
  await eventually("the drag undone", async () => (await actor(page, "mover")).y === 90);
  await page.keyboard.press("F6");
  await playsOn(page);
});

test("files are made, renamed, played and deleted", async () => {
  const page = await playground(linkTo(GAME));
  const answer = (name, text) => (page.once("dialog", (dialog) => dialog.accept(text)), button(page, name).click());
  await answer("New", "山洞");
  await page.keyboard.insertText("[stage]\nbackground = #00ffff\n");
  await button(page, "Play this scene").click();
  await turns(page, "#00ffff");
  for (const [name, why] of [["MAIN.txt", "There is a file"], ["../up.txt", "cannot be used"]]) {
    await answer("Rename", name);
    await page.getByText(why).waitFor();
  }
  await answer("Rename", "cave");
  assert.deepEqual(Object.keys(await files(page)), ["scenes/main.txt", "scenes/cave.txt"]);
  await button(page, "Delete").click();
  await turns(page, "#ff0000");
  await button(page, "Undo").click();
  assert.match((await files(page))["scenes/cave.txt"], /00ffff/);
});

test("it takes dropped pictures, sounds, tables, zips and folders", async () => {
  const page = await playground(linkTo(GAME));
  await retype(page, "color = #ff0000", "image = wall.png");
  await page.locator(".cm-lintRange-error").waitFor();
  // A table as Excel writes it in Taiwan.
  const table = Buffer.concat([Buffer.from("id,name\r\nsword,"), Buffer.from("c45fbc43", "hex"), Buffer.from("\r\n")]);
  const onTheGame = { x: 1100, y: 300 };
  await drop(page, { "wall.png": own("assets/crypt/wall.png"), "hit.wav": own("assets/sounds/hit.wav"), "items.csv": table }, onTheGame);
  await page.locator(".cm-lintRange-error").waitFor({ state: "detached" });
  await eventually("the picture", async () => !["#ff0000", "#102030"].includes(await colourAt(page)));
  await select(page);
  await page.keyboard.insertText("var.name = {items.sword.name}\non start = sound(hit.wav)\n[vars.const]\nitems = table(items.csv)\n");
  await eventually("the table's cell", async () => (await actor(page, "box")).vars?.name === "寶劍");
  await page.locator("#files").getByText("wall.png").click();
  await page.locator("#preview").getByText("16 × 16").waitFor();

  await drop(page, { "art.zip": zipOf({ "art/readme.txt": "Some pictures, free to use.", "art/floor.png": own("assets/crypt/floor.png") }) });
  await eventually("the zip's picture", async () => "assets/floor.png" in (await files(page)));
  await drop(page, { "theirs.zip": zipOf({ "theirs/scenes/main.txt": GAME.replace("ff0000", "0000ff").replaceAll("\n", "\r\n") }) });
  await turns(page, "#0000ff");
  await drop(page, { "folder/scenes/main.txt": GAME.replace("ff0000", "ffff00"), "folder/.git/config": "" });
  await turns(page, "#ffff00");
  await drop(page, { "cut.zip": zipOf({ "scenes/main.txt": GAME }).subarray(0, 99) });
  await page.getByText("is cut short or damaged").waitFor();
  assert.deepEqual(await ownGames(page), ["Shared game", "folder", "theirs"]);
});

test("it speaks both kinds of Chinese, and what is half composed does not reach the game", async () => {
  assert(await button(await playground("", { ...LAPTOP, locale: "zh-CN" }), "导出").isVisible());
  const page = await playground(linkTo(`${GAME}var.name = "?"\n`), { ...LAPTOP, locale: "zh-TW" });
  assert(await button(page, "匯出").isVisible());
  const method = await page.context().newCDPSession(page);
  await select(page, "?");
  for (const text of ["ㄌ", "ㄌㄧㄥˋ", "令ㄏㄨ"]) {
    await method.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
    await playsOn(page);
    assert.doesNotMatch((await actor(page, "box")).vars.name, /[ㄅ-ㄩ]/);
  }
  await method.send("Input.insertText", { text: "令狐沖" });
  await eventually("the composed name", async () => (await actor(page, "box")).vars.name === "令狐沖");
  assert.match(await shownText(page), /var\.name = "令狐沖"\n$/);
});

for (const [width, height] of [[1366, 700], [1024, 700], [768, 950]]) {
  test(`the text, the game and every button are in sight at ${width} × ${height}`, async () => {
    const page = await playground("", { viewport: { width, height }, hasTouch: width < 1200 });
    const [text, game] = await Promise.all([page.locator("#editor").boundingBox(), canvas(page).boundingBox()]);
    assert(text.width >= 480 && text.height >= 350 && game.width >= 300, JSON.stringify([text, game]));
    assert(width > height ? text.x + text.width <= game.x : game.y + game.height <= text.y);
    for (const each of await page.locator("button:visible").all()) {
      const box = await each.boundingBox();
      assert(box.x >= 0 && box.x + box.width <= width && box.y + box.height <= height, await each.innerText());
    }
  });
}
