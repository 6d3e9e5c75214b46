// A task's outcome: its page in a frame that can run no script, and links that save it and its files.

export class Outcome {
  #addresses = [];

  constructor(panel) {
    panel.append(document.getElementById("outcome").content.cloneNode(true));
    this.box = panel.querySelector(".outcome");
    this.pageName = panel.dataset.page;
  }

  markStale() {
    this.box.classList.add("stale");
  }

  hide() {
    this.box.hidden = true;
    this.box.querySelector(".sheet").replaceChildren();
    this.#addresses.splice(0).forEach(URL.revokeObjectURL);
  }

  show({ page, files }, reveal) {
    const sheet = this.box.querySelector(".sheet");
    const frame = document.createElement("iframe");
    frame.style.height = `${sheet.offsetHeight || 480}px`;
    this.hide();
    Object.assign(frame, { title: "The result", src: this.#address(page, "text/html") });
    frame.sandbox = "allow-same-origin allow-modals";
    frame.onload = () => {
      const root = frame.contentDocument.documentElement;
      new ResizeObserver(() => root.offsetHeight && (frame.style.height = `${root.offsetHeight + 2}px`)).observe(root);
      if (reveal) this.#reveal();
    };
    const print = Object.assign(document.createElement("button"), { textContent: "Print" });
    print.onclick = () => frame.contentWindow.print();
    const links = Object.entries({ ...files, [this.pageName]: page }).map(([name, text]) => this.#link(name, text));
    this.box.querySelector(".saves").replaceChildren(...links, print);
    sheet.append(frame);
    this.box.classList.remove("stale");
    this.box.hidden = false;
  }

  #reveal() {
    if (this.box.getBoundingClientRect().top > innerHeight - 220) this.box.scrollIntoView();
  }

  #link(name, text) {
    const href = this.#address(text, "application/octet-stream");
    return Object.assign(document.createElement("a"), { href, download: name, textContent: `Save ${name}` });
  }

  #address(text, type) {
    this.#addresses.push(URL.createObjectURL(new Blob([text], { type })));
    return this.#addresses.at(-1);
  }
}
