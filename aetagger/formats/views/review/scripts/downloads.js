// The two downloads: a line listing of the matching reports, and the checked reports to train on.

function download(name, type, lines) {
  const link = element("a", {
    download: name,
    href: URL.createObjectURL(new Blob(lines, { type })),
  });
  link.click();
  // Some browsers read the address only once the user has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
}

function downloadChecked() {
  const checked = reports.filter(({ work }) => work.checked);
  if (checked.length === 0) return announce("Mark a report as checked first.");
  download("checked.jsonl", "application/x-ndjson", checked.map(trainingLine));
  for (const report of checked) {
    report.downloaded = report.work;
    store(report);
  }
  const left = reports.filter(isUnsaved).length;
  const reminder =
    left > 0 ? ` Left out, as not checked: ${plural(left, "corrected report")}.` : "";
  showWork([]);
  announce(`Downloaded ${plural(checked.length, "checked report")}.${reminder}`);
}

// Naming the labels tells training that a deleted mention is wrong, even a label's last one.
function trainingLine({ record }) {
  const line = JSON.stringify({
    ...record,
    annotated_labels: record.annotated_labels ?? [...labels.keys()],
  });
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${line.replace(/[\x7f-\x9f\u2028\u2029]/g, escaped)}\n`;
}

function downloadListing() {
  if (result.kept.length === 0) return announce("No report matches, so there is nothing to list.");
  const carried = distinct(
    result.kept.flatMap(({ record }) => Object.keys(record.meta.columns ?? {})),
  );
  const rows = result.kept.map((report) => {
    const own = new Map(Object.entries(report.record.meta.columns ?? {}));
    const { checked, mentions } = report.work;
    return [
      ...listingRow(report),
      ...carried.map((name) => own.get(name)),
      checked,
      mentions !== null,
    ];
  });
  const lines = [[...legend.columns, ...carried, "Checked", "Corrected"], ...rows].map(csvLine);
  // Excel needs the byte order mark to read UTF-8.
  download("listing.csv", "text/csv", ["\ufeff", ...lines]);
  announce(`Downloaded a line listing of ${plural(rows.length, "report")}.`);
}

function listingRow({ original, case: current }) {
  if (current === original.case) return original.row;
  const listed = (items) => items.join(" | ");
  const events = current.events.filter(happened);
  const drugText = (drug) =>
    annotated(drug.name, [!isSuspect(drug) && drug.role, ...drugNotes(drug)]);
  const eventText = (event) =>
    annotated(event.name, [event.code, !occurred(event) && event.assertion, onsetOf(event)]);
  const cells = {
    "Suspect drugs": listed(current.drugs.filter(isSuspect).map(drugText)),
    "Other drugs": listed(current.drugs.filter((drug) => !isSuspect(drug)).map(drugText)),
    Events: listed(events.map(eventText)),
    "Onset (days)": earliest(events.map(({ onset }) => onset)),
    Serious: current.serious,
    Seriousness: listed(current.criteria),
    Outcome: current.outcome,
    Disagreements: listed(current.disagreements),
    "Seriousness (narrative)": listed(current.byNarrative.criteria),
    "Outcome (narrative)": current.byNarrative.outcome,
  };
  return legend.columns.map((name, place) => (name in cells ? cells[name] : original.row[place]));
}

function annotated(name, notes) {
  const joined = notes.filter(Boolean).join("; ").replace(/\s+/g, " ");
  return joined ? `${name} [${joined}]` : name;
}

function csvLine(cells) {
  return `${cells.map(csvCell).join(",")}\r\n`;
}

// An apostrophe goes before text that a spreadsheet would run.
function csvCell(cell) {
  if (typeof cell === "boolean") return cell ? "True" : "False";
  if (typeof cell === "number") return cell;
  const text = String(cell ?? "").replace(/[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g, "\ufffd");
  return text && `"${/^\s*[=+\-@]/.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}
