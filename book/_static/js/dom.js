// Builds elements. A string child becomes text, never HTML.
export function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const element = (tag, className, parent) => parent.appendChild(make(tag, { className }));

// Setting the same HTML again would cost a layout and gain nothing.
const current = new WeakMap();
export function fill(target, html) {
  if (current.get(target) !== html) target.innerHTML = html;
  current.set(target, html);
}

// The same, child by child. Each piece is the HTML of one element.
export function fillEach(target, pieces) {
  while (target.children.length > pieces.length) target.lastElementChild.remove();
  pieces.forEach((html, index) => {
    const old = target.children[index];
    if (current.get(old) === html) return;
    if (old) old.outerHTML = html;
    else target.insertAdjacentHTML("beforeend", html);
    current.set(target.children[index], html);
  });
}

export const button = (label, onclick, className = "") => make("button", { type: "button", className, onclick }, label);

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
