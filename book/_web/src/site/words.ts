// Cutting text into words for the search, and marking the ones that were found.

import { make } from "../dom";

// A figure's number is one word, and so is a name in code.
const WORD = /\d+\.\d+|\p{L}+(?=\d+\.\d)|[\p{L}\p{N}_]+/gu;

// The s of "folds", and not of "bias", "basis", "loss" or "versus".
const PLURAL = /(?<=\p{L}{2}[^aisu])s$/u;
// The e that is then left of "losses" and "batches". "Case" loses it too, and so equals "cases".
const PLURALS_E = /(?<=\p{L}{2}(s|x|ch|sh))e$/u;

/** Return one form for "Ridge" and "ridge", for "ℓ₁" and "L1", and for "copies" and "copy". */
export function normalized(word: string): string {
  const plain = word.normalize("NFKD").replace(/\p{M}/gu, "");
  return plain.toLowerCase().replace(PLURAL, "").replace(PLURALS_E, "").replace(/ie$/, "y");
}

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** Return `text` as nodes, with the `terms` in it marked. They are in their normalized form. */
export function marked(text: string, terms: string[]): (Node | string)[] {
  const parts: (Node | string)[] = [];
  let done = 0;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (!terms.includes(normalized(word))) continue;
    parts.push(text.slice(done, index), make("mark", { className: "highlighted" }, word));
    done = index + word.length;
  }
  return [...parts, text.slice(done)];
}

/** A formula, in the TeX that the book's pages hold. */
export const FORMULA = /(\\\(.*?\\\))/;

/** Return `text` with each formula cut down to what can be typed: "lambda", "l1". */
export function spoken(text: string): string {
  return text.replace(new RegExp(FORMULA, "g"), (formula) => {
    const symbols = formula.match(/(?<=\\)(lambda|alpha|sigma|theta|ell_\d)|\b[A-Z]\b/g) ?? [];
    return symbols.join(" ").replaceAll("ell_", "l");
  });
}
