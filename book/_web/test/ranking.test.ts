import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import { type Passage, Ranking } from "../src/site/ranking";

function passage(page: string, text: string, defines: string[] = []): Passage {
  return { page, anchor: "", title: "", heading: "", text, defines, weight: 1 };
}

const ranking = new Ranking(
  [
    passage("mentions", "Scale the inputs, and fill in the missing values."),
    passage("teaches", "A gap, or missing value, is filled with the median.", ["Missing value"]),
    passage("stopping", "Stop the run early."),
    passage("ties", "The two losses are nearly equal."),
  ],
  { "Missing value": ["imputation"] },
);

const pages = (query: string): string[] => ranking.search(query).map((each) => each.passage.page);

test("the passage that teaches a term comes first, in the plural too", () => {
  deepEqual(pages("missing value"), ["teaches", "mentions"]);
  deepEqual(pages("What does Missing Values mean?"), ["teaches", "mentions"]);
});

test("a singular and its plural find each other, when the book has both", () => {
  const pairs = [
    ["penalty", "penalties"],
    ["loss", "losses"],
    ["bias", "biases"],
    ["batch", "batches"],
    ["case", "cases"],
    ["tie", "ties"],
  ];
  const words = pairs.flat().map((word) => passage(word, word));
  const ofWords = new Ranking(words, {});
  for (const pair of pairs) {
    for (const word of pair) {
      const found = ofWords.search(word).map((each) => each.passage.page);
      deepEqual(new Set(found), new Set(pair));
    }
  }
});

test("a term is found under the glossary's other names", () => {
  deepEqual(pages("imputation"), ["teaches"]);
});

test("only a word that the book lacks is taken for a misspelling", () => {
  deepEqual(pages("early"), ["stopping"]);
  deepEqual(pages("medien"), ["teaches"]);
});
