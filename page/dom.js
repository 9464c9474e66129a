// Building the page. The owner's words only ever become text nodes and attribute values.

const ICONS = {
  up: 'M12 19V5M6 11l6-6 6 6',
  down: 'M12 5v14M6 13l6 6 6-6',
  bin: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5',
};

export const find = (id) => document.getElementById(id);

export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export function icon(name) {
  const [svg, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('aria-hidden', 'true');
  path.setAttribute('d', ICONS[name]);
  svg.append(path);
  return svg;
}

// Leaves the parent alone if nothing differs, and keeps the focus on the control with the same data-key.
export function replaceChildren(parent, children) {
  if (children.length === parent.children.length &&
      children.every((child, index) => child.isEqualNode(parent.children[index]))) return;
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...children);
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus();
}

// Only a screen reader gives this text.
export function announce(text) {
  find('announcer').textContent = text;
}

let toastTimer;

// A toast that offers Undo or reports a failure stays until it is dismissed.
export function toast(text, {undo, stays} = {}) {
  find('toast-text').textContent = text;
  find('toast').hidden = false;
  find('undo').hidden = !undo;
  find('undo').onclick = undo && action(undo);
  announce(text);
  clearTimeout(toastTimer);
  if (undo) find('undo').focus();
  else if (!stays) toastTimer = setTimeout(() => (find('toast').hidden = true), 5000);
}

let queue = Promise.resolve();

// Makes an event handler that asks the board for a change. Changes run one after another, and the page is refreshed after each.
export function action(work, showFailure = (text) => toast(text, {stays: true})) {
  return () => (queue = queue.then(work).catch((error) => showFailure(error.message))
    .then(() => document.dispatchEvent(new Event('changed'))));
}

export function onSubmit(form, work) {
  const error = form.querySelector('.error');
  form.onsubmit = (event) => {
    event.preventDefault();
    error.textContent = '';
    action(work, (text) => (error.textContent = text))();
  };
}

export function openDialog(dialog, title, save) {
  const form = dialog.querySelector('form');
  dialog.querySelector('h2').textContent = title;
  form.querySelector('.error').textContent = '';
  form.querySelector('.cancel').onclick = () => dialog.close();
  onSubmit(form, async () => {
    await save();
    dialog.close();
  });
  dialog.showModal();
}

export function size(bytes) {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
}
