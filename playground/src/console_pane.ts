// Under the game: the problems of the files, and what the running game has said.

import type { Finding, Status } from "./requests";
import { phrase } from "./words";

/** No more lines of the log are kept, and no more characters of each. */
const MOST_LINES = 200;
const LONGEST_LINE = 2000;

type Kind = "log" | "warning" | "error";

export interface ConsoleListener {
  goToFinding(finding: Finding): void;
  goToLine(path: string, line: number): void;
}

export class ConsolePane {
  private findings: Finding[] = [];
  private note = "";
  /** What has been said since the last frame. A game may log in every tick, for every actor. */
  private said: [Kind, string][] = [];

  constructor(private listener: ConsoleListener) {}

  list(findings: Finding[]) {
    if (JSON.stringify(findings) !== JSON.stringify(this.findings)) byId("console").scrollTop = 0;
    this.findings = findings;
    this.showProblems();
  }

  log(kind: Kind, text: string) {
    if (this.said.push([kind, text.slice(0, LONGEST_LINE)]) > 2 * MOST_LINES) this.said.splice(0, MOST_LINES);
  }

  clear() {
    this.said = [];
    byId("log").replaceChildren();
  }

  /** Is called after each frame of the game. */
  follow(status: Status | null) {
    const note = phrase(status?.is_behind ? "behind" : status?.is_paused ? "whilePaused" : "whilePlaying");
    if (note !== this.note) {
      this.note = note;
      this.showProblems();
    }
    if (this.said.length === 0) return;
    const [pane, log] = [byId("console"), byId("log")];
    const isAtEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 30;
    log.append(...this.said.splice(0).slice(-MOST_LINES).map(([kind, text]) => this.line(kind, text)));
    while (log.childElementCount > MOST_LINES) log.firstElementChild?.remove();
    if (isAtEnd && this.findings.length === 0) pane.scrollTop = pane.scrollHeight;
  }

  private line(kind: Kind, text: string) {
    const place = kind === "log" ? null : /--> (.+?):(\d+)/.exec(text);
    if (place) return button(kind, text, () => this.listener.goToLine(place[1], Number(place[2])));
    return Object.assign(element("pre", text), { className: kind });
  }

  private showProblems() {
    const row = (finding: Finding) => {
      const { place, severity, message } = finding;
      return button(severity, `${place.path}:${place.line}  ${message}`, () => this.listener.goToFinding(finding));
    };
    byId("problems").replaceChildren(...this.findings.map(row), element("p", this.note));
  }
}

function button(className: string, text: string, onclick: () => void) {
  return Object.assign(element("button", text), { className, onclick });
}
