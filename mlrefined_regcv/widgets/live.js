// @ts-check
// Stands by a live figure's controls in JupyterLab, and speaks up where they would fail in silence.
// It is JavaScript, with its types in comments, so that the package installs without Node.
(() => {
  const LARGEST_UPLOAD = 9e6; // bytes. Jupyter's server drops the connection at 10 MiB
  const PATIENCE = 3000; // milliseconds
  const RERUN = "Run the cell again to bring them back.";
  if (customElements.get("regcv-live")) return;

  /** The upload button keeps its file input to itself, and shows it only by clicking it.
   * @param {(words: string) => void} say */
  function guardUpload(say) {
    const { click } = HTMLElement.prototype;
    /** @param {Event} event */
    const refuse = (event) => {
      const input = /** @type {HTMLInputElement} */ (event.target);
      const size = [...(input.files ?? [])].reduce((sum, file) => sum + file.size, 0);
      if (size <= LARGEST_UPLOAD) return;
      event.stopImmediatePropagation();
      say("Jupyter cannot upload over 9 MB. Put the file beside the notebook, and type its name.");
    };
    HTMLInputElement.prototype.click = function () {
      this.addEventListener("change", refuse, { capture: true, once: true });
      click.call(this);
    };
    setTimeout(() => Reflect.deleteProperty(HTMLInputElement.prototype, "click"));
  }

  customElements.define(
    "regcv-live",
    class extends HTMLElement {
      leaving = new AbortController();

      connectedCallback() {
        const outputs = this.closest(".jp-OutputArea");
        if (!outputs) return;
        this.leaving = new AbortController();
        const options = { capture: true, signal: this.leaving.signal };
        /** @param {string} words */
        const say = (words) => this.replaceChildren(words);
        let timer = 0;

        // A kernel that is alive says "Computing…" at once, or replaces this whole output.
        const expectAnswer = () => {
          clearTimeout(timer);
          timer = setTimeout(() => {
            if (outputs.querySelector(".regcv-status")) return;
            say(`The controls get no answer. If the kernel was restarted: ${RERUN}`);
          }, PATIENCE);
        };
        // A slider sends no event of its own, so its number is watched.
        const values = () =>
          [...outputs.querySelectorAll(".regcv-live .widget-readout")].map((each) => each.textContent).join();
        let known = "";
        const watch = () => {
          known ||= values();
          setTimeout(() => values() !== known && expectAnswer(), 100);
        };
        for (const kind of ["pointerdown", "pointerup", "keydown"]) {
          outputs.addEventListener(kind, (event) => isControl(event) && watch(), options);
        }
        outputs.addEventListener("change", (event) => isControl(event) && expectAnswer(), options);
        outputs.addEventListener("click", ({ target }) => {
          if (target instanceof Element && target.closest(".widget-upload")) guardUpload(say);
        }, options);

        const hideLost = () => {
          for (const lost of outputs.querySelectorAll(".jupyter-widgets.jp-OutputArea-output")) {
            if (!lost.textContent?.startsWith("Error displaying widget")) continue;
            lost.replaceChildren();
            say(`This figure is as it was saved. Its controls went with their kernel. ${RERUN}`);
          }
        };
        const watcher = new MutationObserver(hideLost);
        watcher.observe(outputs, { childList: true, subtree: true });
        this.leaving.signal.onabort = () => watcher.disconnect();
        hideLost();
      }

      disconnectedCallback() {
        this.leaving.abort();
      }
    },
  );

  /** @param {Event} event */
  function isControl({ target }) {
    return target instanceof Element && target.closest(".regcv-live") !== null;
  }
})();
