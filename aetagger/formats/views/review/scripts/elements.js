// Building blocks. A report's strings only ever become text nodes and attribute values.

const byId = (id) => document.getElementById(id);
const numberFormat = new Intl.NumberFormat("en");
const counted = (number) => numberFormat.format(number);
const plural = (number, noun) => `${counted(number)} ${noun}${number === 1 ? "" : "s"}`;
const inWords = (value) => value.replaceAll("_", " ");
const distinct = (values) => [...new Set(values)];

// `children` holds nodes, strings and lists of them. Empty ones are left out.
function element(name, attributes, ...children) {
  const node = document.createElement(name);
  for (const key in attributes) node.setAttribute(key, attributes[key]);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function button(content, action, attributes = {}) {
  const node = element("button", { type: "button", ...attributes }, content);
  node.addEventListener("click", action);
  return node;
}

// A disabled button would drop the keyboard's focus.
function setAvailable(id, available) {
  byId(id).setAttribute("aria-disabled", !available);
}

function tinted(node, label) {
  node.classList.add("tinted");
  node.style.setProperty("--hue", labels.get(label).hue);
  return node;
}

// Ranges are coloured by the style sheet's ::highlight rules, which older browsers lack.
function setHighlight(name, ranges) {
  CSS.highlights?.set(
    name,
    ranges.reduce((all, range) => all.add(range), new Highlight()),
  );
}

function separated(items, separator) {
  return items.filter(Boolean).flatMap((item, place) => (place > 0 ? [separator, item] : [item]));
}

function table(headings, rows) {
  const head = element(
    "tr",
    {},
    headings.map((text) => element("th", { scope: "col" }, text)),
  );
  const body = rows.map((cells) =>
    element(
      "tr",
      {},
      cells.map((cell) => element("td", {}, cell)),
    ),
  );
  return element("table", {}, element("thead", {}, head), element("tbody", {}, body));
}

// A pair with an empty value is left out, and so is an empty list.
function definitions(className, pairs) {
  const items = pairs
    .filter(([, value]) => value.length > 0)
    .map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value)));
  return items.length > 0 && element("dl", { class: className }, items);
}
