// Questions about the owner's files and shows.
import {address} from './api.js';
import {board} from './store.js';

/** A show plays these groups one after another, each in its own order. */
export const GROUPS = [['picture', 'pdf'], ['model'], ['zip']];

/** The board knows a logo and a backdrop by these names, and a font by its type. */
export const ROLE_NAMES = {logo: 'corner-logo', backdrop: 'backdrop'};

export const nameOf = (/** @type {string} */ path) => path.slice(path.lastIndexOf('/') + 1);
export const folderOf = (/** @type {string} */ path) => path.slice(0, Math.max(path.lastIndexOf('/'), 0));
export const stemOf = (/** @type {string} */ name) => name.replace(/\.[^.]*$/, '');
export const join = (/** @type {string} */ folder, /** @type {string} */ name) => (folder ? `${folder}/${name}` : name);
export const titleOf = (/** @type {string} */ show) => nameOf(show) || 'Main show';
export const isWithin = (/** @type {string} */ path, /** @type {string} */ folder) => !folder || `${path}/`.startsWith(`${folder}/`);

let indexed = -1;
/** @type {Map<string, BoardFile>} */
let byPath = new Map();
/** @type {Map<string, BoardFile[]>} */
const byFolder = new Map();

function index() {
  if (indexed === board.revision) return;
  indexed = board.revision;
  byPath = new Map(board.files.map((file) => [file.path, file]));
  byFolder.clear();
  for (const file of board.files) {
    const folder = folderOf(file.path);
    if (!byFolder.get(folder)?.push(file)) byFolder.set(folder, [file]);
  }
}

/** @param {string} path */
export function fileAt(path) {
  index();
  return byPath.get(path);
}

/** @param {string} folder */
export function filesIn(folder) {
  index();
  return byFolder.get(folder) ?? [];
}

/** The file that is at the path, or the PDF or zip that the path leads into. @param {string} path @returns {BoardFile | undefined} */
export const fileHolding = (path) => (path ? fileAt(path) ?? fileHolding(folderOf(path)) : undefined);

export const showAt = (/** @type {string} */ path) => board.shows.find((show) => show.path === path);

/** A folder that holds only a model's own files is no show. @param {string} path */
function isPartOfModel(path) {
  const inside = board.files.filter((file) => isWithin(file.path, path));
  return inside.length > 0 && !inside.some((file) => file.used_by === undefined && (file.kind !== 'other' || file.problem));
}

export const allShows = () => board.shows.filter(({path}) => !path || !isPartOfModel(path));
export const showsIn = (/** @type {string} */ folder) => allShows().filter(({path}) => path && folderOf(path) === folder);

/** @param {BoardFile} file @returns {number} The index in GROUPS, or -1 if the file does not take a turn on screen. */
export const groupOf = (file) => GROUPS.findIndex((kinds) => kinds.includes(file.kind));

export const playingIn = (/** @type {string} */ folder) => filesIn(folder).filter((file) => groupOf(file) >= 0);

/** The paths that a file or a show can change places with, and its own, in their order. @param {string} path */
export function peersOf(path) {
  const file = fileAt(path);
  const peers = file ? filesIn(folderOf(path)).filter((each) => groupOf(each) === groupOf(file)) : showsIn(folderOf(path));
  return peers.map((each) => each.path);
}

/** What a file of this name is for, if it is not simply shown. @param {string} name */
export function roleOfName(name) {
  if (/\.(ttf|otf)$/i.test(name)) return 'font';
  if (/\.txt$/i.test(name)) return undefined;
  return Object.entries(ROLE_NAMES).find(([, stem]) => stem === stemOf(name).toLowerCase())?.[0];
}

/** The files of a folder that have this role, or would have it if they were the only such file. @param {string} folder @param {string} role */
export const filesWithRole = (folder, role) =>
  filesIn(folder).filter((file) => file.kind === role || roleOfName(nameOf(file.path)) === role);

/** A path as the player gives it, made relative to the content folder. @param {string} path */
export function fromPlayer(path) {
  const top = board.status?.content.path;
  return top && isWithin(path, top) ? path.slice(top.length + 1) : path;
}

export const fileOnScreen = () => (board.status?.state === 'showing' ? fileHolding(fromPlayer(board.status.content.file)) : undefined);

/** @param {BoardFile} file */
export const isUnplayable = (file) => ['unplayable', 'over_limit'].includes(file.problem_code ?? '') && !file.pages;

/** @param {BoardFile} file */
export const thumbnailOf = (file) =>
  file.thumbnail && !isUnplayable(file) && file.kind !== 'font' ? address('thumbnails', file.path, {version: file.thumbnail}) : '';

/** The value of a key that applies to a show, which it may have from a folder above. @param {string} folder @param {string} key @returns {string} */
export const settingFor = (folder, key) => showAt(folder)?.keys[key] || (folder ? settingFor(folderOf(folder), key) : '');

/** Phones call every photo image.jpg. @param {string} name @param {(name: string) => boolean} isTaken */
export function freeName(name, isTaken) {
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${stemOf(name)} ${number}${name.slice(stemOf(name).length)}`;
  return free;
}
