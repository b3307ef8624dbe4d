// One cell in the page: its editor and buttons, over what its run has to show.

import { box, button, make, setText } from "../dom";
import { codeEditor, type Editor, loginEditor, proseEditor } from "./editors";
import { headingOver } from "./result";
import { Runner } from "./runner";
import type { Part, Sheet } from "./sheet";
import { unstored } from "./storage";

const CONTROL = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";
const KEYS = `Shift+Enter runs · ${CONTROL}+] indents · ${CONTROL}+[ unindents`;
export const LOGIN = "student";

export class Cell {
  readonly editor?: Editor;
  readonly runner?: Runner;
  private readonly resetter = button("Reset", () => this.reset());
  private readonly undoer = button("Undo", () => this.undo());
  private readonly unstored = make("p", { className: "lab-note", role: "alert" });
  /** What the editor held when it was last the same as what is stored. */
  private known: string;

  /** `run` runs this cell, and whatever follows from it. */
  constructor(
    private readonly sheet: Sheet,
    readonly part: Part,
    readonly place: HTMLElement,
    run: () => void,
  ) {
    this.known = sheet.code(part);
    const isCode = part.type === "code" && part.id !== LOGIN;
    if (isCode) this.runner = new Runner(sheet, part, place);
    if (part.role === "hidden" || part.role === "figure") {
      if (this.runner) this.runner.element.prepend(this.runner.activity.element);
      place.prepend(this.runner?.element ?? "");
      return;
    }
    const row = box("lab-row", this.resetter, this.undoer, this.runner?.activity.element ?? "");
    const main = button(part.check ? "Check" : "Run", run, "lab-primary");
    if (isCode) row.prepend(main);
    const input = place.querySelector(".cell_input");
    const own = box("lab lab-cell", row, this.unstored);
    input?.after(own, this.runner?.element ?? "");
    if (part.role !== "editable") return;

    const edited = (code: string): void => this.edited(code);
    if (part.id === LOGIN) this.editor = loginEditor(edited);
    else if (!isCode)
      this.editor = proseEditor(`Your answer to ${headingOver(part.id)}`, part.source, edited);
    else this.editor = codeEditor(this.known, run, edited);
    if (isCode) row.append(make("span", { className: "lab-keys" }, KEYS));
    else this.editor.show(this.known);
    // The site takes "/" as "search".
    this.editor.element.addEventListener("keydown", (event) => event.stopPropagation());
    this.undoer.title = "Bring back what this cell held before it was reset or replaced";
    own.prepend(this.editor.element);
    input?.remove();
  }

  refresh(): void {
    const { sheet, part } = this;
    const code = sheet.code(part);
    if (code !== this.known) this.editor?.show(code);
    this.known = code;
    this.runner?.refresh();
    const hasRun = part.role === "editable" && this.runner?.basis;
    this.resetter.hidden = code === part.source && !hasRun;
    this.undoer.hidden = !sheet.saved(part).earlier?.length;
    const warning =
      "This browser will not store your answers: its storage is full or blocked. " +
      "You can go on, but download your work before you leave.";
    setText(this.unstored, unstored.has(sheet.key(part)) ? warning : "");
  }

  private edited(code: string): void {
    const { sheet, part } = this;
    const isNewsToUs = sheet.code(part) !== this.known; // another tab has only just written
    this.known = code;
    if (isNewsToUs) sheet.replace(part, code);
    else sheet.write(part, code);
  }

  private reset(): void {
    this.runner?.clear();
    this.sheet.replace(this.part, this.part.source);
    (this.undoer.hidden ? this.place.querySelector("button") : this.undoer)?.focus();
  }

  private undo(): void {
    this.sheet.undo(this.part);
    if (this.undoer.hidden) this.resetter.focus();
  }
}
