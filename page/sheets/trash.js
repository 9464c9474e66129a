// Putting things in the trash, and bringing them back without a surprise on the screen.
import {address, allowDone, ask, isRefusal} from '../board/api.js';
import {GROUPS, folderOf, freeName, join, nameOf, roleOfName, stemOf, titleOf} from '../board/content.js';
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

/** Another phone may have changed the content since the page last read it. @returns {Promise<{path: string, kind?: string}[]>} */
export async function readContent() {
  return (await Promise.all([ask('GET', address('files', '', {wait: 'no'})), ask('GET', address('shows'))])).flat();
}

/** @param {{path: string}[]} content @param {string} folder @param {string} name */
const freePath = (content, folder, name) => join(folder, freeName(name, (each) => content.some(({path}) => path === join(folder, each))));

/** A file of another type that has replaced this file has the same name but for its ending. @param {string} name @param {{path: string, kind?: string}} other */
function isRival(name, {path, kind = ''}) {
  if (name === nameOf(path)) return true;
  if (roleOfName(name)) return roleOfName(name) === roleOfName(nameOf(path));
  return GROUPS.flat().includes(kind) && stemOf(name).toLowerCase() === stemOf(nameOf(path)).toLowerCase();
}

/** A caption belongs to the file whose name it has. @param {string} name @param {{path: string, kind?: string}[]} beside */
function checkCaption(name, beside) {
  const own = stemOf(name).toLowerCase();
  const isOwner = (/** @type {string} */ other) => other !== name && [other, stemOf(other)].some((each) => each.toLowerCase() === own);
  if (!/^(caption|kmspin.*)$/.test(own) && !beside.some(({path}) => isOwner(nameOf(path)))) {
    throw new Error(`${stemOf(name)} has been moved or deleted. Put it back first, and then bring back its caption.`);
  }
}

/** @param {TrashEntry} entry @returns {Promise<Record<string, string> | undefined>} The options for the undo, unless the owner declines. */
async function askFirst({path, action, folder}) {
  const name = nameOf(path);
  const content = await readContent();
  const beside = content.filter((each) => folderOf(each.path) === folderOf(path));
  const isText = !folder && /\.txt$/i.test(name);
  const rivals = beside.filter((each) => (folder || isText ? each.path === path : isRival(name, each))).map((each) => each.path);
  if (action === 'replaced' && isText) checkCaption(name, beside);
  if (action === 'replaced' && (isText || rivals.includes(path))) return {};
  if (!rivals.length) {
    const warning = `The file that replaced ${name} has since been moved or deleted. If it is in another show, both will play.`;
    return action !== 'replaced' || (await confirm('Bring it back anyway?', warning, 'Bring it back')) ? {} : undefined;
  }
  const to = freePath(content, folderOf(path), name);
  const role = !folder && roleOfName(name);
  const text = role ? `${titleOf(folderOf(path))} has another ${role} now, and can have only one.`
    : to === path ? `${titleOf(folderOf(path))} has ${nameOf(rivals[0])} now. If you keep both, both will play.`
      : `There is another ${folder ? 'show' : 'file'} named ${name} now. If you keep both, this one is named ${nameOf(to)}.`;
  const answer = await question(role ? `Replace the ${role}?` : 'That name is taken', make('p', {dir: 'auto'}, text),
    ['Cancel', ...(folder ? [] : ['Replace']), ...(role ? [] : ['Keep both'])]);
  if (answer === 'Replace') await moveToTrash(role || to === path ? rivals : [path], []);
  /** @type {Record<string, string>} */
  const apart = to === path ? {} : {to};
  return {'Replace': {}, 'Keep both': apart}[answer];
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
  return (await confirm('Its show has gone', warning, `Put it in ${titleOf('')}`)) ? {to: freePath(await readContent(), '', nameOf(path))} : undefined;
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
