// What the playground's tests share: opening it, typing in it, and looking at its game.

import fs from "node:fs";
import path from "node:path";

import { button, eventually, site, zipOf } from "./play.mjs";

export const LAPTOP = { viewport: { width: 1366, height: 700 } };

export const GAME = `[stage]
size = 200, 100
background = #102030
on press(a) = set(score += 1)
on press(s) = save
on press(l) = load

[vars]
score = 0

[box]
position = 100, 50
size = 20, 20
color = #ff0000
`;

export function address(hash = "") {
  const folder = path.join(site.root, "play");
  if (!fs.existsSync(folder)) fs.symlinkSync(path.resolve(process.env.PAPERSTAGE_PLAYGROUND), folder);
  return site.address(folder) + hash;
}

export const linkTo = (files) => `#game=${zipOf(typeof files === "string" ? { "scenes/main.txt": files } : files).toString("base64url")}`;

/** Calls one of the things that `await paperstage` gives. */
const ask = (name) => (page) => page.evaluate(async (name) => (await paperstage)[name](), name);
export const [state, status, files] = ["state", "status", "files"].map(ask);
export const shownText = (page) => page.evaluate(async () => (await paperstage).editor.state.doc.toString());
export const actor = async (page, name) => (await state(page))?.actors.find(({ path }) => path === name);

export async function playing(page) {
  await eventually("the game to play", async () => (await status(page))?.now > 0);
  return page;
}

/** The playground in a browser that has seen nothing else. */
export async function playground(hash, options = LAPTOP, ...scripts) {
  const page = await site.blank(options, ...scripts);
  await page.goto(address(hash));
  return playing(page);
}

/** Another tab of the same browser. */
export async function tabBeside(page, hash, ...scripts) {
  const tab = await page.context().newPage();
  for (const script of scripts) await tab.addInitScript(script);
  await tab.goto(address(hash));
  return playing(tab);
}

/** Selects the first `old` in the editor, so that typing replaces it. With none, the caret goes to the end. */
export function select(page, old = "") {
  return page.evaluate(async (old) => {
    const { editor } = await paperstage;
    const anchor = old ? editor.state.doc.toString().indexOf(old) : editor.state.doc.length;
    editor.dispatch({ selection: { anchor, head: anchor + old.length } });
    editor.focus();
  }, old);
}

export const retype = (page, old, fresh) => select(page, old).then(() => page.keyboard.type(fresh));
export const kept = (page) => page.locator("#kept[data-keeping=kept]").waitFor();
export const canvas = (page) => page.frameLocator("#game").locator("canvas");

/** The colour at a place of the canvas, which is given in fractions of its size. */
export function colourAt(page, x = 0.5, y = 0.5) {
  const read = (canvas, [x, y]) => [...canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data];
  return canvas(page).evaluate(read, [x, y]).then((parts) => `#${Buffer.from(parts.slice(0, 3)).toString("hex")}`);
}

export const turns = (page, colour, ...place) => eventually(colour, async () => (await colourAt(page, ...place)) === colour);

/** Turns to the game, presses these keys, and waits for the score that they should give. */
export async function play(page, keys, score) {
  await canvas(page).click({ position: { x: 5, y: 5 } });
  await page.keyboard.type(keys, { delay: 60 });
  await eventually(`a score of ${score}`, async () => (await state(page)).vars.score === score);
}

/** Exports the game, and gives the path of the zip. */
export async function exported(page, form = "Zip for the desktop") {
  await button(page, "Export").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page.locator("#exports"), form).click()]);
  const zip = path.join(site.folder(), download.suggestedFilename());
  await download.saveAs(zip);
  return zip;
}

export async function ownGames(page) {
  await button(page, "Games").click();
  await page.locator("#games").waitFor();
  const names = await page.locator("#own-games a").allTextContents();
  await page.keyboard.press("Escape");
  return names.sort();
}
