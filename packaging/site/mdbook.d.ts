// What mdBook's own scripts have declared by the time that ours run.

interface Section { id: string; title: string; body: string }
interface Found { ref: string; doc: Section; score: number }

interface SearchIndex {
  documentStore: { docs: Record<string, Section> };
  search(this: SearchIndex, query: string, options: unknown): Found[];
}

declare const elasticlunr: { Index: { prototype: SearchIndex } };
declare const path_to_root: string;
declare const hljs: {
  registerLanguage(name: string, rules: () => object): void;
  highlight(language: string, code: string): { value: string };
};
