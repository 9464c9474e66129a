// Downloading everything, and restoring it.
import {address, ask, isRefusal, sendFile} from '../board/api.js';
import {board, refresh} from '../board/store.js';
import {progressBar} from '../sheets/adding.js';
import {reportFailure} from '../ui/changes.js';
import {button, chooseFiles, hint, make} from '../ui/dom.js';
import {confirm} from '../ui/sheet.js';
import {toast} from '../ui/toast.js';
import {size} from '../ui/words.js';

/** A link with a download attribute fails behind a certificate warning, so the page goes to the address itself. */
async function download() {
  try {
    await ask('GET', address('storage')); // a refusal would replace the page
    location.assign(address('content.zip'));
    toast('The backup is being downloaded.');
  } catch (error) {
    reportFailure(error, download);
  }
}

/** @param {File} file */
async function restore(file) {
  const stopper = new AbortController();
  const bar = progressBar(() => stopper.abort());
  const onProgress = (/** @type {number} */ bytes) => bar.set(bytes < file.size ? 'Sending the backup' : 'Unpacking the backup', bytes / (file.size || 1));
  onProgress(0);
  try {
    await sendFile('POST', address('restore'), file, {onProgress, signal: stopper.signal});
    toast('The backup is restored. What was showing is kept as an earlier version.');
  } catch (error) {
    if (isRefusal(error, 400)) toast(`${file.name} is not a whole backup from this page. Nothing has changed.`, {stays: true});
    else if (!stopper.signal.aborted) reportFailure(error, () => restore(file));
  }
  bar.remove();
  await refresh();
}

/** @returns {Part} */
export function backupPanel() {
  const free = size(board.space?.free_bytes ?? 0);
  const choose = () => chooseFiles({accept: '.zip,application/zip'}, async ([file]) => {
    const warning = 'Its files and settings take the place of all the present ones, which are kept as an earlier version.';
    if (await confirm(`Restore ${file.name}?`, warning, 'Restore the backup')) await restore(file);
  });
  return {key: 'backup', data: free, build: () => make('section', {class: 'panel'},
    make('h2', {}, 'Backup'),
    hint(`Keep a copy of everything, as reinstalling erases the board. It has ${free} of free space.`),
    make('div', {class: 'row fill'}, button('Download everything', download), button('Restore from a backup', choose)))};
}
