// Making a show, and giving it another name.
import {address, ask} from '../board/api.js';
import {folderOf, join, nameOf, settingFor, titleOf} from '../board/content.js';
import {board} from '../board/store.js';
import {run} from '../ui/changes.js';
import {hint, make, withValue} from '../ui/dom.js';
import {draftOf} from '../ui/drafts.js';
import {labelled, openForm} from '../ui/sheet.js';
import {followRename} from './adding.js';
import {move, showLink} from './arranging.js';
import {keepUpright} from './turning.js';

/** A show is a folder, and a backup of it has to unpack on any computer. @param {string} name @param {string} folder @param {string} own */
function pathFor(name, folder, own) {
  const path = join(folder, name.trim());
  if (!name.trim()) throw new Error('Give the show a name.');
  if (/[/\\:*?"<>|]|^\./.test(name.trim())) throw new Error('A name cannot start with a dot, or have any of / \\ : * ? " < > |');
  if (path.toLowerCase() === titleOf('').toLowerCase() ||
    [...board.shows, ...board.files].some((each) => each.path !== own && each.path.toLowerCase() === path.toLowerCase())) {
    throw new Error(`There is already a show named ${name.trim()}.`);
  }
  return path;
}

/** @param {string} [own] The show to rename. With none, this makes a new show. */
export function openNaming(own) {
  const draft = draftOf(`name ${own ?? ''}`, nameOf(own ?? ''));
  const field = make('input', {value: draft.value, required: true, maxlength: 60, dir: 'auto', autocomplete: 'off',
    placeholder: 'Breakfast menu', input: withValue((name) => (draft.value = name))});
  async function save() {
    const path = pathFor(field.value, folderOf(own ?? ''), own ?? '');
    await run(async () => {
      await (own ? move(own, path) : ask('PUT', address('shows', path)));
      if (own) followRename(own, path);
      else if (settingFor('', 'object.up')) await keepUpright(path, 'auto');
    });
    if (own) location.replace(showLink(path));
    else location.hash = showLink(path);
  }
  openForm({title: own ? 'Rename the show' : 'New show', verb: own ? 'Rename' : 'Make the show', save, draft},
    labelled('Name', field), !own && hint('Shows play one after another. Each can have its own days, hours and look.'));
  field.select();
}
