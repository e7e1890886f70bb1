/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children Strings stay text.
 */
export function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

/** A named bar from 0 to 1. Not a <meter>, whose fill cannot be animated in every browser. */
export class Meter {
  #figure = element("span", "figure");

  /** @param {string} name */
  constructor(name) {
    const track = element("span", "track", element("span", "fill"));
    this.element = element("div", "meter", element("span", "name", name), track, this.#figure);
    this.element.setAttribute("role", "meter");
    this.element.setAttribute("aria-label", name);
    this.element.setAttribute("aria-valuemin", "0");
    this.element.setAttribute("aria-valuemax", "1");
    this.show(undefined);
  }

  /** @param {number | undefined} value Undefined when there is nothing to measure. */
  show(value) {
    const percent = (value ?? 0).toLocaleString("en", { style: "percent" });
    this.element.style.setProperty("--value", String(value ?? 0));
    this.element.setAttribute("aria-valuenow", (value ?? 0).toFixed(3));
    this.element.setAttribute("aria-valuetext", percent);
    this.#figure.textContent = value === undefined ? "–" : percent;
  }
}
