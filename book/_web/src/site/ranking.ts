// Which passages answer a query. The one that teaches a term comes first, under any of its names.

import MiniSearch from "minisearch";
import { Spelling } from "./spelling";
import { spoken, stem, wordsOf } from "./words";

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

export interface Answer {
  /** The best passage of each section, best first, and the stems that it was found by. */
  found: { passage: Passage; stems: string[] }[];
  /** The query with its slips mended, if it had any. */
  corrected?: string;
  /** The book's own term, if the query used another name for it. */
  term?: string;
}

const FILLER = new Set(
  wordsOf(
    `a about an and are as at be between by can define definition did difference do does explain for
    from give how i if in is it its me mean meaning my need of on or s should t than that the there
    this to use versus vs we what whats when where which why with work you`,
  ).map(stem),
);

/** The stems that say what a text is about. */
function topic(words: string[]): string[] {
  const stems = words.map(stem);
  const telling = stems.filter((each) => !FILLER.has(each));
  return telling.length ? telling : stems;
}

/** Padded, so that one phrase includes another only by whole words. */
const phrase = (stems: string[]): string => ` ${stems.join(" ")} `;

const INDEXING = {
  fields: ["title", "heading", "text", "names"],
  tokenize: (text: string) => wordsOf(spoken(text)),
  // A name in code is also found by its parts: "load_csv" by "csv".
  processTerm: (word: string) => [...new Set([word, ...word.split("_")])].map(stem),
  searchOptions: {
    processTerm: (term: string) => term,
    boost: { title: 1.5, heading: 1.5, names: 2 },
  },
};

export class Ranking {
  private index = new MiniSearch(INDEXING);
  private pages = new MiniSearch(INDEXING);
  private spelling: Spelling;
  private otherNames: { name: string; term: string }[];
  private defined: string[][];
  private said: string[];

  /** `glossary` has each term's other names. */
  constructor(
    private passages: Passage[],
    glossary: Record<string, string[]>,
  ) {
    const entries = passages.map((passage, id) => {
      const names = passage.defines.flatMap((term) => [term, ...(glossary[term] ?? [])]);
      return { ...passage, id, names };
    });
    this.index.addAll(entries);
    for (const id of new Set(passages.map(({ page }) => page))) {
      const own = entries.filter(({ page }) => page === id);
      const heading = [...new Set(own.map((entry) => entry.heading))];
      const text = own.flatMap((entry) => [entry.text, ...entry.names]);
      this.pages.add({ id, title: own[0].title, heading, text });
    }
    this.spelling = new Spelling(passages.map((p) => spoken(`${p.heading} ${p.text}`)));
    this.defined = passages.map(({ defines }) => defines.map((term) => this.phraseOf(term)));
    this.said = passages.map((p) => phrase(topic(wordsOf(spoken(`${p.heading} ${p.text}`)))));
    this.otherNames = Object.entries(glossary)
      .flatMap(([term, names]) => [term, ...names].map((n) => ({ name: this.phraseOf(n), term })))
      .sort((a, b) => b.name.length - a.name.length);
  }

  answer(query: string): Answer {
    const typed = this.spelling.spaced(query);
    const words = typed.map((word) => this.spelling.corrected(word));
    const asked = phrase(topic(words));
    const other = this.otherNames.find(({ name }) => asked.includes(name));
    const ours = other ? asked.replace(other.name, this.phraseOf(other.term)) : asked;

    const sections = new Map<string, Answer["found"][number]>();
    const scored = [...new Set([asked, ours])].flatMap((each) => this.scored(each));
    for (const { passage, stems } of scored.sort((a, b) => b.score - a.score)) {
      const section = `${passage.page} ${passage.heading}`;
      if (!sections.has(section)) sections.set(section, { passage, stems });
    }
    return {
      found: [...sections.values()],
      corrected: words.join() === typed.join() ? undefined : words.join(" "),
      term: other?.name === asked && !ours.includes(asked) ? other.term : undefined,
    };
  }

  private phraseOf(name: string): string {
    return phrase(topic(this.spelling.spaced(spoken(name))));
  }

  /**
   * A passage may lack some of the words, at a steep price. It gains if it defines them, if it has
   * them side by side, and if its whole page is about them.
   */
  private scored(asked: string): { passage: Passage; stems: string[]; score: number }[] {
    const words = wordsOf(asked);
    const wanted = new Set(words);
    const pairs = words.slice(1).map((word, at) => phrase([words[at], word]));
    const query = [...wanted].join(" ");
    const results = this.index.search(query);
    const pages = this.pages.search(query);
    const about = new Map(pages.map(({ id, score }) => [id, score / pages[0].score]));
    const most = Math.max(...results.map(({ terms }) => terms.length));
    return results
      .filter(({ terms }) => terms.length >= most / 2)
      .map(({ id, terms, score }) => {
        const passage = this.passages[id];
        const taught = this.defined[id].filter((term) => asked.includes(term));
        const share = Math.max(0, ...taught.map((term) => term.length / asked.length));
        const together = pairs.filter((pair) => this.said[id].includes(pair)).length;
        const factors = [
          passage.weight,
          (terms.length / wanted.size) ** 2,
          1 + 4 * share ** 2,
          1 + together / words.length,
          Math.sqrt(about.get(passage.page) ?? 0),
        ];
        return { passage, stems: terms, score: factors.reduce((a, b) => a * b, score) };
      });
  }
}
