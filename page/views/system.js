// The board's own system, and its updates.
import {address, ask, isRefusal, sendFile} from '../board/api.js';
import {board, refresh} from '../board/store.js';
import {progressBar} from '../sheets/adding.js';
import {restartBoard} from '../sheets/restarting.js';
import {change} from '../ui/changes.js';
import {button, chooseFiles, hint, make} from '../ui/dom.js';
import {confirm} from '../ui/sheet.js';
import {toast} from '../ui/toast.js';
import {failureText, sentence} from '../ui/words.js';

const HEADER_BYTES = 8192;
const CHECKING_WAITS_MS = 600000;

export const checkUpdatesLink = () => change(() => ask('POST', address('updates', 'check')));

/**
 * The header alone is sent first. The board can refuse an update by its header, and otherwise says that it is cut short.
 * @param {File} file @param {boolean} mayBeOlder @returns {Promise<{text: string}>}
 */
async function send(file, mayBeOlder) {
  const url = address('update', '', mayBeOlder ? {older: 'yes'} : {});
  const stopper = new AbortController();
  const bar = progressBar(() => stopper.abort());
  const onProgress = (/** @type {number} */ bytes) => bar.set(bytes < file.size ? 'Sending the update' : 'Checking the update', bytes / (file.size || 1));
  const sendPart = (/** @type {Blob} */ part) => sendFile('PUT', url, part, {onProgress, signal: stopper.signal, waitMs: CHECKING_WAITS_MS});
  onProgress(0);
  try {
    return await sendPart(file.slice(0, HEADER_BYTES)).catch((error) => {
      if (!isRefusal(error, 'cut_short')) throw error;
      return sendPart(file);
    });
  } catch (error) {
    if (stopper.signal.aborted) return {text: 'the update was cancelled'};
    throw error;
  } finally {
    bar.remove();
  }
}

/** @param {File} file */
async function install(file, mayBeOlder = false) {
  try {
    toast(sentence((await send(file, mayBeOlder)).text));
  } catch (error) {
    const why = error instanceof Error && error.message ? sentence(error.message) : failureText(error);
    if (!isRefusal(error, 'older')) {
      toast(`${file.name} was not installed. ${why}`, {stays: true, remedy: isRefusal(error, 0, 'busy') ? {label: 'Try again', run: () => install(file, mayBeOlder)} : undefined});
    } else if (await confirm('Install an older version?', `${why} It may lack later security fixes.`, 'Install it')) {
      await install(file, true);
    }
  }
  await refresh();
}

/** Only a board that was written from an image has a system of its own. @returns {Part | false} */
export function systemPanel() {
  const {system, updates} = board.status ?? {};
  return Boolean(system) && {key: 'system', data: [system, Boolean(updates)], build: () => make('section', {class: 'panel'},
    make('h2', {}, 'Updates'),
    hint(`This board runs version ${system?.version} for ${system?.board}, with Debian's packages of ${system?.packages}.`,
      updates && ' It takes its updates from a link.'),
    system?.update && make('p', {}, system.update.text),
    make('div', {class: 'row fill'},
      system?.update?.state === 'waiting' && button('Restart now', restartBoard, {class: 'primary'}),
      button('Install an update', () => chooseFiles({}, ([file]) => install(file)))))};
}
