// A row for each core, on a canvas that zooms and pans. Times here are cycles from the start of the cores.

const MARGIN = { left: 52, top: 22, right: 6 };
const view = { lanes: [], sites: [], length: 1, from: 0, to: 1, rowPixels: 7, dragX: null };

/** @param {Object} lane as recorded, in ticks, with a null at the end of each list */
function readLane(lane) {
  const cycles = (ticks) => ticks / report.ticks_per_cycle;
  let end = 0;
  const spans = lane.spans.slice(0, -1).map((span) => {
    const spent = span.slice(0, STATES.length).map(cycles);
    const start = end;
    end += sum(spent);
    return { start, end, spent, site: span[STATES.length] };
  });
  const transfers = lane.transfers.slice(0, -1).map(([issued, done, bytes, writes, site]) => (
    { start: cycles(issued), end: cycles(done), bytes, kind: writes ? "put" : "get", site }));
  return { core: lane.core, spans, transfers };
}

function plotPixels() {
  return byId("timeline").clientWidth - MARGIN.left - MARGIN.right;
}

/** @param {number} time */
function xOf(time) {
  return MARGIN.left + ((time - view.from) / (view.to - view.from)) * plotPixels();
}

/** @param {number} x */
function timeAt(x) {
  return view.from + ((x - MARGIN.left) / plotPixels()) * (view.to - view.from);
}

/** The time of each state in each column of pixels, so that a brief span keeps its true weight.
 * @param {Object} lane @param {number} columns */
function sampleLane(lane, columns) {
  const samples = new Float64Array(columns * STATES.length);
  const width = (view.to - view.from) / columns;
  for (const span of lane.spans.filter(({ start, end }) => end > view.from && start < view.to)) {
    const from = Math.max((span.start - view.from) / width, 0);
    const to = Math.min((span.end - view.from) / width, columns);
    for (let column = Math.floor(from); column < to; column++) {
      const cover = (Math.min(to, column + 1) - Math.max(from, column)) / (span.end - span.start);
      for (let state = 0; state < STATES.length; state++) {
        samples[column * STATES.length + state] += cover * span.spent[state];
      }
    }
  }
  return samples;
}

/** @param {CanvasRenderingContext2D} pen @param {Object} lane @param {number} top @param {(name: string) => string} colour */
function drawLane(pen, lane, top, colour) {
  const columns = Math.floor(plotPixels());
  const flightPixels = view.rowPixels > 10 ? 2 : 1;
  const height = view.rowPixels - 1;
  const samples = sampleLane(lane, columns);
  const filled = new Float64Array(columns);
  pen.fillStyle = colour("idle");
  pen.fillRect(MARGIN.left, top, columns, height);
  STATES.forEach((state, index) => {
    pen.fillStyle = colour(state.key);
    const pixelsAt = (column) => Math.round(samples[column * STATES.length + index] * height * 16) / 16;
    for (let column = 0, run; column < columns; column += run) {
      const pixels = pixelsAt(column);
      for (run = 1; column + run < columns && pixelsAt(column + run) === pixels && filled[column + run] === filled[column]; ) {
        run++;
      }
      pen.fillRect(MARGIN.left + column, top + filled[column], run, pixels);
      filled.fill(filled[column] + pixels, column, column + run);
    }
  });
  for (const transfer of lane.transfers.filter(({ start, end }) => end > view.from && start < view.to)) {
    const left = xOf(Math.max(transfer.start, view.from));
    const width = xOf(Math.min(transfer.end, view.to)) - left;
    pen.fillStyle = colour(transfer.kind);
    pen.fillRect(left, top + height - (transfer.kind === "put" ? 1 : 2) * flightPixels, Math.max(width - 1, 0.5), flightPixels);
  }
}

/** @param {CanvasRenderingContext2D} pen */
function drawAxis(pen) {
  const cyclesPerMicrosecond = report.chip.clock_mhz;
  const rough = ((view.to - view.from) / cyclesPerMicrosecond) * (110 / plotPixels());
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power * cyclesPerMicrosecond;
  for (let mark = Math.ceil(view.from / step); mark * step <= view.to; mark++) {
    const x = xOf(mark * step);
    const label = mark ? timeText(mark * step, 9) : "0";
    if (x + pen.measureText(label).width < xOf(view.to)) {
      pen.fillRect(x, 6, 1, MARGIN.top - 8);
      pen.fillText(label, x + 4, 14);
    }
  }
}

function paintTimeline() {
  const canvas = byId("timeline");
  if (canvas.hidden || plotPixels() < 1) {
    return;
  }
  const height = MARGIN.top + view.lanes.length * view.rowPixels + 4;
  canvas.style.height = `${height}px`;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const style = getComputedStyle(canvas);
  const colour = (name) => style.getPropertyValue(`--${name}`);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.fillStyle = colour("soft");
  drawAxis(pen);
  view.lanes.forEach((lane, row) => {
    const top = MARGIN.top + row * view.rowPixels;
    drawLane(pen, lane, top, colour);
    if (row % 8 === 0 || view.rowPixels > 10) {
      pen.fillStyle = colour("soft");
      pen.fillText(`core ${lane.core}`, 0, top + 8);
    }
  });
}

/** @param {number} from @param {number} length */
function showRange(from, length) {
  view.from = Math.max(0, Math.min(from, view.length - length));
  view.to = view.from + length;
  paintTimeline();
}

/** @param {number} factor @param {number} around the time that stays in place */
function zoom(factor, around) {
  const before = view.to - view.from;
  const length = Math.min(Math.max(before / factor, 50), view.length);
  showRange(around - ((around - view.from) * length) / before, length);
}

/** @param {MouseEvent} event */
function timelineTip(event) {
  const lane = view.lanes[Math.floor((event.offsetY - MARGIN.top) / view.rowPixels)];
  if (!lane || event.offsetX < MARGIN.left) {
    return "";
  }
  const time = timeAt(event.offsetX);
  const holds = ({ start, end }) => start <= time && time < end;
  const describe = (what, { start, end, site }) => `${what}, ${timeText(end - start)}${site ? `, at ${view.sites[site - 1]}` : ""}`;
  const span = lane.spans.find(holds);
  const split = span && Object.fromEntries(STATES.map((state, index) => [state.key, span.spent[index]]));
  const doing = span ? describe(splitText(split).replace(/ 100%$/, ""), span) : "idle";
  const flights = lane.transfers.filter(holds).slice(0, 6);
  return [`core ${lane.core}: ${doing}`, ...flights.map((flight) => describe(`${flight.kind} of ${amountText(flight.bytes, "byte")}`, flight))].join("\n");
}

/** @param {Object} kernel */
function timelineHint(kernel) {
  const { timeline } = kernel;
  const lanes = timeline.lanes.slice(0, -1);
  const which = `The slowest of ${countText(kernel.calls)} calls (number ${countText(timeline.call + 1)} on rank ${timeline.rank}); the others are left out. `;
  const listed = sum(lanes.map((lane) => lane.transfers.length - 1));
  const all = sum(lanes.map((lane) => lane.transfer_count));
  return [
    kernel.calls > 1 ? which : "",
    "Drag to pan; double-click, or scroll with Ctrl held, to zoom. Thin lines are transfers in flight: ",
    swatch("var(--get)"), "get ", swatch("var(--put)"), "put. ",
    listed < all ? `Only the first ${countText(listed)} of ${countText(all)} transfers are drawn. ` : "",
    lanes.some((lane) => lane.coarse) ? `After a core's first ${report.exact_spans} spans, its row shows averages.` : "",
  ];
}

/** @param {Object} kernel */
function drawTimeline(kernel) {
  const { timeline } = kernel;
  byId("timeline").hidden = byId("controls").hidden = !timeline;
  if (!timeline) {
    byId("timeline-hint").textContent = "Left out: to keep the report small, only a few kernels have a timeline.";
    return;
  }
  byId("timeline-hint").replaceChildren(...timelineHint(kernel));
  view.lanes = timeline.lanes.slice(0, -1).map(readLane);
  view.sites = timeline.sites;
  view.length = Math.max(timeline.length / report.ticks_per_cycle, 1);
  showRange(0, view.length);
}

function wireTimeline() {
  const canvas = byId("timeline");
  const anchor = () => (view.from === 0 ? 0 : (view.from + view.to) / 2);
  byId("zoom-in").addEventListener("click", () => zoom(2, anchor()));
  byId("zoom-out").addEventListener("click", () => zoom(0.5, anchor()));
  byId("zoom-all").addEventListener("click", () => showRange(0, view.length));
  byId("taller").addEventListener("click", () => {
    view.rowPixels = view.rowPixels > 10 ? 7 : 17;
    byId("taller").setAttribute("aria-pressed", String(view.rowPixels > 10));
    paintTimeline();
  });
  canvas.addEventListener("dblclick", (event) => zoom(event.shiftKey ? 1 / 3 : 3, timeAt(event.offsetX)));
  canvas.addEventListener("wheel", (event) => {
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      zoom(event.deltaY < 0 ? 1.3 : 1 / 1.3, timeAt(event.offsetX));
    }
  }, { passive: false });
  canvas.addEventListener("pointerdown", (event) => { view.dragX = event.offsetX; });
  canvas.addEventListener("pointermove", (event) => {
    if (view.dragX !== null && event.buttons) {
      showRange(view.from + timeAt(view.dragX) - timeAt(event.offsetX), view.to - view.from);
      view.dragX = event.offsetX;
    }
    showTip(event, timelineTip(event));
  });
  canvas.addEventListener("pointerleave", (event) => {
    view.dragX = null;
    showTip(event, "");
  });
  addEventListener("resize", paintTimeline);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", paintTimeline);
}
