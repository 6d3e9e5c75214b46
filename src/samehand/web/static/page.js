// Start the page: its tabs, a task in each, and their examples.

import { call } from "./api.js";
import { TextInput } from "./input.js";
import { printReports } from "./printing.js";
import { Task } from "./task.js";

customElements.define("text-input", TextInput);
const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));
const tasks = new Map(tabs.map(panelOf).map((panel) => [panel.id, new Task(panel)]));

function select(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
    panelOf(tab).hidden = tab !== chosen;
  }
  // In place of the last address, so that Back leaves the page, and a return finds this tab.
  history.replaceState(null, "", `#/${panelOf(chosen).id}`);
}

tabs.forEach((tab, at) => {
  tab.onclick = () => select(tab);
  tab.onkeydown = (event) => {
    const place = { ArrowRight: (at + 1) % tabs.length, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    if (place === undefined) return;
    event.preventDefault();
    select(tabs.at(place));
    tabs.at(place).focus();
  };
});
const selectByAddress = () => select(tabs.find((tab) => location.hash === `#/${panelOf(tab).id}`) ?? tabs[0]);
selectByAddress();
addEventListener("hashchange", () => location.hash.startsWith("#/") && selectByAddress());
addEventListener("beforeunload", (event) => [...tasks.values()].some((task) => task.wouldLoseWork) && event.preventDefault());
printReports();

// A file dropped beside its box would otherwise replace the page, and all that was typed into it.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

try {
  for (const example of await call("examples")) tasks.get(example.task).examples.offer(example);
} catch (error) {
  for (const task of tasks.values()) task.complain(error, false);
}
