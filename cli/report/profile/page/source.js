// The source, with the cost of each line.

const CONTEXT_LINES = 4;
const TAB_COLUMNS = 4;
const rowsByPlace = new Map();

/** From line numbers to text. @param {string} file */
function sourceTexts(file) {
  return Object.hasOwn(report.sources, file) ? report.sources[file] : {};
}

/** The lines that cost something, and those that advice names, such as a spawn in the master. @param {Object} kernel */
function shownPlaces(kernel) {
  return [...kernel.lines, ...kernel.advice];
}

/** @param {Object} line */
function lineCycles(line) {
  return sum(Object.values(line.cycles));
}

/** @param {Object} line */
function lineTip(line) {
  const counts = Object.entries(line.counts).filter(([, count]) => count).map(([key, count]) => `${key.replaceAll("_", " ")} ${countText(count)}`);
  const variables = line.variables?.length ? `in main memory: ${line.variables.join(", ")}` : "";
  return [`about ${countText(lineCycles(line))} cycles on all cores together`, splitText(line.cycles), counts.join("; "), variables]
    .filter(Boolean).join("\n");
}

/** The indentation becomes padding, which a narrow screen can shrink. @param {string} text */
function codeView(text) {
  const code = element("span", "code", text.trim());
  code.style.setProperty("--indent", text.match(/^\s*/)[0].replaceAll("\t", " ".repeat(TAB_COLUMNS)).length);
  return code;
}

/** @param {string} number @param {string} text @param {Object} [line] @param {{whole: number, most: number}} [scale] */
function sourceRow(number, text, line, scale) {
  const cycles = line ? lineCycles(line) : 0;
  const isNotable = cycles > 0 && cycles / scale.whole >= 0.0005;
  const row = element("div", line ? "row" : "row free",
    element("span", "share", isNotable ? percentText(cycles, scale.whole) : ""),
    element("div", "", isNotable ? splitBar(line.cycles, Math.max(cycles / scale.most, 0.05)) : ""),
    element("span", "number", number),
    codeView(text));
  return line ? withTip(row, lineTip(line)) : row;
}

/** @param {Object} kernel @param {string} file @param {{whole: number, most: number}} scale */
function sourceRows(kernel, file, scale) {
  const texts = sourceTexts(file);
  const costs = new Map(kernel.lines.filter((line) => line.file === file).map((line) => [line.line, line]));
  const shown = shownPlaces(kernel).filter((place) => place.file === file).map((place) => place.line);
  const isNear = (number) => shown.some((other) => Math.abs(other - number) <= CONTEXT_LINES);
  const numbers = [...new Set([...shown, ...Object.keys(texts).map(Number).filter(isNear)])].sort((a, b) => a - b);
  return numbers.flatMap((number, index) => {
    const row = sourceRow(String(number), texts[number] ?? "(the source is not at hand)", costs.get(number), scale);
    if (shown.includes(number)) {
      rowsByPlace.set(placeText({ file, line: number }), row);
    }
    return index && number > numbers[index - 1] + 1 ? [sourceRow("⋮", ""), row] : [row];
  });
}

/** @param {Object} kernel */
function drawSource(kernel) {
  const scale = { whole: sum(kernel.cores.map((core) => sum(Object.values(core)))), most: Math.max(...kernel.lines.map(lineCycles)) };
  rowsByPlace.clear();
  byId("source").replaceChildren();
  for (const file of new Set(shownPlaces(kernel).map((place) => place.file))) {
    byId("source").append(element("h4", "", file || "(no line information)"), ...sourceRows(kernel, file, scale));
  }
  arrowGroup([...rowsByPlace.values()]);
  for (const advice of kernel.advice) {
    rowsByPlace.get(placeText(advice)).classList.add("advised");
  }
}

/** @param {string} place as placeText gives it */
function revealLine(place) {
  rowsByPlace.get(place)?.scrollIntoView({ block: "center" });
  rowsByPlace.get(place)?.focus();
}
