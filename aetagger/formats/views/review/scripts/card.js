// One report.

const reportAt = (node) => reports[node.closest("article").dataset.number - 1];
const cardOf = (report) => document.querySelector(`article[data-number="${report.number}"]`);

function card(report, filter) {
  const { record, work } = report;
  const box = element("input", { type: "checkbox", "aria-keyshortcuts": "c" });
  box.checked = work.checked;
  box.addEventListener("change", () => toggleChecked(report));
  const heading = element(
    "header",
    {},
    element("h2", {}, titleOf(report)),
    work.mentions && element("small", { class: "state" }, "corrected"),
    element("label", { class: work.checked ? "check" : "check screen-only" }, box, "Checked"),
  );
  const more = [timeline(report), mentionList(report, filter)].filter(Boolean);
  return element(
    "article",
    { tabindex: "-1", "data-number": report.number, class: work.checked ? "checked" : "" },
    heading,
    glance(report),
    record.text.trim() && narrative(record, filter),
    notice(report),
    definitions("facts", report.fields),
    more.length > 0 && element("footer", {}, more),
  );
}

function notice({ record, case: current }) {
  if (record.entities.length > 0) return null;
  const words = current.hasNarrative
    ? "No mentions in this narrative."
    : "This report has no narrative, so there was nothing to tag.";
  return element("p", { class: "notice" }, words);
}

// The narrative stays where it is on the screen, and the focus stays in the report.
function redrawCard(report, filter) {
  const old = cardOf(report);
  if (!old) return;
  const focused = old.contains(document.activeElement) && document.activeElement;
  const anchorOf = (article) => article.querySelector(".narrative") ?? article;
  const top = anchorOf(old).getBoundingClientRect().top;
  const fresh = card(report, filter);
  old.replaceWith(fresh);
  if (top < innerHeight) scrollBy(0, anchorOf(fresh).getBoundingClientRect().top - top);
  if (focused)
    (focused.matches("input") ? fresh.querySelector("input") : fresh).focus({
      preventScroll: true,
    });
}
