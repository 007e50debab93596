// The three dialogs: the games and samples, a link to share, and the exports.

import { LONGEST_LINK, addressOfWork, linkTo } from "./address";
import type { Checker } from "./checker";
import type { Form } from "./requests";
import { type About, deleteGame, storedGames } from "./store";
import { Trouble, phrase } from "./words";
import type { Work } from "./work";

/** In characters. Chat and mail programs may cut a longer link short. */
const LONG_LINK = 2000;

export interface DialogListener {
  work(): Work;
  deleted(id: string): void;
  /** Does work that may fail, and tells the author if it does. */
  attempt(work: () => Promise<unknown>): void;
}

const dialog = (id: string) => byId(id) as HTMLDialogElement;

export class Dialogs {
  constructor(private checker: Checker, sampleNames: string[], private listener: DialogListener) {
    const onClick = (id: string, work: () => Promise<unknown>) => byId(id).addEventListener("click", () => listener.attempt(work));
    onClick("show-games", () => this.listGames().then(() => dialog("games").showModal()));
    onClick("share", () => this.share());
    onClick("copy-link", () => this.copyLink());
    onClick("show-exports", async () => dialog("exports").showModal());
    onClick("export-zip", () => this.export("pack"));
    onClick("export-page", () => this.export("page"));
    byId("samples").append(...sampleNames.map((name) => link(name, `#${new URLSearchParams({ sample: name })}`)));
    for (const each of document.querySelectorAll("dialog")) {
      each.addEventListener("click", ({ target }) => (target as Element).matches("a, #open-zip, #export-zip, #export-page") && each.close());
      each.querySelector(".close")?.addEventListener("click", () => each.close());
    }
  }

  /** A zip of the game for the desktop, or of a page that plays it. */
  async export(form: Exclude<Form, "link">) {
    const { name, start } = this.listener.work().about;
    const button = byId("show-exports") as HTMLButtonElement;
    button.disabled = true;
    try {
      const [player] = form === "page" ? await download([document.body.dataset.player ?? ""]) : [];
      const zip = await this.checker.call("zip", name, start, form, player);
      offerDownload(`${name}${form === "page" ? "-web" : ""}.zip`, new Blob([zip], { type: "application/zip" }));
    } catch (error) {
      throw new Trouble(phrase("notExported"), error);
    } finally {
      button.disabled = false;
    }
  }

  private async listGames() {
    const row = (about: About) => {
      const remove = element("button", phrase("delete"));
      remove.addEventListener("click", () => confirm(phrase("askDelete", about.name)) && this.listener.attempt(() => this.delete(about)));
      const when = new Date(about.changed).toLocaleString(LANGUAGE, { dateStyle: "medium", timeStyle: "short" });
      return element("li", link(about.name, addressOfWork(about.id)), element("time", when), remove);
    };
    await this.listener.work().isSafe();
    byId("own-games").replaceChildren(...(await storedGames()).map(row));
  }

  private async delete(about: About) {
    await deleteGame(about);
    await this.listGames();
    this.listener.deleted(about.id);
  }

  private async share() {
    const { name, start } = this.listener.work().about;
    const zip = await this.checker.call("zip", name, start, "link");
    const address = zip.length < LONGEST_LINK ? linkTo(name, zip) : null;
    if (!address || address.length > LONGEST_LINK) throw new Trouble(phrase("tooLargeToShare"));
    byId("about-link").textContent = `${phrase("aboutLink")} ${address.length > LONG_LINK ? phrase("longLink", String(address.length)) : ""}`;
    byId("copy-link").textContent = phrase("copy");
    const field = byId("link") as HTMLInputElement;
    field.value = address;
    dialog("sharing").showModal();
    field.select();
  }

  /** A page that is not served over HTTPS has only the older way. */
  private async copyLink() {
    const field = byId("link") as HTMLInputElement;
    field.select();
    const isCopied = await (async () => navigator.clipboard.writeText(field.value))().then(() => true, () => document.execCommand("copy"));
    if (isCopied) byId("copy-link").textContent = phrase("copied");
  }
}

function link(text: string, href: string) {
  return Object.assign(element("a", text), { href });
}
