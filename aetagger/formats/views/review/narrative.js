// The highlighted text. Labels are drawn by the style sheet, so copying gives the text alone.

function narrative(report, filter) {
  const passes = (index) => filter.passes(report.entities[index]);
  const pieces = report.segments.map(([text, covering, ending]) => [
    segment(text, covering.filter(passes).map((index) => report.entities[index])),
    ending.filter(passes).map((index) => tag(report.entities[index], report.captions[index])),
  ]);
  const paragraph = element("p", { class: "narrative" }, pieces);
  if (filter.pattern) markMatches(paragraph, filter.pattern);
  return paragraph;
}

function segment(text, entities) {
  if (entities.length === 0) return element("span", {}, text);
  const [innermost] = entities;
  const mark = element("mark", { title: entities.map(tooltip).join("\n") }, text);
  mark.dataset.assertion = innermost.assertion ?? "present";
  mark.classList.toggle("overlap", entities.length > 1);
  return tinted(mark, innermost.label);
}

function tag(entity, caption) {
  const attributes = { class: "tag", "data-caption": caption, title: tooltip(entity) };
  return tinted(element("span", attributes), entity.label);
}

function tooltip(entity) {
  const parts = [`${entity.label}: ${entity.text}`, scoreOf(entity), entity.concept?.name];
  return parts.filter(Boolean).join(" · ");
}

function scoreOf(entity) {
  return entity.score === null ? "" : Number(entity.score).toFixed(3);
}

// A match may run over several segments, so it is drawn as a range and not as an element.
function markMatches(paragraph, pattern) {
  const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  let node = walker.nextNode();
  let passed = 0;
  function locate(offset) {
    for (; offset > passed + node.length; node = walker.nextNode()) passed += node.length;
    return [node, offset - passed];
  }
  for (const match of paragraph.textContent.matchAll(pattern)) {
    const [startContainer, startOffset] = locate(match.index);
    const [endContainer, endOffset] = locate(match.index + match[0].length);
    const range = new StaticRange({ startContainer, startOffset, endContainer, endOffset });
    CSS.highlights?.get("match").add(range);
  }
}

function clearMatches() {
  CSS.highlights?.set("match", new Highlight());
}
