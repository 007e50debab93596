// Packs games for the web, serves them on a loopback port, and opens them in headless Chromium.
//
// PAPERSTAGE names the command, CHROMIUM the browser unless it is `chromium` on the PATH, and NODE_PATH a folder
// with `playwright-core` and `pngjs`. PAPERSTAGE_PLAYGROUND names a folder that `playground/build` has filled.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";

export const require = createRequire(import.meta.url);

const FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

/** Runs the command, and gives what it printed. */
export function paperstage(...words) {
  return execFileSync(process.env.PAPERSTAGE, words, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

export class Site {
  /** The server knows no type but HTML, and sends no header but those given. */
  static async start(headers = {}) {
    const site = Object.assign(new Site(), { root: fs.mkdtempSync(path.join(os.tmpdir(), "paperstage-")), count: 0 });
    site.answers = new Map();
    site.server = http.createServer((request, response) => {
      const file = path.join(site.root, decodeURIComponent(new URL(request.url, "http://site").pathname));
      fs.readFile(file, (error, bytes) => {
        if (site.answers.has(file)) return site.answers.get(file)(response, bytes);
        const type = file.endsWith(".html") ? "text/html" : "application/octet-stream";
        response.writeHead(error ? 404 : 200, { "content-type": type, ...headers }).end(bytes);
      });
    });
    await new Promise((listening) => site.server.listen(0, "127.0.0.1", listening));
    const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
    site.browser = await require("playwright-core").chromium.launch({
      executablePath: process.env.CHROMIUM ?? onPath.find(fs.existsSync),
      args: [...FLAGS, "--autoplay-policy=document-user-activation-required"],
    });
    return site;
  }

  async stop() {
    await this.browser.close();
    this.server.closeAllConnections();
    this.server.close();
    fs.rmSync(this.root, { recursive: true });
  }

  /** A new folder with these files. */
  folder(files = {}) {
    const folder = path.join(this.root, `我的 game ${this.count++}`);
    fs.mkdirSync(folder);
    for (const [name, contents] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      fs.writeFileSync(path.join(folder, name), contents);
    }
    return folder;
  }

  /** Gives the folder of the page. */
  pack(game) {
    const folder = this.folder();
    paperstage("pack", game, "--web", folder);
    return folder;
  }

  /** Lets `answer(response, bytes)` serve one file, as a bad connection would. */
  answer(folder, name, answer) {
    this.answers.set(path.join(folder, name), answer);
  }

  address(folder) {
    return `http://127.0.0.1:${this.server.address().port}/${encodeURIComponent(path.basename(folder))}/index.html`;
  }

  /** A page of a browser that has seen no other. `page.said` is what it has written to the console. */
  async blank(options = {}, ...scripts) {
    const page = await (await this.browser.newContext(options)).newPage();
    page.setDefaultTimeout(60_000);
    page.said = [];
    page.on("console", (message) => page.said.push(`${message.type()}: ${message.text()}`));
    page.on("pageerror", (error) => page.said.push(`error: ${error}`));
    for (const script of scripts) await page.addInitScript(script);
    return page;
  }

  /** A page whose game has begun. */
  async open(folder, options, ...scripts) {
    return this.visit(await this.blank(options, ...scripts), folder);
  }

  async visit(page, folder) {
    await page.goto(this.address(folder));
    if (!(await page.evaluate(() => paperstage.then(Boolean)))) throw new Error(await page.locator("#refusal").textContent());
    return page;
  }
}
