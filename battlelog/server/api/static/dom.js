// Building elements. Text is only ever appended as text, so no name can become markup.

export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  const hasProperties = children[0]?.constructor === Object;
  Object.assign(element, hasProperties ? children.shift() : {});
  return fill(element, children);
}

export function fill(element, children) {
  element.replaceChildren(...[children].flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function button(style, label, onclick, properties = {}) {
  return h(`button.${style}`, { type: "button", onclick, ...properties }, label);
}

export function chip(label, on, onclick) {
  const element = button("chip", label, onclick);
  element.setAttribute("aria-pressed", Boolean(on));
  return element;
}

export function stepper(label, value, change, least = 0) {
  const step = (sign, by) =>
    button("", sign, () => change(value + by), {
      disabled: value + by < least,
      ariaLabel: `${label} ${sign}`,
    });
  return h(".stepper", step("−", -1), h("span", `${label} `, h("b", value)), step("+", 1));
}

export function group(title, ...children) {
  return h("section", title && h("h2", title), h(".row", children));
}

// What is typed is kept in `memory`, so that it outlives a redraw.
export function field(label, memory, name, properties = {}, tag = "input") {
  const oninput = (event) => (memory[name] = event.target.value);
  return h("label.field", label, h(tag, { value: memory[name] ?? "", oninput, ...properties }));
}

export function folded(title, memory, ...children) {
  const ontoggle = (event) => (memory[`open ${title}`] = event.target.open);
  return h("details", { open: Boolean(memory[`open ${title}`]), ontoggle }, h("summary", title), children);
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const toggled = (list, item) =>
  list.includes(item) ? list.filter((x) => x !== item) : [...list, item];
export const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
