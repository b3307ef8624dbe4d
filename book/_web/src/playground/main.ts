import { embedded, make } from "../dom";
import { FROM_DISK, NEEDS_SERVER } from "../python/client";
import { type Played, Playground } from "./playground";
import type { Rules } from "./state";
import { OwnTable, type TableRules } from "./table";

const { rules, opening } = embedded<{ rules: Rules & TableRules; opening: Played }>("lab-data");
const home = document.getElementById("lab-playground") as HTMLElement;
new Playground(home, rules, opening);
new OwnTable(document.getElementById("lab-table") as HTMLElement, rules);
if (FROM_DISK) home.prepend(make("p", { className: "lab-note" }, NEEDS_SERVER));

// A question's link changes only the end of the address, so the page would not move by itself.
for (const link of document.querySelectorAll<HTMLAnchorElement>("a[data-question]")) {
  link.addEventListener("click", () => {
    const question = document.getElementById("lab-question") as HTMLElement;
    question.replaceChildren(make("strong", {}, link.text), ` ${link.dataset.question}`);
    question.scrollIntoView({ block: "start" });
  });
}
