// Reminders of what the owner has typed and not saved.
import {fileAt, nameOf, showAt, titleOf} from '../board/content.js';
import {board, tell} from '../board/store.js';
import {openBrand} from '../sheets/brand.js';
import {openLook, openScreenSettings, openTimezone} from '../sheets/look.js';
import {openSchedule} from '../sheets/schedule.js';
import {openViewer} from '../sheets/viewer.js';
import {allDrafts, draftOf, moveDrafts} from '../ui/drafts.js';

/** @type {Record<string, {what: (path: string) => string, open: (path: string) => unknown} | undefined>} */
const KINDS = {
  caption: {what: (path) => `caption for ${titleOf(path)}`, open: (path) => (fileAt(path) ? openViewer(path) : openBrand(path))},
  schedule: {what: (path) => `change to ${path ? `the times of ${titleOf(path)}` : 'the opening hours'}`, open: openSchedule},
  look: {what: (path) => `change to the look of ${path ? titleOf(path) : 'all shows'}`, open: openLook},
  screen: {what: () => 'change to the screen\'s settings', open: openScreenSettings},
  zone: {what: () => 'change to the time zone', open: openTimezone},
};

/** Another phone has moved, renamed or deleted what the draft is for. @param {string} what @param {ReturnType<typeof allDrafts>[0]} stray */
function aboutStray(what, {kind, path, key}) {
  const draft = draftOf(key, '');
  const namesakes = kind === 'caption' ? board.files.filter((file) => nameOf(file.path) === nameOf(path)) : [];
  const [text, typed] = [`Your ${what} is not saved, and ${titleOf(path)} has been moved, renamed or deleted.`, kind === 'caption' ? ` You typed: “${draft.value}”` : ''];
  const follow = () => {
    moveDrafts(path, namesakes[0].path);
    openViewer(namesakes[0].path);
  };
  const discard = () => {
    draft.discard();
    tell();
  };
  return {text: text + typed, remedy: namesakes.length === 1 ? {label: 'Look at it', run: follow} : {label: 'Discard', run: discard}};
}

/** @returns {{text: string, remedy: Remedy}[]} */
export function unsavedChanges() {
  return allDrafts().flatMap((draft) => {
    const {path} = draft;
    const kind = KINDS[draft.kind];
    if (!kind) return [];
    if (!fileAt(path) && !showAt(path)) return aboutStray(kind.what(path), draft);
    return {text: `Your ${kind.what(path)} is not saved yet.`, remedy: {label: 'Look at it', run: () => kind.open(path)}};
  });
}
