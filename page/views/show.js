// One show: its files, its times and its look.
import {folderOf, playingIn, showAt, showsIn, titleOf} from '../board/content.js';
import {addFiles} from '../sheets/adding.js';
import {openMove, remove, showLink} from '../sheets/arranging.js';
import {brandSummary, openBrand} from '../sheets/brand.js';
import {lookSummary, openLook} from '../sheets/look.js';
import {openNaming} from '../sheets/naming.js';
import {openSchedule} from '../sheets/schedule.js';
import {button, chooseFiles, hint, icon, lasting, make, sync} from '../ui/dom.js';
import {openSheet} from '../ui/sheet.js';
import {badge, card, cardList, stateOf, whenLines} from './cards.js';
import {fileGrid} from './grid.js';
import {settingRow} from './rows.js';

const parentLink = (/** @type {string} */ folder) => (folderOf(folder) ? showLink(folderOf(folder)) : '#/');

/** @param {string} folder */
function openMore(folder) {
  const then = (/** @type {() => unknown} */ act) => () => {
    sheet.close();
    act();
  };
  const sheet = openSheet(titleOf(folder), make('div', {class: 'stack'},
    button('Rename the show', then(() => openNaming(folder))),
    showsIn(folderOf(folder)).length > 1 && button('Change its place among the shows', then(() => openMove([folder]))),
    button('Delete the show', then(() => {
      location.replace(parentLink(folder));
      remove([folder]);
    }), {class: 'danger'})));
}

/** @param {Show} show @returns {Part} */
function head(show) {
  const {path} = show;
  const state = stateOf(show);
  return {key: 'head', data: state, build: () => make('div', {},
    make('div', {class: 'heading'},
      make('a', {class: 'button quiet', href: parentLink(path), 'aria-label': 'Back'}, icon('back')),
      make('h1', {dir: 'auto', tabindex: -1}, titleOf(path)),
      path && button('More', () => openMore(path), {class: 'quiet'})),
    make('p', {class: 'hint'}, badge(state), ' ', state.why))};
}

/** @param {string} folder */
export function showView(folder) {
  const onDrag = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    element.classList.toggle('drop', event.type === 'dragover');
    if (event.type === 'drop') addFiles(folder, [...event.dataTransfer.files]);
  };
  const element = make('div', {class: 'show', dragover: onDrag, dragleave: onDrag, drop: onDrag});
  const grid = fileGrid(folder);
  const inner = cardList();
  const settings = make('div', {class: 'panel settings'});
  const add = button([icon('add'), 'Add files'], () => chooseFiles({multiple: true}, (files) => addFiles(folder, files)), {class: 'primary wide'});

  function update() {
    const show = showAt(folder);
    if (!show) {
      return sync(element, [{key: 'gone', build: () => make('div', {class: 'panel'},
        make('h1', {tabindex: -1}, titleOf(folder)), make('p', {}, 'This show has been renamed or deleted.'),
        make('a', {class: 'button', href: '#/'}, 'See all shows'))}]);
    }
    const children = folder ? showsIn(folder) : [];
    grid.update();
    sync(inner, children.map((child) => card(child, children.length > 1)));
    sync(settings, [
      settingRow('When it plays', whenLines(show), () => openSchedule(folder)),
      settingRow('Look', [lookSummary(folder) || 'Layout, transition, timing and sound'], () => openLook(folder)),
      settingRow('Logo, backdrop and font', [brandSummary(folder) || 'As for all shows'], () => openBrand(folder)),
    ]);
    sync(element, [
      head(show),
      folder ? lasting('settings', settings) : {key: 'note', build: () =>
        hint('To give files their own days and hours, put them in another show.')},
      lasting('add', add),
      !playingIn(folder).length && {key: 'empty', build: () => hint('Photos, PDFs, videos, 3D models and zips all play.')},
      lasting('grid', grid.element),
      ...(children.length ? [{key: 'inside', build: () => make('h2', {}, 'Shows inside this show')}, lasting('inner', inner)] : []),
    ]);
  }
  return {element, update, leave: grid.leave};
}
