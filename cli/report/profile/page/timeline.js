// The timeline: a track for each core, on a canvas that zooms and pans. Times here are cycles from the start of the cores.

const MARGIN = { left: 52, top: 22, right: 6 };
const view = { tracks: [], sites: [], length: 1, from: 0, to: 1, rowPixels: 7, dragX: null };

/** @param {Object} track as recorded, in ticks */
function readTrack(track) {
  const cycles = (ticks) => ticks / report.ticks_per_cycle;
  let end = 0;
  const spans = track.spans.map((span) => {
    const spent = span.slice(0, STATES.length).map(cycles);
    const start = end;
    end += sum(spent);
    return { start, end, spent, site: span[STATES.length] };
  });
  const transfers = track.transfers.map(([issued, done, bytes, writes, site]) => (
    { start: cycles(issued), end: cycles(done), bytes, kind: writes ? "put" : "get", site }));
  return { core: track.core, spans, transfers };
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
 * @param {Object} track @param {number} columns */
function sampleTrack(track, columns) {
  const samples = new Float64Array(columns * STATES.length);
  const width = (view.to - view.from) / columns;
  for (const span of track.spans.filter(({ start, end }) => end > view.from && start < view.to)) {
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

/** @param {CanvasRenderingContext2D} context @param {Object} track @param {number} top @param {(name: string) => string} colour */
function drawTrack(context, track, top, colour) {
  const columns = Math.floor(plotPixels());
  const transferPixels = view.rowPixels > 10 ? 2 : 1;
  const height = view.rowPixels - 1;
  const samples = sampleTrack(track, columns);
  const filled = new Float64Array(columns);
  context.fillStyle = colour("idle");
  context.fillRect(MARGIN.left, top, columns, height);
  STATES.forEach((state, index) => {
    context.fillStyle = colour(state.key);
    const pixelsAt = (column) => Math.round(samples[column * STATES.length + index] * height * 16) / 16;
    for (let column = 0, run; column < columns; column += run) {
      const pixels = pixelsAt(column);
      for (run = 1; column + run < columns && pixelsAt(column + run) === pixels && filled[column + run] === filled[column]; ) {
        run++;
      }
      context.fillRect(MARGIN.left + column, top + filled[column], run, pixels);
      filled.fill(filled[column] + pixels, column, column + run);
    }
  });
  for (const transfer of track.transfers.filter(({ start, end }) => end > view.from && start < view.to)) {
    const left = xOf(Math.max(transfer.start, view.from));
    const width = xOf(Math.min(transfer.end, view.to)) - left;
    context.fillStyle = colour(transfer.kind);
    context.fillRect(left, top + height - (transfer.kind === "put" ? 1 : 2) * transferPixels, Math.max(width - 1, 0.5), transferPixels);
  }
}

/** @param {CanvasRenderingContext2D} context */
function drawAxis(context) {
  const cyclesPerMicrosecond = report.chip.clock_mhz;
  const rough = ((view.to - view.from) / cyclesPerMicrosecond) * (110 / plotPixels());
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power * cyclesPerMicrosecond;
  for (let mark = Math.ceil(view.from / step); mark * step <= view.to; mark++) {
    const x = xOf(mark * step);
    const label = mark ? timeText(mark * step, 9) : "0";
    if (x + context.measureText(label).width < xOf(view.to)) {
      context.fillRect(x, 6, 1, MARGIN.top - 8);
      context.fillText(label, x + 4, 14);
    }
  }
}

function paintTimeline() {
  const canvas = byId("timeline");
  if (canvas.hidden || plotPixels() < 1) {
    return;
  }
  const height = MARGIN.top + view.tracks.length * view.rowPixels + 4;
  canvas.style.height = `${height}px`;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const style = getComputedStyle(canvas);
  const colour = (name) => style.getPropertyValue(`--${name}`);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "11px system-ui, sans-serif";
  context.fillStyle = colour("soft");
  drawAxis(context);
  view.tracks.forEach((track, row) => {
    const top = MARGIN.top + row * view.rowPixels;
    drawTrack(context, track, top, colour);
    if (row % 8 === 0 || view.rowPixels > 10) {
      context.fillStyle = colour("soft");
      context.fillText(`core ${track.core}`, 0, top + 8);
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
  const track = view.tracks[Math.floor((event.offsetY - MARGIN.top) / view.rowPixels)];
  if (!track || event.offsetX < MARGIN.left) {
    return "";
  }
  const time = timeAt(event.offsetX);
  const holds = ({ start, end }) => start <= time && time < end;
  const describe = (what, { start, end, site }) => `${what}, ${timeText(end - start)}${site ? `, at ${view.sites[site - 1]}` : ""}`;
  const span = track.spans.find(holds);
  const split = span && Object.fromEntries(STATES.map((state, index) => [state.key, span.spent[index]]));
  const doing = span ? describe(splitText(split).replace(/ 100%$/, ""), span) : "idle";
  const transfers = track.transfers.filter(holds).slice(0, 6);
  return [`core ${track.core}: ${doing}`, ...transfers.map((transfer) => describe(`${transfer.kind} of ${amountText(transfer.bytes, "byte")}`, transfer))].join("\n");
}

/** @param {Object} kernel */
function timelineHint(kernel) {
  const { timeline } = kernel;
  const which = `The slowest of ${countText(kernel.calls)} calls (number ${countText(timeline.call + 1)} on rank ${timeline.rank}); the others are left out. `;
  const listed = sum(timeline.tracks.map((track) => track.transfers.length));
  const all = sum(timeline.tracks.map((track) => track.transfer_count));
  return [
    kernel.calls > 1 ? which : "",
    "Drag to pan; double-click, or scroll with Ctrl held, to zoom. Thin lines are transfers in flight: ",
    swatch("var(--get)"), "get ", swatch("var(--put)"), "put. ",
    listed < all ? `Only the first ${countText(listed)} of ${countText(all)} transfers are drawn. ` : "",
    timeline.tracks.some((track) => track.coarse) ? `After a core's first ${report.exact_spans} spans, its row shows averages.` : "",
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
  view.tracks = timeline.tracks.map(readTrack);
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
