// A pinned fit, which stays in the picture for comparing while the settings change.

import { make, setText } from "../dom";
import { frameAt, type Shown } from "../figure/data";
import { LatestRequest } from "./latest";
import type { Played, Request } from "./requests";
import { applies, type Experiment, type Rules, type State, words } from "./state";

export class Pin {
  readonly caption = make("p", { className: "lab-pinned" });
  readonly fitter: LatestRequest<Request, Played>;
  private played?: Played;

  constructor(onFitted: () => void) {
    this.fitter = new LatestRequest({
      onReply: (played) => {
        this.played = played;
        onFitted();
      },
      stopped: "Stopped before the pinned fit was made.",
    });
  }

  /** Write the caption, and return the pinned model if it can be drawn beside the `current` one. */
  show(state: State, rules: Rules, current: Played): Shown | undefined {
    if (!state.pin) {
      setText(this.caption, "");
      return undefined;
    }
    const name = differences(state.pin, state, rules);
    const { figure: data, classes, problem } = (this.fitter.current && this.played) || {};
    if (!data) {
      const why = problem ? `. ${problem}` : "";
      setText(this.caption, `Pinned, but not fitted. ${name}${why}`);
      return undefined;
    }
    const frame = frameAt(data, state.pin.at);
    const fits = classes?.length === current.classes.length;
    const how = fits ? "in grey dashes" : "and not drawn on this kind of data";
    setText(this.caption, `Pinned, ${how}. ${name} · ${data.readouts[frame]}`);
    return fits ? { data, frame } : undefined;
  }
}

/** Return the pinned fit's method, and whatever else sets it apart from the current one. */
function differences(pin: Experiment, { settings, points }: Experiment, rules: Rules): string {
  const apart = Object.keys(settings).filter(
    (name) =>
      name === "method" ||
      (pin.settings[name] !== settings[name] && applies(name, pin.settings, rules)),
  );
  const moved = String(pin.points) === String(points) ? "" : " · other points";
  return words(apart, pin.settings, rules) + moved;
}
