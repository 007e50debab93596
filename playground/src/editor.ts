// The editor, which shows one file at a time and keeps each one's caret and undo history.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";

import { type Ask, assistance } from "./assist";
import type { Checker } from "./checker";
import type { Finding, Place, Span } from "./requests";
import { coloursFor } from "./syntax";
import { editorPhrases } from "./words";

const THEME = EditorView.theme(
  {
    ".cm-scroller": { font: "14px/1.55 var(--code)" },
    ".cm-gutters": { backgroundColor: "var(--back)", color: "#8a8192", border: "none" },
    ".cm-activeLine": { backgroundColor: "#ffffff0a" },
    ".cm-tooltip": { backgroundColor: "var(--raised)", border: "1px solid var(--line)", borderRadius: "6px" },
    ".cm-tooltip.cm-completionInfo": { padding: "0" },
    ".cm-diagnostic": { maxWidth: "34em" },
    ".cm-button, .cm-textfield": { fontSize: "13px" },
  },
  { dark: true },
);

export interface EditorListener {
  typed(path: string, text: string): void;
  goTo(place: Place): void;
}

export class Editor {
  readonly view = new EditorView({ parent: byId("editor") });
  /** The file that is shown, if it is a text. */
  private path: string | null = null;
  private others = new Map<string, EditorState>();
  /** Whether the text has a change that the listener has not been told of. */
  private hasNews = false;

  constructor(private checker: Checker, private listener: EditorListener) {
    // The editor takes in the composed text just after the event.
    this.view.contentDOM.addEventListener("compositionend", () => setTimeout(() => this.passOn(), 20));
    this.view.contentDOM.addEventListener("blur", () => this.passOn());
  }

  /** Forgets every file, as when another game is opened. */
  clear() {
    [this.path, this.hasNews] = [null, false];
    this.others.clear();
  }

  /** Shows a file with this text. If it had another, that is a change which can be undone. */
  show(path: string, text: string) {
    if (path !== this.path) {
      this.hide();
      this.view.setState(this.others.get(path) ?? this.stateFor(path, text));
      this.path = path;
      this.view.dispatch({ scrollIntoView: true });
    }
    const shown = this.view.state.doc.toString();
    if (shown === text || this.hasNews) return;
    this.view.dispatch({ changes: difference(shown, text), userEvent: "outside" });
  }

  hide() {
    this.passOn();
    if (this.path !== null) this.others.set(this.path, this.view.state);
    this.path = null;
  }

  select(range: Span) {
    const [anchor, head] = this.within(range);
    this.view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }

  /** Underlines those that are in the file that is shown. */
  underline(findings: Finding[]) {
    if (this.hasNews) return;
    const diagnostics = findings.filter(({ place }) => place.path === this.path).map(({ place, severity, message }) => {
      const [from, to] = this.within(place.range);
      return { from, to, severity, message };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  private within(range: Span) {
    return range.map((at) => Math.min(at, this.view.state.doc.length));
  }

  private passOn() {
    if (!this.hasNews || this.path === null) return;
    this.hasNews = false;
    this.listener.typed(this.path, this.view.state.doc.toString());
  }

  private stateFor(path: string, doc: string) {
    const ask: Ask = async (about, at) => (this.hasNews ? null : this.checker.ask(about, path, at).catch(() => null));
    const follow = EditorView.updateListener.of(({ transactions, view }) => {
      this.hasNews ||= transactions.some((it) => it.docChanged && !it.isUserEvent("outside"));
      // What an input method has half composed is not yet part of the game.
      if (!view.composing) this.passOn();
    });
    const extensions = [
      follow,
      assistance(ask, (place) => this.listener.goTo(place)),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
      [lineNumbers(), lintGutter(), highlightActiveLine(), highlightSpecialChars(), bracketMatching(), history()],
      [coloursFor(path), THEME, indentUnit.of("    "), EditorState.phrases.of(editorPhrases())],
      /\.(csv|tsv|map|tmx)$/i.test(path) ? [] : EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": path }),
    ];
    return EditorState.create({ doc, extensions });
  }
}

/** One change that leaves alone what two texts share at their starts and ends, and so the caret too. */
function difference(old: string, fresh: string) {
  let [from, shared] = [0, 0];
  const most = Math.min(old.length, fresh.length);
  while (from < most && old[from] === fresh[from]) from++;
  while (shared < most - from && old[old.length - 1 - shared] === fresh[fresh.length - 1 - shared]) shared++;
  return { from, to: old.length - shared, insert: fresh.slice(from, fresh.length - shared) };
}
