// Which passages answer a query. The one that teaches a term comes first, under any of its names.

import MiniSearch from "minisearch";
import { normalized, spoken, wordsOf } from "./words";

/** From `book/_tools/passages.py`. */
export interface Passage {
  page: string;
  anchor: string;
  title: string;
  heading: string;
  text: string;
  defines: string[];
  weight: number;
}

export interface Found {
  passage: Passage;
  /** The book's words that matched. */
  terms: string[];
}

const STOP_WORDS = new Set(
  wordsOf(
    `a about an and are as at be between by can define definition did difference do does explain for
    from give how i if in is it its me mean meaning my need of on or s should t than that the there
    this to use versus vs we what whats when where which why with work you`,
  ).map(normalized),
);

/** What a reader may type for words that the book writes out. */
const ABBREVIATIONS = new Map([
  ["cv", ["cross", "validation"]],
  ["kfold", ["k", "fold"]],
  ["fig", ["figure"]],
  ["sklearn", ["scikit", "learn"]],
  ["λ", ["lambda"]],
  ["α", ["alpha"]],
]);

/** Return the terms that stand for a word: none, if it says nothing about a topic. */
function termsOf(word: string): string[] {
  const term = normalized(word);
  return STOP_WORDS.has(term) ? [] : (ABBREVIATIONS.get(term) ?? [term]);
}

/** Return the terms of a word in the book. "load_csv" is also found by its parts, such as "csv". */
function termsAndParts(word: string): string[] {
  const parts = word.split("_").filter(Boolean);
  return [...new Set([word, ...parts])].flatMap(termsOf);
}

/** Numbers, symbols and short words must match exactly. */
const isWord = (term: string): boolean => /^\p{L}{4,30}$/u.test(term);

export class Ranking {
  private readonly index: MiniSearch;

  /** `glossary` has each term's other names. */
  constructor(
    private readonly passages: Passage[],
    glossary: Record<string, string[]>,
  ) {
    this.index = new MiniSearch({
      fields: ["title", "heading", "text", "names"],
      tokenize: (text) => wordsOf(spoken(text)),
      processTerm: termsAndParts,
      searchOptions: {
        processTerm: termsOf,
        // A word that the book has is no misspelling: "early" must not find "nearly".
        fuzzy: (term) => isWord(term) && !this.hasWord(term) && 0.2,
        prefix: isWord,
        boost: { title: 2, names: 2 },
        boostDocument: (id) => passages[id].weight,
      },
    });
    for (const [id, passage] of passages.entries()) {
      const names = passage.defines.flatMap((term) => [term, ...(glossary[term] ?? [])]);
      this.index.add({ ...passage, id, names });
    }
  }

  private hasWord(term: string): boolean {
    return this.index.search(term, { fuzzy: false, prefix: false }).length > 0;
  }

  /** Return the best passage of each section that matches, best first. */
  search(query: string): Found[] {
    const sections = new Map<string, Found>();
    for (const { id, terms } of this.index.search(query)) {
      const passage = this.passages[id];
      const section = `${passage.page} ${passage.heading}`;
      if (!sections.has(section)) sections.set(section, { passage, terms });
    }
    return [...sections.values()];
  }
}
