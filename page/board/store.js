// What the page knows about the board, kept fresh.
import {address, ask, isRefusal} from './api.js';

const STATUS_EVERY_MS = 1500;
const STATUS_WAITS_MS = 6000;
const CONTENT_EVERY_MS = 5000;

export const board = {
  /** @type {Status | null} */
  status: null,
  /** The board answers, and its player does not. */
  isPlayerDown: false,
  isLinkLost: false,
  /** @type {BoardFile[]} */
  files: [],
  /** @type {Show[]} The first is the content folder itself. There is none until the board has answered. */
  shows: [],
  /** @type {Week | null} */
  week: null,
  /** @type {Space | null} */
  space: null,
  /** Goes up whenever the files or the shows change. */
  revision: 0,
};

/** @type {Set<() => void>} */
const listeners = new Set();
let heldCount = 0;
let generation = 0;
let lastContent = '';

/** @param {() => void} listener @returns {() => void} Stops the listening. */
export function listen(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function tell() {
  for (const listener of listeners) listener();
}

/** Shows a change before the board has made it. Call it inside hold(). @param {() => void} edit */
export function assume(edit) {
  edit();
  lastContent = '';
  board.revision++;
  tell();
}

/**
 * While a change is under way, answers from the board may be from before it, and would undo it on the page.
 * @template T @param {() => Promise<T>} work
 */
export async function hold(work) {
  heldCount++;
  generation++;
  try {
    return await work();
  } finally {
    heldCount--;
    generation++;
  }
}

export async function refreshStatus() {
  const started = generation;
  const status = await ask('GET', address('status'), {waitMs: STATUS_WAITS_MS}).catch((error) => error);
  board.isLinkLost = isRefusal(status, 0);
  board.isPlayerDown = isRefusal(status, 503);
  if (status instanceof Error) board.status = null;
  else if (!board.status || (started === generation && !heldCount)) board.status = status;
  tell();
}

export async function refreshContent() {
  const started = generation;
  const [files, shows, week, space] = await Promise.all([
    ask('GET', address('files', '', {wait: 'no'})), ask('GET', address('shows', '', {top: 'yes'})),
    ask('GET', address('week')), ask('GET', address('storage'))]);
  if (started !== generation || heldCount) return;
  const content = JSON.stringify([files, shows]);
  Object.assign(board, {week, space}, content !== lastContent && {files, shows, revision: board.revision + 1});
  lastContent = content;
  tell();
}

/** Whoever reads the board next reports any failure. */
export function refresh() {
  return Promise.allSettled([refreshStatus(), refreshContent()]);
}

/** @param {() => boolean} isWanted */
export function keepFresh(isWanted) {
  /** @param {() => Promise<void>} look @param {() => number} pauseMs */
  async function repeat(look, pauseMs) {
    for (;;) {
      if (!document.hidden && isWanted()) await look().catch(() => {});
      await new Promise((resolve) => setTimeout(resolve, pauseMs()));
    }
  }
  repeat(refreshStatus, () => STATUS_EVERY_MS);
  repeat(refreshContent, () => (board.shows.length ? CONTENT_EVERY_MS : STATUS_EVERY_MS));
  document.addEventListener('visibilitychange', () => document.hidden || !isWanted() || refresh());
}
