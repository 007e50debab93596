// The playground keeps work, shares it as a link, and exports it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";

import { button, drop, errors, eventually, own, site, state as stateOfPlayer } from "./play.mjs";
import {
  GAME, LAPTOP, address, exported, files, kept, linkTo, ownGames, play, playground, playing, retype, select, shownText, state, tabBeside, turns,
} from "./playground.mjs";
import { paperstage as command } from "./site.mjs";

test("work outlives a reload that comes at once, and a crash", async () => {
  const page = await playground("");
  await retype(page, "", "# first");
  await page.reload();
  assert.match(await shownText(await playing(page)), /# first$/);

  // The page goes in the same moment as the change, and the database never answers.
  const typeAndReload = async () => {
    const { editor } = await paperstage;
    IDBObjectStore.prototype.get = () => ({});
    editor.dispatch({ changes: { from: editor.state.doc.length, insert: ", second" } });
    location.reload();
  };
  await Promise.all([page.waitForEvent("load"), page.evaluate(typeAndReload)]);
  assert.match(await shownText(await playing(page)), /# first, second$/);

  await retype(page, "", ", third");
  await kept(page);
  const session = await page.context().newCDPSession(page);
  await Promise.race([page.waitForEvent("crash"), session.send("Page.crash").catch(() => {})]);
  const tab = await tabBeside(page, "");
  assert.match(await shownText(tab), /# first, second, third$/);
  assert.deepEqual(await ownGames(tab), ["starter"]);
});

test("a game that froze the page is not run again until its author asks", async () => {
  const page = await playground(linkTo(GAME));
  await page.evaluate(() => (sessionStorage["paperstage-busy"] = "true"));
  await page.reload();
  await page.getByText("it has not been started").waitFor();
  assert.deepEqual([await shownText(page), await state(page)], [GAME, null]);
  await button(page.locator("#trouble"), "Play from the start").click();
  await turns(page, "#ff0000");
});

test("a second tab follows the first, and one that has missed a change goes on in a copy", async () => {
  const first = await playground(linkTo(GAME));
  await retype(first, "", "# one");
  await kept(first);
  const [second, deaf] = [await tabBeside(first, ""), await tabBeside(first, "", () => delete window.BroadcastChannel)];
  await retype(second, "ff0000", "00ff00");
  await turns(first, "#00ff00");
  await retype(first, "", " two");
  await eventually("the other tab's typing", async () => (await shownText(second)).endsWith("#00ff00\n# one two"));

  await retype(deaf, "", " three");
  await deaf.getByText("goes on in a copy").waitFor();
  await kept(deaf);
  assert.deepEqual(await ownGames(deaf), ["Shared game", "Shared game (copy)"]);
  for (const [tab, end] of [[first, "#00ff00\n# one two"], [deaf, "#ff0000\n# one three"]]) {
    await tab.reload();
    assert((await shownText(await playing(tab))).endsWith(end));
  }
});

test("where the browser keeps nothing, it says so, and the work can be exported", async () => {
  const block = () => (IDBFactory.prototype.open = () => { throw new DOMException("blocked", "SecurityError"); });
  const page = await playground(linkTo(GAME), LAPTOP, block);
  await retype(page, "score = 0", "score = 5");
  await page.getByText("will not keep your work").waitFor();
  assert.match(command("trace", await exported(page), "--at", "1t"), /"score":5/);
});

test("a link carries a whole game to a new profile, and replaces nobody's work or saves", async () => {
  const author = await playground(linkTo(GAME.replace("[stage]", "[stage]\nsave_name = same")));
  await play(author, "aas", 2);
  await drop(author, { "牆.png": own("assets/crypt/wall.png") });
  await author.getByText("Added assets/牆.png").waitFor();
  await retype(author, "ff0000", "00ff00");
  await button(author, "Share").click();
  await author.locator("#sharing").waitFor();
  const { hash } = new URL(await author.locator("#link").inputValue());
  assert.deepEqual(await files(await playground(hash)), await files(author));

  await author.keyboard.press("Escape");
  await retype(author, "00ff00", "0000ff");
  await kept(author);
  const mine = author.url();
  await author.goto(address(hash));
  await turns(author, "#00ff00");
  await play(author, "las", 1);
  await retype(author, "00ff00", "ffff00");
  await kept(author);
  assert.deepEqual(await ownGames(author), ["Shared game", "Shared game 2"]);
  await author.goto(mine);
  await turns(author, "#0000ff");
  await play(author, "l", 2);
  assert.deepEqual(errors(author), []);
});

test("what a link holds is only ever shown as text, and a bad link leaves the visitor's game open", async () => {
  const markup = "<img src=x onerror=window.ran=1>";
  const scene = `[stage]\ntitle = ${markup}\non start = log("${markup}")\n`;
  const page = await playground(`${linkTo({ "scenes/main.txt": scene, [`assets/${markup}.png`]: markup })}&name=${encodeURIComponent(markup)}`);
  await page.locator("#log").getByText(markup).waitFor();
  await retype(page, "", "# mine");
  await kept(page);
  assert.deepEqual(await ownGames(page), [markup]);
  for (const frame of page.frames()) assert.deepEqual(await frame.evaluate(() => [window.ran, document.querySelector("img[onerror]")]), [undefined, null]);

  const bad = [
    [linkTo(GAME).slice(0, 200), "cannot be opened"],
    ["#game=%%%", "cannot be opened"],
    [linkTo({ "../main.txt": GAME }), "outside itself"],
    [linkTo(Object.fromEntries(Array.from({ length: 2001 }, (_, at) => [`${at}.txt`, ""]))), "2000 files"],
    ["#sample=nothing", "no sample"],
    ["#work=someone-elses", "not kept in this browser"],
  ];
  for (const [hash, why] of bad) {
    await page.evaluate((hash) => (location.hash = hash), hash);
    await page.locator("#trouble").getByText(why).waitFor();
    await page.locator("#dismiss").click();
    assert.match(await shownText(page), /# mine$/);
  }
});

test("an example of the manual borrows what it names from the samples", async () => {
  const example = { "scenes/main.txt": "[a]\n", "scenes/example.txt": "[wall]\nimage = crypt/wall.png\non start = sound(sounds/hit.wav)\n" };
  const page = await playground(`${linkTo(example)}&open=scenes%2Fexample.txt&samples`);
  assert.equal(await shownText(page), example["scenes/example.txt"]);
  const paths = Object.keys(await files(page));
  assert(paths.includes("assets/sounds/hit.wav") && !paths.some((path) => /^scripts|tune/.test(path)), `${paths}`);
});

test("an edited game is exported as a zip whose test passes on the desktop, and as a page that plays", async () => {
  const page = await playground("#sample=starter");
  await retype(page, "Score:", "分數：");
  const zip = await exported(page);
  assert.match(zip, /starter\.zip$/);
  command("test", zip);

  const folder = site.folder();
  execFileSync("python3", ["-m", "zipfile", "-e", await exported(page, "Page for itch.io"), folder]);
  assert.deepEqual(fs.readdirSync(folder), ["game.zip", "index.html", "licences.html", "player.wasm"]);
  assert.match(JSON.stringify(await stateOfPlayer(await site.open(folder))), /分數： 0/);

  await select(page);
  await page.keyboard.insertText("script = nonsense(");
  await button(page, "Export").click();
  await button(page, "Page for itch.io").click();
  await page.getByText("The game was not exported").waitFor();
});

test("every sample opens with no problem, and has all that its tests need on the desktop", async () => {
  const page = await playground("#sample=starter");
  const names = await page.locator("#samples a").allTextContents();
  const wanted = fs.readdirSync(new URL("../../scenes", import.meta.url)).filter((name) => /^[^.]*(\.txt)?$/.test(name));
  assert.deepEqual(wanted.filter((name) => !names.includes(name.replace(".txt", ""))), ["effects", "ideas", "parts"]);
  for (const name of names) {
    await button(page, "Games").click();
    await page.getByRole("link", { name, exact: true }).click();
    await eventually(name, async () => (await page.title()).startsWith(name.split("/").pop()));
    await playing(page);
    const zip = await exported(page);
    const hasTests = Object.keys(await files(page)).some((path) => path.startsWith("tests/"));
    command(hasTests ? "test" : "check", zip);
    assert.deepEqual(await page.locator("#console .error, #console .warning").allTextContents(), [], name);
  }
  assert.deepEqual([await ownGames(page), errors(page)], [[], []]);
});
