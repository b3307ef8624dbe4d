// The end of the page's address, which follows the playground and which Back can change.

export class Address {
  private known = ""; // as last read or written
  private timer = 0;

  /** `link` gives what the address should be. `onChange` hears of one that came from outside. */
  constructor(
    private readonly link: () => string,
    onChange: () => void,
  ) {
    addEventListener("hashchange", onChange);
    for (const end of ["pointerup", "keyup", "change"]) {
      addEventListener(end, () => this.timer && this.write());
    }
  }

  read(): string {
    this.cancel();
    this.known = location.hash;
    return this.known;
  }

  /** Browsers refuse an address that changes many times a second. */
  follow(): void {
    if (!this.timer) this.write();
  }

  /** Leave things as they stand for Back to return to. */
  keep(): void {
    this.write();
    history.pushState(null, "", location.hash);
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.timer = 0;
  }

  private write(): void {
    const link = this.link();
    this.cancel();
    // Back changes the address a moment before "hashchange" says so. Leave that one to be read.
    if (link === location.hash || location.hash !== this.known) return;
    history.replaceState(null, "", link);
    this.known = location.hash;
    this.timer = setTimeout(() => this.write(), 350);
  }
}
