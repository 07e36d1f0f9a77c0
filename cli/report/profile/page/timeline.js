// A chart with its key and its controls. It pans, zooms and gives tips by mouse, by touch and by keyboard.

const SHORTEST_RANGE_CYCLES = 50;
const TIMELINE_HELP = "Drag to pan. To zoom, pinch, double-click, or scroll with Ctrl held. "
  + "Keys: the arrows go from span to span, Shift with an arrow pans, + and − zoom, and Home shows all.";

class Timeline {
  static all = [];
  length = 1;
  pointers = new Map(); // from the id of each that is down to its clientX

  /** @param {string} description @param {Chart} chart */
  constructor(description, chart) {
    this.chart = chart;
    this.controls = element("div", "controls");
    this.addButton("←", () => this.pan(-0.5)).ariaLabel = "Pan left";
    this.addButton("→", () => this.pan(0.5)).ariaLabel = "Pan right";
    this.addButton("+", () => this.zoom(2)).ariaLabel = "Zoom in";
    this.addButton("−", () => this.zoom(0.5)).ariaLabel = "Zoom out";
    this.addButton("All", () => this.showRange(0, this.length));
    const toolbar = element("div", "toolbar", colourKey([...chart.states, ...chart.lanes]), this.controls);
    this.node = element("div", "timeline", toolbar, chart.canvas, element("p", "hint", TIMELINE_HELP));
    Object.assign(chart.canvas, { tabIndex: 0, role: "application", ariaLabel: description });
    this.listen(chart.canvas);
    Timeline.all.push(this);
  }

  /** @param {string} label @param {() => void} act */
  addButton(label, act) {
    const button = this.controls.appendChild(element("button", "", label));
    button.addEventListener("click", act);
    return button;
  }

  /** @param {string} label @param {boolean} isOn @param {(isOn: boolean) => void} act */
  addToggle(label, isOn, act) {
    const button = this.addButton(label, () => {
      button.ariaPressed = String(button.ariaPressed === "false");
      act(button.ariaPressed === "true");
    });
    button.ariaPressed = String(isOn);
  }

  /** @param {Object[]} tracks @param {number} length of the axis */
  show(tracks, length) {
    this.chart.tracks = tracks;
    this.length = Math.max(length, 1);
    this.showRange(0, this.length);
  }

  /** @param {number} from @param {number} length */
  showRange(from, length) {
    const { chart } = this;
    chart.from = clamp(from, 0, this.length - length);
    chart.to = chart.from + length;
    if (chart.cursor) {
      chart.cursor.time = clamp(chart.cursor.time, chart.from, chart.to);
    }
    chart.paint();
  }

  /** @param {number} share of the range */
  pan(share) {
    const { from, to } = this.chart;
    this.showRange(from + share * (to - from), to - from);
  }

  /** @param {number} factor @param {number} [time] which stays in place */
  zoom(factor, time) {
    const { from, to, cursor } = this.chart;
    const fixed = time ?? cursor?.time ?? (from ? (from + to) / 2 : 0);
    const length = Math.min(Math.max((to - from) / factor, SHORTEST_RANGE_CYCLES), this.length);
    this.showRange(fixed - ((fixed - from) * length) / (to - from), length);
  }

  /** @param {{row: number, time: number}} position */
  tipAt({ row, time }) {
    const track = this.chart.tracks[row];
    if (!track || time < this.chart.from || time > track.end) {
      return "";
    }
    const holds = ({ start, end }) => start <= time && time < end;
    const describe = (what, { start, end, detail }) => [what, timeText(end - start), detail].filter(Boolean).join(", ");
    const span = track.spans.find(holds);
    const split = span && Object.fromEntries(this.chart.states.map(({ key }, state) => [key, span.spent[state]]));
    const doing = span ? describe(splitText(split).replace(/ 100%$/, ""), span) : track.otherwise;
    const transfers = track.transfers.filter(holds).slice(0, 6)
      .map((transfer) => describe(`${transfer.kind} of ${amountText(transfer.bytes, "byte")}`, transfer));
    return [`${track.label} at ${timeText(time)}: ${doing}`, ...transfers].join("\n");
  }

  /** Moves the keyboard's cursor to the middle of the next span, or of the one before. @param {1|-1} direction */
  stepCursor(direction) {
    const { cursor, tracks, from, to } = this.chart;
    const middles = tracks[cursor.row].spans.map(({ start, end }) => (start + end) / 2);
    const time = direction > 0 ? middles.find((middle) => middle > cursor.time) : middles.findLast((middle) => middle < cursor.time);
    cursor.time = time ?? cursor.time;
    if (cursor.time < from || cursor.time > to) {
      this.showRange(cursor.time - (to - from) / 2, to - from);
    }
  }

  showCursor() {
    const { chart } = this;
    chart.paint();
    const rowY = () => chart.canvas.getBoundingClientRect().top + chart.topOf(chart.cursor.row);
    scrollBy(0, rowY() - clamp(rowY(), 100, innerHeight - 100));
    const clientX = chart.canvas.getBoundingClientRect().left + chart.xOf(chart.cursor.time);
    showTip(this.tipAt(chart.cursor), { clientX, clientY: rowY() + 4 });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { chart } = this;
    const sideways = (direction) => (event.shiftKey ? this.pan(direction / 4) : this.stepCursor(direction));
    const upright = (rows) => { chart.cursor.row = clamp(chart.cursor.row + rows, 0, chart.tracks.length - 1); };
    const act = {
      ArrowLeft: () => sideways(-1),
      ArrowRight: () => sideways(1),
      ArrowUp: () => upright(-1),
      ArrowDown: () => upright(1),
      "+": () => this.zoom(2),
      "=": () => this.zoom(2),
      "-": () => this.zoom(0.5),
      Home: () => this.showRange(0, this.length),
    }[event.key];
    if (act && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      chart.cursor ??= { row: 0, time: chart.from };
      act();
      this.showCursor();
    }
  }

  /** One pointer drags, and two pinch. @param {PointerEvent} event */
  onMove(event) {
    const before = this.pointers.get(event.pointerId);
    if (before === undefined) {
      showTip(this.tipAt(this.chart.positionOf(event)), event);
      return;
    }
    const [, other] = [...this.pointers].find(([id]) => id !== event.pointerId) ?? [];
    if (other === undefined) {
      this.pan((before - event.clientX) / this.chart.plotPixels);
    } else {
      const spread = (x) => Math.max(Math.abs(x - other), 10);
      this.zoom(spread(event.clientX) / spread(before), this.chart.positionOf({ clientX: other, clientY: 0 }).time);
    }
    this.pointers.set(event.pointerId, event.clientX);
  }

  /** @param {HTMLCanvasElement} canvas */
  listen(canvas) {
    const timeOf = (event) => this.chart.positionOf(event).time;
    canvas.addEventListener("keydown", (event) => this.onKey(event));
    canvas.addEventListener("blur", () => {
      this.chart.cursor = null;
      this.chart.paint();
    });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, event.clientX);
    });
    canvas.addEventListener("pointermove", (event) => this.onMove(event));
    canvas.addEventListener("pointerup", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("pointerleave", hideTipOfMouse);
    canvas.addEventListener("click", (event) => showTip(this.tipAt(this.chart.positionOf(event)), event));
    canvas.addEventListener("dblclick", (event) => this.zoom(event.shiftKey ? 1 / 3 : 3, timeOf(event)));
    canvas.addEventListener("wheel", (event) => {
      if (event.ctrlKey || event.metaKey) {
        event.preventDefault();
        this.zoom(event.deltaY < 0 ? 1.3 : 1 / 1.3, timeOf(event));
      }
    }, { passive: false });
  }
}
