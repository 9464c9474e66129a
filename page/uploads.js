// Adding files, one after another, with their progress.
import {address, ask, upload} from './api.js';
import {size, toast} from './dom.js';

// Each upload is {folder, file, sent, failure}. A failed upload stays until the next files are chosen.
export let uploads = [];
let isSending = false;

// Phones call every photo image.jpg.
function numbered(name, number) {
  return number < 2 ? name : name.replace(/(\.[^.]*)?$/, (ending) => ` ${number}${ending}`);
}

async function send(job, onProgress) {
  const storage = await ask('GET', address('storage'));
  if (job.file.size > storage.file_max_bytes) throw new Error(`A file may have at most ${size(storage.file_max_bytes)}.`);
  if (job.file.size > storage.free_bytes) {
    throw new Error(`There is not enough space for it: ${size(storage.free_bytes)} are free. Delete something, or remove an earlier version under History.`);
  }
  for (let number = 1; ; number++) {
    const path = [job.folder, numbered(job.file.name, number)].filter(Boolean).join('/');
    const isFree = await ask('HEAD', address('files', path)).then(() => false, () => true);
    if (!isFree) continue;
    return upload(path, job.file, (bytes) => {
      job.sent = bytes;
      onProgress();
    });
  }
}

export async function addFiles(folder, files, onProgress) {
  uploads = [...uploads.filter((job) => !job.failure), ...[...files].map((file) => ({folder, file, sent: 0}))];
  onProgress();
  if (isSending) return;
  isSending = true;
  let added = 0;
  for (let job; (job = uploads.find((each) => !each.failure));) {
    try {
      await send(job, onProgress);
      uploads = uploads.filter((each) => each !== job);
      added++;
    } catch (error) {
      job.failure = error.message;
    }
    onProgress();
  }
  isSending = false;
  const failed = uploads.length ? ` ${uploads.length} could not be added.` : '';
  toast(`${added} ${added === 1 ? 'file' : 'files'} added.${failed}`, {stays: Boolean(failed)});
  document.dispatchEvent(new Event('changed'));
}

addEventListener('beforeunload', (event) => isSending && event.preventDefault());
