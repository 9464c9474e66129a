// Telling the owner what has become of the files that were added.
import {address, allowDone, ask, isRefusal} from '../board/api.js';
import {fileAt, isUnplayable, join} from '../board/content.js';
import {change} from '../ui/changes.js';
import {button, hint, make} from '../ui/dom.js';
import {openSheet} from '../ui/sheet.js';
import {toast} from '../ui/toast.js';
import {count, explanation, filesText} from '../ui/words.js';
import {moveToTrash, undo} from './trash.js';

/** @typedef {import('./adding.js').Job} Job */

const pathOf = (/** @type {Job} */ job) => join(job.folder, job.name);
const namesOf = (/** @type {Job[]} */ jobs) => filesText(jobs.map((job) => job.file.name));

/**
 * Brings back what the jobs have replaced. Their own files go to the trash.
 * @param {Job[]} jobs @param {boolean} areUseless In the trash, such a file would pass for the file whose name it took.
 */
function takeBack(jobs, areUseless) {
  /** @type {number[]} */
  const own = [];
  return change(async () => {
    for (const job of jobs.toReversed()) {
      if (job.undos?.length && !job.replaced.includes(job.name)) await moveToTrash([pathOf(job)], own);
      for (; job.undos?.length; job.undos.pop()) {
        const reply = await undo(job.undos[job.undos.length - 1]);
        if (reply.undo) own.push(reply.undo);
      }
    }
    for (const id of areUseless ? own : []) await ask('DELETE', address('trash', String(id))).catch(allowDone);
  });
}

/** @param {{job: Job, why: Child}[]} troubles @param {() => void} [again] */
function listTroubles(troubles, again) {
  const sheet = openSheet('What went wrong', [
    make('ul', {class: 'plain'}, troubles.map(({job, why}) => make('li', {class: 'line'}, make('div', {}, make('strong', {dir: 'auto'}, job.file.name), why)))),
    again && make('div', {class: 'row end'}, button('Try again', () => {
      sheet.close();
      again();
    }))]);
}

/** Why a file that has arrived cannot be shown, if it cannot. @param {Job} job @returns {Promise<string>} */
async function faultOf(job) {
  const file = job.isDone && fileAt(pathOf(job));
  if (!file) return '';
  if (isUnplayable(file) || file.left_out) return file.problem ?? file.left_out ?? '';
  if (!/\.(frag|glsl)$/i.test(file.path)) return '';
  // The list of files knows of a shader's mistake only once the player has come to it.
  return ask('GET', address('thumbnails', file.path)).then(() => '', (error) => (isRefusal(error, 404) ? 'the shader has a mistake' : ''));
}

/** A file that cannot be shown does not get to replace another. @param {Job[]} batch @param {(jobs: Job[]) => void} enqueue */
export async function reportOutcome(batch, enqueue) {
  const faults = await Promise.all(batch.map(faultOf));
  const idle = batch.flatMap((job, index) => (faults[index] ? [{job, why: explanation(faults[index])}] : []));
  const failed = batch.filter((job) => job.failure);
  const good = batch.filter((job) => job.isDone && !job.failure && !idle.some((each) => each.job === job));
  const unsent = batch.filter((job) => !job.isDone && !job.failure).length;
  const spoilers = idle.map(({job}) => job).filter((job) => job.undos?.length);
  const keepsEarlier = (spoilers.length > 0 && (await takeBack(spoilers, true))) || failed.some((job) => job.replaced.length && !job.isDone);
  const isReplacing = good.length > 0 && good.every((job) => job.replaced.length);
  const words = [
    good.length && (isReplacing ? `Replaced ${filesText(good.map((job) => job.replaced[0]))}.` : `Added ${filesText(good.map((job) => job.name))}.`),
    idle.length && `${namesOf(idle.map(({job}) => job))} cannot be shown.`,
    failed.length && `${namesOf(failed)} could not be added.`,
    keepsEarlier && 'The earlier file still plays.',
    unsent && `Cancelled ${count(unsent, 'file')}.`].filter(Boolean).join(' ');
  const troubles = [...idle, ...failed.map((job) => ({job, why: hint(job.failure)}))];
  const unarrived = failed.filter((job) => !job.isDone && !job.isHopeless);
  const again = unarrived.length ? () => enqueue(unarrived.map((job) => ({...job, failure: undefined}))) : undefined;
  const undoAll = async () => (await takeBack(good, false)) && toast('The earlier file is back.');
  if (troubles.length) toast(words, {remedy: {label: 'See why', run: () => listTroubles(troubles, again)}});
  else if (isReplacing && good.every((job) => job.undos?.length)) toast(words, {remedy: {label: 'Undo', run: undoAll}});
  else if (words) toast(words);
}
