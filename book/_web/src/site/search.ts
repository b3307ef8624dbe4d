// The search page. It lists passages, not pages, and follows what is typed.

import { make } from "../dom";
import { type Answer, type Passage, Ranking } from "./ranking";
import { FORMULA, marked, spoken, stem, wordsOf } from "./words";

declare const PASSAGES: Passage[];
declare const GLOSSARY: Record<string, string[]>;
/** It has no `typesetPromise` until it has started, and then it sets the whole page by itself. */
declare const MathJax: { typesetPromise?(): Promise<void> };

const SHOWN = 30; // results
const EXCERPT = 48; // words
const LONGEST_QUERY = 200; // characters

/** `text` as nodes, with its formulas ready for MathJax. */
function written(text: string, stems: string[] = []): (Node | string)[] {
  return text.split(FORMULA).flatMap((part, at) => {
    return at % 2 ? make("span", { className: "math" }, part) : marked(part, stems);
  });
}

/** The words around the first match. A formula counts as one word, so that none is cut. */
function excerpt(text: string, stems: string[]): string {
  const words = text.match(new RegExp(`(?:${FORMULA.source}|\\S)+`, "g")) ?? [];
  const first = words.findIndex((w) => wordsOf(spoken(w)).some((v) => stems.includes(stem(v))));
  const start = Math.max(0, Math.min(first - EXCERPT / 3, words.length - EXCERPT));
  const end = start + EXCERPT;
  return `${start ? "… " : ""}${words.slice(start, end).join(" ")}${end < words.length ? " …" : ""}`;
}

function item({ passage, stems }: Answer["found"][number]): HTMLElement {
  const { page, anchor, title, heading, text } = passage;
  const href = `${page}?find=${encodeURIComponent(stems.join(" "))}#${anchor}`;
  const link = make("a", { href }, ...written(title === heading ? title : `${title} › ${heading}`));
  const context = make("p", { className: "context" }, ...written(excerpt(text, stems), stems));
  return make("li", {}, link, context);
}

function summary({ found: { length }, corrected, term }: Answer): string {
  const count = length === 1 ? "1 passage" : `${length || "No"} passages`;
  return [
    `${count} found${corrected ? ` for “${corrected}”` : ""}.`,
    length > SHOWN ? ` These are the best ${SHOWN}.` : "",
    term ? ` In this book, see “${term}”.` : "",
  ].join("");
}

const ranking = new Ranking(PASSAGES, GLOSSARY);
const status = make("p", { role: "status" });
const list = make("ul", { className: "search" });
const results = document.getElementById("search-results");
results?.classList.add("mathjax_ignore"); // all but the formulas
results?.replaceChildren(status, list);

function show(query: string): void {
  const tooLong = query.length > LONGEST_QUERY;
  const answer = ranking.answer(tooLong ? "" : query);
  status.textContent = query.trim() ? summary(answer) : "";
  if (tooLong) status.textContent = `A search can have up to ${LONGEST_QUERY} characters.`;
  list.replaceChildren(...answer.found.slice(0, SHOWN).map(item));
}

const opening = new URLSearchParams(location.search).get("q") ?? "";
for (const input of document.querySelectorAll<HTMLInputElement>('input[name="q"]')) {
  input.value = opening;
  input.addEventListener("input", () => {
    show(input.value);
    void MathJax.typesetPromise?.();
    history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`); // for Back
  });
}
show(opening);
