// Completion, hover, parameter hints and going to a declaration, all answered by the engine's `ide`.

import { type Completion, type CompletionContext, acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { StateEffect, StateField } from "@codemirror/state";
import { EditorView, type Tooltip, hoverTooltip, keymap, showTooltip } from "@codemirror/view";

import type { Offer, Place, Questions } from "./requests";

/** Asks about a place in the file that is shown. It gives null if the engine has failed. */
export type Ask = <About extends keyof Questions>(about: About, at: number) => Promise<Questions[About] | null>;

/** After these signs a list is offered with no letter typed. */
const OPENS_A_LIST = /[(.[{"/（]$/;

/** CodeMirror's icons, by the engine's categories. */
const ICONS: Record<string, string> = {
  Section: "namespace", Actor: "class", Key: "property", Event: "keyword", Step: "function",
  Parameter: "property", Var: "variable", Word: "enum", Color: "constant", File: "text",
};

export function assistance(ask: Ask, goTo: (place: Place) => void) {
  const goToDeclaration = (at: number) => {
    ask("definition", at).then((place) => place && goTo(place));
    return true;
  };
  return [
    autocompletion({ override: [(context) => complete(ask, context)] }),
    hoverTooltip(async (_, at) => {
      const found = await ask("hover", at);
      return found && { pos: found.range[0], end: found.range[1], create: () => ({ dom: help(found.help) }) };
    }),
    parameterHints(ask),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "F12", run: (view) => goToDeclaration(view.state.selection.main.head) },
    ]),
    EditorView.domEventHandlers({
      mousedown: (event, view) => (event.ctrlKey || event.metaKey) && goToDeclaration(view.posAtCoords(event, false)),
    }),
  ];
}

async function complete(ask: Ask, context: CompletionContext) {
  const before = context.state.sliceDoc(Math.max(0, context.pos - 2), context.pos);
  if (!context.explicit && !/[\p{L}_]$/u.test(before) && !OPENS_A_LIST.test(before)) return null;
  const found = await ask("completion", context.pos);
  if (!found) return null;
  // A word that is whole needs no list, and Enter must then begin a new line.
  const typed = context.state.sliceDoc(...found.range);
  if (!context.explicit && found.options.some(({ text }) => text === typed)) return null;
  const option = (offer: Offer, at: number): Completion => ({
    label: offer.label,
    apply: offer.text,
    type: ICONS[offer.category],
    detail: offer.detail,
    info: offer.help ? () => help(offer.help) : undefined,
    boost: offer.is_alias ? -50 : 0,
    sortText: String(at).padStart(5, "0"),
  });
  return { from: found.range[0], options: found.options.map(option) };
}

/** Shows the parameters of the call that is being typed, until the caret is moved by other means. */
function parameterHints(ask: Ask) {
  const show = StateEffect.define<Tooltip>();
  const hint = StateField.define<Tooltip | null>({
    create: () => null,
    update(shown, change) {
      for (const effect of change.effects) if (effect.is(show)) return effect.value;
      if (change.docChanged) return shown && { ...shown, pos: change.changes.mapPos(shown.pos, 1) };
      return change.selection ? null : shown;
    },
    provide: (field) => showTooltip.from(field),
  });
  const follow = EditorView.updateListener.of(async ({ view, state, transactions }) => {
    const isTyped = transactions.some((it) => it.isUserEvent("input") || it.isUserEvent("delete"));
    if (!isTyped || view.composing) return;
    const pos = state.selection.main.head;
    const found = await ask("signature", pos);
    if (view.state.doc !== state.doc || view.state.selection.main.head !== pos || view.composing) return;
    if (found) view.dispatch({ effects: show.of({ pos, above: true, create: () => ({ dom: signature(found) }) }) });
    else if (view.state.field(hint)) view.dispatch({ selection: view.state.selection });
  });
  return [hint, follow];
}

function signature({ label, help: about, active }: NonNullable<Questions["signature"]>) {
  const [from, to] = active?.range ?? [0, 0];
  const box = help(active?.help || about);
  box.prepend(element("pre", label.slice(0, from), element("b", label.slice(from, to)), label.slice(to)));
  return box;
}

/** The little Markdown that the engine writes. It quotes a stranger's comments too, so none of it becomes HTML or a link. */
function help(markdown: string) {
  const inline = (text: string) =>
    text.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((part, at) => {
      if (at % 2 === 0) return part;
      return part.startsWith("`") ? element("code", part.slice(1, -1)) : element("b", part.slice(2, -2));
    });
  const blocks = markdown.split(/^```.*$/m).flatMap((part, at): HTMLElement[] => {
    if (at % 2 === 1) return [element("pre", part.trim())];
    return part.split(/\n\n+/).filter((text) => text.trim()).map((text) => element("p", ...inline(text.trim())));
  });
  return Object.assign(element("div", ...blocks), { className: "help" });
}
