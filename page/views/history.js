// What was deleted, and the earlier versions.
import {address, allowDone, ask} from '../board/api.js';
import {folderOf, nameOf, titleOf} from '../board/content.js';
import {board} from '../board/store.js';
import {bringBack} from '../sheets/trash.js';
import {change, run, reportFailure} from '../ui/changes.js';
import {button, hint, lasting, make, sync} from '../ui/dom.js';
import {thumbnail} from '../ui/pictures.js';
import {confirm} from '../ui/sheet.js';
import {toast} from '../ui/toast.js';
import {count, size} from '../ui/words.js';
import {backupPanel} from './backup.js';

const SHOWN_AT_FIRST = 8;
/** @type {Record<string, string>} */
const ORIGINS = {
  card: 'From the SD card',
  card_settings: 'New settings from the SD card',
  stick: 'From a USB stick',
  stick_settings: 'New settings from a USB stick',
  page: 'From the SD card',
  backup: 'From a backup',
  link: 'From the link',
  folder: 'The first version',
};

const moment = (/** @type {number | undefined} */ time) => time && new Date(time * 1000).toLocaleString([], {dateStyle: 'medium', timeStyle: 'short'});
const facts = (/** @type {unknown[]} */ ...all) => hint(all.filter(Boolean).join(' · '));

/** @param {string} title @param {string} warning @param {string} url @param {() => unknown} then */
async function removeForGood(title, warning, url, then) {
  if (!(await confirm(title, `${warning} This cannot be undone.`, 'Remove for good'))) return;
  await change(() => ask('DELETE', url).catch(allowDone));
  await then();
}

/** @param {TrashEntry} entry @param {() => Promise<void>} load @returns {Part} */
function trashRow({id, path, action, folder, time}, load) {
  const own = nameOf(path);
  const isCaption = !folder && /\.txt$/i.test(own);
  const name = !isCaption ? own : /^caption\./i.test(own) ? 'The caption for all pictures' : `The caption of ${own.slice(0, -4)}`;
  return {key: String(id), data: path, build: () => make('li', {class: 'line'},
    thumbnail(isCaption ? '' : address('trash', `${id}/thumbnail`), isCaption ? 'Aa' : ''),
    make('div', {}, make('strong', {dir: 'auto'}, name),
      facts(folder ? 'A show' : `${action === 'replaced' ? 'Replaced in' : 'From'} ${titleOf(folderOf(path))}`, moment(time)),
      button('Bring back', () => bringBack([id], `${name} is back.`).then(load), {'aria-label': `Bring back ${name}`})))};
}

/** Each restoring makes a new version, so a failed try is not simply repeated. @param {Version} version @param {() => Promise<void>} load */
async function restore({id}, load) {
  if (!(await confirm(`Restore version ${id}?`, 'It takes the place of all the present files and settings, which are kept as a version too.', 'Restore'))) return;
  await run(() => ask('POST', address('history', `${id}/restore`))).then(
    () => toast(`Version ${id} is back.`), (error) => reportFailure(error, load));
  await load();
}

/** @param {Version} version @param {() => Promise<void>} load @returns {Part} */
function versionRow(version, load) {
  const {id, current, names} = version;
  const isEdited = version.protected && ['page', 'card', 'stick'].includes(version.from);
  const origin = version.restored_from ? `Version ${version.restored_from} again` : ORIGINS[version.from];
  const warning = version.protected ? 'It may hold the only copy of what was added on this page.' : 'Its files are deleted.';
  const picture = (/** @type {number} */ number) => thumbnail(address('history', `${id}/thumbnail`, {number, revision: current ? board.revision : 0}));
  return {key: String(id), data: [version, current && board.revision], build: () => make('li', {class: 'line'},
    make('span', {class: 'collage'}, names.length ? names.map((_, index) => picture(index + 1)) : thumbnail('')),
    make('div', {},
      make('strong', {}, `${id}. ${origin}${isEdited ? ', with your changes' : ''}`),
      current && [' ', make('span', {class: 'badge good'}, 'In use')],
      facts(names.length ? size(version.bytes) : 'No pictures', moment(version.time)),
      !version.protected && !current && hint('It is removed if the board runs out of space.'),
      version.missing > 0 && hint(`It lacks ${count(version.missing, 'file')} that left the SD card before there was space for a copy.`),
      !current && make('div', {class: 'row'},
        button('Restore', () => restore(version, load), {'aria-label': `Restore version ${id}`}),
        button('Remove', () => removeForGood(`Remove version ${id}?`, warning, address('history', String(id)), load),
          {class: 'quiet', 'aria-label': `Remove version ${id}`}))))};
}

export function historyView() {
  const element = make('div');
  const [deleted, versions] = [make('ul', {class: 'plain'}), make('ul', {class: 'plain'})];
  const trashPanel = make('section', {class: 'panel'});
  const versionsPanel = make('section', {class: 'panel'}, make('h2', {}, 'Versions'),
    hint('When an SD card, a USB stick, a link or a backup replaces your files, the files from before are kept here as a version.'), versions);
  /** @type {{trash?: TrashEntry[], versions?: Version[]}} */
  let known = {};
  let [shownMax, loadedFor] = [SHOWN_AT_FIRST, board.space];

  async function load() {
    loadedFor = board.space;
    await Promise.all([ask('GET', address('trash')), ask('GET', address('history'))])
      .then(([trash, all]) => (known = {trash, versions: all}), () => {});
    draw();
  }

  function draw() {
    const {trash} = known;
    const empty = () => removeForGood('Remove all that was deleted?', 'Nothing in this list can then be brought back.', address('trash'), load);
    const showMore = () => {
      shownMax *= 4;
      draw();
    };
    sync(deleted, (trash ?? []).slice(0, shownMax).map((entry) => trashRow(entry, load)));
    sync(versions, (known.versions ?? []).map((version) => versionRow(version, load)));
    sync(trashPanel, [
      {key: 'head', data: Boolean(trash?.length), build: () => make('div', {class: 'heading'},
        make('h2', {}, 'Recently deleted'), trash?.length && button('Remove all', empty, {class: 'quiet'}))},
      {key: 'hint', data: trash?.length, build: () => hint(!trash ? 'Loading…'
        : trash.length ? 'The oldest of these go when the board needs their space.' : 'What you delete or replace is kept here.')},
      lasting('list', deleted),
      (trash?.length ?? 0) > shownMax && {key: 'more', build: () => button('Show more', showMore, {class: 'quiet'})},
    ]);
    sync(element, [
      {key: 'head', build: () => make('div', {class: 'heading'}, make('h1', {tabindex: -1}, 'History'))},
      lasting('trash', trashPanel), lasting('versions', versionsPanel), backupPanel(),
    ]);
  }

  load();
  // The free space is a new object each time that the page has read the content.
  return {element, update: () => (loadedFor === board.space ? draw() : load())};
}
