// Joins the page's parts round the game that is open.

import { Opener, addressOfWork, fileInAddress } from "./address";
import type { Checker } from "./checker";
import { ConsolePane } from "./console_pane";
import { Dialogs } from "./dialogs";
import { type Dropped, filesOf, receive } from "./drops";
import { Editor } from "./editor";
import { FilePane } from "./file_pane";
import { type Bytes, type Changes, withPlainLineEnds } from "./files";
import { GamePane } from "./game_pane";
import type { Place } from "./requests";
import type { Samples } from "./samples";
import { Trouble, phrase } from "./words";
import { type Keeping, Work } from "./work";

/** Milliseconds without a change before the files are checked, so that a word is not underlined while it is typed. */
const CHECK_DELAY = 200;

export class App {
  private notices = new Notices();
  private opener: Opener;
  readonly editor: Editor;
  private files: FilePane;
  private console: ConsolePane;
  private dialogs: Dialogs;
  readonly game: GamePane;
  work!: Work;
  /** The scene that is played, if it is not the first. */
  private scene: string | null = null;
  /** These count the changes and the openings, so that an answer which has been overtaken is dropped. */
  private changes = 0;
  private openings = 0;
  private checkTimer = 0;
  /** Whether the address names a game that is still being opened. */
  private isSwitching = false;

  constructor(module: WebAssembly.Module, private checker: Checker, samples: Samples) {
    const [work, goTo] = [() => this.work, (place: Place) => this.goTo(place)];
    const drop = (dropped: DataTransfer) => this.take(filesOf(dropped));
    this.opener = new Opener(checker, samples);
    this.editor = new Editor(checker, { typed: (path, text) => this.work.change(new Map([[path, text]])), goTo });
    this.files = new FilePane(this.editor, {
      work,
      shown: () => this.showAddress(),
      changeWithUndo: (changes, message, start) => this.changeWithUndo(changes, message, start),
      warn: (message) => this.notices.show("trouble", message),
    });
    this.console = new ConsolePane({ goToFinding: ({ place }) => goTo(place), goToLine: (path, line) => this.goToLine(path, line) });
    this.dialogs = new Dialogs(checker, samples.names(), {
      work,
      deleted: (id) => id === this.work.about.id && this.attempt(() => this.switchTo(() => this.opener.latest(), true)),
      attempt: (job) => this.attempt(job),
    });
    this.game = new GamePane({
      module,
      game: () => ({ files: this.work.files, scene: this.scene ?? this.work.about.start, saves: this.work.about.saves }),
      show: (status) => this.console.follow(status),
      log: (kind, text) => this.console.log(kind, text),
      hasQuit: () => this.console.log("log", phrase("hasQuit")),
      write: (path, bytes) => this.takeDrag(path, bytes),
      leave: () => this.editor.view.focus(),
      drop,
    });
    listenToDrops(drop);
  }

  /** Opens what the address names. If that cannot be done, it says why and opens the visitor's last game. */
  async start() {
    const open = () =>
      this.opener.fromAddress().catch((error) => {
        this.report(error);
        history.replaceState(null, "", location.pathname);
        return this.opener.latest();
      });
    this.show((await Work.interrupted(open)) ?? (await open()));
    this.listen();
  }

  private listen() {
    addEventListener("hashchange", () => this.attempt(() => this.switchTo(() => this.opener.fromAddress())));
    addEventListener("beforeunload", (event) => this.work.keeping === "failed" && event.preventDefault());
    // People press this by habit, and the browser would offer to save the page.
    addEventListener("keydown", (event) => (event.ctrlKey || event.metaKey) && event.key === "s" && event.preventDefault());
    byId("play-first").addEventListener("click", () => this.play(null));
    byId("play-scene").addEventListener("click", () => this.play(this.files.path));
    const [name, picker] = [byId("name"), byId("picker")] as HTMLInputElement[];
    name.addEventListener("change", () => this.work.change(new Map(), { name: (name.value = name.value.trim() || this.work.about.name) }));
    for (const id of ["add-files", "open-zip"]) byId(id).addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      this.take(Promise.resolve([...(picker.files ?? [])].map((file) => [file.name, file])));
      picker.value = "";
    });
  }

  /** `isOffAddress` says that the page's address does not name what is opened. */
  private async switchTo(open: () => Promise<Work>, isOffAddress = false) {
    const opening = ++this.openings;
    this.isSwitching = true;
    try {
      const work = await open();
      const mayLeave = (await this.work.isSafe()) || confirm(phrase("askLeave"));
      if (!mayLeave || opening !== this.openings) return;
      if (isOffAddress) history.pushState(null, "", location.pathname);
      this.work.close();
      [...this.notices.shown.keys()].forEach((topic) => this.notices.remove(topic));
      this.game.isHeldBack = false;
      this.show(work);
    } finally {
      if (opening === this.openings) this.isSwitching = false;
      this.showAddress();
    }
  }

  private show(work: Work) {
    const path = fileInAddress() ?? work.about.start;
    this.work = work;
    this.editor.clear();
    this.checker.call("open", work.files).catch(console.error);
    this.files.mark([]);
    this.console.list([]);
    this.files.show(path);
    work.listen({
      changed: (changes) => this.follow(changes),
      keeping: (keeping) => this.showKeeping(keeping),
      copied: () => this.notices.show("copied", phrase("wentOnInCopy")),
    });
    if (!this.game.isHeldBack) this.play(null);
    else this.notices.show("held", phrase("heldBack"), [{ label: phrase("playFirst"), run: () => this.play(null) }]);
    this.checkSoon();
  }

  private play(scene: string | null) {
    this.scene = scene;
    this.notices.remove("held");
    this.console.clear();
    this.game.play();
  }

  private follow(changes: Changes) {
    this.game.change(changes);
    const playing = this.game.status?.scene ?? this.scene;
    if (playing && changes.get(playing) === null) this.play(null);
    this.checker.call("change", changes).catch(console.error);
    this.files.refresh();
    this.showName();
    this.checkSoon();
  }

  private checkSoon() {
    const changes = ++this.changes;
    const check = async () => {
      const findings = await this.checker.call("findings");
      if (changes !== this.changes) return;
      this.files.mark(findings);
      this.console.list(findings);
    };
    clearTimeout(this.checkTimer);
    this.checkTimer = window.setTimeout(() => this.attempt(check), CHECK_DELAY);
  }

  private showKeeping(keeping: Keeping) {
    // A write takes a moment, and the word would flicker with each key.
    if (keeping !== "saving") Object.assign(byId("kept"), { textContent: phrase(keeping), className: keeping === "failed" ? "error" : "" });
    byId("kept").dataset.keeping = keeping;
    if (keeping === "kept") this.notices.remove("unkept");
    if (keeping === "failed") {
      this.notices.show("unkept", phrase("notKept"), [{ label: phrase("exportZip"), run: () => this.attempt(() => this.dialogs.export("pack")) }]);
    }
    this.showName();
    if (keeping === "kept") this.showAddress();
  }

  private showName() {
    const [{ name }, field] = [this.work.about, byId("name") as HTMLInputElement];
    document.title = `${name} – Paperstage`;
    if (document.activeElement !== field) field.value = name;
  }

  /** A stored game's address opens it again after a reload. A draft keeps the address that it came from. */
  private showAddress() {
    const address = addressOfWork(this.work.about.id, this.files.path);
    if (this.work.about.revision > 0 && !this.isSwitching && location.hash !== address) history.replaceState(null, "", address);
  }

  private goTo({ path, range }: Pick<Place, "path" | "range">) {
    if (!this.work.files.has(path)) return;
    this.files.show(path);
    if (typeof this.work.files.get(path) === "string") this.editor.select(range);
  }

  private goToLine(path: string, line: number) {
    const text = this.work.files.get(path);
    const at = typeof text === "string" ? text.split("\n", line - 1).reduce((sum, it) => sum + it.length + 1, 0) : 0;
    this.goTo({ path, range: [at, at] });
  }

  /** The file is shown first, so that the editor can undo the drag. */
  private takeDrag(path: string, bytes: Bytes) {
    this.files.show(path);
    this.work.change(new Map([[path, withPlainLineEnds(new TextDecoder().decode(bytes))]]));
  }

  private take(dropped: Promise<Dropped>) {
    this.attempt(async () => {
      const { work } = this;
      const arrival = await receive(await dropped, work.files, this.checker);
      if ("game" in arrival) {
        const draft = await Work.draft(arrival.game, arrival.game.name);
        await this.switchTo(async () => draft, true);
        if (this.work === draft) draft.change(new Map());
      } else if (work === this.work && arrival.added.size > 0) {
        const paths = [...arrival.added.keys()];
        const message = paths.some((path) => work.files.has(path)) ? "replaced" : "added";
        this.changeWithUndo(arrival.added, phrase(message, paths.slice(0, 5).join(", ") + (paths.length > 5 ? ", …" : "")));
      }
    });
  }

  private changeWithUndo(changes: Changes, message: string, start = this.work.about.start) {
    const { work } = this;
    const [before, first] = [new Map([...changes.keys()].map((path) => [path, work.files.get(path) ?? null])), work.about.start];
    work.change(changes, { start });
    this.notices.remove("undo");
    this.notices.show("undo", message, [{ label: phrase("undo"), run: () => work.change(before, first === start ? {} : { start: first }) }]);
  }

  private attempt(job: () => Promise<unknown>) {
    job().catch((error) => this.report(error));
  }

  private report(error: unknown) {
    const { message, details } = error instanceof Trouble ? error : new Trouble(phrase("didNotWork"), error);
    this.notices.remove("trouble");
    this.notices.show("trouble", message);
    if (details) this.notices.shown.get("trouble")?.append(element("pre", details.slice(0, MOST_DETAILS)));
  }
}
