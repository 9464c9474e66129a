// One file: its preview, its caption, and what can be done with it.
import {address, ask} from '../board/api.js';
import {fileAt, folderOf, freeName, groupOf, isUnplayable, join, nameOf, peersOf, showAt, stemOf} from '../board/content.js';
import {board, listen} from '../board/store.js';
import {change} from '../ui/changes.js';
import {button, chooseFiles, hint, iconButton, lasting, make, sync} from '../ui/dom.js';
import {screenFrame} from '../ui/pictures.js';
import {confirm, openSheet} from '../ui/sheet.js';
import {toast} from '../ui/toast.js';
import {explanation} from '../ui/words.js';
import {enqueue} from './adding.js';
import {openMove, remove} from './arranging.js';
import {offerRoles} from './brand.js';
import {captionEditor} from './caption.js';
import {turnModel} from './turning.js';

const REOPEN = 'open file';

/** Why the file cannot go on screen at once, if it cannot. @param {BoardFile} file */
function obstacleTo(file) {
  if (!board.status) return 'It can be shown once the board answers.';
  if (board.status.state !== 'showing') return 'It can be shown once the screen is on.';
  return showAt(folderOf(file.path))?.state === 'due' ? '' : 'Its show is not playing at this time, so it cannot be shown now.';
}

/** @param {string} path @param {number} page */
function showNow(path, page) {
  return change(async () => {
    await ask('POST', address('goto', path, {page}));
    toast(`${nameOf(path)} is coming on screen. The show then goes on from there.`);
  });
}

/** The new file takes the old file's name, place and caption, though its type may differ. @param {BoardFile} old @param {File} file @param {() => void} close */
function replace({path, caption}, file, close) {
  const [folder, oldName] = [folderOf(path), nameOf(path)];
  const ending = file.name.slice(stemOf(file.name).length);
  if (oldName.toLowerCase() === (stemOf(oldName) + ending).toLowerCase()) return enqueue([{file, folder, name: oldName, replaced: [oldName]}]);
  const name = freeName(stemOf(oldName) + ending, (each) => Boolean(fileAt(join(folder, each))));
  async function onArrival() {
    await ask('PATCH', address('order', folder), {body: {names: [name], before: oldName}});
    if (caption) await ask('PUT', address('captions', join(folder, name)), {body: caption});
  }
  close();
  enqueue([{file, folder, name, replaced: [oldName], onArrival}]);
}

/** @param {BoardFile} file @param {() => void} close */
async function removeFile(file, close) {
  const isSettings = /settings$/.test(file.problem_code ?? '');
  if (isSettings && !(await confirm('Delete these settings?', 'Any days and hours in them will no longer apply, so the show may play at all times.', 'Delete'))) return;
  close();
  remove([file.path]);
}

/** @param {BoardFile} file */
function trouble(file) {
  if (file.problem) {
    const lead = isUnplayable(file) ? 'This file cannot be shown.' : 'Something is wrong with this file.';
    return make('div', {class: 'error'}, make('strong', {}, lead), explanation(file.problem));
  }
  if (file.used_by !== undefined) return hint(`It is not shown by itself, as it belongs to ${nameOf(file.used_by) || 'the look'}.`);
  return make('div', {}, hint('It is not shown.'), explanation(file.left_out ?? ''));
}

/** @param {string} label @param {string} noun @param {number} number @param {number} last @param {(number: number) => void} go @returns {Part} */
function stepper(label, noun, number, last, go) {
  const step = (/** @type {'back' | 'forward'} */ name, /** @type {string} */ word, /** @type {number} */ to) =>
    iconButton(name, `${word} ${noun}`, () => go(to), {'data-repeats': true, 'aria-disabled': to < 1 || to > last});
  return {key: noun, data: [number, last], build: () => make('div', {class: 'stepper'},
    step('back', 'Previous', number - 1), make('p', {}, `${label} ${number} of ${last}`), step('forward', 'Next', number + 1))};
}

/** @param {BoardFile} file @param {() => number} page @param {() => void} close @returns {Part} */
function actions(file, page, close) {
  const plays = groupOf(file) >= 0 && !isUnplayable(file);
  const obstacle = plays ? obstacleTo(file) : '';
  return {key: 'actions', data: [file.path, file.kind, file.problem_code, obstacle], build: () => make('div', {},
    make('div', {class: 'row fill'},
      plays && button('Show this now', () => showNow(file.path, page()), {class: 'primary', 'aria-disabled': Boolean(obstacle)}),
      file.kind === 'model' && plays && button('Turn it over', () => turnModel(file.path))),
    obstacle && hint(obstacle),
    file.kind === 'model' && plays && hint('If the model lies on its side, turn it over until it stands upright.'),
    make('div', {class: 'row fill'},
      plays && button('Move', () => openMove([file.path], close)),
      button('Replace', () => chooseFiles({}, ([chosen]) => replace(fileAt(file.path) ?? file, chosen, close))),
      button('Delete', () => removeFile(file, close), {class: 'danger'})),
    plays && file.kind === 'picture' && !file.seconds && button('Use as logo or backdrop', () => offerRoles(file.path, close), {class: 'quiet wide'}))};
}

/** @param {string} first */
export function openViewer(first) {
  const screen = screenFrame('How the screen shows it');
  const body = make('div');
  let [path, page, shown] = [first, 1, ''];
  let caption = captionEditor(path, 'Caption');

  /** @param {string} to @param {number} toPage */
  function go(to, toPage) {
    if (to !== path) caption = captionEditor(to, 'Caption');
    [path, page] = [to, toPage];
    sheet.rename(nameOf(path));
    update();
  }

  function update() {
    const file = fileAt(path);
    const plays = file && groupOf(file) >= 0 && !isUnplayable(file);
    const peers = plays ? peersOf(path) : [];
    page = Math.min(page, file?.pages ?? 1);
    const wanted = JSON.stringify([path, page, file?.thumbnail, file?.caption, showAt(folderOf(path))?.revision]);
    if (plays && shown !== wanted) screen.preview(path, page, board.revision);
    shown = wanted;
    caption.update();
    history.replaceState({...history.state, [REOPEN]: path}, '');
    sync(body, [
      plays && lasting('screen', screen.element),
      plays && Boolean(file.pages) && stepper('Page', 'page', page, file.pages ?? 1, (to) => go(path, to)),
      !file && {key: 'gone', build: () => make('p', {class: 'error'}, 'Someone has moved or deleted this file.')},
      file && (!plays || Boolean(file.problem)) && {key: 'trouble', data: file, build: () => trouble(file)},
      (plays || !file) && lasting(`caption ${path}`, caption.element),
      file && actions(file, () => page, () => sheet.close()),
      peers.length > 1 && stepper('File', 'file', peers.indexOf(path) + 1, peers.length, (to) => go(peersOf(path)[to - 1], 1)),
    ]);
  }

  const stop = listen(update);
  const sheet = openSheet(nameOf(path), body, () => {
    stop();
    history.replaceState({...history.state, [REOPEN]: ''}, '');
  });
  update();
}

/** After a reload, the owner is back at the file that was open. */
export function reopenViewer() {
  const path = history.state?.[REOPEN];
  if (path && fileAt(path)) openViewer(path);
}
