// Brings the cells of a chapter, a practice page or an assignment to life.

import { box, button, embedded } from "../dom";
import { Cell, LOGIN } from "./cell";
import { Desk } from "./desk";
import { saveNotebook } from "./files";
import { overtake } from "./runner";
import { type Part, Sheet, type SheetData } from "./sheet";
import { onChange, unstored } from "./storage";

const data = embedded<{ sheet: SheetData; practice: SheetData[] }>("lab-data");
const sheet = new Sheet(data.sheet);
const cells = new Map<string, Cell>();
const practice = data.practice.map((each) => new Sheet(each));
const desk = new Desk(sheet, practice, cells);

if (sheet.exercises.length) document.querySelector("[data-cell]")?.before(desk.element);
else [...document.querySelectorAll("article section")].at(-1)?.append(desk.element);
refresh();
onChange(refresh);
addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());

// The theme's own download has the reader's edits too.
addEventListener(
  "click",
  (event) => {
    const link = event.target instanceof Element && event.target.closest('a[href*="_sources/"]');
    if (!link || !sheet.isEdited) return;
    event.preventDefault();
    event.stopPropagation();
    saveNotebook(sheet);
  },
  { capture: true },
);

function refresh(): void {
  let previous: HTMLElement | undefined;
  for (const part of sheet.parts) {
    let place = document.getElementById(`nb-${part.id}`);
    if (!place && part.own) {
      place = Object.assign(box("lab-own", box("cell_input")), { id: `nb-${part.id}` });
      if (previous) previous.after(place);
      else document.querySelector("[id^=nb-]")?.before(place);
    }
    if (place && part.role !== "text" && !cells.has(part.id)) add(part, place);
    previous = place ?? previous;
    cells.get(part.id)?.refresh();
  }
  desk.refresh();
}

function add(part: Part, place: HTMLElement): void {
  const cell = new Cell(sheet, part, place, () => run(cell));
  cells.set(part.id, cell);
  if (cell.runner) cell.runner.onBlame = (id, line) => cells.get(id)?.editor?.blame?.(line);
  if (desk.isAssignment && /editable|test/.test(part.role) && !part.own && part.id !== LOGIN) {
    const more = button("Add a cell", () => {
      const id = sheet.addCell(part);
      document.querySelector<HTMLElement>(`#nb-${id} [role=textbox]`)?.focus();
    });
    place.querySelector(".lab-row")?.append(more);
  }
}

/** Run a cell, and then draw again the figures that its edit has put out of date. */
async function run(cell: Cell): Promise<void> {
  const { part, runner, editor } = cell;
  const parts = sheet.parts.filter(({ type }) => type === "code");
  const later = parts.slice(parts.findIndex(({ id }) => id === part.id) + 1);
  const followers = later.filter(
    ({ id, role }) => role === "figure" && cells.get(id)?.runner?.outdatedBy.length,
  );
  editor?.blame?.(null);
  overtake();
  const running = runner?.run(!followers.includes(later[0]));
  cell.refresh();
  const ran = await running;
  if (document.activeElement === document.body)
    cell.place.querySelector("button")?.focus({ preventScroll: true });
  if (cell.place.contains(document.activeElement)) runner?.reveal();
  for (const { id } of ran ? followers : []) await cells.get(id)?.runner?.run();
}
