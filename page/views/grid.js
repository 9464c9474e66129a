// The files of one show, as a grid in which they can be dragged and selected.
import {GROUPS, fileAt, fileOnScreen, filesIn, groupOf, isUnplayable, nameOf, playingIn, thumbnailOf} from '../board/content.js';
import {board} from '../board/store.js';
import {openMove, place, remove} from '../sheets/arranging.js';
import {openViewer} from '../sheets/viewer.js';
import {button, find, hint, icon, lasting, make, sync} from '../ui/dom.js';
import {makeSortable} from '../ui/dragging.js';
import {thumbnail} from '../ui/pictures.js';

const HEADINGS = ['', '3D models, which play after the pictures', 'Zips, which play last'];

/** @param {BoardFile} file */
function tagOf(file) {
  if (file.problem) return isUnplayable(file) ? 'Cannot be shown' : 'Has a problem';
  if (file.seconds) return `▶ ${Math.floor(Math.ceil(file.seconds) / 60)}:${String(Math.ceil(file.seconds) % 60).padStart(2, '0')}`;
  if (file.pages) return `${file.pages} ${file.kind === 'pdf' ? 'pages' : 'inside'}`;
  return file.kind === 'model' ? '3D' : '';
}

/** The files that take no turn on screen, apart from those that the page shows in another way. @param {string} folder */
function otherFiles(folder) {
  return filesIn(folder).filter((file) => groupOf(file) < 0 && (file.problem || file.left_out) &&
    !['setting', 'schedule', 'order'].includes(file.problem_code ?? ''));
}

/** @param {BoardFile} file @param {Set<string> | undefined} selected @param {(path: string) => void} tap @returns {Part} */
function tile(file, selected, tap) {
  const {path} = file;
  const data = {
    picture: thumbnailOf(file), tag: file.left_out ? 'Not shown' : tagOf(file), isBad: Boolean(file.problem),
    caption: file.caption?.split('\n')[0], isSelected: selected?.has(path), isOnScreen: file === fileOnScreen(),
  };
  return {key: path, data, build: () => make('li', {'data-path': path},
    button([
      thumbnail(data.picture, nameOf(path).split('.').at(-1)?.slice(0, 4)),
      make('span', {class: 'name', dir: 'auto'}, nameOf(path)),
      data.caption && make('span', {class: 'hint', dir: 'auto'}, data.caption),
      make('span', {class: 'tags'},
        data.isOnScreen && make('span', {class: 'badge good'}, 'On screen'),
        data.tag && make('span', {class: data.isBad ? 'badge bad' : 'badge'}, data.tag)),
      selected && make('span', {class: 'tick'}, icon('tick')),
    ], () => tap(path), {class: 'tile', 'aria-pressed': data.isSelected}))};
}

/** @param {string} folder */
export function fileGrid(folder) {
  /** @type {Set<string> | undefined} There is a set only while the owner is selecting. */
  let selected;
  const element = make('section', {'aria-label': 'Files'});
  const lists = GROUPS.map(() => makeSortable(make('ul', {class: 'plain grid'}), (path, before) => place([path], before)));
  const strays = make('ul', {class: 'plain grid'});
  let drawn = '';

  /** @param {Set<string> | undefined} paths */
  function select(paths) {
    selected = paths;
    drawn = '';
    update();
  }

  /** @param {string} path */
  function tap(path) {
    if (!selected) return openViewer(path);
    select(selected.delete(path) ? selected : selected.add(path));
  }

  const tileOf = (/** @type {BoardFile} */ file) => tile(file, selected, tap);

  function updateToolbar() {
    const chosen = () => filesIn(folder).map(({path}) => path).filter((path) => selected?.has(path));
    const size = chosen().length;
    const removeChosen = () => {
      remove(chosen());
      select(undefined);
    };
    find('selection').hidden = !selected;
    sync(find('selection'), [selected && {key: folder, data: size, build: () => make('div', {class: 'row'},
      make('p', {}, `${size} selected`),
      button('Move', () => openMove(chosen(), () => select(undefined)), {'aria-disabled': !size}),
      button('Delete', removeChosen, {'aria-disabled': !size}),
      button('Done', () => select(undefined)))}]);
  }

  function update() {
    const news = `${board.revision} ${fileOnScreen()?.path}`;
    if (news === drawn) return;
    drawn = news;
    for (const path of selected ?? []) if (!fileAt(path)) selected?.delete(path);
    const [playing, others] = [playingIn(folder), otherFiles(folder)];
    lists.forEach((list, group) => sync(list, playing.filter((file) => groupOf(file) === group).map(tileOf)));
    sync(strays, others.map(tileOf));
    const heading = (/** @type {string} */ text) => ({key: text, build: () => make('h3', {}, text)});
    const all = () => new Set([...playingIn(folder), ...otherFiles(folder)].map(({path}) => path));
    sync(element, [
      playing.length + others.length > 1 && {key: 'tools', data: Boolean(selected), build: () => make('div', {class: 'heading'},
        hint(selected ? 'Tap the files that you want.' : 'Hold a picture, and drag it to change the order.'),
        selected ? button('Select all', () => select(all()), {class: 'quiet'}) : button('Select', () => select(new Set()), {class: 'quiet'}))},
      ...lists.flatMap((list, group) => (list.children.length
        ? [group > 0 && list.children.length < playing.length && heading(HEADINGS[group]), lasting(`group ${group}`, list)] : [])),
      ...(others.length ? [heading('Files that are not shown'), lasting('strays', strays)] : []),
    ]);
    updateToolbar();
  }

  return {element, update, leave: () => select(undefined)};
}
