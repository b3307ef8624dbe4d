// Asking Python again and again, while keeping only the newest question.

import { box, button, make, reason } from "../dom";
import { Activity } from "../python/activity";
import { ask, Stopped } from "../python/client";

export class Newest<Reply> {
  private readonly activity = new Activity();
  private readonly failure = make("span", { role: "alert" });
  private readonly retry = button("Try again", () => this.work());
  readonly element = box("lab-row lab-status", this.activity.element, this.failure, this.retry);
  private wanted = "";
  private answered = "";
  private busy = false;

  /** `onReply` gets each reply with its request, also one that a newer request has overtaken. */
  constructor(private readonly onReply: (reply: Reply, request: string) => void) {
    this.retry.hidden = true;
  }

  /** Whether the last reply is to the newest request. */
  get current(): boolean {
    return this.answered === this.wanted;
  }

  /** With a `known` reply, Python is not needed. */
  want(request: object, known?: Reply): void {
    const same = this.wanted === JSON.stringify(request);
    this.wanted = JSON.stringify(request);
    if (known && !same) this.hear(known, this.wanted);
    if (!same) void this.work();
  }

  private hear(reply: Reply, request: string): void {
    this.answered = request;
    this.onReply(reply, request);
  }

  private async work(): Promise<void> {
    if (this.busy) return;
    this.busy = this.retry.hidden = true;
    this.failure.textContent = "";
    try {
      while (!this.current) {
        const request = this.wanted;
        const reply = await ask<Reply>(JSON.parse(request), { waiting: this.activity.waiting });
        if (!this.current) this.hear(reply, request);
      }
    } catch (error) {
      const stopped = "Stopped. The faded fit is from earlier settings.";
      this.failure.textContent = error instanceof Stopped ? stopped : reason(error);
      this.retry.hidden = false;
    }
    this.busy = false;
    this.activity.end();
  }
}
