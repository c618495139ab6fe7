// Building blocks. A report's strings only ever become text nodes and attribute values.

const byId = (id) => document.getElementById(id);
const counted = (number) => number.toLocaleString("en");

function readData(kind) {
  const blocks = document.querySelectorAll(`script.${kind}-data`);
  return Array.from(blocks, (block) => JSON.parse(block.textContent));
}

const [legend] = readData("legend");
const hues = new Map(legend.labels.map(({ value, hue }) => [value, hue]));

// `children` holds nodes, strings and lists of them. Empty ones are left out.
function element(name, attributes, ...children) {
  const node = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function tinted(node, label) {
  node.classList.add("tinted");
  node.style.setProperty("--hue", hues.get(label));
  return node;
}

function table(headings, rows) {
  const head = element("tr", {}, headings.map((text) => element("th", { scope: "col" }, text)));
  const body = rows.map((cells) => element("tr", {}, cells.map((cell) => element("td", {}, cell))));
  return element("table", {}, element("thead", {}, head), element("tbody", {}, body));
}

function definitions(className, pairs) {
  const items = pairs.map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value)),
  );
  return items.length > 0 && element("dl", { class: className }, items);
}
