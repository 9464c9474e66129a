// A row that says how something is set, and opens the dialog that changes it.
import {button, icon, make} from '../ui/dom.js';

/** @param {string} title @param {string[]} lines @param {() => unknown} open @returns {Part} */
export function settingRow(title, lines, open) {
  return {key: title, data: lines, build: () => button([
    make('span', {}, make('strong', {}, title), lines.map((line) => make('span', {class: 'hint', dir: 'auto'}, ' ', line))), icon('forward'),
  ], open, {class: 'setting'})};
}
