// One tab: gather its inputs, send them, and show the progress, then the outcome or the fault.

import { call, Fault } from "./api.js";
import { template } from "./dom.js";
import { Examples } from "./examples.js";
import { checkSendable } from "./files.js";
import { cancel, follow, Slot } from "./jobs.js";
import { Outcome } from "./outcome.js";

const PAUSE_MS = 450; // in typing, before an instant task runs by itself
const EARLIER = "This answer is to the texts that were here before the page was loaded again.";

export class Task {
  #running = null;
  #isSlow = false;
  #pause = 0;
  #changes = 0;

  constructor(panel) {
    this.panel = panel;
    this.form = panel.querySelector("form");
    this.form.append(template("controls"));
    this.inputs = [...panel.querySelectorAll("text-input")];
    this.outcome = new Outcome(panel);
    this.slot = new Slot(`${panel.id}-job`);
    this.examples = new Examples(this.form, this.inputs, (run) => {
      this.#changed();
      if (run) this.run(true);
    });
    this.#part(".go").textContent = panel.dataset.verb;
    this.#part(".cancel").onclick = () => {
      this.#stop("Cancelled.");
      this.#part(".general").textContent = "";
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
    this.form.reset(); // Firefox fills in the options of before a reload, without the texts that they were for
    this.#resume();
  }

  // Whether leaving the page would lose a slow request, or pasted text, that no result or job has come of.
  get wouldLoseWork() {
    const pasted = this.inputs.some((input) => input.hasUserInput && input.area.value.trim());
    const unanswered = (this.#running && this.#isSlow) || (pasted && !this.outcome.isCurrent);
    return this.examples.hasPasted || (unanswered && !this.slot.id);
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
    const fields = Object.fromEntries(this.inputs.map((input) => [input.name, input.entries]));
    const body = this.#body(fields);
    const route = this.panel.dataset[this.#isInstant ? "instant" : "route"];
    await this.#await({ asked, isSlow: !this.#isInstant }, async (signal) => {
      await checkSendable(fields);
      // Not aborted in flight: the server might start the job all the same, and its ID would be lost.
      const answer = await call(route, { method: "POST", body });
      if (signal.aborted) return cancel(answer.id ?? answer.job);
      if ("page" in answer) return answer;
      this.slot.hold(answer.id);
      return follow(answer.id, signal, (status) => this.#show(status));
    });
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

  // Whether it is quick enough to run by itself at each change.
  get #isInstant() {
    return "instant" in this.panel.dataset && !this.inputs.some((input) => "slow" in input.dataset && input.entries.length);
  }

  // After a reload: the last result, and then the job that was running.
  async #resume() {
    const kept = this.outcome.slot.id;
    if (kept) {
      try {
        const outcome = await call(`outcomes/${kept}`);
        if (this.outcome.slot.id === kept) this.outcome.show(outcome, { reveal: !this.slot.id, remark: EARLIER });
      } catch (error) {
        if (!error.passing && this.outcome.slot.id === kept) this.outcome.slot.release();
        this.complain(error, false);
      }
    }
    const { id } = this.slot;
    if (!id || this.#running) return;
    await this.#await({ asked: true, isSlow: true, remark: EARLIER }, (signal) => follow(id, signal, (status) => this.#show(status)));
  }

  async #await({ asked, isSlow, remark }, perform) {
    const [{ signal }, changes] = [(this.#running = new AbortController()), this.#changes];
    this.#isSlow = isSlow;
    this.#show({ step: isSlow ? "Sending" : "Comparing" });
    try {
      const outcome = await perform(signal);
      if (signal.aborted) return;
      this.slot.release();
      this.#part(".general").textContent = "";
      this.outcome.show(outcome, { reveal: asked, remark });
      if (changes !== this.#changes) this.outcome.markStale();
      this.#stop(outcome.summary, true);
    } catch (error) {
      if (signal.aborted) return;
      this.#stop("");
      this.complain(error, asked);
    }
  }

  #body(fields) {
    const body = new FormData();
    for (const [name, value] of new FormData(this.form)) if (value.trim()) body.append(name, value.trim());
    const choices = this.inputs.map((input) => [input.name, input.preview.choicesFor(fields[input.name])]);
    if (this.#isInstant) body.append("keep", "true");
    body.append("choices", JSON.stringify(Object.fromEntries(choices)));
    for (const [field, entries] of Object.entries(fields)) for (const { name, file } of entries) body.append(field, file, name);
    return body;
  }

  // A job goes on, and its outcome will say that the input has changed.
  #changed() {
    this.#changes++;
    this.#clearFaults();
    this.#showOptions();
    this.outcome.markStale();
    if (this.#running && this.#isSlow) return;
    this.#stop("");
    if (this.#isInstant) this.#pause = setTimeout(() => this.run(false), PAUSE_MS);
  }

  #showOptions() {
    for (const part of this.form.querySelectorAll("[data-with]")) {
      part.hidden = part.querySelector("input").disabled = !this.form.elements[part.dataset.with].checked;
    }
    const options = [...this.form.querySelectorAll(".options [data-in-force]")];
    const used = options.filter((option) => (option.entries ?? option.value.trim()).length);
    const words = used.map((option) => `${option.dataset.inForce} ${option.value ?? ""}`.trim());
    this.#part(".in-force")?.replaceChildren(words.length ? `. In force: ${words.join(", ")}` : "");
  }

  // What is wrong with a field's files stays until they change.
  #clearFaults() {
    for (const error of this.form.querySelectorAll(".error")) if (!error.closest("text-input")) error.textContent = "";
    for (const input of this.inputs) input.complain(input.preview.fault);
  }

  #show({ state, step, done, total, trouble = "" }) {
    const [bar, general] = [this.#part("progress"), this.#part(".general")];
    if (total) Object.assign(bar, { max: total, value: done });
    else bar.removeAttribute("value");
    if (general.textContent !== trouble) general.textContent = trouble;
    this.#display(`${state === "waiting" ? "Waiting for its turn" : step}…`, false);
  }

  #stop(words, spoken = false) {
    clearTimeout(this.#pause);
    if (this.#running) this.slot.hold(null);
    this.#running?.abort();
    this.#running = null;
    this.#display(words, spoken);
  }

  // `spoken` words are for a screen reader alone: the outcome shows them to everyone else.
  #display(words, spoken) {
    const waiting = Boolean(this.#running) && this.#isSlow;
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
