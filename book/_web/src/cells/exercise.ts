// An exercise: a cell whose code is kept in the browser, with whether it passed its check.

import { make } from "../dom";
import { loadAnswer, storeAnswer } from "./answers";
import { Cell, type Outcome, type Place } from "./cell";

export class Exercise extends Cell {
  solved: boolean;
  private checked = "";
  private readonly unstored = make(
    "p",
    { className: "lab-note", role: "alert" },
    "This browser will not store your answers. You can go on, but download your work before you leave.",
  );

  constructor(
    readonly id: string,
    place: Place,
    private readonly onChange: () => void,
  ) {
    const saved = loadAnswer(id);
    super(place, "Check", saved?.code);
    this.solved = saved?.solved ?? false;
  }

  protected override request(): object {
    this.checked = this.editor.code;
    return { ...super.request(), check: this.place.source.trim().split("\n").at(-1) };
  }

  protected override edited(): void {
    super.edited();
    this.store(false);
  }

  protected override finished(outcome: Outcome): void {
    super.finished(outcome);
    this.store(outcome.verdict?.correct === true && this.checked === this.editor.code);
  }

  private store(solved: boolean): void {
    const { code } = this.editor;
    this.solved = solved;
    if (storeAnswer(this.id, code === this.place.source ? undefined : { code, solved })) {
      this.unstored.remove();
    } else if (!this.unstored.isConnected) this.status.after(this.unstored);
    this.onChange();
  }
}
