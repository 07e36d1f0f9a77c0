// The source, with the cost of each line.

const COUNT_NOUNS = {
  flops: "flop",
  direct_loads: "direct load",
  direct_stores: "direct store",
  dma_gets: "get",
  dma_puts: "put",
  messages: "message",
  barriers: "barrier",
  atomics: "atomic operation",
};
const CONTEXT_LINES = 4;
const rowsByPlace = new Map();

/** @param {Object} line */
function lineCycles(line) {
  return sum(Object.values(line.cycles));
}

/** @param {Object} line */
function lineTip(line) {
  const counts = Object.entries(COUNT_NOUNS)
    .filter(([key]) => line.counts[key])
    .map(([key, noun]) => amountText(line.counts[key], noun));
  return [`about ${countText(lineCycles(line))} cycles on all cores together`, splitText(line.cycles), counts.join(", ")].join("\n").trim();
}

/** @param {number} number @param {string} text @param {Object|undefined} line @param {{whole: number, most: number}} scale */
function sourceRow(number, text, line, scale) {
  const cycles = line ? lineCycles(line) : 0;
  const shown = cycles / scale.whole >= 0.0005;
  const row = element("tr", line ? "" : "free",
    element("td", "share", shown ? percentText(cycles, scale.whole) : ""),
    element("td", "meter", shown ? splitBar(line.cycles, Math.max(cycles / scale.most, 0.02)) : ""),
    element("td", "number", String(number)),
    element("td", "code", text));
  return line ? withTip(row, lineTip(line)) : row;
}

/** @param {string} file @param {Object[]} lines @param {{whole: number, most: number}} scale */
function sourceTable(file, lines, scale) {
  const texts = Object.hasOwn(report.sources, file) ? report.sources[file] : {};
  const costs = new Map(lines.map((line) => [line.line, line]));
  const near = (number) => lines.some((line) => Math.abs(line.line - number) <= CONTEXT_LINES);
  const numbers = new Set([...costs.keys(), ...Object.keys(texts).map(Number).filter(near)]);
  const table = element("table", "");
  let previous = 0;
  for (const number of [...numbers].sort((a, b) => a - b)) {
    if (previous && number > previous + 1) {
      table.append(element("tr", "gap", element("td", ""), element("td", ""), element("td", "number", "⋮")));
    }
    const row = table.appendChild(sourceRow(number, texts[number] ?? "(the source is not at hand)", costs.get(number), scale));
    rowsByPlace.set(placeText({ file, line: number }), row);
    previous = number;
  }
  return table;
}

/** @param {Object} kernel */
function drawSource(kernel) {
  const scale = { whole: sum(kernel.cores.map((core) => sum(Object.values(core)))), most: Math.max(...kernel.lines.map(lineCycles)) };
  rowsByPlace.clear();
  byId("source").replaceChildren();
  for (const file of new Set(kernel.lines.map((line) => line.file))) {
    const lines = kernel.lines.filter((line) => line.file === file);
    byId("source").append(element("h4", "", file || "(no line information)"), sourceTable(file, lines, scale));
  }
  for (const advice of kernel.advice) {
    rowsByPlace.get(placeText(advice))?.classList.add("advised");
  }
}

/** @param {{file: string, line: number}} place */
function revealLine(place) {
  rowsByPlace.get(placeText(place))?.scrollIntoView({ behavior: "smooth", block: "center" });
}
