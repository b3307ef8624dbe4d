// "Show the code": the Python that gives the numbers in the picture.

import { button, make, setText } from "../dom";
import { type FigureData, frameAt } from "../figure/data";

export interface Result {
  figure?: FigureData;
  /** The middle one of the program's three pieces is the index of its model. */
  code?: string[];
}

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

  /** There is no `result` while the settings are still to be fitted. */
  show(result?: Result, at?: number): void {
    let text = "# The code will be here once these settings have been fitted.";
    if (result && !result.figure) text = "# There is no fit to give the code for.";
    else if (result?.figure && result.code?.length) {
      const { figure, code } = result;
      const index = String(figure.indices[frameAt(figure, at)]);
      text = (at === undefined ? code : code.with(1, index)).join("");
    }
    setText(this.element, text);
  }
}
