// A browser cannot break a frame across sheets of paper, so the report in view is printed from a copy in the page.

export function printReports() {
  const paper = document.getElementById("paper").attachShadow({ mode: "open" });
  addEventListener("beforeprint", () => {
    const report = document.querySelector("[role=tabpanel]:not([hidden]) iframe")?.contentDocument;
    if (!report) return;
    // Only these parts: the report's policy must not become the page's. The page's own lets no inline script run.
    const parts = [...report.head.querySelectorAll("style"), report.body];
    paper.replaceChildren(...parts.map((part) => document.importNode(part, true)));
    // A report may have its own short form of a group for paper.
    for (const section of paper.querySelectorAll("details:not(.group)")) section.open = true;
    document.documentElement.classList.add("printing");
  });
  addEventListener("afterprint", () => {
    paper.replaceChildren();
    document.documentElement.classList.remove("printing");
  });
}
