// Colours for the editor. They go by the look of each line alone; what a word means is the engine's to say.

import { HighlightStyle, StreamLanguage, type StreamParser, syntaxHighlighting } from "@codemirror/language";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { xml } from "@codemirror/legacy-modes/mode/xml";
import { tags } from "@lezer/highlight";

import { endingOf } from "./files";

/** A name in any script. The patterns of a simple mode cannot ask for Unicode's classes. */
const NAME = "[A-Za-z_\\u00c0-\\u1fff\\u3040-\\ufaff][\\w\\u00c0-\\u1fff\\u3040-\\ufaff]*";

const COMMENT_LINE = { sol: true, regex: /\s*[#;＃；].*/, token: "comment" };
const VALUE = [
  { regex: /\s+[#;＃；](?:\s.*)?$/, token: "comment" },
  { regex: /["“「](?:[^"”」\\]|\\.)*["”」]?/, token: "string" },
  { regex: /#[\da-f]{3,8}\b|\d+(?:\.\d+)?(?:(?:ms|s|t|deg|rad|px)\b)?/i, token: "number" },
  { regex: /(?:true|false|none|and|or|not|in)\b/i, token: "keyword" },
  { regex: new RegExp(`${NAME}(?=[(（])`), token: "variableName.function" },
  { regex: new RegExp(NAME), token: null },
  { regex: /[{}｛｝]/, token: "keyword" },
];

const scene = simpleMode({
  start: [
    COMMENT_LINE,
    { sol: true, regex: /[[［【][^\]］】,，]*[\]］】]/, token: "heading" },
    { sol: true, regex: /\s*(?:on[\s.]+|[當当][\s.]*|fn\s+)/i, token: "keyword" },
    { sol: true, regex: new RegExp(`\\s*${NAME}(?:[.-]${NAME})*(?=\\s*[=＝](?![=＝]))`), token: "propertyName" },
    ...VALUE,
  ],
  languageData: { commentTokens: { line: "#" } },
});

const talk = simpleMode({
  start: [
    COMMENT_LINE,
    { sol: true, regex: /==\s.*/, token: "heading" },
    { sol: true, regex: /\s*(?:>|\?|->)\s.*/, token: "variableName.function" },
    { sol: true, regex: /\s*\*\s/, token: "keyword" },
    { sol: true, regex: /[^:：]{1,40}[:：]/, token: "propertyName" },
    { regex: /\{[^}]*\}|\[[^\]]*\]/, token: "string" },
  ],
  languageData: { commentTokens: { line: "#" } },
});

const MODES: Record<string, StreamParser<unknown> | undefined> = {
  txt: scene, scene, ini: scene, play: scene, talk, toml, ron: rust, rhai: rust, json, tmj: json, tsj: json, ldtk: json, xml, tmx: xml, tsx: xml,
};

const COLOURS = HighlightStyle.define([
  { tag: tags.comment, color: "#978ea0" },
  { tag: [tags.heading, tags.tagName, tags.atom], color: "#ffc857", fontWeight: "bold" },
  { tag: [tags.propertyName, tags.attributeName], color: "#9db8ff" },
  { tag: tags.keyword, color: "#e6a3f0" },
  { tag: tags.function(tags.variableName), color: "#8cdcaa" },
  { tag: tags.string, color: "#f0c9a0" },
  { tag: tags.number, color: "#ffab91" },
]);

export function coloursFor(path: string) {
  const mode = MODES[endingOf(path)];
  return mode?.token ? [StreamLanguage.define(mode), syntaxHighlighting(COLOURS)] : [];
}
