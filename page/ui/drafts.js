// What the owner has typed and not yet saved. It outlasts a reload, and a restart of the board.

const PREFIX = 'draft ';

/** A browser may refuse storage altogether. @template T @param {(storage: Storage) => T} use */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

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

export const hasDraft = (/** @type {string} */ key) => Boolean(withStorage((storage) => storage.getItem(PREFIX + key)));

export const discardAllDrafts = () => withStorage((storage) => storage.clear());
