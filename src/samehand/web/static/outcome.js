// A task's outcome: its page in a frame that can run no script, and links that save it and its files.

import { button, element, template } from "./dom.js";
import { Slot } from "./jobs.js";
import { pictureMenu } from "./pictures.js";

export class Outcome {
  #addresses = [];

  constructor(panel) {
    panel.append(template("outcome"));
    this.box = panel.querySelector(".outcome");
    this.pageName = panel.dataset.page;
    this.slot = new Slot(`${panel.id}-result`);
    this.box.querySelector(".discard").onclick = () => {
      this.slot.hold(null);
      this.#clear();
      this.box.hidden = true;
      panel.querySelector(".go").focus();
    };
  }

  get isCurrent() {
    return !this.box.hidden && !this.box.classList.contains("stale");
  }

  markStale() {
    this.box.classList.add("stale");
    this.#remark("The input has changed since this answer.");
  }

  show({ page, files, notes, job }, { reveal, remark = "" }) {
    const sheet = this.box.querySelector(".sheet");
    const frame = element("iframe", { title: "The result", sandbox: "allow-same-origin" });
    frame.style.height = `${sheet.offsetHeight || 480}px`;
    this.#clear();
    this.slot.hold(job);
    frame.src = this.#address(page, "text/html");
    const saves = this.box.querySelector(".saves");
    frame.onload = () => {
      const root = frame.contentDocument.documentElement;
      new ResizeObserver(() => root.offsetHeight && (frame.style.height = `${root.offsetHeight + 2}px`)).observe(root);
      saves.querySelector(".pictures")?.remove();
      saves.append(pictureMenu(frame.contentDocument));
      if (reveal) this.#reveal();
    };
    const links = Object.entries({ ...files, [this.pageName]: page }).map(([name, text]) => this.#link(name, text));
    saves.replaceChildren(...links, button("Print", () => print()));
    this.box.querySelector(".notes").replaceChildren(...notes.map((note) => element("p", {}, note)));
    sheet.append(frame);
    this.#remark(remark);
    this.box.classList.remove("stale");
    this.box.hidden = false;
  }

  #clear() {
    this.box.querySelector(".sheet").replaceChildren();
    this.#addresses.splice(0).forEach(URL.revokeObjectURL);
  }

  #remark(words) {
    this.box.querySelector(".remark").textContent = words;
  }

  #reveal() {
    if (this.box.getBoundingClientRect().top > innerHeight - 420) this.box.scrollIntoView();
  }

  #link(name, text) {
    return element("a", { href: this.#address(text, "application/octet-stream"), download: name }, `Save ${name}`);
  }

  #address(text, type) {
    this.#addresses.push(URL.createObjectURL(new Blob([text], { type })));
    return this.#addresses.at(-1);
  }
}
