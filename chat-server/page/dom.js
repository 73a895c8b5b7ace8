// Builds elements. Text only ever goes in through textContent.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}`);
  return found;
}

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const dialogById = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {string | Node[]} content
 */
export function el(tag, className = "", content = "") {
  const element = document.createElement(tag);
  if (className) element.className = className;
  if (typeof content === "string") element.textContent = content;
  else element.append(...content);
  return element;
}

/** @param {string | Node[]} content @param {() => void} onClick */
export function button(content, onClick, className = "") {
  const element = el("button", className, content);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
}

/** @param {string} label @param {[string | number, string][]} options values and their names */
export function select(label, options) {
  const element = el("select", "", options.map(([value, name]) => Object.assign(el("option", "", name), { value })));
  element.ariaLabel = label;
  return element;
}

/**
 * Like `replaceChildren`, but a child that stays in its place keeps the focus and the caret.
 * @param {Element} parent @param {Element[]} children
 */
export function updateChildren(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => {
    const present = parent.children.item(index);
    if (present !== child) parent.insertBefore(child, present);
  });
}

/** Hiding a bar that has the focus would lose a keyboard's place. @param {HTMLElement} bar @param {boolean} isShown */
export function showBar(bar, isShown) {
  if (!isShown && bar.contains(document.activeElement)) byId("map").focus({ preventScroll: true });
  bar.hidden = !isShown;
}

/** Leaves equal text alone, so that a screen reader does not read it again. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Node[]} children */
export function svg(tag, attributes, children = []) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {string} name an id in sprites.svg */
export const sprite = (name, x = 0, y = 0) => svg("use", { href: `/page/sprites.svg#${name}`, x, y });

/** @param {number} fraction */
export const percent = (fraction, digits = 0) => `${(fraction * 100).toFixed(digits)}%`;

/** @param {string} id */
export const words = (id) => id.replaceAll("_", " ");
