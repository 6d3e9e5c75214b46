// <text-input>: one field of a task, filled by pasting, dropping or choosing. It fires "input" on any change.

const LISTED = 60;
// Hidden files and the system's own, which a folder brings along unseen.
const CLUTTER = /(^|\/)(\.|~\$|__MACOSX\/|thumbs\.db$|desktop\.ini$)/i;

async function filesUnder(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader();
  const found = [];
  // A folder's entries come a hundred at a time.
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const inner of batch) found.push(...(await filesUnder(inner)));
  }
  return found;
}

function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export class TextInput extends HTMLElement {
  files = new Map();

  connectedCallback() {
    this.append(document.getElementById("input").content.cloneNode(true));
    this.name = this.getAttribute("name");
    this.many = this.hasAttribute("many");
    this.area = this.querySelector("textarea");
    this.error = this.querySelector(".error");
    this.#label();
    for (const button of this.querySelectorAll("[data-choose]")) {
      const picker = this.querySelector(`[data-picks=${button.dataset.choose}]`);
      picker.multiple = this.many;
      button.onclick = () => picker.click();
      picker.onchange = () => {
        this.#add([...picker.files].map((file) => [file.webkitRelativePath || file.name, file]));
        picker.value = "";
      };
    }
    this.querySelector("[data-clear]").onclick = () => {
      this.fill({});
      this.#changed();
      this.focus();
    };
    this.addEventListener("input", () => this.#draw());
    this.addEventListener("dragover", (event) => this.classList.toggle("over", event.dataTransfer.types.includes("Files")));
    this.addEventListener("dragleave", () => this.classList.remove("over"));
    this.addEventListener("drop", (event) => this.#drop(event.dataTransfer));
    this.#draw();
  }

  // Pairs of a name and a file, as they are sent.
  get entries() {
    const pasted = this.area.value.trim() ? [[this.pastedName ?? "pasted.txt", new Blob([this.area.value])]] : [];
    return [...pasted, ...this.files];
  }

  fill(texts) {
    const entries = Object.entries(texts);
    const pasted = entries.length === 1 && this.hasAttribute("paste") ? entries.pop() : [undefined, ""];
    [this.pastedName, this.area.value] = pasted;
    this.files = new Map(entries.map(([name, text]) => [name, new Blob([text])]));
    this.#draw();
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
    Object.assign(this.area, { id, placeholder: this.getAttribute("hint"), oninput: () => (this.pastedName = undefined) });
    this.role = "group";
    this.setAttribute("aria-labelledby", label.id);
    this.error.id = `${id}-error`;
    for (const control of [this.area, choose]) control.setAttribute("aria-describedby", this.error.id);
    hint.textContent = this.area.placeholder;
    choose.textContent = this.many ? "Choose files" : "Choose a file";
    this.querySelector("[data-choose=folder]").hidden = !this.hasAttribute("folder");
  }

  async #drop(transfer) {
    this.classList.remove("over");
    const items = [...transfer.items].filter((item) => item.kind === "file");
    if (!items.length) return;
    const dropped = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    try {
      const found = await Promise.all(dropped.map(([entry, file]) => (entry ? filesUnder(entry) : [[file.name, file]])));
      this.#add(found.flat());
    } catch {
      this.complain("The browser could not read what was dropped.\nChoose it with the button instead.");
    }
  }

  #add(entries) {
    const wanted = entries.filter(([name]) => !CLUTTER.test(name));
    if (!wanted.length) return this.complain("There are no files in that.\nChoose a folder that holds the texts.");
    if (!this.many && wanted.length > 1) return this.complain(`That is ${wanted.length} files.\nGive just one here.`);
    // An example's text is not the user's, and must not be mixed with theirs.
    if (this.pastedName) this.fill({});
    this.files = new Map([...this.files].filter(([, file]) => this.many && file instanceof File));
    for (const [name, file] of wanted) this.files.set(name, file);
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #draw() {
    const pastes = this.hasAttribute("paste");
    const words = this.area.value.match(/\S+/g)?.length ?? 0;
    const chips = [...this.files.keys()].slice(0, LISTED).map((name) => this.#chip(name));
    this.querySelector("ul").replaceChildren(...chips);
    this.area.hidden = !pastes || (this.files.size > 0 && !this.area.value && document.activeElement !== this.area);
    this.querySelector(".hint").hidden = pastes || this.files.size > 0;
    this.querySelector("[data-clear]").hidden = !words && !this.files.size;
    const counts = [words && plural(words, "word"), this.files.size && plural(this.files.size, "file")];
    this.querySelector(".count").textContent = counts.filter(Boolean).join(" and ");
  }

  #chip(name) {
    const [chip, shown, remove] = ["li", "bdi", "button"].map((tag) => document.createElement(tag));
    shown.textContent = name;
    Object.assign(remove, { type: "button", textContent: "×", ariaLabel: `Remove ${name}` });
    remove.onclick = () => {
      this.files.delete(name);
      this.#changed();
      this.focus();
    };
    chip.append(shown, remove);
    return chip;
  }
}
