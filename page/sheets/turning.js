// Standing a model upright.
import {address, ask} from '../board/api.js';
import {folderOf, isWithin, nameOf, settingFor, showAt} from '../board/content.js';
import {board} from '../board/store.js';
import {change} from '../ui/changes.js';
import {confirm} from '../ui/sheet.js';
import {filesText} from '../ui/words.js';

// The model's axis that points up, with the likeliest first.
const AXES = ['y', 'z', '-z', '-y', 'x', '-x'];

/** @type {Set<string>} The models for which the owner has accepted that others turn too. */
const accepted = new Set();

/** Which way is up is a setting of a show, and so applies to its other models too. @param {string} path */
function othersTurnedWith(path) {
  const folder = folderOf(path);
  /** @param {string} each @returns {boolean} */
  const hasOwn = (each) => each !== folder && (Boolean(showAt(each)?.keys['object.up']) || hasOwn(folderOf(each)));
  return board.files.filter((file) => file.kind === 'model' && file.path !== path && isWithin(file.path, folder) && !hasOwn(folderOf(file.path)));
}

/** Puts the next of the model's six sides on top. @param {string} path */
export async function turnModel(path) {
  const others = othersTurnedWith(path).map((file) => nameOf(file.path));
  const warning = `This also turns ${filesText(others)}. To turn only ${nameOf(path)}, first move it to a show of its own.`;
  if (others.length && !accepted.has(path) && !(await confirm('Turn the other models too?', warning, 'Turn them all'))) return;
  accepted.add(path);
  const set = settingFor(folderOf(path), 'object.up').toLowerCase();
  const usual = /\.(stl|3mf)$/i.test(path) ? 'z' : 'y';
  const body = {'object.up': AXES[(AXES.indexOf(AXES.includes(set) ? set : usual) + 1) % AXES.length]};
  await change(() => ask('PATCH', address('settings', folderOf(path)), {body}));
}
