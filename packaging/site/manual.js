// What the manual adds to mdBook's pages: the colours of scenes, and the way to the playground.

/** The rules by which highlight.js colours a scene. */
function sceneLanguage() {
  return {
    contains: [
      { className: "comment", begin: /^\s*[#;].*| [#;] .*/ },
      { className: "section", begin: /^[\[【].*?[\]】]/ },
      { className: "attr", begin: /^[^\s#;=＝][^=＝\n(]*(\([^\n=]*\))?(?=\s*[=＝])/ },
      { className: "string", begin: /"(\\.|[^"\n])*"/ },
      { className: "number", begin: /#[0-9a-f]{3,8}\b|\b\d+(\.\d+)?[a-z%]*/ },
    ],
  };
}

hljs.registerLanguage("scene", sceneLanguage);
for (const code of document.querySelectorAll("code.scene")) {
  code.innerHTML = hljs.highlight("scene", code.textContent ?? "").value;
}

// A browser picks the shapes of Chinese characters by the language.
const isChinese = location.pathname.includes(".zh-TW");
if (isChinese) document.querySelector("main")?.setAttribute("lang", "zh-TW");

document.querySelector(".right-buttons")?.prepend(
  Object.assign(document.createElement("a"), {
    className: "playground",
    href: `${path_to_root}play/`,
    textContent: isChinese ? "線上試玩" : "Playground",
  }),
);
