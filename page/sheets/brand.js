// The logo, the backdrop, the font and the caption that go with every picture.
import {address, ask} from '../board/api.js';
import {ROLE_NAMES, filesWithRole, folderOf, join, nameOf, showAt, stemOf, thumbnailOf, titleOf} from '../board/content.js';
import {board, listen} from '../board/store.js';
import {change} from '../ui/changes.js';
import {button, chooseFiles, hint, make, sync} from '../ui/dom.js';
import {screenFrame, thumbnail} from '../ui/pictures.js';
import {openSheet, question} from '../ui/sheet.js';
import {toast} from '../ui/toast.js';
import {explanation} from '../ui/words.js';
import {enqueue} from './adding.js';
import {move, remove} from './arranging.js';
import {captionEditor} from './caption.js';
import {moveToTrash, undo} from './trash.js';

const ROLES = {
  logo: {title: 'Logo', purpose: 'In the top left corner.', accept: 'image/*'},
  backdrop: {title: 'Backdrop', purpose: 'A picture behind everything.', accept: 'image/*'},
  font: {title: 'Font', purpose: 'For the captions.', accept: '.ttf,.otf'},
};

/** @typedef {keyof typeof ROLES} Role */

const roles = /** @type {Role[]} */ (Object.keys(ROLES));

/** A settings file can name the file itself, which wins over any other. @param {string} folder @param {Role} role */
const namedInSettings = (folder, role) => showAt(folder)?.keys[`scene.${role}`];

/** @param {string} folder @param {Role} role */
async function forgetNamed(folder, role) {
  if (namedInSettings(folder, role)) await ask('PATCH', address('settings', folder), {body: {[`scene.${role}`]: ''}});
}

/** @param {Role} role @param {string} name */
const nameFor = (role, name) => (role === 'font' ? name : ROLE_NAMES[role] + name.slice(stemOf(name).length));

/** Gives a picture that takes turns on the screen a role instead. @param {string} path @param {() => void} onChoice */
export async function offerRoles(path, onChoice) {
  const folder = folderOf(path);
  const text = `${nameOf(path)} then no longer takes a turn on the screen. It becomes the logo or the backdrop of ${folder ? titleOf(folder) : 'all shows'}. ` +
    'Any earlier logo or backdrop that it replaces goes to Recently deleted.';
  const answer = await question('Use it as the logo or the backdrop?', make('p', {dir: 'auto'}, text), ['Cancel', 'Backdrop', 'Logo']);
  const role = roles.find((each) => ROLES[each].title === answer);
  if (!role) return;
  const earlier = filesWithRole(folder, role).map((file) => file.path);
  const [to, named] = [join(folder, nameFor(role, nameOf(path))), namedInSettings(folder, role)];
  /** @type {number[]} */
  const numbers = [];
  let isMoved = true;
  const takeBack = () => change(async () => {
    if (isMoved) await move(to, path);
    isMoved = false;
    for (; numbers.length; numbers.pop()) await undo(numbers[numbers.length - 1]);
    if (named) await ask('PATCH', address('settings', folder), {body: {[`scene.${role}`]: named}});
    toast(`${nameOf(path)} takes its turn again.`);
  });
  onChoice();
  await change(async () => {
    await moveToTrash(earlier.splice(0), numbers);
    await move(path, to);
    await forgetNamed(folder, role);
    toast(`${nameOf(path)} is now the ${role}.`, {remedy: {label: 'Undo', run: takeBack}});
  });
}

/** @param {string} folder @param {Role} role @param {File} file */
function choose(folder, role, file) {
  if ((role === 'font') !== /\.(ttf|otf)$/i.test(file.name)) {
    return toast(role === 'font' ? 'Choose a font whose name ends in .ttf or .otf.' : 'Choose a picture.', {stays: true});
  }
  const replaced = filesWithRole(folder, role).map(({path}) => nameOf(path));
  enqueue([{file, folder, name: nameFor(role, file.name), replaced, onArrival: () => forgetNamed(folder, role)}]);
}

/** @param {string} folder @param {Role} role @returns {string} */
function inheritedText(folder, role) {
  if (!folder) return 'None yet.';
  const above = folderOf(folder);
  if (!filesWithRole(above, role).length && !namedInSettings(above, role)) return inheritedText(above, role);
  return above ? `As in ${titleOf(above)}.` : 'As for all shows.';
}

/** @param {string} folder @param {Role} role @returns {Part} */
function roleRow(folder, role) {
  const {title, purpose, accept} = ROLES[role];
  const files = filesWithRole(folder, role);
  const file = files.find(({kind}) => kind === role) ?? files[0];
  const named = namedInSettings(folder, role);
  const state = named ? `It is ${nameOf(named)}.` : !file ? inheritedText(folder, role) : role === 'font' && `It is ${stemOf(nameOf(file.path))}.`;
  return {key: role, data: [files, state], build: () => make('li', {class: 'line'},
    thumbnail(file ? thumbnailOf(file) : '', role === 'font' ? 'Aa' : ''),
    make('div', {}, make('strong', {}, title), hint(purpose, ' ', state), file?.problem && explanation(file.problem),
      make('div', {class: 'row'},
        button(file ? 'Change' : 'Choose', () => chooseFiles({accept}, ([chosen]) => choose(folder, role, chosen)),
          {'aria-label': `${file ? 'Change the' : 'Choose a'} ${role}`}),
        file && button('Remove', () => remove(files.map(({path}) => path)), {class: 'quiet', 'aria-label': `Remove the ${role}`}))))};
}

/** @param {string} folder */
export function brandSummary(folder) {
  const own = roles.filter((role) => filesWithRole(folder, role).length).map((role) => ROLES[role].title);
  return [...own, ...(showAt(folder)?.caption ? [`“${showAt(folder)?.caption}”`] : [])].join(' · ');
}

/** @param {string} folder */
export function openBrand(folder) {
  const screen = screenFrame('How the screen shows it');
  const list = make('ul', {class: 'plain'});
  const caption = captionEditor(folder, 'Caption for pictures that have none');
  let shown = -1;
  function update() {
    sync(list, roles.map((role) => roleRow(folder, role)));
    caption.update();
    if (shown !== board.revision) screen.preview(folder, 1, (shown = board.revision));
  }
  update();
  openSheet(folder ? `Logo and backdrop of ${titleOf(folder)}` : 'Logo and backdrop of all shows', [screen.element, list, caption.element], listen(update));
}
