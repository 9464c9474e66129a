// What the owner has typed and not yet saved. It outlasts a reload, and a restart of the board.
// A draft's key is a word for its kind, a space, and the path of its file or show.
import {isWithin} from '../board/content.js';
import {withStorage} from './storage.js';

const PREFIX = 'draft ';

/**
 * The base is what the board had when the typing began, so that a later save can tell whose change is whose.
 * @template T @param {string} key @param {T} present
 */
export function draftOf(key, present) {
  /** @type {{base: T, value: T} | null} */
  const kept = withStorage((storage) => JSON.parse(storage.getItem(PREFIX + key) ?? 'null'));
  const draft = {
    base: kept ? kept.base : structuredClone(present),
    value: kept ? kept.value : structuredClone(present),
    isRestored: Boolean(kept),
    isEdited: () => JSON.stringify(draft.value) !== JSON.stringify(draft.base),
    discard: () => withStorage((storage) => storage.removeItem(PREFIX + key)),
    keep() {
      if (draft.isEdited()) withStorage((storage) => storage.setItem(PREFIX + key, JSON.stringify(draft)));
      else draft.discard();
    },
  };
  return draft;
}

/** @returns {{kind: string, path: string, key: string}[]} */
export function allDrafts() {
  const keys = (withStorage(Object.keys) ?? []).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return keys.sort().map((key) => ({kind: key.split(' ')[0], path: key.slice(key.indexOf(' ') + 1), key}));
}

/** Makes the drafts follow a file or a show that has moved. @param {string} from @param {string} to */
export function moveDrafts(from, to) {
  for (const {kind, path, key} of allDrafts().filter((each) => each.kind !== 'name' && isWithin(each.path, from))) {
    withStorage((storage) => {
      storage.setItem(`${PREFIX}${kind} ${to}${path.slice(from.length)}`, storage.getItem(PREFIX + key) ?? '');
      storage.removeItem(PREFIX + key);
    });
  }
}

export const discardAllDrafts = () => withStorage((storage) => storage.clear());
