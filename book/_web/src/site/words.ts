// Cutting text into words for the search, and marking the ones that were found.

import { make } from "../dom";

// A figure's number is one word, and so is a name in code.
const WORD = /\d+\.\d+|\p{L}+(?=\d+\.\d)|[\p{L}\p{N}_]+/gu;

function stemOf(word: string): string {
  return word
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/([iy])z/, "$1s")
    .replace(/(?<=...)our/, "or")
    .replace(/(?<=..)ies$/, "y")
    .replace(/(?<=..[^aisu])s$/, "")
    .replace(/(?<=....)(ation|ated?|ating|ing|er|ed|e)$/, "")
    .replace(/([a-z])\1$/, "$1");
}

const stems = new Map<string, string>();

/** One form for "ℓ₁" and "L1", and for "regularizers" and "regularisation". */
export function stem(word: string): string {
  if (!stems.has(word)) stems.set(word, stemOf(word));
  return stems.get(word) ?? word;
}

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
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

/** A formula, in the TeX that the book's pages hold. */
export const FORMULA = /(\\\(.*?\\\))/;

/** `text` with each formula cut down to what can be typed: "lambda", "l1". */
export function spoken(text: string): string {
  return text.replace(new RegExp(FORMULA, "g"), (formula) => {
    const symbols = formula.match(/(?<=\\)(lambda|alpha|sigma|theta|ell_\d)|\b[A-Z]\b/g) ?? [];
    return symbols.join(" ").replaceAll("ell_", "l");
  });
}
