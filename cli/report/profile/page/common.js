"use strict";
// The report's data, and what every view uses. Text reaches the page only as text nodes, never as markup.

const report = JSON.parse(document.getElementById("data").textContent);

/** The parts of a kernel's time. The first four are the states of a core, in the order of a timeline's spans. */
const PARTS = [
  { key: "compute", label: "compute", meaning: "running instructions on data in LDM" },
  { key: "dma_wait", label: "DMA wait", meaning: "waiting for a transfer's reply" },
  { key: "direct", label: "gld/gst", meaning: "reading or writing main memory directly" },
  { key: "sync", label: "synchronisation", meaning: "waiting at a barrier, or for a message or an atomic" },
  { key: "idle", label: "idle", meaning: "finished, while other cores are not" },
  { key: "launch", label: "spawn and join", meaning: "the fixed cost of each call" },
];
const STATES = PARTS.slice(0, 4);

/** @param {string} id */
function byId(id) {
  return document.getElementById(id);
}

/** @param {string} tag @param {string} className @param {...(Node|string)} children */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** @param {number} number */
function countText(number) {
  return Math.round(number).toLocaleString("en-US");
}

/** @param {number} number @param {string} noun */
function amountText(number, noun) {
  return `${countText(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} number */
function shortText(number) {
  return number.toLocaleString("en-US", { maximumSignificantDigits: 3 });
}

/** @param {number} part @param {number} whole */
function percentText(part, whole) {
  const percent = whole ? (100 * part) / whole : 0;
  return `${percent.toFixed(percent > 0 && percent < 9.95 ? 1 : 0)}%`;
}

/** @param {number} cycles @param {number} digits */
function timeText(cycles, digits = 3) {
  const nanoseconds = (1000 * cycles) / report.chip.clock_mhz;
  const [size, unit] = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"]].find(([least]) => nanoseconds >= least) ?? [1, "ns"];
  return `${(nanoseconds / size).toLocaleString("en-US", { maximumSignificantDigits: digits })} ${unit}`;
}

/** @param {{file: string, line: number}} place */
function placeText(place) {
  return place.file ? `${place.file}:${place.line}` : "(no line information)";
}

/** @param {Object<string, number>} cycles by part */
function splitText(cycles) {
  const whole = sum(Object.values(cycles));
  return PARTS.filter((part) => cycles[part.key] > 0)
    .map((part) => `${part.label} ${percentText(cycles[part.key], whole)}`)
    .join(", ");
}

/** @param {MouseEvent} event @param {string} text which hides the tip if it is empty */
function showTip(event, text) {
  const tip = byId("tip");
  tip.hidden = !text;
  tip.textContent = text;
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 4)}px`;
}

/** @template {Element} T @param {T} node @param {string} text @returns {T} */
function withTip(node, text) {
  node.addEventListener("mousemove", (event) => showTip(event, text));
  node.addEventListener("mouseleave", (event) => showTip(event, ""));
  return node;
}

/** @param {string} colour */
function swatch(colour) {
  const node = element("span", "swatch");
  node.style.background = colour;
  return node;
}

/** @param {Object<string, number>} cycles by part @param {number} share of the full width */
function splitBar(cycles, share) {
  const whole = sum(Object.values(cycles));
  const bar = element("div", "bar");
  bar.style.width = `${100 * share}%`;
  for (const part of PARTS.filter(({ key }) => cycles[key] > 0)) {
    const piece = bar.appendChild(element("div", ""));
    piece.style.width = `${(100 * cycles[part.key]) / whole}%`;
    piece.style.background = `var(--${part.key})`;
  }
  return bar;
}
