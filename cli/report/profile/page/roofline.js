// Every kernel's Gflop/s against its flops per byte of main memory, on logarithmic axes. It is drawn at
// its real width, so that the text keeps its size on any screen.

const PLOT = { left: 58, top: 12, bottom: 270, height: 310 };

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
    end,
    marks: Array.from({ length: most - least + 1 }, (_, index) => 10 ** (least + index)),
    at: (value) => start + ((Math.log10(value) - least) / (most - least)) * (end - start),
  };
}

/** @param {Object} x @param {Object} y */
function drawAxes(x, y) {
  const labelEvery = Math.ceil(66 / (x.at(10) - x.at(1)));
  x.marks.forEach((mark, index) => {
    addShape("line", { class: "grid", x1: x.at(mark), x2: x.at(mark), y1: PLOT.top, y2: PLOT.bottom });
    if (index % labelEvery === 0) {
      addShape("text", { x: x.at(mark), y: PLOT.bottom + 16, "text-anchor": mark === x.marks.at(-1) ? "end" : "middle" }, shortText(mark));
    }
  });
  for (const mark of y.marks) {
    addShape("line", { class: "grid", x1: PLOT.left, x2: x.end, y1: y.at(mark), y2: y.at(mark) });
    addShape("text", { x: PLOT.left - 5, y: y.at(mark) + 4, "text-anchor": "end" }, shortText(mark));
  }
  addShape("text", { x: (PLOT.left + x.end) / 2, y: PLOT.height - 5, "text-anchor": "middle" }, "flops per byte of main memory");
  addShape("text", { transform: "translate(11 160) rotate(-90)" }, "Gflop/s");
}

/** @param {Object} x @param {Object} y */
function drawRoof(x, y) {
  const { peak_gigabytes_per_second: rate, peak_gigaflops: peak } = report.chip;
  const first = Math.max(x.marks[0], y.marks[0] / rate);
  const scalarPeak = peak / report.vector_lanes;
  const corner = [x.at(peak / rate), y.at(peak)];
  addShape("polyline", { class: "roof", points: `${x.at(first)},${y.at(first * rate)} ${corner} ${x.end},${corner[1]}` });
  addShape("line", { class: "scalar", x1: x.at(scalarPeak / rate), x2: x.end, y1: y.at(scalarPeak), y2: y.at(scalarPeak) });
  addShape("text", { x: x.end - 4, y: corner[1] + 14, "text-anchor": "end" }, `${shortText(peak)} Gflop/s`);
  addShape("text", { x: x.end - 4, y: y.at(scalarPeak) + 14, "text-anchor": "end" }, "without SIMD");
  addShape("text", { x: x.at(8) - 8, y: y.at(8 * rate) - 4, "text-anchor": "end" }, `${shortText(rate)} GB/s`);
}

/** The kernels that have flops. `across` and `up` are their figures, kept within the largest axes. */
function rooflinePoints() {
  const { peak_gigabytes_per_second: peakRate, peak_gigaflops: peak } = report.chip;
  return report.kernels.filter((kernel) => kernel.estimates.gigaflops > 0).map((kernel, index) => {
    const { gigaflops, gigabytes_per_second: rate } = kernel.estimates;
    const intensity = gigaflops / rate;
    return {
      kernel,
      number: index + 1,
      gigaflops,
      ceiling: Math.min(intensity * peakRate, peak),
      traffic: rate ? `${shortText(intensity)} flops per byte` : "no traffic to main memory",
      across: clamp(intensity, 1e-4, 1e4),
      up: Math.max(gigaflops, 1e-3),
    };
  });
}

/** @param {Object} [point] */
function ceilingText(point) {
  if (!point) {
    return "This kernel has no flops to plot.";
  }
  const cause = point.ceiling < report.chip.peak_gigaflops ? "main memory" : "arithmetic";
  return `With ${point.traffic}, this kernel's ceiling is ${cause}, at ${shortText(point.ceiling)} Gflop/s. `
    + `It reaches ${percentText(point.gigaflops, point.ceiling)} of that.`;
}

/** @param {Object} kernel */
function drawRoofline(kernel) {
  const svg = byId("roofline");
  const points = rooflinePoints();
  const chosen = points.find((point) => point.kernel === kernel);
  const describe = (point) => `${shortText(point.gigaflops)} Gflop/s, ${point.traffic}`;
  const x = logAxis([0.1, 1000, ...points.map((point) => point.across)], PLOT.left, svg.clientWidth - 10);
  const y = logAxis([1, report.chip.peak_gigaflops, ...points.map((point) => point.up)], PLOT.bottom, PLOT.top);
  svg.setAttribute("viewBox", `0 0 ${svg.clientWidth} ${PLOT.height}`);
  svg.replaceChildren();
  drawAxes(x, y);
  drawRoof(x, y);
  for (const point of points.toSorted((a, b) => (a === chosen) - (b === chosen))) {
    const [cx, cy] = [x.at(point.across), y.at(point.up)];
    if (point === chosen) {
      addShape("line", { class: "headroom", x1: cx, x2: cx, y1: cy, y2: y.at(Math.max(point.ceiling, point.up)) });
    }
    withTip(addShape("circle", { class: point === chosen ? "chosen" : "", cx, cy, r: 9 }), `${point.kernel.name}\n${describe(point)}`);
    addShape("text", { class: "number", x: cx, y: cy + 4, "text-anchor": "middle" }, String(point.number));
  }
  byId("ceiling").textContent = ceilingText(chosen);
  byId("dots").replaceChildren(...points.map((point) => {
    const name = point === chosen ? element("b", "", kernel.name) : kernelLink(point.kernel, null, point.kernel.name);
    return element("li", "", `${point.number}. `, name, `: ${describe(point)}`);
  }));
}
