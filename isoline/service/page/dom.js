// Building the page. Strings only ever become text nodes, so nobody's text can be read as markup.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function button(text, action, attributes = {}) {
  const node = html("button", { type: "button", ...attributes }, text);
  node.addEventListener("click", action);
  return node;
}

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** Without a value of its own, an option would lose the runs of spaces in a name. */
export const options = (values, texts = values) =>
  values.map((value, index) => html("option", { value }, texts[index]));

export const items = (texts) => texts.map((text) => html("li", {}, text));
