// What the server understood of a field's files, with the controls that correct it.

import { call } from "./api.js";
import { button, element, plural } from "./dom.js";
import { checkSendable } from "./files.js";

const ROLES = { id: "ID", text: "Text", text1: "First text", text2: "Second text", label: "Label", author: "Author", document: "Name" };
// Ways to name all the authors at once, from a text's path.
const RULES = {
  "the outermost folder": (parts) => (parts.length > 1 ? parts[0] : ""),
  "the folder that holds each file": (parts) => parts.at(-2) ?? "",
  "the file's name, up to _ or -": (parts) => parts.at(-1).replace(/\.[^.]*$/, "").split(/_| - |-/)[0].trim(),
  "the file's whole name": (parts) => parts.at(-1).replace(/\.[^.]*$/, ""),
};

export class Preview {
  choices = { columns: {}, authors: {}, left_out: [] };
  fault = "";
  #asking = null;
  #open = null; // whether the list of texts is open, once the user has said

  constructor(input, onChoice) {
    Object.assign(this, { input, onChoice, kind: input.getAttribute("kind"), box: input.querySelector(".preview") });
    // A choice counts when it is complete, and not at each key.
    this.box.addEventListener("input", (event) => event.stopPropagation());
    this.box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.target.type !== "text") return;
      event.preventDefault();
      event.target.dispatchEvent(new Event("change"));
    });
  }

  reset(choices = { columns: {}, authors: {}, left_out: [] }) {
    this.choices = choices;
    this.#open = null;
    this.box.replaceChildren();
    this.refresh();
  }

  // So that another file of the same name does not inherit them.
  forgetChoices({ group, name }) {
    const key = `${group}/${name}`;
    delete this.choices.authors[key];
    this.choices.left_out = this.choices.left_out.filter((other) => other !== key);
  }

  choicesFor(entries) {
    return { ...this.choices, groups: entries.map(({ group }) => group) };
  }

  async refresh() {
    this.#asking?.abort();
    const { signal } = (this.#asking = new AbortController());
    const { files } = this.input;
    this.fault = "";
    this.box.ariaBusy = files.length > 0;
    if (!files.length) return this.box.replaceChildren();
    if (!this.box.childElementCount) this.box.append(element("p", { className: "faint" }, "Reading…"));
    const body = new FormData();
    body.append("kind", this.kind);
    body.append("choices", JSON.stringify({ files: this.choicesFor(files) }));
    for (const { name, file } of files) body.append("files", file, name);
    let found;
    try {
      await checkSendable({ files });
      found = await call("preview", { method: "POST", body, signal });
    } catch (error) {
      found = { summary: "", texts: [], authors: [], tables: [], notes: [], fault: error.message };
    }
    if (signal.aborted) return;
    this.box.ariaBusy = false;
    this.#draw(found);
    this.input.complain((this.fault = found.fault));
  }

  #choose(change) {
    change(this.choices);
    this.onChoice();
    this.refresh();
  }

  // The user may already be in the next control, which must keep the focus and what was typed.
  #draw({ summary, texts, authors, tables, notes }) {
    const active = this.box.contains(document.activeElement) ? document.activeElement : null;
    const scroll = this.box.querySelector(".rows")?.scrollTop ?? 0;
    const people = authors.map(({ name, texts, words }) => `${name} (${plural(texts, "text")}, ${plural(words, "word")})`);
    const parts = [
      this.#leaveOutBad(texts),
      summary && element("p", { className: "understood" }, `Read as ${summary}.`),
      people.length && element("p", { className: "authors" }, people.join(" · ")),
      ...notes.map((note) => element("p", { className: "faint" }, note)),
      ...tables.map((table) => this.#columns(table)),
      texts.length && this.#list(texts),
    ].filter(Boolean);
    const twin = active && parts.flatMap((part) => [...part.querySelectorAll("[aria-label]")]).find((control) => control.ariaLabel === active.ariaLabel);
    const typing = twin && active.type === "text";
    const [value, start, end] = typing ? [active.value, active.selectionStart, active.selectionEnd] : [];
    if (typing) active.onchange = active.onblur = null;
    this.box.replaceChildren(...parts);
    this.box.querySelector(".rows")?.scrollTo(0, scroll);
    twin?.focus({ preventScroll: true });
    if (typing) Object.assign(twin, { value }).setSelectionRange(start, end);
  }

  #columns({ group, name, headers, columns }) {
    const menus = Object.entries(columns).map(([role, header]) => {
      const options = headers.filter(Boolean).map((title) => new Option(title, title, false, title === header));
      const menu = element("select", { ariaLabel: `${ROLES[role]} column of ${name}` }, new Option("—", ""), ...options);
      menu.onchange = () => this.#choose(({ columns }) => (columns[group] = { ...columns[group], [role]: menu.value || null }));
      return element("label", {}, ROLES[role], menu);
    });
    return element("fieldset", {}, element("legend", {}, "Columns of ", element("bdi", {}, name)), ...menus);
  }

  #list(texts) {
    const [named, chosen] = [["known", "class", "reference"].includes(this.kind), this.kind !== "documents"];
    const heads = [chosen && "Use", "Text", named && "Author", "Words"].filter(Boolean);
    const head = element("tr", {}, ...heads.map((title) => element("th", { className: title.toLowerCase() }, title)));
    const table = element("table", {}, element("thead", {}, head), ...texts.map((text) => this.#row(text, named, chosen)));
    const trouble = texts.some((text) => text.fault || (named && !text.author && this.kind !== "reference"));
    const open = this.#open ?? (trouble || texts.some((text) => text.left_out.length));
    const summary = element("summary", {}, named ? "Check the texts and their authors" : "Check the texts");
    const list = element("details", { open }, summary, named ? this.#rules(texts) : "", element("div", { className: "rows" }, table));
    summary.onclick = () => (this.#open = !list.open);
    list.addEventListener("focusin", (event) => event.target !== summary && (this.#open = true));
    return list;
  }

  #row({ key, name, author, words, left_out: lost, fault }, named, chosen) {
    const use = element("input", { type: "checkbox", checked: !this.choices.left_out.includes(key), ariaLabel: `Use ${name}` });
    use.onchange = () => this.#choose((choices) => (choices.left_out = use.checked ? choices.left_out.filter((other) => other !== key) : [...choices.left_out, key]));
    const writer = element("input", { type: "text", value: author, ariaLabel: `Author of ${name}`, autocomplete: "off", dir: "auto" });
    writer.onchange = writer.onblur = () => writer.value !== author && this.#choose((choices) => (choices.authors[key] = author = writer.value));
    const remark = fault ? "Cannot be read" : lost.length ? `Left out: ${lost.join(", ")}` : "";
    const cells = [
      chosen && element("td", {}, use),
      element("td", {}, element("bdi", {}, name), element("div", { className: fault ? "bad" : "faint" }, remark)),
      named && element("td", {}, writer),
      element("td", { className: "words" }, words.toLocaleString("en")),
    ];
    return element("tr", {}, ...cells.filter(Boolean));
  }

  #rules(texts) {
    const options = ["…", ...Object.keys(RULES), "what samehand found"].map((rule) => new Option(rule));
    const menu = element("select", { ariaLabel: "Take all the authors from" }, ...options);
    // A key is the group's number and then the path, less any one folder that holds the whole group.
    const pathOf = ({ key }) => {
      const path = key.slice(key.indexOf("/") + 1);
      const held = this.input.files.find(({ name, group }) => key.startsWith(`${group}/`) && name.endsWith(`/${path}`));
      return (held?.name ?? path).split("/");
    };
    menu.onchange = () => {
      const rule = RULES[menu.value];
      this.#choose((choices) => (choices.authors = rule ? Object.fromEntries(texts.map((text) => [text.key, rule(pathOf(text))])) : {}));
    };
    return element("label", { className: "rule" }, "Take all the authors from", menu);
  }

  #leaveOutBad(texts) {
    const keys = texts.filter(({ key, fault }) => fault && !this.choices.left_out.includes(key)).map(({ key }) => key);
    const leaveOut = () => {
      if (this.kind !== "documents") return this.#choose((choices) => choices.left_out.push(...keys));
      this.input.removeFiles(this.input.files.filter(({ group, name }) => keys.includes(`${group}/${name}`)));
    };
    return keys.length && button(`Leave out the ${plural(keys.length, "text")} that cannot be read`, leaveOut);
  }
}
