// What the playground asks of Python, and what comes back.

import type { Limits, Packed, Point } from "../figure/data";
import type { Result } from "./code";
import type { Experiment, Settings } from "./state";

/** From `play`, in `book/_web/regcv_page/playground.py`. */
export interface Played extends Result {
  points: Point[];
  limits: Limits;
  classes: string[];
  truth: Packed;
  notes?: string[];
  problem?: string;
}

/** A picture that the build has fitted, so that it needs no Python. */
export interface Opening {
  settings: Settings;
  played: Played;
}

export interface Request extends Experiment {
  kind: "playground";
  only?: number[];
}

export function request({ settings, points }: Experiment): Request {
  return { kind: "playground", settings, points };
}

/** Return the build's reply to a request, if it made one. */
export function prebuilt(openings: Opening[], asked?: Request): Played | undefined {
  const wanted = JSON.stringify(asked);
  return openings.find(({ settings }) => JSON.stringify(request({ settings })) === wanted)?.played;
}
