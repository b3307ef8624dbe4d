// Shows frames that Python has already drawn. Nothing here fits or plots.
(() => {
  if (customElements.get("ELEMENT_NAME")) return;
  const SECONDS_PER_PLAY = 8;

  function mount(figure) {
    const all = (selector) => [...figure.querySelectorAll(selector)];
    const { scenes, pieces } = JSON.parse(all('script[type="application/json"]')[0].textContent);
    const prefix = "regcv" + Math.random().toString(36).slice(2);
    const panels = all(".regcv-panel"), inputs = all("input"), readouts = all(".regcv-readout");
    const menu = figure.querySelector("select");
    let scene, slots;

    function show(k) {
      const { frames, readouts: texts } = scene.sliders[k], at = inputs[k].valueAsNumber;
      for (const slot of scene.sliders[k].slots) {
        const svg = (frames[at][slot] ?? []).map((piece) => pieces[piece]).join("");
        if (slots[slot].shown !== svg) slots[slot].innerHTML = slots[slot].shown = svg;
      }
      readouts[k].textContent = texts[at];
      inputs[k].setAttribute("aria-valuetext", texts[at]);
    }

    function open(number) {
      scene = scenes[number];
      panels.forEach((panel, k) => {
        const unique = (_, lead) => `${lead}${prefix}-${k}-`;
        panel.innerHTML = pieces[scene.panels[k]].replace(/( id="|href="#|url\(#)/g, unique);
        panel.firstChild.setAttribute("role", "img");
        panel.firstChild.setAttribute("aria-label", scene.alts[k]);
      });
      slots = Object.fromEntries(all("[data-slot]").map((slot) => [slot.dataset.slot, slot]));
      scene.sliders.forEach((slider, k) => {
        slider.slots = new Set(slider.frames.flatMap(Object.keys));
        inputs[k].max = slider.frames.length - 1;
        inputs[k].value = slider.start;
        show(k);
      });
    }

    const pauses = inputs.map((input, k) => {
      const button = input.closest(".regcv-control").querySelector("button");
      let timer = null;
      const setTimer = (value) => {
        clearInterval(timer);
        timer = value;
        button.textContent = timer ? "Pause" : "Play";
        button.ariaLabel = `${button.textContent} ${input.labels[0].textContent}`;
      };
      const advance = () => {
        input.stepUp();
        show(k);
        if (input.value === input.max || !figure.isConnected) setTimer(null);
      };
      button.onclick = () => {
        if (timer) return setTimer(null);
        if (input.value === input.max) input.value = 0;
        show(k);
        setTimer(setInterval(advance, Math.min(700, (1000 * SECONDS_PER_PLAY) / input.max)));
      };
      input.oninput = () => (setTimer(null), show(k));
      setTimer(null);
      return () => setTimer(null);
    });

    if (menu) menu.onchange = () => (pauses.forEach((pause) => pause()), open(menu.selectedIndex));
    open(menu ? menu.selectedIndex : 0);
    all(".regcv-control").forEach((control) => (control.hidden = false));
    offerDownloads(figure);
  }

  // The panels as they stand, in their wide-screen rows, as one SVG.
  function snapshot(figure) {
    let body = "", width = 0, top = 0;
    for (const row of figure.querySelectorAll(".regcv-row")) {
      let left = 0, tallest = 0;
      for (const svg of row.querySelectorAll(".regcv-panel > svg")) {
        const box = svg.viewBox.baseVal, copy = svg.cloneNode(true);
        const place = { x: left, y: top, width: box.width, height: box.height };
        for (const name in place) copy.setAttribute(name, place[name]);
        body += new XMLSerializer().serializeToString(copy);
        left += box.width;
        tallest = Math.max(tallest, box.height);
      }
      width = Math.max(width, left);
      top += tallest;
    }
    const size = `width="${3 * width}" height="${3 * top}" viewBox="0 0 ${width} ${top}"`;
    const paper = '<rect width="100%" height="100%" fill="white"/>';
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${paper}${body}</svg>`;
    return "data:image/svg+xml," + encodeURIComponent(svg);
  }

  async function asPng(href) {
    const image = Object.assign(new Image(), { src: href });
    await image.decode();
    const { width, height } = image;
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").drawImage(image, 0, 0);
    return canvas.toDataURL("image/png");
  }

  function offerDownloads(figure) {
    const bar = Object.assign(document.createElement("div"), { className: "regcv-save" });
    for (const kind of ["SVG", "PNG"]) {
      const button = bar.appendChild(document.createElement("button"));
      button.textContent = `Save ${kind}`;
      button.onclick = async () => {
        const name = figure.querySelector("figcaption strong")?.textContent ?? "figure.";
        const href = kind === "SVG" ? snapshot(figure) : await asPng(snapshot(figure));
        const download = name.toLowerCase().replaceAll(" ", "-") + kind.toLowerCase();
        Object.assign(document.createElement("a"), { href, download }).click();
      };
    }
    figure.querySelector(".regcv-stage").after(bar);
  }

  // An empty element stands after each figure's data, and wakes it on arrival in the page.
  customElements.define("ELEMENT_NAME", class extends HTMLElement {
    connectedCallback() {
      const figure = this.closest("figure");
      if (!figure.querySelector(".regcv-save")) mount(figure);
    }
  });
})();
