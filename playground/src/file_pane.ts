// The list of a game's files, the buttons that change it, and the file that is shown.

import type { Editor } from "./editor";
import { type Bytes, type Changes, type Contents, endingOf, existing, folderOf, guessStart, isScene, isText, isUsable, nameOf, placeFor } from "./files";
import type { Finding } from "./requests";
import { phrase } from "./words";
import type { Work } from "./work";

/** What a browser can show or play. SVG is left out, since it can hold a script. */
const MEDIA = new Map(Object.entries({
  png: "image/png", jpg: "image/jpeg", jpeg: "image/jpeg", gif: "image/gif", bmp: "image/bmp", webp: "image/webp",
  wav: "audio/wav", ogg: "audio/ogg", mp3: "audio/mpeg",
}));

export interface FileListener {
  work(): Work;
  shown(path: string): void;
  /** Makes a change, and says so with a button that takes it back. */
  changeWithUndo(changes: Changes, message: string, start?: string): void;
  warn(message: string): void;
}

export class FilePane {
  path = "";
  private findings: Finding[] = [];
  /** The folders that the author has opened or closed. */
  private toggled = new Map<string, boolean>();
  private listed = "";
  private previewed: { contents: Contents | undefined; address: string } | null = null;

  constructor(private editor: Editor, private listener: FileListener) {
    byId("show-files").addEventListener("click", () => this.expand(byId("show-files").getAttribute("aria-expanded") !== "true"));
    byId("editor").addEventListener("pointerdown", () => this.expand(false));
    byId("new-file").addEventListener("click", () => this.create());
    byId("rename-file").addEventListener("click", () => this.rename());
    byId("delete-file").addEventListener("click", () => this.delete());
    byId("make-first").addEventListener("click", () => listener.work().change(new Map(), { start: this.path }));
  }

  show(path: string) {
    this.path = path;
    this.toggled.delete(folderOf(path));
    this.refresh();
    this.editor.underline(this.findings);
    this.listener.shown(this.path);
  }

  mark(findings: Finding[]) {
    this.findings = findings;
    this.editor.underline(findings);
    this.list();
  }

  /** Follows a change to the game. */
  refresh() {
    const { files, about } = this.listener.work();
    if (!files.has(this.path)) this.path = about.start;
    const contents = files.get(this.path);
    const isShownAsText = typeof contents === "string";
    [byId("editor").hidden, byId("preview").hidden] = [!isShownAsText, isShownAsText];
    if (isShownAsText) this.editor.show(this.path, contents);
    else this.editor.hide();
    this.preview(isShownAsText ? undefined : contents);
    byId("path").textContent = this.path;
    byId("play-scene").hidden = !isScene(this.path);
    byId("make-first").hidden = !isScene(this.path) || this.path === about.start;
    this.list();
  }

  /** On a narrow screen the list is over the text, and only while it is asked for. */
  private expand(isExpanded: boolean) {
    byId("show-files").setAttribute("aria-expanded", String(isExpanded));
  }

  private list() {
    const { files, about } = this.listener.work();
    // The errors come first among the findings.
    const severityOf = (path: string) => this.findings.find(({ place }) => place.path === path)?.severity ?? "";
    const rank = (path: string) => ["scenes", "scripts", "assets", "tests"].indexOf(path.split("/")[0]) >>> 0;
    const fingerprint = JSON.stringify([this.path, about.start, [...files.keys()].map((path) => path + severityOf(path))]);
    if (fingerprint === this.listed) return;
    this.listed = fingerprint;

    const order = new Intl.Collator(LANGUAGE, { numeric: true }).compare;
    const paths = [...files.keys()].sort((a, b) => rank(a) - rank(b) || order(folderOf(a), folderOf(b)) || order(a, b));
    const row = (path: string) => {
      const button = Object.assign(element("button", nameOf(path)), { title: path, className: severityOf(path) });
      button.classList.toggle("first", path === about.start);
      button.setAttribute("aria-current", String(path === this.path));
      button.addEventListener("click", () => {
        this.expand(false);
        this.show(path);
        if (!byId("editor").hidden && matchMedia("(pointer: fine)").matches) this.editor.view.focus();
      });
      return button;
    };
    const group = (folder: string) => {
      const inside = paths.filter((path) => folderOf(path) === folder);
      const [summary, isShort] = [element("summary", folder || "/"), inside.length <= 12 || folder === "scenes/"];
      const details = element("details", summary, ...inside.map(row));
      details.open = this.toggled.get(folder) ?? (isShort || folder === folderOf(this.path));
      summary.addEventListener("click", () => this.toggled.set(folder, !details.open));
      return details;
    };
    byId("files").replaceChildren(...[...new Set(paths.map(folderOf))].map(group));
  }

  private preview(bytes: Bytes | undefined) {
    if (this.previewed?.contents === bytes) return;
    if (this.previewed) URL.revokeObjectURL(this.previewed.address);
    this.previewed = null;
    byId("preview").replaceChildren();
    if (!bytes) return;
    const type = MEDIA.get(endingOf(this.path)) ?? "application/octet-stream";
    const src = URL.createObjectURL(new Blob([bytes], { type }));
    this.previewed = { contents: bytes, address: src };
    const about = element("p", `${nameOf(this.path)}, ${Math.ceil(bytes.length / 1024)} KiB`);
    if (type.startsWith("audio/")) byId("preview").append(Object.assign(element("audio"), { src, controls: true }));
    if (type.startsWith("image/")) {
      const picture = byId("preview").appendChild(Object.assign(element("img"), { src, alt: "" }));
      picture.addEventListener("load", () => {
        const { naturalWidth: width, naturalHeight: height } = picture;
        picture.width = width * Math.max(1, Math.floor(320 / Math.max(width, height)));
        about.append(`, ${width} × ${height}`);
      });
    }
    byId("preview").append(about);
  }

  /** Asks for a path that no other file has. A name with no folder goes where its kind belongs. */
  private askForPath(question: string, own: string | null) {
    const others = new Map([...this.listener.work().files].filter(([path]) => path !== own));
    const typed = prompt(question, own ?? "")?.trim().replaceAll("\\", "/");
    if (!typed || typed === own) return null;
    const name = endingOf(typed) ? typed : `${typed}.${own ? endingOf(own) : "txt"}`;
    const path = name.includes("/") ? name : own ? folderOf(own) + name : placeFor(name, new Map());
    if (existing(path, others)) this.listener.warn(phrase("nameTaken", path));
    else if (!isUsable(path, others) || (!own && !isText(path))) this.listener.warn(phrase("badName", path));
    else return path;
    return null;
  }

  private create() {
    const path = this.askForPath(phrase("askName"), null);
    if (!path) return;
    this.listener.work().change(new Map([[path, ""]]));
    this.expand(false);
    this.show(path);
    this.editor.view.focus();
  }

  private rename() {
    const [work, from] = [this.listener.work(), this.path];
    const to = this.askForPath(phrase("askNewName"), from);
    if (!to) return;
    const changes = new Map([[to, work.files.get(from) ?? ""], [from, null]]);
    work.change(changes, from === work.about.start ? { start: to } : {});
    this.show(to);
  }

  private delete() {
    const { files, about } = this.listener.work();
    const rest = new Map([...files].filter(([path]) => path !== this.path));
    const start = this.path === about.start ? guessStart(rest) : about.start;
    if (!start) return this.listener.warn(phrase("lastScene"));
    this.listener.changeWithUndo(new Map([[this.path, null]]), phrase("deleted", this.path), start);
  }
}
