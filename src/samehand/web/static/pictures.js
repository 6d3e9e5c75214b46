// Save a report's figures as pictures, made in the browser.

import { button, element } from "./dom.js";

const SCALE = 3;
const LONGEST = 16000; // pixels; a canvas may have no longer side
const MARGIN = 12; // pixels round a figure that is drawn in HTML

export function pictureMenu(report) {
  const figures = [...report.querySelectorAll("[role=img]")].filter((figure) => !figure.closest(".narrow"));
  const items = figures.map((figure) => {
    const title = figure.getAttribute("aria-label").split(". ")[0];
    const kinds = figure.tagName === "svg" ? ["PNG", "SVG"] : ["PNG"];
    const buttons = kinds.map((kind) => button(kind, () => save(figure, title, kind), { ariaLabel: `Save as ${kind}: ${title}` }));
    return element("li", {}, ...buttons, element("span", {}, title));
  });
  return items.length ? element("details", { className: "pictures" }, element("summary", {}, "Save a picture"), element("ul", {}, ...items)) : "";
}

async function save(figure, title, kind) {
  const svg = figure.tagName === "svg" ? standalone(figure) : wrapped(figure);
  const blob = kind === "SVG" ? new Blob([svg], { type: "image/svg+xml" }) : await png(svg);
  const name = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60).replace(/^-|-$/g, "");
  const href = URL.createObjectURL(blob);
  element("a", { href, download: `${name}.${kind.toLowerCase()}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

function standalone(figure) {
  const copy = figure.cloneNode(true);
  copy.setAttribute("style", "stroke-linejoin: round");
  return new XMLSerializer().serializeToString(copy);
}

// An SVG that holds the figure's HTML, with the report's styles. Its labels may stand out of its own box.
function wrapped(figure) {
  const shown = figure.closest("figure") ?? figure;
  const frame = shown.getBoundingClientRect();
  const boxes = [frame, ...[...shown.querySelectorAll("*")].map((part) => part.getBoundingClientRect())].filter((box) => box.width);
  const edge = (side, most) => most(...boxes.map((box) => box[side]));
  const [left, top] = [edge("left", Math.min) - MARGIN, edge("top", Math.min) - MARGIN];
  const [width, height] = [edge("right", Math.max) + MARGIN - left, edge("bottom", Math.max) + MARGIN - top].map(Math.ceil);
  const copy = shown.cloneNode(true);
  copy.style.cssText += `position: absolute; margin: 0; left: ${frame.left - left}px; top: ${frame.top - top}px; width: ${frame.width}px`;
  const styles = [...figure.ownerDocument.querySelectorAll("style")].map((style) => style.cloneNode(true));
  const page = new XMLSerializer().serializeToString(element("html", {}, ...styles, element("body", {}, copy)));
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><foreignObject width="100%" height="100%">${page}</foreignObject></svg>`;
}

async function png(svg) {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const scale = Math.min(SCALE, LONGEST / Math.max(image.width, image.height));
  const canvas = element("canvas", { width: image.width * scale, height: image.height * scale });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
