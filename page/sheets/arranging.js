// Deleting, moving and ordering files and shows.
import {Refusal, address, allowDone, ask} from '../board/api.js';
import {allShows, fileAt, filesIn, folderOf, isWithin, join, nameOf, peersOf, showAt, titleOf} from '../board/content.js';
import {board} from '../board/store.js';
import {change} from '../ui/changes.js';
import {button, make} from '../ui/dom.js';
import {moveDrafts} from '../ui/drafts.js';
import {labelled, openSheet, select} from '../ui/sheet.js';
import {announce, toast} from '../ui/toast.js';
import {filesText} from '../ui/words.js';
import {askAboutName, batchOf} from './taken.js';
import {bringBack, moveToTrash, readContent} from './trash.js';

/** Takes paths off the page. @param {string[]} paths */
function forget(paths) {
  const gone = new Set(paths);
  const folders = paths.filter((path) => showAt(path));
  const stays = (/** @type {{path: string}} */ {path}) => !gone.has(path) && !folders.some((folder) => isWithin(path, folder));
  board.files = board.files.filter(stays);
  board.shows = board.shows.filter(stays);
}

/** @param {string[]} paths Of files or shows. */
export function remove(paths) {
  const what = filesText(paths.map(nameOf));
  /** @type {number[]} */
  const numbers = [];
  return change(async () => {
    await moveToTrash(paths, numbers);
    const undo = () => bringBack(numbers, `${what} ${paths.length > 1 ? 'are' : 'is'} back.`);
    toast(`Deleted ${what}.`, {remedy: numbers.length ? {label: 'Undo', run: undo} : undefined});
  }, () => forget(paths));
}

/** @param {string[]} paths They have one folder. @param {string} before The path that they go in front of, or nothing for the end. */
export function place(paths, before) {
  const moved = new Set(paths);
  /** @template {{path: string}} T @param {T[]} all */
  function arranged(all) {
    const others = all.filter(({path}) => !moved.has(path));
    const at = before ? others.findIndex(({path}) => path === before) : others.length;
    return others.toSpliced(at, 0, ...all.filter(({path}) => moved.has(path)));
  }
  const body = {names: paths.map(nameOf), before: nameOf(before)};
  const done = change(() => ask('PATCH', address('order', folderOf(paths[0])), {body}),
    () => Object.assign(board, {files: arranged(board.files), shows: arranged(board.shows)}));
  const peers = peersOf(paths[0]);
  announce(`${nameOf(paths[0])} is now number ${peers.indexOf(paths[0]) + 1} of ${peers.length}.`);
  return done;
}

/** @param {string} from @param {string} to */
export async function move(from, to) {
  await ask('POST', address('move'), {body: {from, to}});
  moveDrafts(from, to);
}

/** @param {string[]} paths @param {string} folder */
async function moveInto(paths, folder) {
  const taken = new Set(filesIn(folder).map(({path}) => nameOf(path).toLowerCase()));
  const batch = batchOf(folder, paths.map(nameOf));
  /** @type {{from: string, to: string, replaced: string[], caption?: string}[]} */
  const moves = [];
  for (const from of paths) {
    const settled = await askAboutName(folder, nameOf(from), batch, (name) => taken.has(name.toLowerCase()));
    if (!settled) continue;
    taken.add(settled.name.toLowerCase());
    const [to, replaced] = [join(folder, settled.name), settled.replaced.map((name) => join(folder, name))];
    moves.push({from, to, replaced, caption: replaced.length && !fileAt(from)?.caption ? fileAt(to)?.caption : undefined});
  }
  if (!moves.length) return;
  const more = moves.some(({replaced}) => replaced.length) ? ' What was replaced is under History.' : '';
  await change(async () => {
    await ask('GET', address('settings', folder)); // fails if the show has gone
    for (const {from, to, replaced, caption} of moves) {
      // Another phone may have moved or deleted the file, which then must not displace anything.
      if (replaced.length && !(await readContent()).some(({path}) => path === from)) throw new Refusal(404);
      await moveToTrash(replaced.splice(0), []);
      await move(from, to).catch(allowDone);
      if (caption) await ask('PUT', address('captions', to), {body: caption});
    }
    toast(`Moved ${filesText(moves.map(({to}) => nameOf(to)))} to ${titleOf(folder)}.${more}`,
      {remedy: {label: 'Open', run: () => (location.hash = showLink(folder))}});
  }, () => forget(moves.map(({from}) => from)));
}

export const showLink = (/** @type {string} */ folder) => `#/show/${encodeURIComponent(folder)}`;

/** Offers every place that the files or the show can go to, without any dragging. @param {string[]} paths @param {() => void} [onMove] */
export function openMove(paths, onMove) {
  const others = peersOf(paths[0]).filter((path) => !paths.includes(path));
  const shows = fileAt(paths[0]) ? allShows().filter(({path}) => path !== folderOf(paths[0])) : [];
  const go = (/** @type {() => unknown} */ act) => () => {
    sheet.close();
    onMove?.();
    act();
  };
  let before = others[0];
  const sheet = openSheet(`Move ${filesText(paths.map(nameOf))}`, [
    others.length > 0 && [
      make('div', {class: 'row fill'},
        button('To the start', go(() => place(paths, others[0]))), button('To the end', go(() => place(paths, '')))),
      others.length > 1 && make('div', {class: 'row'},
        labelled('In front of', select(others.map((path) => [path, nameOf(path)]), before, (path) => (before = path))),
        button('Move there', go(() => place(paths, before))))],
    shows.length > 0 && [make('h3', {}, 'To another show'), make('div', {class: 'stack'},
      shows.map(({path}) => button(path.replaceAll('/', ' › ') || titleOf(path), go(() => moveInto(paths, path)), {dir: 'auto'})))],
    !others.length && !shows.length && make('p', {}, 'There is nowhere else for it to go yet.'),
  ]);
}
