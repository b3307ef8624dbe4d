// Arriving at a passage, from the search or by a link.

import { marked } from "./words";

// Mark the words that a search led here for.
const stems = new URLSearchParams(location.search).get("find")?.split(" ");
const passages = "article :is(p, li, dt, figcaption, h1, h2, h3)";
for (const passage of stems ? document.querySelectorAll(passages) : []) {
  const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  for (const text of texts) {
    if (text.parentElement?.closest("mark, .math, .lab, .regcv-controls")) continue;
    text.replaceWith(...marked(text.data, stems ?? []));
  }
}
