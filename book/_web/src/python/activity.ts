// The line that shows while Python is at work: what it is doing, how far it is, and "Stop".

import { box, button, make, setText } from "../dom";
import { stop } from "./client";

export class Activity {
  private readonly words = make("span", { ariaLive: "polite" });
  private readonly bar = make("progress", { ariaLabel: "Progress" });
  readonly element = box(
    "lab-activity",
    button("Stop", () => stop()),
    this.bar,
    this.words,
  );

  constructor() {
    this.end();
  }

  readonly waiting = (words: string, share?: number): void => {
    this.element.hidden = false;
    setText(this.words, words);
    if (share === undefined) this.bar.removeAttribute("value");
    else this.bar.value = share;
  };

  end(): void {
    this.element.hidden = true;
  }
}
