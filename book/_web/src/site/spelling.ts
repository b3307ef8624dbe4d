// From the words that a reader typed to the words that the book uses.

import SearchableMap from "minisearch/SearchableMap";
import { stem, wordsOf } from "./words";

const SHORT = new Map([
  ["cv", "cross validation"],
  ["fig", "figure"],
  ["sklearn", "scikit learn"],
  ["λ", "lambda"],
  ["α", "alpha"],
]);

export class Spelling {
  /** How often each word, and each pair of words, is written, by the stem of its letters. */
  private forms = new Map<string, Map<string, number>>();
  private words = new SearchableMap<{ word: string; count: number }>();

  constructor(texts: string[]) {
    const counts = new Map<string, number>();
    for (const text of texts) {
      wordsOf(text.toLowerCase()).forEach((word, at, words) => {
        for (const form of at ? [word, `${words[at - 1]} ${word}`] : [word]) {
          counts.set(form, (counts.get(form) ?? 0) + 1);
        }
      });
    }
    for (const [form, count] of counts) {
      const key = stem(form.replace(" ", ""));
      this.forms.set(key, (this.forms.get(key) ?? new Map()).set(form, count));
      if (!form.includes(" ") && count > (this.words.get(key)?.count ?? 0)) {
        this.words.set(key, { word: form, count });
      }
    }
  }

  /** "over fitting" is one word here, and "kfold" is two. */
  spaced(query: string): string[] {
    const typed = wordsOf(query.toLowerCase()).flatMap((word) => wordsOf(SHORT.get(word) ?? word));
    const words: string[] = [];
    for (let at = 0; at < typed.length; at++) {
      const joined = at + 1 < typed.length ? this.usual(typed[at] + typed[at + 1]) : [];
      const alone = this.usual(typed[at]);
      if (joined.length === 1) words.push(typed[at] + typed[++at]);
      else words.push(...(alone.length === 2 ? alone : [typed[at]]));
    }
    return words;
  }

  /** The word itself if the book has it, or else the one that it begins or misspells, if any. */
  corrected(word: string): string {
    const key = stem(word);
    if (this.words.has(key) || !/^\p{L}{4,30}$/u.test(word)) return word;
    const begun = [...this.words.atPrefix(key).values()].map((entry) => [entry, 0] as const);
    const near = [...this.words.fuzzyGet(key, key.length > 6 ? 2 : 1).values()];
    // Two letters that changed places are one slip, though they are two edits.
    const swapped = [...word].flatMap((_, at) => {
      const other = word.slice(0, at) + word.charAt(at + 1) + word[at] + word.slice(at + 2);
      const entry = this.words.get(stem(other));
      return entry ? [[entry, 1] as const] : [];
    });
    const ranked = [...begun, ...near, ...swapped].sort(
      ([a, slips], [b, others]) => slips - others || b.count - a.count,
    );
    return ranked[0]?.[0].word ?? word;
  }

  private usual(letters: string): string[] {
    const forms = [...(this.forms.get(stem(letters)) ?? [])];
    return forms.sort((a, b) => b[1] - a[1])[0]?.[0].split(" ") ?? [];
  }
}
