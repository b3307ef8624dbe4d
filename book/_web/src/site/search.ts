// The search page. It ranks passages, not pages, and puts the one that teaches a word first.

import MiniSearch from "minisearch";
import { make } from "../dom";
import { firstMatch, marked, stem, wordsOf } from "./words";

/** From `book/_tools/passages.py`. */
interface Passage {
  page: string;
  anchor: string;
  title: string;
  heading: string;
  text: string;
  defines: string;
  weight: number;
}
declare const PASSAGES: Passage[];
declare const OTHER_NAMES: Record<string, string>;

const query = new URLSearchParams(location.search).get("q") ?? "";
for (const input of document.querySelectorAll<HTMLInputElement>('input[name="q"]')) {
  input.value = query;
}

const index = new MiniSearch({
  fields: ["heading", "text", "defines"],
  tokenize: wordsOf,
  processTerm: stem,
  searchOptions: {
    combineWith: "AND",
    prefix: (term) => term.length > 3 && !/\d/.test(term),
    boost: { defines: 6, heading: 1.5 },
    boostDocument: (id) => PASSAGES[id].weight,
  },
});
index.addAll(PASSAGES.map((passage, id) => ({ ...passage, id })));

const asked = wordsOf(query).map(stem).join(" ");
const ours = Object.entries(OTHER_NAMES).find(([other]) => {
  return wordsOf(other).map(stem).join(" ") === asked;
})?.[1];
const found = [...index.search(query), ...(ours ? index.search(ours) : [])];

const items = new Map<string, HTMLElement>();
for (const { id, terms } of found.sort((a, b) => b.score - a.score)) {
  const { page, anchor, title, heading, text } = PASSAGES[id];
  if (items.has(`${page}#${anchor}`)) continue;
  const href = `${page}?find=${encodeURIComponent(terms.join(" "))}#${anchor}`;
  const start = text.lastIndexOf(" ", Math.max(0, firstMatch(text, terms) - 100)) + 1;
  const excerpt = `${start ? "… " : ""}${text.slice(start, start + 260)}`;
  const link = make("a", { href }, title === heading ? title : `${title} › ${heading}`);
  const more = text.length > start + 260 ? " …" : "";
  const context = make("p", { className: "context" }, ...marked(excerpt + more, terms));
  items.set(`${page}#${anchor}`, make("li", {}, link, context));
}

const count = items.size === 1 ? "1 passage" : `${items.size || "No"} passages`;
const summary = `${count} found.${ours ? ` This book's word for that is “${ours}”.` : ""}`;
document
  .getElementById("search-results")
  ?.replaceChildren(
    make("p", { role: "status" }, query.trim() ? summary : ""),
    make("ul", { className: "search" }, ...items.values()),
  );
