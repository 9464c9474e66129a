// Putting things in the trash, and bringing them back without a surprise on the screen.
import {address, allowDone, ask, isRefusal} from '../board/api.js';
import {folderOf, freeName, join, nameOf, titleOf} from '../board/content.js';
import {change} from '../ui/changes.js';
import {make} from '../ui/dom.js';
import {confirm, question} from '../ui/sheet.js';
import {toast} from '../ui/toast.js';

/** @param {string[]} paths @param {number[]} numbers Gets the number of each entry in the trash. */
export async function moveToTrash(paths, numbers) {
  for (const path of paths) {
    const reply = await ask('DELETE', address('files', path, {with: 'caption'})).catch(allowDone);
    if (reply) numbers.push(reply.undo);
  }
}

/** @param {number} id @param {Record<string, string>} [options] */
export const undo = (id, options) => ask('POST', address('undo', String(id), options));

/** Another phone may have changed the content since the page last read it. @returns {Promise<Set<string>>} */
async function readPaths() {
  const lists = await Promise.all([ask('GET', address('files', '', {wait: 'no'})), ask('GET', address('shows'))]);
  return new Set(lists.flat().map(({path}) => path));
}

/** @param {Set<string>} paths @param {string} folder @param {string} name */
const freePath = (paths, folder, name) => join(folder, freeName(name, (each) => paths.has(join(folder, each))));

/** @param {TrashEntry} entry @returns {Promise<Record<string, string> | undefined>} The options for the undo, unless the owner declines. */
async function askFirst({path, action, folder}) {
  const name = nameOf(path);
  const paths = await readPaths();
  const isTaken = paths.has(path);
  if (action === 'replaced') {
    const warning = `The file that replaced ${name} has since been moved or deleted. If it is in another show, both will play.`;
    return isTaken || /\.txt$/i.test(name) || (await confirm('Bring it back anyway?', warning, 'Bring it back')) ? {} : undefined;
  }
  if (!isTaken) return {};
  const to = freePath(paths, folderOf(path), name);
  const text = `There is another ${folder ? 'show' : 'file'} named ${name} now. If you keep both, this one is named ${nameOf(to)}.`;
  const answer = await question('That name is taken', make('p', {dir: 'auto'}, text), folder ? ['Cancel', 'Keep both'] : ['Cancel', 'Replace', 'Keep both']);
  if (answer === 'Replace') await moveToTrash([path], []);
  return {'Replace': {}, 'Keep both': {to}}[answer];
}

/** @param {TrashEntry} entry @param {unknown} error @returns {Promise<Record<string, string> | undefined>} The options for another try. */
async function askAfter({path}, error) {
  if (isRefusal(error, 'no_last_day')) {
    const warning = 'It was in a show with a last day. That show has no last day now, so it would play for ever.';
    return (await confirm('Bring it back anyway?', warning, 'Bring it back')) ? {dates: 'any'} : undefined;
  }
  if (!isRefusal(error, 'show_gone')) throw error;
  const warning = `${titleOf(folderOf(path))} has gone, with its days and hours. You can first bring that show back, or restore the version that has it. ` +
    `In ${titleOf('')}, ${nameOf(path)} would play whenever the screen is on.`;
  return (await confirm('Its show has gone', warning, `Put it in ${titleOf('')}`)) ? {to: freePath(await readPaths(), '', nameOf(path))} : undefined;
}

/** @param {TrashEntry} entry @returns {Promise<Record<string, string> | undefined>} The options that were used, unless the owner has declined. */
async function bringBackOne(entry) {
  const options = await askFirst(entry);
  if (!options) return undefined;
  try {
    await undo(entry.id, options);
    return options;
  } catch (error) {
    const others = await askAfter(entry, error);
    if (others) await undo(entry.id, others);
    return others;
  }
}

/** @param {number[]} numbers Of entries in the trash, oldest first. @param {string} words What to say afterwards. */
export function bringBack(numbers, words) {
  return change(async () => {
    /** @type {TrashEntry[]} */
    const entries = (await ask('GET', address('trash'))).filter((/** @type {TrashEntry} */ {id}) => numbers.includes(id));
    let more = '';
    for (const entry of entries) {
      const options = await bringBackOne(entry);
      if (!options) return;
      if (options.to && nameOf(options.to) !== nameOf(entry.path)) more += ` It is now named ${nameOf(options.to)}.`;
    }
    toast(entries.length ? words + more : 'That has been brought back already, or is no longer kept.');
  });
}
