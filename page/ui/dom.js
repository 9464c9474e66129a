// Building the page. The owner's words only ever become text nodes and attribute values.

const ICONS = {
  add: 'M12 5v14M5 12h14',
  back: 'M15 5l-7 7 7 7',
  bin: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5',
  close: 'M6 6l12 12M18 6L6 18',
  forward: 'M9 5l7 7-7 7',
  grip: 'M5 8h14M5 12h14M5 16h14',
  history: 'M4 12a8 8 0 1 0 2.6-5.9L4 8.5M4 4v4.5h4.5M12 8v4.5l3 1.5',
  screen: 'M3 5h18v12H3zM8 21h8M12 17v4',
  settings: 'M4 7h9M17 7h3M4 17h3M11 17h9M15 4.5v5M9 14.5v5',
  tick: 'M5 13l4.5 4.5L19 8',
  week: 'M4 6h16v14H4zM4 10.5h16M8 3.5v4M16 3.5v4',
};

/** @param {string} id */
export function find(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {Child[]} children @returns {(Node | string)[]} */
function present(children) {
  return children.flatMap((child) => (Array.isArray(child) ? present(child) : child || []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => void)>} [attributes] A function listens for the event of that name.
 * @param {...Child} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== undefined && (value !== false || name.startsWith('aria-'))) element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const [svg, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('aria-hidden', 'true');
  path.setAttribute('d', ICONS[name]);
  svg.append(path);
  return svg;
}

/**
 * If click returns a promise, the button shows that it is busy, and takes no second tap, until the promise settles.
 * @param {Child} content @param {() => unknown} click @param {Parameters<typeof make>[1]} [attributes]
 */
export function button(content, click, attributes = {}) {
  const element = make('button', {type: 'button', ...attributes}, content);
  element.onclick = () => whileBusy(element, click);
  return element;
}

/** @param {HTMLElement} control @param {() => unknown} work */
export async function whileBusy(control, work) {
  if (control.ariaBusy === 'true' || control.ariaDisabled === 'true') return;
  const result = work();
  if (!(result instanceof Promise)) return;
  control.ariaBusy = 'true';
  await result.finally(() => (control.ariaBusy = null));
}

/** @param {keyof typeof ICONS} name @param {string} label @param {() => unknown} click @param {Parameters<typeof make>[1]} [attributes] */
export const iconButton = (name, label, click, attributes) =>
  button(icon(name), click, {class: 'quiet', 'aria-label': label, title: label, ...attributes});

/** A listener for a field's input event. @param {(value: string) => unknown} set */
export const withValue = (set) => (/** @type {{target: HTMLInputElement}} */ {target}) => set(target.value);

export const hint = (/** @type {Child[]} */ ...text) => make('p', {class: 'hint', dir: 'auto'}, text);

/** @type {WeakMap<Element, {key: string, data: string}>} */
const built = new WeakMap();
const FOCUSABLE = 'button, a, input, select, textarea, [tabindex]';

/**
 * Makes the parent's children match the parts. Parts that have not changed stay as they are, with their pictures
 * and their focus.
 * @param {HTMLElement} parent @param {(Part | false | undefined)[]} parts
 */
export function sync(parent, parts) {
  const old = new Map([...parent.children].map((child) => [built.get(child)?.key, child]));
  const focused = document.activeElement;
  let nextFocus = focused && parent.contains(focused) ? focused : undefined;
  const wanted = parts.flatMap((part) => part || []).map(({key, data, build}) => {
    const before = old.get(key);
    const signature = JSON.stringify(data) ?? '';
    if (before && built.get(before)?.data === signature) return before;
    const element = build();
    built.set(element, {key, data: signature});
    if (focused && before?.contains(focused)) {
      const controls = (/** @type {Element} */ each) => [each, ...each.querySelectorAll(FOCUSABLE)];
      nextFocus = controls(element)[controls(before).indexOf(focused)];
    }
    return element;
  });
  const kept = new Set(wanted);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  let place = parent.firstElementChild;
  for (const element of wanted) {
    if (element === place) place = element.nextElementSibling;
    else parent.insertBefore(element, place);
  }
  if (nextFocus instanceof HTMLElement && nextFocus !== document.activeElement) nextFocus.focus({preventScroll: true});
}

/** A part that is built once, and that its owner keeps up to date. @param {string} key @param {HTMLElement} element @returns {Part} */
export const lasting = (key, element) => ({key, build: () => element});

/** Opens the phone's file chooser. @param {{accept?: string, multiple?: boolean}} kinds @param {(files: File[]) => unknown} take */
export function chooseFiles({accept = '', multiple = false}, take) {
  const chooser = /** @type {HTMLInputElement} */ (find('chooser'));
  Object.assign(chooser, {accept, multiple});
  chooser.onchange = () => {
    const files = [...(chooser.files ?? [])];
    chooser.value = '';
    if (files.length) take(files);
  };
  chooser.click();
}
