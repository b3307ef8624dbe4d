import { embedded, make } from "../dom";
import { FROM_DISK, NEEDS_SERVER } from "../python/client";
import { EMBEDDED, showAlone } from "../site/stage";
import { Playground } from "./playground";
import type { Opening } from "./requests";
import type { Rules } from "./state";
import { OwnTable, type TableRules } from "./table";

const { rules, openings } = embedded<{ rules: Rules & TableRules; openings: Opening[] }>(
  "lab-data",
);
const home = document.getElementById("lab-playground") as HTMLElement;
new Playground(home, rules, openings);
if (EMBEDDED) showAlone(home);
else new OwnTable(document.getElementById("lab-table") as HTMLElement, rules);
if (FROM_DISK) home.prepend(make("p", { className: "lab-note" }, NEEDS_SERVER));
