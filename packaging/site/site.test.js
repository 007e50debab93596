// Uses the site that `packaging/build site` has made, as a reader would. `.ci/release` runs this.
//
// NODE_PATH names a folder with `playwright-core`, and CHROMIUM the browser unless it is `chromium` on the PATH.

const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, test } = require("node:test");

const DIST = path.join(__dirname, "../../target/dist");
const FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
let server, browser, home;

// The site is served under a path of its own, as GitHub Pages would serve it.
before(async () => {
  const words = ["-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", DIST];
  server = spawn("python3", words, { stdio: ["ignore", "pipe", "ignore"] });
  const [greeting] = await once(server.stdout, "data");
  home = `http://127.0.0.1:${/port (\d+)/.exec(greeting)[1]}/site/`;
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await require("playwright-core").chromium.launch({ executablePath, args: FLAGS });
});

after(async () => {
  server.kill();
  await browser?.close();
});

async function open(name) {
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  await page.goto(home + name);
  return page;
}

test("every link and picture leads somewhere", () => {
  const read = (address) => fs.readFileSync(path.join(DIST, decodeURIComponent(address.pathname).replace(/\/$/, "/index.html")), "utf8");
  const names = fs.readdirSync(path.join(DIST, "site")).filter((name) => name.endsWith(".html") && name !== "404.html");
  assert.ok(names.length > 30);
  for (const here of names.map((name) => new URL(`http://dist/site/${name}`))) {
    for (const [, link] of read(here).matchAll(/<(?:a|img) [^>]*(?:href|src)="(?!http)([^"]+)"/g)) {
      const there = new URL(link.replace(/^play\/.*/, "play/index.html"), here);
      assert.ok(read(there).includes(there.hash && `id="${decodeURIComponent(there.hash.slice(1))}"`), `${here}: ${link}`);
    }
  }
});

test("the search finds English, short names, and both kinds of Chinese", async () => {
  const page = await open("index.html");
  await page.click("#mdbook-search-toggle");
  async function found(words) {
    await page.fill("#mdbook-searchbar", words);
    await page.locator("#mdbook-searchresults-header", { hasText: `'${words}'` }).waitFor();
    return page.locator("#mdbook-searchresults a").evaluateAll((links) => links.map((link) => link.href.split(/.*\/|\?[^#]*/).join("")));
  }
  assert.ok((await found("spawning")).includes("scripts.html#spawning"));
  assert.match((await found("with"))[0], /^reference.html#with/);
  assert.equal((await found("圓周運動"))[0], "reference.html#circle");
  assert.equal((await found("圆周"))[0], "reference.html#circle");
  assert.match((await found("副檔名"))[0], /^quick-start/);
  assert.match(await page.textContent("#mdbook-searchresults em"), /^副檔名$/);
  assert.ok((await found("金幣 pack")).length < (await found("金幣")).length);
  assert.deepEqual(await found("麒麟"), []);
});

test("a colour in a scene is not shown as a comment", async () => {
  const page = await open("language.html");
  assert.ok((await page.locator("code.scene .hljs-number").allTextContents()).includes("#c30"));
});
