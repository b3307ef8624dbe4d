// "Show the code": the Python that gives the numbers in the picture.

import { button, make } from "../dom";
import { type FigureData, frameAt } from "../figure/data";

export class CodeBox {
  readonly element = make("pre", { hidden: true, tabIndex: 0, className: "lab-code" });
  readonly toggle = button("Show the code", () => {
    this.element.hidden = !this.element.hidden;
    this.toggle.ariaExpanded = String(!this.element.hidden);
  });

  constructor() {
    this.toggle.ariaExpanded = "false";
    this.element.dataset.code = "";
  }

  show(code?: string, data?: FigureData, at?: number): void {
    if (code && data && at !== undefined) {
      const index = data.indices[frameAt(data, at)];
      this.element.textContent = code.replace("\nk = sweep.best_index", `\nk = ${index}`);
    } else this.element.textContent = code ?? "# There is no fit to give the code for.";
  }
}
