// <text-input>: one field of a task, filled by pasting, dropping or choosing.
// It fires "input" on any change, and before that "userinput" when the user's texts take an example's place.

import { button, element, plural, template } from "./dom.js";
import { CLUTTER, dropped, withAdded } from "./files.js";
import { Preview } from "./preview.js";

const LISTED = 60;
const NOTED = 3;
const PASTED_GROUP = 999999;
const ENDS = 40; // characters. While either end of an example's text is left, it is still the example

export class TextInput extends HTMLElement {
  files = [];
  example = null; // the names and texts of the example that it holds
  #adding = Promise.resolve();

  connectedCallback() {
    this.append(template("input"));
    this.name = this.getAttribute("name");
    this.many = this.hasAttribute("many");
    this.area = this.querySelector("textarea");
    this.error = this.querySelector(".error");
    this.preview = new Preview(this, () => this.#changed());
    this.#label();
    for (const choose of this.querySelectorAll("[data-choose]")) {
      const picker = this.querySelector(`[data-picks=${choose.dataset.choose}]`);
      picker.multiple = this.many;
      choose.onclick = () => picker.click();
      picker.oninput = (event) => event.stopPropagation();
      picker.onchange = () => {
        this.#add([...picker.files].map((file) => [file.webkitRelativePath || file.name, file]));
        picker.value = "";
      };
    }
    this.querySelector("[data-clear]").onclick = () => {
      this.#announceUserInput();
      this.restore({});
      this.#changed();
      this.focus();
    };
    this.area.oninput = () => this.#typed();
    this.addEventListener("dragover", (event) => this.classList.toggle("over", event.dataTransfer.types.includes("Files")));
    this.addEventListener("dragleave", () => this.classList.remove("over"));
    this.addEventListener("drop", (event) => this.#drop(event.dataTransfer));
    this.#draw();
  }

  // What is sent: the pasted text as a file, and then the files.
  get entries() {
    const name = this.example && !this.files.length ? Object.keys(this.example)[0] : "pasted.txt";
    const pasted = this.area.value.trim() ? [{ name, file: new Blob([this.area.value]), group: PASTED_GROUP }] : [];
    return [...pasted, ...this.files];
  }

  get hasUserInput() {
    return !this.example && this.entries.length > 0;
  }

  get state() {
    return { text: this.area.value, files: this.files, choices: this.preview.choices };
  }

  restore({ text = "", files = [], choices, example = null }) {
    Object.assign(this, { files, example });
    this.area.value = text;
    this.#note([]);
    this.preview.reset(choices);
    this.#draw();
  }

  showExample(example) {
    const entries = Object.entries(example ?? {});
    const text = entries.length === 1 && this.hasAttribute("paste") ? entries.pop()[1] : "";
    this.restore({ text, example, files: entries.map(([name, content]) => ({ name, file: new Blob([content]), group: 0 })) });
  }

  complain(message) {
    this.error.textContent = message;
    this.classList.toggle("faulty", Boolean(message));
    this.area.ariaInvalid = Boolean(message);
  }

  focus() {
    (this.area.hidden ? this.querySelector("[data-choose=files]") : this.area).focus();
  }

  #label() {
    const id = `${this.closest("section").id}-${this.name}`;
    const [label, hint] = [this.querySelector("label"), this.querySelector(".hint")];
    const choose = this.querySelector("[data-choose=files]");
    Object.assign(label, { id: `${id}-label`, htmlFor: id, textContent: this.getAttribute("label") });
    Object.assign(this.area, { id, placeholder: this.getAttribute("hint") });
    this.role = "group";
    this.setAttribute("aria-labelledby", label.id);
    this.error.id = `${id}-error`;
    for (const control of [this.area, choose]) control.setAttribute("aria-describedby", this.error.id);
    hint.textContent = this.area.placeholder;
    choose.textContent = this.many ? "Choose files" : "Choose a file";
    this.querySelector("[data-choose=folder]").hidden = !this.hasAttribute("folder");
  }

  #typed() {
    const [text, [shown = ""]] = [this.area.value, Object.values(this.example ?? {})];
    const isEdit = shown && !this.files.length && [shown.slice(0, ENDS), shown.slice(-ENDS)].some((end) => text.includes(end));
    if (!isEdit) {
      if (this.example) {
        Object.assign(this, { example: null, files: [] });
        this.preview.reset();
      }
      this.#announceUserInput();
    }
    this.#draw();
  }

  async #drop(transfer) {
    this.classList.remove("over");
    if (!transfer.types.includes("Files")) return;
    try {
      this.#add(await dropped(transfer));
    } catch {
      this.complain("The browser could not read what was dropped.\nChoose it with the button instead.");
    }
  }

  #add(entries) {
    const wanted = entries.filter(([name]) => !CLUTTER.test(name)).sort(([a], [b]) => a.localeCompare(b));
    if (!wanted.length) return this.complain("There are no files in that.\nChoose a folder that holds the texts.");
    if (!this.many && wanted.length > 1) return this.complain(`That is ${wanted.length} files.\nGive just one here.`);
    this.#announceUserInput();
    this.#adding = this.#adding
      .then(async () => {
        const replaced = this.many ? [] : this.files.map(({ name }) => `${name} was replaced, as this takes one file.`);
        const [files, notes] = await withAdded(this.many ? this.files : [], wanted);
        const hidden = entries.length - wanted.length;
        this.files = files;
        this.#note([...(hidden ? [`Passed over: ${plural(hidden, "hidden or system file")}.`] : []), ...replaced, ...notes]);
        this.#filesChanged();
      })
      .catch(() => this.complain("The browser could not read that.\nAdd it again."));
  }

  #announceUserInput() {
    this.dispatchEvent(new Event("userinput", { bubbles: true }));
  }

  #filesChanged() {
    this.#changed();
    this.preview.refresh();
  }

  #changed() {
    this.#draw();
    this.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #note(notes) {
    const more = notes.length > NOTED ? [`And so for ${(notes.length - NOTED).toLocaleString("en")} more.`] : [];
    this.querySelector(".added").textContent = [...notes.slice(0, NOTED), ...more].join(" ");
  }

  #draw() {
    const pastes = this.hasAttribute("paste");
    const [words, files] = [this.area.value.match(/\S+/g)?.length ?? 0, this.files.length];
    this.querySelector("ul").replaceChildren(...this.files.slice(0, LISTED).map((held) => this.#chip(held)));
    this.area.hidden = !pastes || (files > 0 && !this.area.value && document.activeElement !== this.area);
    this.querySelector(".hint").hidden = pastes || files > 0;
    this.querySelector("[data-clear]").hidden = !words && !files;
    const counts = [words && plural(words, "word"), files && plural(files, "file")].filter(Boolean).join(" and ");
    this.querySelector(".count").textContent = this.example ? `Invented example: ${counts}` : counts;
  }

  #chip(held) {
    const remove = () => {
      this.removeFiles([held]);
      this.focus();
    };
    return element("li", {}, element("bdi", {}, held.name), button("×", remove, { ariaLabel: `Remove ${held.name}` }));
  }

  removeFiles(files) {
    this.files = this.files.filter((held) => !files.includes(held));
    for (const held of files) this.preview.forgetChoices(held);
    this.#note([]);
    this.#filesChanged();
  }
}
