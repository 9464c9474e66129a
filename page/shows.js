// The content: a section for the top folder, and a section for each folder in it.
import {address, ask} from './api.js';
import {action, announce, find, icon, make, onSubmit, openDialog, replaceChildren, toast} from './dom.js';
import {adoptTimezone} from './settings.js';
import {addFiles, uploads} from './uploads.js';

// The board plays a folder's pictures, then its models, then its zips and folders.
const GROUPS = {picture: 0, pdf: 0, model: 1, zip: 2};
const ROLES = {backdrop: 'Behind everything', logo: 'In the corner', font: 'For the captions'};

let files = [];
let shows = [];

const nameOf = (path) => path.slice(path.lastIndexOf('/') + 1);
const folderOf = (path) => path.slice(0, Math.max(path.lastIndexOf('/'), 0));
const groupOf = (file) => GROUPS[file.kind] ?? 3;

function filesIn(folder) {
  return files.filter((file) => folderOf(file.path) === folder && (file.kind !== 'text' || file.problem || file.left_out))
    .sort((one, other) => groupOf(one) - groupOf(other));
}

const showsIn = (folder) => shows.filter((show) => folderOf(show.path) === folder);

// The files or shows that this path can change places with, and itself, in their current order.
function peersOf(path) {
  const file = files.find((each) => each.path === path);
  const folder = folderOf(path);
  return file ? filesIn(folder).filter((each) => groupOf(each) === groupOf(file)) : showsIn(folder);
}

async function move(path, step) {
  await load();
  const folder = folderOf(path);
  const peers = peersOf(path).map((each) => each.path);
  const place = peers.indexOf(path);
  if (!peers[place + step]) return;
  const order = [...filesIn(folder), ...showsIn(folder)].map((each) =>
    nameOf({[path]: peers[place + step], [peers[place + step]]: path, __proto__: null}[each.path] ?? each.path));
  await ask('PUT', address('order', folder), order);
  announce(`${nameOf(path)} is now number ${place + step + 1} of ${peers.length}.`);
}

async function remove(path) {
  const {undo} = await ask('DELETE', `${address('files', path)}?with=caption`);
  toast(`${nameOf(path)} is deleted.`, {undo: async () => {
    await ask('POST', address('undo', String(undo)));
    toast(`${nameOf(path)} is back.`);
    find('screen-title').focus({preventScroll: true});
  }});
}

function editCaption(path) {
  find('caption').value = files.find((file) => file.path === path).caption ?? '';
  openDialog(find('caption-dialog'), nameOf(path), () => ask('PUT', address('captions', path), find('caption').value.trim()));
}

// A date that was typed in another format is left alone, unless it is changed here.
function editDates(path) {
  const fields = [...find('dates-dialog').querySelectorAll('input')];
  const {keys} = shows.find((show) => show.path === path);
  for (const field of fields) field.value = keys[field.name] ?? '';
  const before = fields.map((field) => field.value);
  openDialog(find('dates-dialog'), `When ${nameOf(path)} plays`, async () => {
    const changed = fields.filter((field, index) => field.value !== before[index]);
    await ask('PATCH', address('settings', path), Object.fromEntries(changed.map((field) => [field.name, field.value])));
    await adoptTimezone();
  });
}

function tool(verb, path, content, click, more = {}) {
  return make('button', {class: 'quiet', 'aria-label': `${verb} ${nameOf(path)}`, title: verb, 'data-key': `${verb} ${path}`, click, ...more}, content);
}

function moveTools(path, peers) {
  return peers.length > 1 ? [
    tool('Move up', path, icon('up'), action(() => move(path, -1)), {'aria-disabled': peers[0].path === path}),
    tool('Move down', path, icon('down'), action(() => move(path, 1)), {'aria-disabled': peers.at(-1).path === path}),
  ] : [];
}

const deleteTool = (path) => tool('Delete', path, icon('bin'), action(() => remove(path)), {class: 'quiet last'});

function fileRow(file, peers) {
  const name = nameOf(file.path);
  const plays = file.kind in GROUPS;
  const picture = file.thumbnail && !(file.problem && file.kind === 'picture')
    ? make('img', {src: `${address('thumbnails', file.path)}?version=${file.thumbnail}`, alt: '', loading: 'lazy'})
    : make('div', {class: 'stand-in', 'aria-hidden': 'true'}, file.kind === 'model' ? '3D' : name.split('.').at(-1).slice(0, 4));
  return make('li', {class: 'file'}, picture,
    make('div', {},
      make('p', {class: 'name', dir: 'auto'}, name),
      (file.caption || ROLES[file.kind]) && make('p', {class: 'hint caption', dir: 'auto'}, file.caption || ROLES[file.kind]),
      file.left_out && make('p', {class: 'hint'}, `Not shown, as ${file.left_out}.`),
      file.problem && make('p', {class: 'error'}, file.problem)),
    make('div', {class: 'tools'},
      plays && moveTools(file.path, peers),
      plays && tool('Caption', file.path, 'Caption', () => editCaption(file.path)),
      deleteTool(file.path)));
}

function uploadRows(folder) {
  const own = uploads.filter((job) => job.folder === folder);
  const [sending, ...waiting] = own.filter((job) => !job.failure);
  return [
    ...own.filter((job) => job.failure).map((job) => make('p', {class: 'error'}, `${job.file.name}: ${job.failure}`)),
    ...(sending ? [make('label', {}, `Adding ${sending.file.name}${waiting.length ? `, and ${waiting.length} more` : ''}`,
      make('progress', {max: sending.file.size || 1, value: sending.sent}))] : []),
  ];
}

function showUploads() {
  for (const place of document.querySelectorAll('.uploads')) replaceChildren(place, uploadRows(place.dataset.folder));
}

function showSection(show) {
  const folder = show?.path ?? '';
  const own = filesIn(folder);
  const groups = [0, 1, 2, 3].map((group) => own.filter((file) => groupOf(file) === group));
  const title = folder ? folder.replaceAll('/', ' / ') : 'Pictures';
  const choose = () => {
    find('chooser').dataset.folder = folder;
    find('chooser').click();
  };
  const onDrag = (event) => {
    event.preventDefault();
    section.classList.toggle('drop', event.type === 'dragover');
    if (event.type === 'drop') addFiles(folder, event.dataTransfer.files, showUploads);
  };
  const section = make('section', {class: 'panel', 'aria-label': title, dragover: onDrag, dragleave: onDrag, drop: onDrag},
    make('div', {class: 'heading'}, make('h2', {dir: 'auto'}, title),
      make('button', {class: 'primary', 'aria-label': `Add files to ${title}`, 'data-key': `add ${folder}`, click: choose}, 'Add files')),
    show && make('p', {class: 'hint'}, show.when ? `Plays ${show.when.replace('Mon-Sun 00:00-24:00; ', '')}` : 'Plays every day'),
    show && make('div', {class: 'tools'}, moveTools(folder, showsIn(folderOf(folder))),
      tool('Dates for', folder, 'Dates', () => editDates(folder)), deleteTool(folder)),
    make('div', {class: 'uploads', 'data-folder': folder}, uploadRows(folder)),
    !own.length && make('p', {class: 'hint'}, 'Add photos, a PDF, a 3D model or a zip.'),
    make('ul', {class: 'plain'}, groups.flatMap((group) => group.map((file) => fileRow(file, group)))));
  return section;
}

async function load() {
  [files, shows] = await Promise.all([ask('GET', address('files')), ask('GET', address('shows'))]);
}

// Returns the files.
export async function showShows() {
  await load();
  replaceChildren(find('shows'), [null, ...shows].map(showSection));
  return files;
}

export function setUpShows() {
  // All shows share one file chooser, as a show's section may be rebuilt while the owner is choosing.
  find('chooser').onchange = ({target}) => {
    addFiles(target.dataset.folder, target.files, showUploads);
    target.value = '';
  };
  onSubmit(find('new-show'), async () => {
    const name = find('new-show-name').value.trim().replaceAll('/', '-');
    await ask('PUT', address('shows', name));
    find('new-show').reset();
    await showShows();
    document.querySelector(`[data-key="${CSS.escape(`add ${name}`)}"]`)?.focus();
  });
}
