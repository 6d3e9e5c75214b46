// One tab: gather its inputs, send them, and show the progress, then the outcome or the fault.

import { Fault, perform } from "./api.js";
import { Outcome } from "./outcome.js";

const PAUSE_MS = 450; // in typing, before an instant task runs by itself

export class Task {
  #running = null;
  #pause = 0;

  constructor(panel) {
    this.panel = panel;
    this.instant = "instant" in panel.dataset;
    this.form = panel.querySelector("form");
    this.form.append(document.getElementById("controls").content.cloneNode(true));
    this.inputs = [...panel.querySelectorAll("text-input")];
    this.outcome = new Outcome(panel);
    this.#part(".go").textContent = panel.dataset.verb;
    this.#part(".cancel").onclick = () => {
      this.#stop("Cancelled.");
      this.#part(".go").focus();
    };
    this.form.onsubmit = (event) => {
      event.preventDefault();
      if (!this.#running) this.run(true);
    };
    this.form.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.form.requestSubmit();
    };
    this.form.addEventListener("input", () => this.#changed());
  }

  offer({ title, inputs }) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: title });
    button.onclick = () => {
      this.form.reset();
      for (const input of this.inputs) input.fill(inputs[input.name] ?? {});
      this.run(true);
    };
    this.#part(".examples").append(button);
  }

  // `asked` is false when it runs by itself, and must then leave the focus and the scroll alone.
  async run(asked) {
    this.#stop("");
    this.#clearFaults();
    const missing = this.inputs.filter((input) => !input.hasAttribute("optional") && !input.entries.length);
    if (missing.length) {
      if (!asked) return;
      for (const input of missing) input.complain(`This is empty.\n${input.getAttribute("hint")}`);
      return missing[0].focus();
    }
    const { signal } = (this.#running = new AbortController());
    this.outcome.markStale();
    this.#show({ step: this.instant ? "Comparing" : "Sending" });
    try {
      const outcome = await perform(this.panel.dataset.route, this.#body(), signal, (status) => this.#show(status));
      if (signal.aborted) return;
      this.outcome.show(outcome, asked);
      this.#stop(outcome.summary, true);
    } catch (error) {
      if (signal.aborted) return;
      this.#stop("");
      this.outcome.hide();
      this.complain(error, asked);
    }
  }

  complain(error, asked) {
    const field = error instanceof Fault && error.field;
    const input = this.inputs.find(({ name }) => name === field);
    const plain = field && this.form.querySelector(`input[name="${CSS.escape(field)}"] ~ .error`);
    if (input) input.complain(error.message);
    else (plain || this.#part(".general")).textContent = error.message;
    (input ?? (plain || null))?.closest("details")?.setAttribute("open", "");
    if (asked) input?.focus();
  }

  #body() {
    const body = new FormData();
    for (const [name, value] of new FormData(this.form)) if (value.trim()) body.append(name, value.trim());
    for (const input of this.inputs) for (const [name, file] of input.entries) body.append(input.name, file, name);
    return body;
  }

  #changed() {
    this.#stop(this.#running && !this.instant ? "Cancelled, as the input changed." : "");
    this.#clearFaults();
    this.outcome.markStale();
    if (this.instant) this.#pause = setTimeout(() => this.run(false), PAUSE_MS);
  }

  #clearFaults() {
    for (const input of this.inputs) input.complain("");
    for (const error of this.form.querySelectorAll(".error")) error.textContent = "";
  }

  #show({ state, step, done, total }) {
    const bar = this.#part("progress");
    if (total) Object.assign(bar, { max: total, value: done });
    else bar.removeAttribute("value");
    this.#display(`${state === "waiting" ? "Waiting for its turn" : step}…`, false);
  }

  #stop(words, spoken = false) {
    clearTimeout(this.#pause);
    this.#running?.abort();
    this.#running = null;
    this.#display(words, spoken);
  }

  // `spoken` words are for a screen reader alone: the outcome shows them to everyone else.
  #display(words, spoken) {
    const waiting = Boolean(this.#running) && !this.instant;
    const state = this.#part(".state");
    if (state.textContent !== words) state.textContent = words;
    state.classList.toggle("spoken", spoken);
    this.#part(".go").ariaDisabled = Boolean(this.#running);
    this.#part(".cancel").hidden = this.#part("progress").hidden = !waiting;
    this.#part(".examples").style.visibility = waiting ? "hidden" : "";
  }

  #part(selector) {
    return this.form.querySelector(selector);
  }
}
