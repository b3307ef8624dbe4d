// The panel that says how far the reader's work has come, and saves it to a file or opens one.

import { box, button, make, reason, setText } from "../dom";
import { type Cell, LOGIN } from "./cell";
import { loginIn } from "./editors";
import { openFile, saveNotebook, savePractice } from "./files";
import { headingOver } from "./result";
import { overtake } from "./runner";
import { exerciseOf, type Part, type Sheet } from "./sheet";
import { isBlocked } from "./storage";

const KEPT =
  "Your edits are kept in this browser alone, and Safari erases them after seven days without a " +
  "visit. Download them to be safe: the file opens here again, on any machine.";
const BLOCKED = "This browser's storage is blocked. Download your work before you leave.";

export class Desk {
  private readonly tally = make("p", { className: "lab-tally" });
  private readonly list = make("ul");
  private readonly report = make("p", { className: "lab-note", ariaLive: "polite" });
  readonly element = box("lab lab-progress", this.tally, this.list);
  readonly isAssignment: boolean;
  private listed = "";
  /** The work that the report of the tests is about. */
  private tested?: string;

  constructor(
    private readonly sheet: Sheet,
    private readonly practice: Sheet[],
    cells: Map<string, Cell>,
  ) {
    this.isAssignment = sheet.data.page.startsWith("assignments/");
    const chooser = make("input", { type: "file", accept: ".ipynb", hidden: true });
    chooser.onchange = () => this.open(chooser);
    const save = (): void => saveNotebook(sheet);
    const buttons = this.isAssignment
      ? [
          button("Download to hand in", save, "lab-primary"),
          button("Run all the tests", () => this.test([...cells.values()])),
        ]
      : [button("Download my work", save)];
    if (practice.length)
      buttons.push(button("Download all my practice", () => savePractice(practice)));
    const row = box(
      "lab-row",
      ...buttons,
      button("Open a file", () => chooser.click()),
      chooser,
    );
    const note = isBlocked()
      ? make("p", { className: "lab-note" }, BLOCKED)
      : make("p", { className: "lab-small" }, KEPT);
    this.element.append(row, this.report, note);
  }

  refresh(): void {
    const { sheet } = this;
    if (this.tested && this.tested !== this.work) {
      this.tested = undefined;
      this.report.textContent = "Your work has changed since the tests were run.";
    }
    if (this.isAssignment) {
      const blank = sheet.data.cells.filter((part) => isBlank(part, sheet.code(part)));
      setText(this.tally, blank.length ? "Still blank:" : "Nothing is left blank.");
      this.show(blank.map(({ id }) => [id, id === LOGIN ? "Your login" : headingOver(id), false]));
    } else if (sheet.exercises.length) {
      const solved = sheet.exercises.filter((part) => sheet.isSolved(part));
      setText(this.tally, `${solved.length} of ${sheet.exercises.length} solved`);
      this.show(sheet.exercises.map((part) => [part.id, exerciseOf(part), solved.includes(part)]));
    }
  }

  private show(items: [id: string, name: string, solved: boolean][]): void {
    if (this.listed === JSON.stringify(items)) return;
    this.listed = JSON.stringify(items);
    const rows = items.map(([id, name, solved]) => {
      const section = document.getElementById(`nb-${id}`)?.closest("section");
      section?.toggleAttribute("data-solved", solved);
      const link = make("a", { href: `#${id === LOGIN ? `nb-${id}` : section?.id}` }, name);
      return make("li", { className: solved ? "lab-solved" : "" }, link, solved ? " ✓" : "");
    });
    this.list.replaceChildren(...rows);
  }

  private get work(): string {
    const parts = this.sheet.parts.filter(({ type }) => type === "code");
    return JSON.stringify(parts.map((part) => this.sheet.code(part)).filter(Boolean));
  }

  private async test(cells: Cell[]): Promise<void> {
    const tests = cells.filter(({ part }) => part.role === "test");
    const failed: string[] = [];
    const { work } = this;
    overtake();
    for (const { part, runner } of tests) {
      this.report.textContent = `Testing “${headingOver(part.id)}”…`;
      if (!(await runner?.run())) failed.push(`“${headingOver(part.id)}”`);
    }
    const passed = `${tests.length - failed.length} of ${tests.length} passed.`;
    this.report.textContent = failed.length ? `${passed} See ${failed.join(", ")}.` : passed;
    this.tested = work;
    this.refresh();
  }

  private async open(chooser: HTMLInputElement): Promise<void> {
    const [file] = chooser.files ?? [];
    if (!file) return;
    this.tested = undefined;
    chooser.value = ""; // so that the same file can be chosen again
    this.report.textContent = await openFile(file, this.sheet, this.practice).catch(
      (error) => `${file.name} was not opened. ${reason(error)}`,
    );
  }
}

function isBlank(part: Part, code: string): boolean {
  if (part.role !== "editable") return false;
  if (part.id === LOGIN) return !loginIn(code)?.trim();
  const isUnfinished = part.type === "code" && /^\s*raise NotImplementedError/m.test(code);
  return isUnfinished || ["", part.source.trim()].includes(code.trim());
}
