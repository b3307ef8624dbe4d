// A sweep's figure: the fit, both errors, the dial and the weights, over one slider.

import { box, button, make, setText } from "../dom";
import { drawErrors, drawWeights } from "./curves";
import { type FigureData, frameAt, type Scene } from "./data";
import { drawDial } from "./dial";
import { type Extras, FitPanel } from "./fit";
import { Panel } from "./panel";

export interface Picture extends Extras {
  scene: Scene;
  /** With no data, only the points are drawn. */
  data?: FigureData;
  /** The sweep's model to show. With none, the best. */
  at?: number;
  weights?: boolean;
}

export class Figure {
  readonly fit = new FitPanel("fit");
  private readonly errors = new Panel("errors");
  private readonly dial = new Panel("dial");
  private readonly weights = new Panel("weights");
  private readonly name = make("span");
  private readonly slider = make("input", { type: "range", min: "0", autocomplete: "off" });
  private readonly toBest = button("Best", () => this.moved(undefined));
  readonly readout = make("p", { className: "lab-readout" });
  readonly element: HTMLElement;
  private picture?: Picture;
  private drawn?: unknown[];

  /** `onMove` is told which model the reader has chosen. By default the figure just shows it. */
  constructor(private readonly onMove?: (at?: number) => void) {
    const all = [this.fit, this.errors, this.dial, this.weights];
    const control = box("lab-row", make("label", {}, this.name, this.slider), this.toBest);
    const stage = box("lab-stage", ...all.map((panel) => panel.element));
    this.element = box("lab-figure", stage, control, this.readout);
    this.slider.oninput = () => this.moved(this.picture?.data?.indices[this.slider.valueAsNumber]);
    this.slider.onfocus = () => this.element.scrollIntoView({ block: "nearest" });
    const watcher = new ResizeObserver(() => {
      for (const panel of all) panel.measure();
      this.drawn = undefined;
      if (this.picture) this.show(this.picture);
    });
    for (const panel of all) watcher.observe(panel.element);
  }

  get panels(): Panel[] {
    return [this.fit, this.errors, this.dial, this.weights].filter((panel) => panel.width > 0);
  }

  show(picture: Picture): void {
    this.picture = picture;
    const { scene, data, at } = picture;
    const frame = data ? frameAt(data, at) : 0;
    this.weights.element.hidden = !picture.weights;
    this.slider.disabled = this.toBest.disabled = !data;
    setText(this.readout, data ? data.readouts[frame] : "No fit.");
    if (data) {
      setText(this.name, data.setting.name);
      if (!data.brief) this.slider.max = String(data.indices.length - 1);
      const roughly = data.frames.place[frame] * Number(this.slider.max);
      this.slider.valueAsNumber = data.brief ? roughly : frame;
      this.slider.ariaValueText = data.readouts[frame];
      this.toBest.ariaPressed = String(at === undefined);
    }

    // While a point is dragged only the points change, until the new fit comes.
    const looks = [
      data,
      frame,
      scene.limits,
      picture.truth,
      picture.pinned?.fit,
      picture.pinned?.frame,
    ];
    const same = this.drawn?.every((each, k) => each === looks[k]);
    this.drawn = looks;
    if (same && data?.fit.kind !== "predictions") {
      this.fit.movePoints(scene);
      return;
    }
    if (this.fit.width) this.fit.draw(scene, data && { fit: data.fit, frame }, picture);
    const others = [
      [this.errors, drawErrors],
      [this.dial, drawDial],
      [this.weights, drawWeights],
    ] as const;
    for (const [panel, draw] of others) {
      if (data && panel.width) draw(panel, data, frame);
      else panel.clear("Empty, as there is no fit.");
    }
    for (const panel of this.panels) panel.layer.finish();
  }

  private moved(at?: number): void {
    if (this.onMove) this.onMove(at);
    else if (this.picture) this.show({ ...this.picture, at });
  }
}
