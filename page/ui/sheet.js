// Dialogs, which slide up over the page.
import {button, find, hint, iconButton, make, whileBusy, withValue} from './dom.js';
import {failureText} from './words.js';

export const frontSheet = () => /** @type {HTMLDialogElement | undefined} */ ([...document.querySelectorAll('dialog.sheet[open]')].at(-1));

/** Only the dialog in front can be used, so the messages move into it. */
function placeMessages() {
  const front = frontSheet();
  if (front) front.append(find('messages'));
  else find('dock').prepend(find('messages'));
}

/** @param {string} title @param {Child} content @param {() => void} [onClose] */
export function openSheet(title, content, onClose) {
  const heading = make('h2', {dir: 'auto', tabindex: -1, autofocus: true}, title);
  const dialog = make('dialog', {class: 'sheet', 'aria-label': title},
    make('div', {class: 'heading'}, heading, iconButton('close', 'Close', close)), make('div', {class: 'body'}, content));
  function close() {
    if (!dialog.isConnected) return;
    dialog.close();
    placeMessages();
    dialog.remove();
    onClose?.();
  }
  dialog.onclose = close;
  document.body.append(dialog);
  dialog.showModal();
  placeMessages();
  return {close, rename: (/** @type {string} */ name) => (heading.textContent = dialog.ariaLabel = name)};
}

export function closeSheets() {
  for (const dialog of document.querySelectorAll('dialog')) if (dialog.matches('.sheet')) dialog.close();
}

/**
 * @param {string} title @param {Child} content @param {string[]} answers The last is the usual answer.
 * @returns {Promise<string>} The answer, or nothing if the dialog was closed.
 */
export function question(title, content, answers) {
  return new Promise((resolve) => {
    const buttons = answers.map((answer) => button(answer, () => {
      resolve(answer);
      sheet.close();
    }, {class: answer === answers.at(-1) && 'primary'}));
    const sheet = openSheet(title, [content, make('div', {class: 'row end'}, buttons)], () => resolve(''));
  });
}

/** @param {string} title @param {string} warning @param {string} verb */
export const confirm = async (title, warning, verb) => (await question(title, make('p', {}, warning), ['Cancel', verb])) === verb;

/** Asks whose change stays. Closing the dialog saves nothing. @param {string[]} theirs What the other phone has saved. */
export async function askWhoseStays(theirs) {
  const answer = await question('Someone else has changed this', [
    make('p', {}, 'While you were editing, this was saved from another phone:'),
    make('blockquote', {dir: 'auto'}, theirs.join('\n')),
  ], ['Keep theirs', 'Use mine']);
  if (!answer) throw new Error('Nothing has been saved yet.');
  return answer === 'Use mine';
}

/**
 * A form that stays open, with all that was typed, until it has been saved. Only Cancel throws its draft away.
 * @param {{title: string, verb: string, save: () => Promise<unknown>, draft?: {isRestored: boolean, keep: () => void, discard: () => void}}} form
 * @param {...Child} fields
 */
export function openForm({title, verb, save, draft}, ...fields) {
  const error = make('p', {class: 'error', role: 'alert'});
  const submit = make('button', {class: 'primary'}, verb);
  function finish() {
    draft?.discard();
    sheet.close();
  }
  const form = make('form', {
    input: () => draft?.keep(),
    submit(/** @type {Event} */ event) {
      event.preventDefault();
      error.textContent = '';
      whileBusy(submit, () => save().then(finish, (failure) => (error.textContent = failureText(failure))));
    },
  }, draft?.isRestored && hint('These are the changes that you had not saved. Cancel throws them away.'), fields,
  make('div', {class: 'actions'}, error, make('div', {class: 'row end'}, button('Cancel', finish), submit)));
  const sheet = openSheet(title, form);
}

/** @param {string} text @param {HTMLElement} control */
export const labelled = (text, control) => make('label', {}, make('span', {}, text), control);

/** @param {string} text @param {boolean} isChecked @param {(isChecked: boolean) => void} set */
export function checkbox(text, isChecked, set) {
  const box = make('input', {type: 'checkbox', checked: isChecked});
  box.oninput = () => set(box.checked);
  return make('label', {class: 'check'}, box, make('span', {}, text));
}

/** @param {string[][]} options Pairs of a value and its text. @param {string} value @param {(value: string) => void} set */
export function select(options, value, set) {
  return make('select', {input: withValue(set)},
    options.map(([each, text]) => make('option', {value: each, selected: each === value}, text)));
}
