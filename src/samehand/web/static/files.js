// A field's files. Each is { name, file, group }, and the server reads each group by itself.

import { Fault, TOO_LARGE } from "./api.js";

const MOST_FILES = 1000;
const MOST_BYTES = 199e6;
const LOOSE = 0; // the group of documents that came with no folder
// Hidden files and the system's own, which a folder brings along unseen.
export const CLUTTER = /(^|\/)(\.|~\$|__MACOSX\/|thumbs\.db$|desktop\.ini$)/i;
const WHOLE_COLLECTION = /^(?!metadata\.).*\.(zip|[ct]sv|tab|xls[xm]?|ods|jsonl|ndjson|parquet|mbox)$/i;

let lastGroup = LOOSE;

// Pairs of a path and a file. It must be called while the drop is being handled.
export async function dropped(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  return (await Promise.all(found.map(([entry, file]) => (entry ? filesUnder(entry) : [[file.name, file]])))).flat();
}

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

// The files with the new ones added, and notes on any that had a name in use.
export async function withAdded(files, entries) {
  const [all, notes, folders] = [[...files], [], ++lastGroup];
  for (const [name, file] of entries) {
    const group = name.includes("/") ? folders : WHOLE_COLLECTION.test(name) ? ++lastGroup : LOOSE;
    const namesakes = all.filter((held) => held.given === name);
    const changed = await findAsync(namesakes, (held) => hasChanged(held.file));
    if (changed) {
      all[all.indexOf(changed)] = { ...changed, file };
      notes.push(`${changed.name} was replaced by its new version.`);
    } else if (await findAsync(namesakes, (held) => areEqual(held.file, file))) {
      notes.push(`${name} was here already.`);
    } else {
      const free = freeName(name, all);
      if (free !== name) notes.push(`Two files are named ${name}, so the new one is ${free}.`);
      all.push({ name: free, given: name, file, group });
    }
  }
  return [all, notes];
}

// Refuse here what a request would fail on, since the browser gives no cause for a failed request.
export async function checkSendable(fields) {
  const all = Object.values(fields).flat();
  if (all.length > MOST_FILES) throw new Fault({ detail: "There are over 1,000 files.\nPut them in a zip, and add that." });
  if (all.reduce((sum, { file }) => sum + file.size, 0) > MOST_BYTES) throw new Fault({ detail: TOO_LARGE });
  for (const [field, files] of Object.entries(fields)) {
    const changed = await Promise.all(files.map(({ file }) => hasChanged(file)));
    const names = files.filter((_, at) => changed[at]).map(({ name }) => name);
    if (names.length) throw new Fault({ field, detail: `${names.join(", ")}: changed or moved since it was added.\nAdd it again.` });
  }
}

function freeName(name, files) {
  let free = name;
  for (let number = 2; files.some((held) => held.name.toLowerCase() === free.toLowerCase()); number++) {
    free = name.replace(/(\.[^./]*)?$/, (extension) => ` (${number})${extension}`);
  }
  return free;
}

// Chromium refuses to read a file that has changed. Firefox reads it, but keeps to its old size.
async function hasChanged(file) {
  try {
    return (await file.slice(-1).arrayBuffer()).byteLength !== Math.min(file.size, 1);
  } catch {
    return true;
  }
}

async function areEqual(first, second) {
  if (first.size !== second.size) return false;
  const [one, other] = await Promise.all([first, second].map(async (file) => new Uint8Array(await file.arrayBuffer())));
  return one.every((byte, at) => byte === other[at]);
}

async function findAsync(items, test) {
  for (const item of items) if (await test(item)) return item;
}
