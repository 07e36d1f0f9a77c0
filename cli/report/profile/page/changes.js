// What has changed since the report that --compare named.

/** Growth is marked as worse, unless `isCost` is false. @param {number} before @param {number} now @param {boolean} isCost */
function changeView(before, now, isCost = true) {
  if (before === now) {
    return element("span", "", "the same");
  }
  const text = before ? `${now > before ? "+" : "−"}${percentText(Math.abs(now - before), before)}` : "new";
  return element("span", isCost ? (now > before ? "worse" : "better") : "", text);
}

/** @param {string} heading @param {{label: Node|string, before: number, now: number}[]} changes @param {boolean} areTimes */
function changeTable(heading, changes, areTimes) {
  const text = areTimes ? timeText : countText;
  const rows = changes.filter(({ before, now }) => before !== now)
    .map(({ label, before, now }) => [label, text(before), text(now), changeView(before, now, areTimes)]);
  return rows.length ? table([heading, "before", "now", "change"], rows) : "";
}

/** @param {Object} kernel */
function changeViews(kernel) {
  const { before, estimates } = kernel;
  const longer = Math.max(before.cycles, estimates.cycles);
  const bar = (label, { cycles, split_cycles: split }) => (
    [element("span", "", label), splitBar(split ?? { launch: 1 }, cycles / longer), element("span", "", timeText(cycles))]);
  const parts = PARTS.filter(() => before.split_cycles)
    .map(({ key, label }) => ({ label, before: before.split_cycles[key], now: estimates.split_cycles[key] }));
  const counts = Object.entries({ calls: before.calls, ...before.counts })
    .map(([key, count]) => ({ label: key.replaceAll("_", " "), before: count, now: kernel.counts[key] ?? kernel.calls }));
  const lines = (before.lines ?? []).map((line) => {
    const place = line.gone ? element("span", "place", `${placeText(line)} (gone)`) : placeLink(kernel, line);
    return { label: element("div", "", place, element("code", "", line.text)), before: line.before_cycles, now: line.cycles };
  });
  return [
    element("div", "bars", ...bar("before", before), ...bar("now", estimates)),
    changeTable("Time", [{ label: "in all", before: before.cycles, now: estimates.cycles }, ...parts], true),
    changeTable("Counts", counts, false),
    changeTable("Lines, on the average core", lines, true),
  ];
}

/** @param {Object} kernel */
function drawChanges(kernel) {
  const { comparison } = report;
  byId("changes").hidden = !comparison;
  if (comparison) {
    byId("changes").replaceChildren(
      element("h3", "", `What has changed since ${comparison.file}`),
      element("p", "hint", comparison.notes.join(" ")),
      ...(kernel.before ? changeViews(kernel) : ["This kernel is new."]));
  }
}

/** For the list of kernels. */
function goneKernels() {
  return (report.comparison?.gone ?? []).map((kernel) => (
    element("div", "", element("b", "", kernel.name), element("small", "", `gone · was ${timeText(kernel.cycles)}`))));
}
