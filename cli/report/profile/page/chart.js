// Paints tracks over a time axis on a canvas. Times are cycles.
//
// A track is {label, spans, transfers, end, otherwise}, where `otherwise` says what its time outside the spans is.
// A span is {start, end, spent, detail}, where `spent` has the time of each state.
// A transfer is {start, end, kind, bytes, detail}, and is drawn in its kind's lane under the spans.

const MARGIN = { left: 58, top: 22, right: 4 };

class Chart {
  canvas = element("canvas", "");
  tracks = [];
  from = 0;
  to = 1;
  magnification = 1; // of the rows' height
  cursor = null; // {row, time} of the keyboard

  /** @param {Object[]} states @param {Object[]} lanes @param {number} spanPixels */
  constructor(states, lanes, spanPixels) {
    Object.assign(this, { states, lanes, spanPixels });
  }

  get lanePixels() {
    return 3 * this.magnification;
  }

  get rowPixels() {
    return this.spanPixels * this.magnification + this.lanes.length * this.lanePixels + 1;
  }

  get plotPixels() {
    return this.canvas.clientWidth - MARGIN.left - MARGIN.right;
  }

  /** @param {number} time */
  xOf(time) {
    return MARGIN.left + ((time - this.from) / (this.to - this.from)) * this.plotPixels;
  }

  /** @param {number} row */
  topOf(row) {
    return MARGIN.top + row * this.rowPixels;
  }

  /** The row and the time under a point of the window. @param {{clientX: number, clientY: number}} point */
  positionOf(point) {
    const box = this.canvas.getBoundingClientRect();
    return {
      row: Math.floor((point.clientY - box.top - MARGIN.top) / this.rowPixels),
      time: this.from + ((point.clientX - box.left - MARGIN.left) / this.plotPixels) * (this.to - this.from),
    };
  }

  /** @param {Object[]} intervals */
  visible(intervals) {
    return intervals.filter(({ start, end }) => end > this.from && start < this.to);
  }

  /** For each state, its share of each column of pixels, so that a brief span keeps its true weight.
   * @param {Object} track @param {number} columns */
  sample(track, columns) {
    const shares = this.states.map(() => new Float64Array(columns));
    const width = (this.to - this.from) / columns;
    for (const span of this.visible(track.spans)) {
      const from = Math.max((span.start - this.from) / width, 0);
      const to = Math.min((span.end - this.from) / width, columns);
      for (let column = Math.floor(from); column < to; column++) {
        const cover = (Math.min(to, column + 1) - Math.max(from, column)) / (span.end - span.start);
        span.spent.forEach((cycles, state) => { shares[state][column] += cover * cycles; });
      }
    }
    return shares;
  }

  /** @param {CanvasRenderingContext2D} context @param {Object} track @param {number} top @param {(name: string) => string} colour */
  paintTrack(context, track, top, colour) {
    const columns = this.plotPixels;
    const height = this.spanPixels * this.magnification;
    const filled = new Float64Array(columns);
    const xOf = (time) => MARGIN.left + clamp((time - this.from) / (this.to - this.from), 0, 1) * columns;
    context.fillStyle = colour("idle");
    context.fillRect(MARGIN.left, top, xOf(track.end) - MARGIN.left, height);
    this.sample(track, columns).forEach((shares, state) => {
      context.fillStyle = colour(this.states[state].key);
      const pixelsAt = (column) => Math.round(shares[column] * height * 16) / 16;
      for (let column = 0, run; column < columns; column += run) {
        const pixels = pixelsAt(column);
        for (run = 1; column + run < columns && pixelsAt(column + run) === pixels && filled[column + run] === filled[column]; ) {
          run++;
        }
        context.fillRect(MARGIN.left + column, top + filled[column], run, pixels);
        filled.fill(filled[column] + pixels, column, column + run);
      }
    });
    this.lanes.forEach(({ key }, lane) => {
      context.fillStyle = colour(key);
      for (const { start, end } of this.visible(track.transfers).filter(({ kind }) => kind === key)) {
        context.fillRect(xOf(start), top + height + lane * this.lanePixels, Math.max(xOf(end) - xOf(start) - 1, 1), this.lanePixels);
      }
    });
  }

  /** @param {CanvasRenderingContext2D} context */
  paintAxis(context) {
    const cyclesPerMicrosecond = report.chip.clock_mhz;
    const rough = ((this.to - this.from) / cyclesPerMicrosecond) * (80 / this.plotPixels);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power * cyclesPerMicrosecond;
    for (let mark = Math.ceil(this.from / step); mark * step <= this.to; mark++) {
      const x = this.xOf(mark * step);
      const label = mark ? timeText(mark * step, 9) : "0";
      if (x + context.measureText(label).width < this.xOf(this.to)) {
        context.fillRect(x, 6, 1, MARGIN.top - 8);
        context.fillText(label, x + 4, 14);
      }
    }
  }

  paint() {
    const { canvas } = this;
    if (this.plotPixels < 1) {
      return;
    }
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = (this.topOf(this.tracks.length) + 4) * devicePixelRatio;
    const style = getComputedStyle(canvas);
    const colour = (name) => style.getPropertyValue(`--${name}`);
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "12px system-ui, sans-serif";
    context.fillStyle = colour("soft");
    this.paintAxis(context);
    this.tracks.forEach((track, row) => {
      if (this.rowPixels >= 14 || row % 4 === 0) {
        context.fillStyle = colour("soft");
        context.fillText(track.label, 0, this.topOf(row) + 11, MARGIN.left - 4);
      }
      this.paintTrack(context, track, this.topOf(row), colour);
    });
    if (this.cursor) {
      context.strokeStyle = colour("ink");
      context.lineWidth = 2;
      context.strokeRect(this.xOf(this.cursor.time) - 3, this.topOf(this.cursor.row) - 2, 6, this.rowPixels + 3);
    }
  }
}
