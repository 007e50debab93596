// Mends two gaps in mdBook's search.
//
// Its index holds only English words, and Chinese has no spaces to find words by. It also drops `for`, `if`, `with`
// and their like, which here are the names of steps. The index does keep each section's text, and the manual is small
// enough to go through all of that on each key.

const searchIndex = elasticlunr.Index.prototype.search;
const CHINESE = /\p{Script=Han}+/gu;
const CHINESE_NAMES = / \((\p{Script=Han}[\p{Script=Han}, ]*)\)/u;

/**
 * The sections that hold all of some words. First come the reference's entries of such a name, and then those with the
 * most mentions for their length.
 * @param {Section[]} sections
 * @param {string[]} words
 * @returns {Found[]}
 */
function holding(sections, words) {
  const found = sections.flatMap((section) => {
    const text = `${section.title} ${section.body}`;
    const mentions = Math.min(...words.map((word) => text.split(word).length - 1));
    const names = CHINESE_NAMES.exec(section.body)?.[1].split(", ") ?? [];
    const bonus = Number(names.includes(words[0])) + Number(names.some((name) => name.includes(words[0])));
    return mentions > 0 ? [{ ref: section.id, doc: section, score: bonus + mentions / text.length }] : [];
  });
  return found.sort((one, other) => other.score - one.score);
}

/**
 * A result shows the start of its text unless a word there begins with what was sought, so start near the mention.
 * @param {Found} found
 * @param {string} word
 * @returns {Found}
 */
function nearMention(found, word) {
  const { body } = found.doc;
  const at = body.indexOf(word);
  if (at < 0) return found;
  const start = at > 60 ? at - 40 : 0;
  // Cutting inside `&amp;` would show the rest of that.
  const before = body.slice(start, at).replace(/^[#\w]*;/, "");
  const excerpt = `${start > 0 ? "…" : ""}${before} ${word} ${body.slice(at + word.length)}`;
  return { ...found, doc: { ...found.doc, body: excerpt } };
}

elasticlunr.Index.prototype.search = function (query, options) {
  const sections = Object.values(this.documentStore.docs);
  const chinese = query.match(CHINESE);
  const english = query.replace(CHINESE, " ").normalize("NFKC").trim();
  const indexed = searchIndex.call(this, english, options);
  if (chinese) {
    const fitsTheRest = (/** @type {Found} */ found) => !/\w/.test(english) || indexed.some((it) => it.ref === found.ref);
    return holding(sections, chinese).filter(fitsTheRest).map((found) => nearMention(found, chinese[0]));
  }
  const named = sections.filter((section) => section.title.toLowerCase() === english.toLowerCase());
  const others = indexed.filter((found) => !named.some((section) => section.id === found.ref));
  return [...named.map((section) => ({ ref: section.id, doc: section, score: Infinity })), ...others];
};

const searchBar = /** @type {HTMLInputElement} */ (document.querySelector("#mdbook-searchbar"));
const searchAgain = () => searchBar.dispatchEvent(new KeyboardEvent("keyup"));
// mdBook listens only for keys, and a word that is picked from an input method's list comes with none.
searchBar.addEventListener("input", searchAgain);

// An address with `?search=` may have been answered before this file arrived.
for (const words of searchBar.value ? ["-", searchBar.value] : []) {
  searchBar.value = words;
  searchAgain();
}
