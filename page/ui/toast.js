// Messages at the bottom of the page.
import {button, find, iconButton, make} from './dom.js';

const STAYS_MS = 5000;

let timer = 0;

/** Only a screen reader gives this text. @param {string} text */
export function announce(text) {
  find('announcer').textContent = text;
}

export function hideToast() {
  find('toast').hidden = true;
}

/** A message with a remedy, or about a failure, stays until it is dismissed. @param {string} text @param {{remedy?: Remedy, stays?: boolean}} [more] */
export function toast(text, {remedy, stays = Boolean(remedy)} = {}) {
  const act = remedy && button(remedy.label, () => {
    hideToast();
    return remedy.run();
  });
  find('toast').replaceChildren(make('p', {dir: 'auto'}, text), act ?? '', iconButton('close', 'Dismiss', hideToast));
  find('toast').hidden = false;
  announce(remedy ? `${text} There is a button: ${remedy.label}.` : text);
  clearTimeout(timer);
  if (!stays) timer = setTimeout(hideToast, STAYS_MS);
}
