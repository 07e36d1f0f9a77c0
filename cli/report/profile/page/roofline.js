// Every kernel's Gflop/s against its flops per byte of main memory, on logarithmic axes.

const PLOT = { left: 48, right: 470, top: 10, bottom: 280 };

/** @param {string} tag @param {Object<string, string|number>} attributes @param {string} text */
function addShape(tag, attributes, text = "") {
  const svg = byId("roofline");
  const node = document.createElementNS(svg.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, String(value));
  }
  node.textContent = text;
  return svg.appendChild(node);
}

/** An axis of whole powers of ten that holds all the values.
 * @param {number[]} values @param {number} start @param {number} end */
function logAxis(values, start, end) {
  const least = Math.floor(Math.log10(Math.min(...values)));
  const most = Math.ceil(Math.log10(Math.max(...values)));
  return {
    marks: Array.from({ length: most - least + 1 }, (_, index) => 10 ** (least + index)),
    at: (value) => start + ((Math.log10(value) - least) / (most - least)) * (end - start),
  };
}

/** @param {Object} x @param {Object} y */
function drawRoof(x, y) {
  const { peak_gigabytes_per_second: rate, peak_gigaflops: peak } = report.chip;
  for (const mark of x.marks) {
    addShape("line", { class: "grid", x1: x.at(mark), x2: x.at(mark), y1: PLOT.top, y2: PLOT.bottom });
    addShape("text", { x: x.at(mark), y: PLOT.bottom + 15, "text-anchor": mark === x.marks.at(-1) ? "end" : "middle" }, shortText(mark));
  }
  for (const mark of y.marks) {
    addShape("line", { class: "grid", x1: PLOT.left, x2: PLOT.right, y1: y.at(mark), y2: y.at(mark) });
    addShape("text", { x: PLOT.left - 5, y: y.at(mark) + 4, "text-anchor": "end" }, shortText(mark));
  }
  addShape("text", { x: (PLOT.left + PLOT.right) / 2, y: 314, "text-anchor": "middle" }, "flops per byte of main memory");
  addShape("text", { transform: "translate(9 160) rotate(-90)" }, "Gflop/s");
  const first = Math.max(x.marks[0], y.marks[0] / rate);
  const scalarPeak = peak / report.vector_lanes;
  const corner = [x.at(peak / rate), y.at(peak)];
  addShape("polyline", { class: "roof", points: `${x.at(first)},${y.at(first * rate)} ${corner} ${PLOT.right},${corner[1]}` });
  addShape("line", { class: "scalar", x1: x.at(scalarPeak / rate), x2: PLOT.right, y1: y.at(scalarPeak), y2: y.at(scalarPeak) });
  addShape("text", { x: PLOT.right - 4, y: corner[1] + 13, "text-anchor": "end" }, `${peak} Gflop/s`);
  addShape("text", { x: PLOT.right - 4, y: y.at(scalarPeak) + 13, "text-anchor": "end" }, "without SIMD");
  addShape("text", { x: x.at(2) - 8, y: y.at(2 * rate) - 4, "text-anchor": "end" }, `${rate} GB/s`);
}

/** @param {Object} chosen @param {(index: number) => void} choose */
function drawRoofline(chosen, choose) {
  const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
  const points = report.kernels
    .map((kernel, index) => {
      const { gigaflops, gigabytes_per_second: rate } = kernel.estimates;
      return { kernel, index, gigaflops, intensity: gigaflops / rate };
    })
    .filter((point) => point.gigaflops > 0)
    .map((point) => ({ ...point, across: clamp(point.intensity, 1e-4, 1e4), up: Math.max(point.gigaflops, 1e-3) }));
  const x = logAxis([0.1, 1000, ...points.map((point) => point.across)], PLOT.left, PLOT.right);
  const y = logAxis([1, report.chip.peak_gigaflops, ...points.map((point) => point.up)], PLOT.bottom, PLOT.top);
  byId("roofline").replaceChildren();
  drawRoof(x, y);
  for (const point of points.sort((a, b) => (a.kernel === chosen) - (b.kernel === chosen))) {
    const isChosen = point.kernel === chosen;
    const [cx, cy] = [x.at(point.across), y.at(point.up)];
    const dot = addShape("circle", { class: isChosen ? "chosen" : "", cx, cy, r: isChosen ? 6 : 4.5 });
    withTip(dot, `${point.kernel.name}\n${shortText(point.gigaflops)} Gflop/s, ${shortText(point.intensity)} flops per byte`);
    dot.addEventListener("click", () => choose(point.index));
    if (isChosen) {
      const side = cx > 340 ? -1 : 1;
      addShape("text", { class: "chosen", x: cx + 10 * side, y: cy + 4, "text-anchor": side > 0 ? "start" : "end" }, chosen.name);
    }
  }
  if (!chosen.counts.flops) {
    addShape("text", { x: PLOT.right - 6, y: PLOT.bottom - 8, "text-anchor": "end" }, "This kernel has no flops to plot.");
  }
}
