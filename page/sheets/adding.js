// Adding files: asking about names that are taken, and the queue with its progress.
import {address, ask, isRefusal} from '../board/api.js';
import {fileAt, filesIn, freeName, isWithin, join, nameOf} from '../board/content.js';
import {refresh, refreshContent} from '../board/store.js';
import {transfer} from '../board/transfer.js';
import {button, find, make} from '../ui/dom.js';
import {withStorage} from '../ui/storage.js';
import {hideToast, toast} from '../ui/toast.js';
import {failureText, filesText, size} from '../ui/words.js';
import {reportOutcome} from './outcome.js';
import {askAboutName, batchOf} from './taken.js';
import {moveToTrash} from './trash.js';

const CHECKS_AWAITED_MS = 60000;
const UNSENT = 'unsent files';

/** @typedef {import('./taken.js').Batch} Batch */

/**
 * @typedef {object} Job
 * @property {File} file
 * @property {string} folder
 * @property {string} name
 * @property {string[]} replaced The names of the files in its folder that it takes the place of.
 * @property {() => Promise<unknown>} [onArrival] Runs once the file has arrived, before any file of another name gives way to it.
 * @property {number[]} [undos] The trash entries of the files that it has replaced.
 * @property {string} [failure]
 * @property {boolean} [isHopeless] Another try would fail in the same way.
 * @property {boolean} [isDone]
 */

/** @type {Job[]} All the jobs since the queue was last empty. */
let jobs = [];
let stopper = new AbortController();

/** A bar at the bottom of the page. It also serves the restoring of a backup. @param {() => void} cancel */
export function progressBar(cancel) {
  const text = make('span');
  const bar = make('progress');
  const element = make('div', {class: 'progress'}, make('label', {}, text, bar), button('Cancel', cancel));
  hideToast();
  find('uploads').append(element);
  find('uploads').hidden = false;
  return {
    /** @param {string} words @param {number} share */
    set(words, share) {
      text.textContent = words;
      bar.value = share;
    },
    remove() {
      element.remove();
      find('uploads').hidden = !find('uploads').children.length;
    },
  };
}

/** @param {string} folder @param {string} name */
function isTaken(folder, name) {
  const names = [...filesIn(folder).map(({path}) => nameOf(path)), ...jobs.filter((job) => job.folder === folder).map((job) => job.name)];
  return names.some((each) => each.toLowerCase() === name.toLowerCase());
}

/** Settles what becomes of a job whose name may be taken. @param {Job} job @param {Batch} batch @returns {Promise<boolean>} Whether to send it. */
async function settleName(job, batch) {
  const settled = await askAboutName(job.folder, job.name, batch, (name) => isTaken(job.folder, name));
  Object.assign(job, settled);
  return Boolean(settled);
}

/** @param {Job} job @param {(bytes: number, isWaiting: boolean) => void} onProgress */
async function send(job, onProgress) {
  const {file_max_bytes: most = Infinity, free_bytes: free = Infinity} = await ask('GET', address('storage'), {waitMs: 3000}).catch(() => ({}));
  if (job.file.size > most) throw new Error(`A file may have at most ${size(most)}.`);
  if (job.file.size > free) throw new Error(`The board is ${free < 1e6 ? 'full' : `nearly full, with ${size(free)} free`}. Delete something, or remove what you no longer need under History.`);
  const {undo} = await transfer({path: join(job.folder, job.name), file: job.file, replaces: job.replaced.includes(job.name), signal: stopper.signal, onProgress});
  job.isDone = true;
  job.undos = undo ? [undo] : [];
  await job.onArrival?.();
  await moveToTrash(job.replaced.filter((name) => name !== job.name).map((name) => join(job.folder, name)), job.undos);
}

/** @param {Job} job @param {(bytes: number, isWaiting: boolean) => void} onProgress */
async function attempt(job, onProgress) {
  const {folder} = job;
  try {
    await send(job, onProgress);
  } catch (error) {
    // A file whose show has been renamed here is simply sent again.
    if (stopper.signal.aborted || job.folder !== folder) return;
    if (!isRefusal(error, 'name_taken')) {
      job.isHopeless = isRefusal(error, 400) && !isRefusal(error, 'turned_away');
      job.failure = failureText(error);
      return;
    }
    // Another phone has taken the name meanwhile.
    await refresh();
    if (!(await settleName(job, batchOf(job.folder, [])))) jobs = jobs.filter((each) => each !== job);
  }
}

const nextJob = () => (stopper.signal.aborted ? undefined : jobs.find((job) => !job.isDone && !job.failure));

/** The board tries each file, so that the owner hears at once if one cannot be shown. @param {() => boolean} isOver */
async function awaitChecks(isOver) {
  for (const until = Date.now() + CHECKS_AWAITED_MS; Date.now() < until && !nextJob();) {
    const isRead = await refreshContent().then(() => true, () => false);
    if (!isRead || isOver() || !jobs.some((job) => job.isDone && fileAt(join(job.folder, job.name))?.checking)) return;
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
}

async function work() {
  stopper = new AbortController();
  const bar = progressBar(() => stopper.abort());
  const bytesOf = (/** @type {Job[]} */ some) => some.reduce((sum, job) => sum + job.file.size + 1, 0);
  for (let job; (job = nextJob());) {
    const own = job;
    const onProgress = (/** @type {number} */ bytes, /** @type {boolean} */ isWaiting) => {
      const before = jobs.slice(0, jobs.indexOf(own));
      const words = jobs.length > 1 ? `Adding file ${before.length + 1} of ${jobs.length}` : `Adding ${own.name}`;
      bar.set(isWaiting ? `${words}: waiting for the board` : words, (bytesOf(before) + bytes) / bytesOf(jobs));
    };
    onProgress(0, false);
    await attempt(job, onProgress);
    noteUnsent();
    if (nextJob()) continue;
    bar.set('Checking what has arrived', 1);
    await awaitChecks(() => stopper.signal.aborted);
  }
  bar.remove();
  const batch = jobs.splice(0);
  noteUnsent();
  await reportOutcome(batch, enqueue);
}

/** @param {Job[]} more */
export function enqueue(more) {
  const isIdle = !jobs.length;
  jobs.push(...more);
  noteUnsent();
  if (isIdle && jobs.length) work();
}

/** @param {string} folder @param {File[]} files */
export async function addFiles(folder, files) {
  const batch = batchOf(folder, files.map(({name}) => name));
  /** @type {Job[]} */
  const ready = [];
  for (const file of files) {
    /** @type {Job} */
    const job = {file, folder, name: file.name, replaced: []};
    if (!(await settleName(job, batch))) continue;
    const isReady = (/** @type {string} */ name) => ready.some((each) => each.name.toLowerCase() === name.toLowerCase());
    if (isReady(job.name)) Object.assign(job, {replaced: [], name: freeName(file.name, (name) => isReady(name) || isTaken(folder, name))});
    ready.push(job);
  }
  enqueue(ready);
}

/** Files that are still on their way go to the show's new name. @param {string} from @param {string} to */
export function followRename(from, to) {
  for (const job of jobs) if (isWithin(job.folder, from)) job.folder = to + job.folder.slice(from.length);
}

function noteUnsent() {
  const names = jobs.filter((job) => !job.isDone && !job.failure).map((job) => job.file.name);
  withStorage((storage) => storage.setItem(UNSENT, JSON.stringify(names)), 'sessionStorage');
}

/** A phone may reload the page with no warning, and the page then cannot read the files again. */
export function reportUnsent() {
  const names = JSON.parse(withStorage((storage) => storage.getItem(UNSENT), 'sessionStorage') ?? '[]');
  noteUnsent();
  if (names.length) toast(`The page was reloaded before ${filesText(names)} had arrived. Add ${names.length > 1 ? 'them' : 'it'} again.`, {stays: true});
}

addEventListener('beforeunload', (event) => nextJob() && event.preventDefault());
