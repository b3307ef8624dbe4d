// One panel of a figure: an SVG as large as its box, and the marks that all panels share.

import { type ScaleContinuousNumeric, scaleLinear } from "d3-scale";
import { type Selection, select } from "d3-selection";
import { line } from "d3-shape";
import { box } from "../dom";
import type { Pair, Tick } from "./data";
import { AMBER, GREY, INK, YELLOW } from "./palette";

export type Group = Selection<SVGGElement, unknown, null, undefined>;
export type Scale = ScaleContinuousNumeric<number, number>;
type Look = Record<string, string | number>;

export interface Axis {
  scale: Scale;
  label: string;
  ticks?: Tick[];
}

export interface Plot {
  x: Scale;
  y: Scale;
  /** Whatever goes in here is cut off at the axes. */
  inside: Group;
}

const MARGIN = { top: 26, right: 12, bottom: 36, left: 46 };
let panels = 0;

export class Panel {
  readonly element: HTMLElement;
  readonly svg: Selection<SVGSVGElement, unknown, null, undefined>;
  readonly layer: Group;
  private readonly clip = `lab-clip-${++panels}`;
  width = 0;
  height = 0;

  constructor(name: string) {
    this.element = box(`lab-panel lab-${name}`);
    this.svg = select(this.element).append("svg").attr("role", "img");
    this.svg.attr("font-size", 12).attr("font-family", "Helvetica, Arial, sans-serif");
    this.layer = this.svg.append("g");
  }

  /** Kept apart from drawing, so that a repaint never waits for the page's layout. */
  measure(): void {
    this.width = this.element.clientWidth;
    this.height = this.element.clientHeight;
    this.svg.attr("viewBox", `0 0 ${this.width} ${this.height}`);
  }

  clear(description: string): Group {
    this.svg.attr("aria-label", description);
    this.layer.selectChildren().remove();
    return this.layer;
  }

  axes(title: string, across: Axis, up: Axis): Plot {
    const { layer } = this;
    const longest = Math.max(0, ...ticksOf(up, 5).map(([, text]) => text.length));
    const left = Math.max(MARGIN.left, 23 + 6.3 * longest);
    const [right, top] = [this.width - MARGIN.right, MARGIN.top];
    const bottom = this.height - MARGIN.bottom;
    const [x, y] = [across.scale.range([left, right]), up.scale.range([bottom, top])];
    const middle = { "text-anchor": "middle" };
    let spines = `M${left} ${top}V${bottom}H${right}`;
    for (const [value, text] of ticksOf(across, Math.min(5, this.width / 70))) {
      spines += `M${x(value)} ${bottom}v3`;
      write(layer, x(value), bottom + 15, text, { ...middle, "font-size": 11 });
    }
    for (const [value, text] of ticksOf(up, Math.min(5, this.height / 50))) {
      spines += `M${left} ${y(value)}h-3`;
      write(layer, left - 5, y(value) + 4, text, { "text-anchor": "end", "font-size": 11 });
    }
    add(layer, "path", { d: spines, fill: "none", stroke: GREY });
    write(layer, left, 16, title, { "font-size": 13, "font-weight": "bold" });
    write(layer, (left + right) / 2, this.height - 5, across.label, middle);
    write(layer, -(top + bottom) / 2, 12, up.label, { ...middle, transform: "rotate(-90)" });
    const window = { x: left, y: top, width: right - left, height: bottom - top };
    add(add(layer, "clipPath", { id: this.clip }), "rect", window);
    return { x, y, inside: add(layer, "g", { "clip-path": `url(#${this.clip})` }) };
  }
}

export function linear(ends: Pair, label: string, ticks?: Tick[]): Axis {
  return { scale: scaleLinear().domain(ends), label, ticks };
}

function ticksOf({ scale, ticks }: Axis, count: number): Tick[] {
  const size = Math.max(...scale.domain().map(Math.abs));
  const format = scale.tickFormat(count, size >= 1e5 || size < 1e-3 ? "~e" : undefined);
  return ticks ?? scale.ticks(count).map((value) => [value, value ? format(value) : "0"]);
}

export function add(parent: Group, tag: string, look: Look): Group {
  const made = parent.append<SVGGElement>(tag);
  for (const [name, value] of Object.entries(look)) made.attr(name, value);
  return made;
}

export function write(parent: Group, x: number, y: number, text: string, look: Look = {}): void {
  add(parent, "text", { x, y, fill: INK, ...look }).text(text);
}

/** A line through `points`, with a gap wherever one is not finite. */
export function trace(parent: Group, points: Pair[], stroke: string, look: Look = {}): void {
  const finite = ([x, y]: Pair): boolean => Number.isFinite(x + y);
  const d = line().defined(finite).digits(1)(points) ?? "";
  add(parent, "path", { d, fill: "none", stroke, "stroke-linejoin": "round", ...look });
}

export function dot(parent: Group, [cx, cy]: Pair, r: number, look: Look): void {
  if (Number.isFinite(cx + cy)) add(parent, "circle", { cx, cy, r, ...look });
}

export function markBest(parent: Group, [x, y]: Pair): void {
  const d = `M${x} ${y - 6}l6 6-6 6-6-6z`;
  add(parent, "path", { d, fill: YELLOW, stroke: AMBER, "stroke-width": 1.6 });
}
