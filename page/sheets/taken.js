// Asking what is to happen when a file comes into a show that has a file of its name or its role.
import {filesIn, filesWithRole, freeName, nameOf, roleOfName, titleOf} from '../board/content.js';
import {make} from '../ui/dom.js';
import {checkbox, question} from '../ui/sheet.js';
import {count} from '../ui/words.js';

/** @typedef {{answer: string, left: number}} Batch The answer for all the files, once there is one, and how many are yet to be asked about. */

/** The names of the files that a file of this name would compete with. @param {string} folder @param {string} name */
function rivalsOf(folder, name) {
  const role = roleOfName(name);
  const rivals = role ? filesWithRole(folder, role) : filesIn(folder).filter(({path}) => nameOf(path).toLowerCase() === name.toLowerCase());
  return rivals.map(({path}) => nameOf(path));
}

/** @param {string} folder @param {string[]} names @returns {Batch} */
export const batchOf = (folder, names) => ({answer: '', left: names.filter((name) => rivalsOf(folder, name).length).length});

/**
 * @param {string} folder @param {string} name @param {Batch} batch @param {(name: string) => boolean} isTaken
 * @returns {Promise<{name: string, replaced: string[]} | undefined>} The file's name there, and the names of the files that it replaces. It is nothing if the file is skipped.
 */
export async function askAboutName(folder, name, batch, isTaken) {
  const rivals = rivalsOf(folder, name);
  const role = roleOfName(name);
  let answer = rivals.length ? batch.answer : 'Keep both';
  if (rivals.length && (role || !answer)) {
    let isForAll = false;
    const more = !role && --batch.left > 0 && checkbox(`Do the same with ${count(batch.left, 'more file')}`, false, (is) => (isForAll = is));
    answer = role
      ? await question(`Replace the ${role}?`, make('p', {}, `${titleOf(folder)} can have only one ${role}.`), ['Skip', 'Replace'])
      : await question('Replace, or keep both?', [make('p', {dir: 'auto'}, `${titleOf(folder)} already has a file named ${rivals[0]}.`), more],
        ['Skip', 'Keep both', 'Replace']);
    if (isForAll) batch.answer = answer;
  }
  if (answer === 'Replace') return {name: rivals.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name, replaced: rivals};
  return answer === 'Keep both' ? {name: role ? name : freeName(name, isTaken), replaced: []} : undefined;
}
