// What a run has to show: its error, or its text, its variables and its sweeps.

import { box, make } from "../dom";
import type { FigureData } from "../figure/data";
import { Figure } from "../figure/figure";
import { SCRIPT } from "../python/client";
import { fullScreenButton } from "../site/stage";
import type { Inputs } from "./sheet";

export interface Failure {
  cell: number | null;
  line: number | null;
  code: string;
  what: string;
  needsNotebook: boolean;
}

/** From `Session.run`, in `mlrefined_regcv/browser/cells.py`. */
export interface Outcome {
  inputs: Inputs;
  text?: string;
  figure?: FigureData;
  /** Expressions for the sweeps that the cell has made. */
  sweeps?: string[];
  made?: [name: string, summary: string][];
  verdict?: { text: string; correct: boolean };
  error?: Failure;
}

const SET_UP = new URL("../../book/reference/setup.html", SCRIPT);

/** `elsewhere` is the id of the cell that failed, if that is not the one that was run. */
export function explain(failure: Failure, elsewhere?: string): (Node | string)[] {
  const { line, code, what, needsNotebook } = failure;
  const link = elsewhere ? ["An earlier cell failed: ", linkTo(elsewhere), ".\n"] : [];
  const setUp = make("a", { href: SET_UP.href }, "set up a notebook");
  const advice = needsNotebook ? [" For that, download your work and ", setUp, "."] : [];
  return [...link, line ? `Line ${line}: ${code}\n` : "", what, ...advice];
}

/** A cell has no name of its own, so it goes by the heading that it is under. */
export function linkTo(id: string): HTMLAnchorElement {
  return make("a", { href: `#nb-${id}` }, `the cell under “${headingOver(id)}”`);
}

export function headingOver(id: string): string {
  const section = document.getElementById(`nb-${id}`)?.closest("section");
  const heading = section?.querySelector("h1, h2, h3")?.textContent ?? "";
  return heading.replace(/#$/, "");
}

export function variables(made: [string, string][]): HTMLElement {
  const rows = made.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]);
  return make("dl", { className: "lab-made" }, ...rows);
}

export function drawing(data: FigureData): HTMLElement {
  const figure = new Figure();
  figure.show({ scene: data.fit, data });
  const whole = box("lab", figure.element);
  whole.append(box("stage-bar", fullScreenButton(whole)));
  whole.onfocus = () => figure.slider.focus(); // on the full screen, it takes the keys
  return whole;
}

export function menu(sweeps: string[], choose: (sweep: string) => void): HTMLElement {
  const select = make("select", {}, ...sweeps.map((sweep) => make("option", {}, sweep)));
  select.onchange = () => choose(sweeps[select.selectedIndex]);
  return box("lab-row", make("label", {}, "Sweep", select));
}
