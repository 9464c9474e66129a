// Running the owner's changes: one after another, with a sign of life, and with a remedy if one fails.
import {isRefusal} from '../board/api.js';
import {assume, hold, refresh} from '../board/store.js';
import {find} from './dom.js';
import {toast} from './toast.js';
import {failureText} from './words.js';

export const FREE_SPACE = {label: 'Free some space', run: () => (location.hash = '#/history')};

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waitingCount = 0;

/**
 * The result settles once the page has read the board again.
 * @template T @param {() => Promise<T>} work @param {() => void} [edit] Makes the change on the page at once.
 */
export async function run(work, edit) {
  waitingCount++;
  find('working').hidden = false;
  try {
    return await hold(() => {
      if (edit) assume(edit);
      const result = queue.then(work);
      queue = result.catch(() => {});
      return result;
    });
  } finally {
    if (!--waitingCount) await refresh();
    find('working').hidden = !waitingCount;
  }
}

/** @param {unknown} error @param {() => unknown} again */
export function reportFailure(error, again) {
  const remedy = isRefusal(error, 0, 401, 503) ? {label: 'Try again', run: again}
    : isRefusal(error, 507) ? FREE_SPACE : undefined;
  toast(failureText(error), {remedy, stays: true});
}

/**
 * Like run(), but it reports a failure itself. The work must do no harm if it is run twice.
 * @param {() => Promise<unknown>} work @param {() => void} [edit] @returns {Promise<boolean>} Whether it was done.
 */
export function change(work, edit) {
  return run(work, edit).then(() => true, (error) => {
    reportFailure(error, () => change(work));
    return false;
  });
}
