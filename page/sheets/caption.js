// The field for a caption, which keeps what is typed until it has been saved.
import {fileAt, showAt} from '../board/content.js';
import {saveCaption} from '../board/merging.js';
import {run} from '../ui/changes.js';
import {button, hint, make, whileBusy} from '../ui/dom.js';
import {draftOf} from '../ui/drafts.js';
import {askWhoseStays, labelled} from '../ui/sheet.js';
import {announce} from '../ui/toast.js';
import {failureText} from '../ui/words.js';

const CHARACTERS_MAX = 2047;

/** @param {string} path Of a file or a show. @param {string} label */
export function captionEditor(path, label) {
  const saved = () => (fileAt(path) ?? showAt(path))?.caption ?? '';
  let draft = draftOf(`caption ${path}`, saved());
  const field = make('textarea', {rows: 3, dir: 'auto', maxlength: CHARACTERS_MAX, input() {
    draft.value = field.value;
    draft.keep();
    update();
  }});
  const error = make('p', {class: 'error', role: 'alert'});
  const submit = make('button', {class: 'primary'}, 'Save the caption');
  const actions = make('div', {class: 'row end'}, button('Discard', startAgain), submit);

  /** An untouched field follows the board. */
  function update() {
    if (!draft.isEdited()) draft = draftOf(`caption ${path}`, saved());
    if (field.value !== draft.value) field.value = draft.value;
    actions.hidden = !draft.isEdited();
  }

  function startAgain() {
    draft.value = draft.base;
    draft.keep();
    error.textContent = '';
    if (actions.contains(document.activeElement)) form.focus();
    update();
  }

  async function save() {
    const typed = draft.value;
    try {
      await run(() => saveCaption(path, draft.base, typed.trim(), (_, theirs) => askWhoseStays([theirs.caption || 'No caption'])));
    } catch (failure) {
      error.textContent = failureText(failure);
      return;
    }
    announce('The caption is saved.');
    // The owner may have typed on meanwhile.
    if (draft.value === typed) return startAgain();
    draft.base = saved();
    draft.keep();
  }

  const form = make('form', {tabindex: -1, submit(/** @type {Event} */ event) {
    event.preventDefault();
    whileBusy(submit, save);
  }}, labelled(label, field), hint('With several lines, the first is a title.'), error, actions);
  update();
  return {element: form, update};
}
