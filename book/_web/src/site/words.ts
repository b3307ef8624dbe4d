// Cutting text into words for the search, and marking the ones that were found.

import { make } from "../dom";

const WORD = /\d+\.\d+|[\p{L}\p{N}]+/gu;

/** So that "ℓ₁" is "l1", and "folds" is "fold". */
export function stem(word: string): string {
  const plain = word.normalize("NFKC").toLowerCase();
  return plain.length > 3 ? plain.replace(/(?<!s)s$/, "") : plain;
}

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

export function firstMatch(text: string, stems: string[]): number {
  return [...text.matchAll(WORD)].find(([word]) => stems.includes(stem(word)))?.index ?? 0;
}

/** `text` as nodes, with each word that has one of the `stems` marked. */
export function marked(text: string, stems: string[]): (Node | string)[] {
  const parts: (Node | string)[] = [];
  let done = 0;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (!stems.includes(stem(word))) continue;
    parts.push(text.slice(done, index), make("mark", { className: "highlighted" }, word));
    done = index + word.length;
  }
  return [...parts, text.slice(done)];
}
