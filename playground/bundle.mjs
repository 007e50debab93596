// Writes the playground's files: node bundle.mjs FOLDER PLAYER ENGINE. `build` calls this.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const HERE = path.dirname(fileURLToPath(import.meta.url));
const ROOT = path.dirname(HERE);
const PLAYER_PAGE = "src/host/web/page";
/** A game from a link is only ever data. Should a mistake let some of it into the page, it could not run or call out. */
const POLICY = `<meta http-equiv="Content-Security-Policy" content="default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
style-src 'self' 'unsafe-inline'; worker-src blob:; img-src blob: data:; media-src blob:; object-src 'none'; base-uri 'none'; form-action 'none'">`;

const [folder, player, engine] = process.argv.slice(2);

/** @param {string} name A path from the repository's root. */
const read = (name) => fs.readFileSync(path.join(ROOT, name), "utf8");

/**
 * The paths of the files in and below a folder of the repository.
 * @param {string} name
 * @returns {string[]}
 */
function filesIn(name) {
  const entries = fs.readdirSync(path.join(ROOT, name), { withFileTypes: true }).filter((it) => !/^\.|~$/.test(it.name));
  return entries.flatMap((it) => (it.isDirectory() ? filesIn(`${name}/${it.name}`) : [`${name}/${it.name}`])).sort();
}

/**
 * Writes a file, and gives an address for it that changes with its contents, so that no cache mixes two versions.
 * @param {string} name
 * @param {string | Uint8Array} contents
 */
function write(name, contents) {
  fs.writeFileSync(path.join(folder, name), contents);
  return `${name}?${createHash("sha256").update(contents).digest("hex").slice(0, 16)}`;
}

/**
 * The same, with the size after the address, as the player's `download` takes it.
 * @param {string} name
 * @param {Uint8Array} bytes
 */
const writeSized = (name, bytes) => `${write(name, bytes)} ${bytes.length}`;

/**
 * @param {string} template
 * @param {Record<string, string>} blanks
 */
const fill = (template, blanks) => template.replace(/\{\{(\w+)\}\}/g, (_, name) => blanks[name]);

/**
 * A WebAssembly module without its custom sections, which are notes for tools that we do not run, such as `wasm-bindgen`.
 * After eight bytes, a module is a row of sections. Each has a byte for its kind, its size at seven bits a byte, and its data.
 * @param {Buffer} module
 */
function withoutCustomSections(module) {
  const CUSTOM = 0;
  const kept = [module.subarray(0, 8)];
  let at = 8;
  while (at < module.length) {
    const start = at++;
    let size = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = module[at++];
      size += (byte & 0x7f) << shift;
      if (!(byte & 0x80)) break;
    }
    at += size;
    if (module[start] !== CUSTOM) kept.push(module.subarray(start, at));
  }
  return Buffer.concat(kept);
}

/** The folders of the libraries that have gone into a script. */
const libraries = new Set();

/** @param {string} name */
function script(name) {
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: HERE,
    entryPoints: [`src/${name}.ts`],
    bundle: true,
    minify: true,
    target: "es2021",
    metafile: true,
    write: false,
  });
  for (const input of Object.keys(metafile.inputs)) {
    const library = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input);
    if (library) libraries.add(library[0]);
  }
  return outputFiles[0].text;
}

/** All that the samples are made of, as `src/samples.ts` reads it. */
function samples() {
  const tests = fs.readdirSync(path.join(ROOT, "tests")).filter((name) => name.endsWith(".play")).sort();
  const paths = [...["scenes", "scripts", "assets"].flatMap(filesIn), ...tests.map((name) => `tests/${name}`)];
  const entries = paths.filter((name) => !name.startsWith("assets/source/")).map((name) => {
    const bytes = fs.readFileSync(path.join(ROOT, name));
    const isText = !bytes.includes(0) && Buffer.from(bytes.toString()).equals(bytes);
    return [name, isText ? bytes.toString().replace(/^\ufeff|\r/g, "") : { base64: bytes.toString("base64") }];
  });
  return Buffer.from(JSON.stringify(Object.fromEntries(entries)));
}

function licences() {
  const ofLibrary = (/** @type {string} */ library) =>
    `## ${library.replace(/^.*node_modules\//, "")}\n\n${fs.readFileSync(path.join(HERE, library, "LICENSE"), "utf8")}`;
  const text = [read("LICENSE"), read("docs/licences.md"), "# The editor", ...[...libraries].sort().map(ofLibrary)].join("\n\n");
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<!doctype html>\n<meta charset="utf-8">\n<title>Licences</title>\n<pre style="white-space: pre-wrap">\n${escaped}</pre>\n`;
}

fs.mkdirSync(folder, { recursive: true });

// The player's scripts only declare things, but for the one that starts it. The page, the frame and the worker all load them.
const declarations = filesIn(PLAYER_PAGE).filter((name) => name.endsWith(".js") && !name.endsWith("/start.js"));
const sharedText = ['"use strict";', ...declarations.map(read)].join("\n");
const shared = write("player.js", sharedText);

// The frame is the player's own page, with another script to start it.
const scripts = `${POLICY}\n<script src="${shared}" defer></script>\n<script src="${write("frame.js", script("frame"))}" defer></script>\n</head>`;
const framePage = read(`${PLAYER_PAGE}/index.html`).replace(/<script>[^]*<\/script>\n/, "").replace("</head>", scripts);
const frameStyle = read(`${PLAYER_PAGE}/page.css`) + read("playground/frame.css");

const blanks = {
  policy: POLICY,
  shared,
  main: write("main.js", script("main")),
  worker: writeSized("worker.js", Buffer.from(sharedText + script("worker"))),
  style: read("playground/style.css"),
  frame: write("frame.html", fill(framePage, { title: "Paperstage", style: frameStyle, player: "", game: "" })),
  engine: writeSized("engine.wasm", withoutCustomSections(fs.readFileSync(engine))),
  player: writeSized("player.wasm", fs.readFileSync(player)),
  samples: writeSized("samples.json", samples()),
};
write("licences.html", licences());
write("index.html", fill(read("playground/index.html"), blanks));
