// Brings a chapter's cells, or a practice page's exercises, to life.

import { box, button, download, embedded, make } from "../dom";
import { Cell } from "./cell";
import { Exercise } from "./exercise";

interface Notebook {
  cells: { source: string[] }[];
}

const notebook: Notebook = JSON.parse(embedded<string>("page-source"));
const cells: Cell[] = [];
const progress = box("lab lab-progress");

for (const element of document.querySelectorAll<HTMLElement>("[data-cell]")) {
  const { cell, exercise } = element.dataset;
  const count = cells.length + 1;
  const source = notebook.cells[Number(cell)].source.join("");
  const place = { element, source, upToHere: () => cells.slice(0, count) };
  cells.push(exercise ? new Exercise(exercise, place, showProgress) : new Cell(place));
}

const exercises = cells.filter((cell) => cell instanceof Exercise);
const tally = make("p");
const list = make("ul");
if (exercises.length) {
  progress.append(box("lab-row", tally, button("Download my work", downloadWork)), list);
  document.querySelector("[data-cell]")?.before(progress);
  showProgress();
}

function showProgress(): void {
  tally.textContent = `${exercises.filter((each) => each.solved).length} of ${exercises.length} solved`;
  const items = exercises.map(({ id, solved, place }) => {
    const section = place.element.closest("section");
    section?.toggleAttribute("data-solved", solved);
    const link = make("a", { href: `#${section?.id}` }, id);
    return make("li", { className: solved ? "lab-solved" : "" }, link, solved ? " ✓" : "");
  });
  list.replaceChildren(...items);
}

function downloadWork(): void {
  const work = structuredClone(notebook);
  for (const { place, editor } of cells) {
    work.cells[Number(place.element.dataset.cell)].source = editor.code.split(/(?<=\n)/);
  }
  const name = `${location.pathname.split("/").at(-1)?.replace(".html", "")}.ipynb`;
  download(name, new Blob([JSON.stringify(work, null, 1)], { type: "application/x-ipynb+json" }));
}
