// The playground: one state, which the controls change, and the address and the figure follow.

import { box, button, make, reason, setText } from "../dom";
import type { Point } from "../figure/data";
import { Figure } from "../figure/figure";
import { save } from "../figure/save";
import { stageBar } from "../site/stage";
import { Address } from "./address";
import { CodeBox } from "./code";
import { Control, checkbox, Notes } from "./controls";
import { LatestRequest } from "./latest";
import { overlay } from "./overlay";
import { Pin } from "./pin";
import { PointEditor, shuffled } from "./points";
import { Questions } from "./questions";
import { type Opening, type Played, prebuilt, type Request, request } from "./requests";
import {
  applies,
  broughtAlong,
  DRAWN_FROM,
  defaults,
  type Experiment,
  fromLink,
  type Rules,
  type Settings,
  type State,
  toLink,
  words,
} from "./state";
import { Undo } from "./undo";

const SLIDER_KEYS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -1000,
  End: 1000,
};

export class Playground {
  private state: State;
  /** The last reply, and what it was a reply to. */
  private last: { played: Played; asked: Experiment };
  private noticesAreOld = false;
  private readonly setByHand = new Set<string>();
  private readonly controls: Control[];
  private readonly questions: Questions;
  private readonly address = new Address(
    () => toLink(this.state, this.rules),
    () => toLink({ settings: defaults(this.rules) }, this.rules),
    () => this.open(),
  );
  private readonly figure = new Figure((view) => this.change(view));
  private readonly editor: PointEditor = new PointEditor(
    this.figure.fit,
    (points) => this.edited(points),
    (): boolean => this.fitter.current,
  );
  private readonly notes = new Notes();
  private readonly undo = new Undo(({ settings, points }) =>
    this.replacePoints({ settings: { ...this.state.settings, ...settings }, points }),
  );
  private readonly fitter = new LatestRequest<Request, Played>({
    onReply: (played, asked) => {
      this.last = { played, asked };
      this.draw();
    },
    stopped: "Stopped. The faded fit is from earlier settings.",
    showing: [this.figure.element, this.notes.element],
    onTheWay: true,
  });
  private readonly pin = new Pin(() => this.draw());
  private readonly notice = make("p", { className: "lab-note", role: "alert" });
  private readonly brought = make("p", { className: "lab-aside", ariaLive: "polite" });
  private readonly pinButton = button("", () => this.togglePin());
  private readonly truth = checkbox("Show the truth", (truth) => this.change({ truth }));
  private readonly code = new CodeBox();
  private readonly savers = (["svg", "png"] as const).map((kind) =>
    button(`Save ${kind.toUpperCase()}`, () => save(this.figure.panels, this.caption(), kind)),
  );

  constructor(
    home: HTMLElement,
    private readonly rules: Rules,
    private readonly openings: Opening[],
  ) {
    this.state = { settings: defaults(rules) };
    this.last = { played: openings[0].played, asked: this.state };
    this.questions = new Questions(home, rules);
    this.controls = Object.entries(rules.settings).map(
      ([name, setting]) => new Control(name, setting, (value) => this.choose(name, value)),
    );
    this.layOut(home);
    addEventListener("keydown", (event) => home.classList.contains("staged") && this.press(event));
    this.open();
  }

  private layOut(home: HTMLElement): void {
    const group = (name: string): HTMLElement => {
      const own = this.controls.filter((control) => control.setting.group === name);
      return box("lab-controls", ...own.map((control) => control.element));
    };
    const next = (name: string) => () => {
      const last = this.rules.settings[name].span?.[1] ?? 0;
      this.choose(name, (Number(this.state.settings[name]) + 1) % (last + 1));
    };
    const { element, options, readout } = this.figure;
    readout.dataset.readout = "";
    options.append(this.truth[0]);
    element.prepend(overlay(this.figure.fit.element, this.fitter.element, this.pin.fitter.element));
    element.append(this.pin.caption);
    const hash = (): string => toLink(this.state, this.rules);
    const bar = stageBar(home, { title: "Playground", hash, height: 720 });
    bar.prepend(this.code.toggle, ...this.savers);
    const draws = [button("New points", next("seed")), button("New split", next("split"))];
    home.replaceChildren(
      this.questions.element,
      group("main"),
      this.brought,
      this.notice,
      element,
      this.notes.element,
      this.undo.element,
      box("lab-tools", box("lab-row", ...draws, this.pinButton), this.editor.tools),
      box(
        "lab-tools",
        make("details", {}, make("summary", {}, "More settings"), group("data"), group("method")),
        bar,
      ),
      this.code.element,
    );
  }

  /** The keys of the playground when it fills the screen, unless a control has a use for them. */
  private press(event: KeyboardEvent): void {
    const { slider } = this.figure;
    const focused = event.target as Element;
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (focused.matches("select, [type=number]")) return;
    if (event.key === "b") this.change({ at: undefined });
    else if (event.key in SLIDER_KEYS && !focused.matches("[type=range]")) {
      slider.valueAsNumber += SLIDER_KEYS[event.key];
      slider.dispatchEvent(new Event("input"));
      event.preventDefault();
    }
  }

  /** Take the state from the address. */
  private open(): void {
    const before = this.state;
    const link = this.address.read();
    if (link !== undefined) {
      this.clearNotices();
      this.setByHand.clear();
      this.state = { settings: defaults(this.rules) };
      try {
        if (link) this.state = fromLink(link, this.rules);
      } catch (error) {
        this.notice.textContent = `This link cannot be opened: ${reason(error)}. Here is the opening picture.`;
      }
      this.questions.opened(this.state);
      this.undo.follow(before, this.state);
    }
    this.refit();
  }

  private clearNotices(): void {
    this.notice.textContent = "";
    this.brought.textContent = "";
  }

  private choose(name: string, value: string | number): void {
    const before = this.state;
    this.setByHand.add(name);
    const others = broughtAlong(before.settings, name, value, this.rules, this.setByHand);
    const settings = { ...before.settings, [name]: value, ...others };
    const at = this.rules.settings[name].group === "data" ? before.at : undefined;
    if (name === "split") {
      this.change({ settings, at, points: before.points && shuffled(before.points) });
    } else if (sameDraw(before.settings, settings)) {
      this.change({ settings, at });
    } else {
      this.replacePoints({ settings, at });
    }

    const named = Object.keys(others).filter((other) => applies(other, settings, this.rules));
    const list = words(named, settings, this.rules);
    setText(this.brought, list && `Changed to suit. ${list}`);
  }

  /** Both Undo and Back bring back any moved points that this replaces. */
  private replacePoints(next: Experiment): void {
    if (this.state.points) this.address.keep();
    this.undo.follow(this.state, next);
    this.change({ points: undefined, ...next });
  }

  private edited(points?: Point[]): void {
    if (!points) this.refit();
    else if (points.length <= this.rules.mostPoints) this.change({ points });
    else this.notice.textContent = `There can be at most ${this.rules.mostPoints} points.`;
  }

  private togglePin(): void {
    const { settings, points, at, pin } = this.state;
    if (!pin) this.pin.fitter.want(request(this.state), this.last.played);
    this.change({ pin: pin ? undefined : { settings, points, at } });
  }

  private change(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
    if (changes.settings || changes.points) this.noticesAreOld = true;
    this.refit();
    this.address.follow();
  }

  private refit(): void {
    const { at, pin } = this.state;
    const asked = request(this.state);
    const pinned = pin && request(pin);
    // Under the hand, the frames that the slider is not at would only slow the fit down.
    if (this.editor.dragging) asked.only = at === undefined ? [] : [at];
    this.fitter.want(asked, prebuilt(this.openings, asked));
    this.pin.fitter.want(pinned, prebuilt(this.openings, pinned));
    this.draw();
  }

  private draw(): void {
    const { settings, points, at, truth, weights, pin } = this.state;
    const { played, asked } = this.last;
    const { figure: data, limits, classes, problem, notes } = played;
    const { current } = this.fitter;
    // Until other data has come, the points on the screen are the old ones, and cannot be moved.
    const own =
      sameDraw(asked.settings, settings) || (points && asked.settings.data === settings.data);
    const live = Boolean(own && (points || !asked.points));
    const names = classes.length ? ["x₁", "x₂"] : ["x", "y"];
    const scene = {
      title: "Fit",
      names,
      limits,
      classes,
      points: (live && points) || played.points,
    };
    const pinned = this.pin.show(this.state, this.rules, played);
    this.editor.show(scene, live);
    this.figure.show({
      scene,
      data,
      at,
      weights: Boolean(weights),
      pinned,
      truth: truth ? played.truth : undefined,
    });
    this.figure.element.ariaBusy = String(!current);

    // What speaks of a result is offered only while it is the result of these settings.
    const whole = current && data !== undefined && !data.brief;
    for (const saver of this.savers) saver.disabled = !whole || !this.pin.fitter.current;
    this.pinButton.disabled = !whole && !pin;
    this.code.show(current ? played : undefined, at);
    this.notes.show(problem ? [problem] : (notes ?? []));
    // Taking a line away during a drag would move the picture from under the hand.
    if (!this.editor.dragging) {
      this.questions.changed(this.state);
      if (this.noticesAreOld) this.clearNotices();
      this.noticesAreOld = false;
    }
    for (const control of this.controls) control.show(settings, this.rules);
    this.truth[1].checked = Boolean(truth);
    setText(this.pinButton, pin ? "Unpin" : "Pin this fit");
  }

  private caption(): string[] {
    const { settings, points } = this.state;
    const group = (name: string): string => {
      const own = this.controls.filter(
        (each) => each.setting.group === name && !each.element.hidden,
      );
      return words(
        own.map((each) => each.name),
        settings,
        this.rules,
      );
    };
    const data = points ? "Points moved by hand" : group("data");
    const lines = [this.figure.readout.textContent, this.pin.caption.textContent, group("main")];
    return [...lines, `${data} · ${group("method")}`].filter(Boolean);
  }
}

function sameDraw(one: Settings, other: Settings): boolean {
  return DRAWN_FROM.every((name) => one[name] === other[name]);
}
