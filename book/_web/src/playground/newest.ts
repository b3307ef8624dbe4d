// Asking Python again and again, while keeping only the newest question.

import { box, button, make, reason, setText } from "../dom";
import { Activity } from "../python/activity";
import { ask, Overtaken, Stopped } from "../python/client";

export class Newest<Request extends object, Reply> {
  private readonly activity = new Activity();
  private readonly failure = make("span", { role: "alert" });
  private readonly retry = button("Try again", () => this.work());
  readonly element = box("lab-row lab-status", this.activity.element, this.failure, this.retry);
  private wanted = "";
  private answered = "";
  private asking?: AbortController;

  /**
   * `stopped` says what is left to see after "Stop". With `onTheWay`, `onReply` also gets a reply
   * that a newer request has overtaken, so that a picture can follow a drag.
   */
  constructor(
    private readonly onReply: (reply: Reply, request: Request) => void,
    private readonly stopped: string,
    private readonly onTheWay = false,
  ) {
    this.retry.hidden = true;
  }

  /** Whether the last reply is to the newest request. */
  get current(): boolean {
    return this.answered === this.wanted;
  }

  /** With a `known` reply, Python is not needed. With no request, nothing is wanted. */
  want(request?: Request, known?: Reply): void {
    const wanted = request ? JSON.stringify(request) : "";
    if (wanted === this.wanted) return;
    this.wanted = wanted;
    if (!request) this.answered = "";
    else if (known) this.hear(known, wanted);
    this.asking?.abort();
    void this.work();
  }

  private hear(reply: Reply, request: string): void {
    this.answered = request;
    this.onReply(reply, JSON.parse(request));
  }

  private async work(): Promise<void> {
    this.retry.hidden = true;
    setText(this.failure, "");
    if (this.current) this.activity.end();
    else this.activity.resume();
    if (this.asking) return;
    while (!this.current) {
      const request = this.wanted;
      this.asking = new AbortController();
      const waiting = (words: string, share?: number): void => {
        this.activity.waiting(words, share);
        if (this.current) this.activity.end();
      };
      try {
        const reply = await ask<Reply>(JSON.parse(request), { waiting }, this.asking.signal);
        if (this.onTheWay ? !this.current : request === this.wanted) this.hear(reply, request);
      } catch (error) {
        if (error instanceof Overtaken || this.current) continue;
        setText(this.failure, error instanceof Stopped ? this.stopped : reason(error));
        this.retry.hidden = false;
        break;
      }
    }
    this.asking = undefined;
    this.activity.end();
  }
}
