// Records count code points, as Python does. The browser counts UTF-16 units, two for an emoji.

// Returns a function from a code point's offset to its offset in the browser.
function unitsOf(text) {
  if (!/[\ud800-\udbff]/.test(text)) return (offset) => offset;
  const starts = [0];
  for (const character of text) starts.push(starts.at(-1) + character.length);
  return (offset) => starts[offset];
}

// `from` and `to` are the browser's offsets, and `start` and `end` a record's.
function spanAt(text, from, to) {
  const start = Array.from(text.slice(0, from)).length;
  return {
    start,
    end: start + Array.from(text.slice(from, to)).length,
    text: text.slice(from, to),
  };
}

// Returns the index of the first piece that ends after the offset. The pieces are in order.
function firstEndingAfter(pieces, offset) {
  let [low, high] = [0, pieces.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (pieces[middle].to > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

// Returns a function from two offsets in a paragraph to a DOM range.
function rangesIn(paragraph) {
  const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  const pieces = [];
  for (let node, from = 0; (node = walker.nextNode()); from += node.length) {
    pieces.push({ node, from, to: from + node.length });
  }
  return (from, to) => {
    const [first, last] = [from, to - 1].map((offset) => pieces[firstEndingAfter(pieces, offset)]);
    const start = { startContainer: first.node, startOffset: from - first.from };
    return new StaticRange({ ...start, endContainer: last.node, endOffset: to - last.from });
  };
}

// A point before the paragraph gives 0, and one after it gives its length.
function offsetIn(paragraph, node, offset) {
  const range = new Range();
  range.selectNodeContents(paragraph);
  const side = range.comparePoint(node, offset);
  if (side === 0) range.setEnd(node, offset);
  return side < 0 ? 0 : range.toString().length;
}
