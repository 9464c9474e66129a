// The browser's storage, which a browser may refuse altogether.

/** @template T @param {(storage: Storage) => T} use @param {'localStorage' | 'sessionStorage'} [kind] */
export function withStorage(use, kind = 'localStorage') {
  try {
    return use(window[kind]);
  } catch {
    return undefined;
  }
}
