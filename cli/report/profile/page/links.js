// Links within the page. The fragment names a kernel, and perhaps its program and a line, so that a link
// still means the same in the report of a later run: #kernel=fetch&line=slave.c%3A13

/** @param {Object} kernel @param {{file: string, line: number}|null} place @param {...(Node|string)} children */
function kernelLink(kernel, place, ...children) {
  const isShared = report.kernels.some((other) => other !== kernel && other.name === kernel.name);
  const link = element("a", place ? "place" : "", ...children);
  link.href = `#${new URLSearchParams({
    kernel: kernel.name,
    ...(isShared && { program: kernel.program }),
    ...(place && { line: placeText(place) }),
  })}`;
  return link;
}

/** A link to a line of the kernel's source, if the page shows that line. @param {Object} kernel @param {{file: string, line: number}} place */
function placeLink(kernel, place) {
  const isShown = place.file && shownPlaces(kernel).some((other) => placeText(other) === placeText(place));
  return isShown ? kernelLink(kernel, place, placeText(place)) : element("span", "place", placeText(place));
}

/** What the fragment asks for. `kernel` is undefined if the report has none of that name. */
function linkTarget() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const named = report.kernels.filter((kernel) => kernel.name === wanted.get("kernel"));
  return {
    name: wanted.get("kernel"),
    kernel: named.find((kernel) => kernel.program === wanted.get("program")) ?? named[0],
    line: wanted.get("line"),
  };
}
