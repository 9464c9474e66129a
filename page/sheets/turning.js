// Standing a model upright.
import {address, ask} from '../board/api.js';
import {folderOf, isWithin, nameOf, settingFor, showsIn} from '../board/content.js';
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
  const inner = showsIn(folderOf(path));
  return board.files.filter((file) => file.kind === 'model' && file.path !== path && isWithin(file.path, folderOf(path)) &&
    !inner.some((show) => isWithin(file.path, show.path)));
}

/** A show with no axis of its own would take the axis of the show that it lies in. @param {string} show @param {string} axis */
export const keepUpright = (show, axis) => ask('PATCH', address('settings', show), {body: {'object.up': axis}});

/** Puts the next of the model's six sides on top. @param {string} path */
export async function turnModel(path) {
  const others = othersTurnedWith(path).map((file) => nameOf(file.path));
  const warning = `This also turns ${filesText(others)}. To turn only ${nameOf(path)}, first move it to a show of its own.`;
  if (others.length && !accepted.has(path) && !(await confirm('Turn the other models too?', warning, 'Turn them all'))) return;
  accepted.add(path);
  const set = settingFor(folderOf(path), 'object.up').toLowerCase();
  const usual = /\.(stl|3mf)$/i.test(path) ? 'z' : 'y';
  const inner = showsIn(folderOf(path)).filter(({keys}) => !keys['object.up']);
  await change(async () => {
    for (const show of inner) await keepUpright(show.path, set || 'auto');
    await keepUpright(folderOf(path), AXES[(AXES.indexOf(AXES.includes(set) ? set : usual) + 1) % AXES.length]);
  });
}
