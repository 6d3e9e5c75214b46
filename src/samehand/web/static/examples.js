// A tab's invented examples. They are never mixed with the user's texts, which are put aside and can come back.

import { button } from "./dom.js";

export class Examples {
  #aside = [];

  // `changed` is called with true when an example is to be run.
  constructor(form, inputs, changed) {
    Object.assign(this, { inputs, changed, box: form.querySelector(".examples"), back: form.querySelector(".back") });
    this.back.onclick = () => this.#bringBack();
    form.addEventListener("userinput", () => inputs.filter((input) => input.example).forEach((input) => input.restore({})));
  }

  get hasPasted() {
    return this.#aside.some((states) => states.some(({ text }) => text));
  }

  offer({ title, inputs }) {
    const show = () => {
      this.#aside.push(...this.#userStates());
      this.back.hidden = !this.#aside.length;
      for (const input of this.inputs) input.showExample(inputs[input.name]);
      this.changed(true);
    };
    this.box.append(button(title, show));
  }

  #bringBack() {
    this.#aside.unshift(...this.#userStates());
    const states = this.#aside.pop();
    this.back.hidden = !this.#aside.length;
    this.inputs.forEach((input, at) => input.restore(states[at]));
    this.changed(false);
    this.inputs[0].focus();
  }

  #userStates() {
    return this.inputs.some((input) => input.hasUserInput) ? [this.inputs.map((input) => input.state)] : [];
  }
}
