// Tips, which a mouse, a finger and the keyboard can all read.

/** Shows the text near a point of the window, or hides the tip if there is no text.
 * @param {string} text @param {{clientX: number, clientY: number}} [point] */
function showTip(text, point) {
  const tip = byId("tip");
  tip.hidden = !text;
  if (text) {
    tip.textContent = text;
    const below = point.clientY + 16;
    const top = below + tip.offsetHeight < innerHeight ? below : point.clientY - 24 - tip.offsetHeight;
    tip.style.left = `${scrollX + clamp(point.clientX + 14, 4, document.documentElement.clientWidth - tip.offsetWidth - 4)}px`;
    tip.style.top = `${scrollY + top}px`;
  }
}

/** A finger leaves as soon as it is lifted, so its tip stays until the next touch. @param {PointerEvent} event */
function hideTipOfMouse(event) {
  if (event.pointerType === "mouse") {
    showTip("");
  }
}

/** @template {Element} T @param {T} node @param {string} text @returns {T} */
function withTip(node, text) {
  node.setAttribute("aria-describedby", "tip");
  node.addEventListener("pointermove", (event) => showTip(text, event));
  node.addEventListener("click", (event) => showTip(text, event));
  node.addEventListener("pointerleave", hideTipOfMouse);
  node.addEventListener("focus", () => {
    const box = node.getBoundingClientRect();
    showTip(text, { clientX: box.left, clientY: box.bottom - 10 });
  });
  return node;
}

/** Makes the items one stop of the Tab key, within which the arrow keys move: a roving tabindex.
 * @param {HTMLElement[]} items @param {number} columns @returns {HTMLElement[]} the items */
function arrowGroup(items, columns = 1) {
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  items.forEach((item, index) => {
    item.tabIndex = index ? -1 : 0;
    item.addEventListener("focus", () => items.forEach((other) => { other.tabIndex = other === item ? 0 : -1; }));
    item.addEventListener("keydown", (event) => {
      const next = !event.altKey && !event.metaKey && items[index + steps[event.key]];
      if (next) {
        event.preventDefault();
        next.focus();
      }
    });
  });
  return items;
}

document.addEventListener("pointerdown", () => showTip(""));
document.addEventListener("focusout", () => showTip(""));
document.addEventListener("keydown", (event) => event.key === "Escape" && showTip(""));
