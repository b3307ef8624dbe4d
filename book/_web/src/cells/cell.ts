// A notebook's cell in the page: edit it, run it, and go back to what the book had.

import { box, button, make, reason } from "../dom";
import type { FigureData } from "../figure/data";
import { Figure } from "../figure/figure";
import { Activity } from "../python/activity";
import { ask } from "../python/client";
import { Editor } from "./editor";

/** From `Session.run`, in `mlrefined_regcv/browser/cells.py`. */
export interface Outcome {
  text?: string;
  figure?: FigureData;
  verdict?: { text: string; correct: boolean; line: number | null };
  error?: { cell: number; line: number | null; code: string; what: string };
}

export interface Place {
  element: HTMLElement;
  /** The code as the book has it. */
  source: string;
  /** The page's runnable cells, up to and including this one. */
  upToHere: () => Cell[];
}

export class Cell {
  readonly editor: Editor;
  protected readonly status = make("div", { role: "status", className: "lab-verdict" });
  private readonly output = box("lab-output");
  private readonly activity = new Activity();
  private readonly runner: HTMLButtonElement;
  private readonly resetter = button("Reset", () => this.reset());
  private undo?: string;
  private running = false;

  constructor(
    readonly place: Place,
    verb = "Run",
    code = place.source,
  ) {
    const { element } = place;
    const label = `Python code. Shift and Enter to ${verb.toLowerCase()} it`;
    this.editor = new Editor(
      code,
      label,
      () => this.run(),
      () => this.edited(),
    );
    this.runner = button(verb, () => this.run(), "lab-primary");
    const bar = box("lab-row", this.runner, this.resetter, this.activity.element);
    const parts = [this.editor.element, bar, this.status, this.output];
    element.querySelector(".cell_input")?.replaceWith(box("lab lab-cell", ...parts));
    this.offerReset();
  }

  protected request(): object {
    return { kind: "cell", cells: this.place.upToHere().map((cell) => cell.editor.code) };
  }

  protected edited(): void {
    this.undo = undefined;
    this.offerReset();
  }

  protected finished({ text, figure, verdict, error }: Outcome): void {
    if (text) this.output.append(make("pre", {}, text));
    if (figure) {
      const drawn = new Figure();
      this.output.append(drawn.element);
      drawn.show({ scene: figure.fit, data: figure });
    }
    if (verdict) {
      this.say(verdict.text, verdict.correct ? "right" : "wrong");
      this.editor.blame(verdict.line);
    } else if (error) {
      const failed = this.place.upToHere()[error.cell];
      const where = error.line ? `Line ${error.line}: ${error.code}\n` : "";
      const earlier = failed === this ? "" : "An earlier cell, which this one needs, failed.\n";
      this.say(`${earlier}${where}${error.what}`, "wrong");
      failed.editor.blame(error.line);
    } else if (!this.output.textContent) this.say("It ran, and printed nothing.", "plain");
  }

  private async run(): Promise<void> {
    if (this.running) return;
    this.running = true;
    this.runner.ariaDisabled = "true";
    this.clear();
    const text = make("pre");
    this.output.append(text);
    this.place.element.classList.add("lab-ran");
    this.offerReset();
    const listener = {
      waiting: this.activity.waiting,
      printed: (more: string) => text.append(more),
    };
    try {
      this.finished(await ask<Outcome>(this.request(), listener));
    } catch (error) {
      this.say(reason(error), "plain");
    }
    if (this.activity.element.contains(document.activeElement)) this.runner.focus();
    this.activity.end();
    this.running = false;
    this.runner.ariaDisabled = "false";
  }

  /** Back to the book's code and output. Until the next edit, the same button undoes that. */
  private reset(): void {
    const [own, { source }] = [this.editor.code, this.place];
    this.editor.code = this.undo ?? source;
    this.undo = own === source ? undefined : own;
    this.clear();
    this.offerReset();
  }

  private offerReset(): void {
    const { element, source } = this.place;
    const changed = this.editor.code !== source || element.classList.contains("lab-ran");
    if (changed) this.undo = undefined;
    this.resetter.textContent = this.undo === undefined ? "Reset" : "Undo";
    this.resetter.hidden = !changed && this.undo === undefined;
  }

  private clear(): void {
    this.say("", "plain");
    this.output.replaceChildren();
    this.editor.blame(null);
    this.place.element.classList.remove("lab-ran");
  }

  private say(text: string, tone: "right" | "wrong" | "plain"): void {
    this.status.textContent = text;
    this.status.dataset.tone = tone;
  }
}
