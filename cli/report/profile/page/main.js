// Puts the views together. The URL's fragment, such as #2, says which kernel is shown.

/** @param {number} index */
function chooseKernel(index) {
  location.replace(`#${index + 1}`);
}

function showKernel() {
  const kernel = report.kernels[Number(location.hash.slice(1)) - 1] ?? report.kernels[0];
  report.kernels.forEach((other, index) => byId("kernels").children[index].setAttribute("aria-current", String(other === kernel)));
  byId("tip").hidden = true;
  drawFigures(kernel);
  drawAdvice(kernel);
  drawTimeline(kernel);
  drawMesh(kernel);
  drawRoofline(kernel, chooseKernel);
  drawLdm(kernel);
  drawSource(kernel);
}

if (report.kernels.length) {
  const processes = report.processes > 1 ? `, summed over ${report.processes} processes` : "";
  byId("headline").textContent = [`About ${timeText(report.cycles)} in kernels on the ${report.chip_title}${processes}.`, ...report.notes].join(" ");
  document.title = `${report.kernels[0].program}: swemu profile`;
  drawKernelList(chooseKernel);
  wireTimeline();
  addEventListener("hashchange", showKernel);
  showKernel();
} else {
  byId("headline").textContent = "Nothing to report: no kernel was spawned, or the program was killed.";
  byId("layout").hidden = true;
}
