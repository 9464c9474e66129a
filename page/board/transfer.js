// Getting one file to the board, over a connection that may come and go.
import {Refusal, address, ask, isRefusal, sendFile} from './api.js';

const RETRY_AFTER_MS = 2000;
// The board cuts off a large file that it has refused, which looks like a lost connection.
const FRUITLESS_TRIES_MAX = 3;

/**
 * @typedef {object} Transfer
 * @property {string} path
 * @property {File} file
 * @property {boolean} replaces
 * @property {AbortSignal} signal
 * @property {(bytes: number, isWaiting: boolean) => void} onProgress
 */

/** @param {string} token @param {AbortSignal} signal @returns {Promise<{bytes: number, done: boolean}>} */
async function awaitBoard(token, signal) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, signal.aborted ? 0 : RETRY_AFTER_MS));
    try {
      return await ask(signal.aborted ? 'DELETE' : 'GET', address('uploads', token), {waitMs: 10000});
    } catch (error) {
      if (signal.aborted || !isRefusal(error, 0, 401, 503)) throw error;
    }
  }
}

/**
 * It never makes a folder, which would bring a deleted show back without its dates.
 * @param {Transfer} job @returns {Promise<{undo?: number}>}
 */
export async function transfer({path, file, replaces, signal, onProgress}) {
  const token = crypto.randomUUID();
  const headers = replaces ? undefined : {'If-None-Match': '*'};
  for (let offset = 0, fruitless = 0; fruitless < FRUITLESS_TRIES_MAX;) {
    const start = offset;
    const url = address('files', path, {folder: 'existing', upload: token, offset});
    try {
      return await sendFile('PUT', url, file.slice(offset), {signal, headers, onProgress: (bytes) => onProgress(start + bytes, false)});
    } catch (error) {
      if (!isRefusal(error, 0, 401, 503, 'offset')) throw error;
    }
    onProgress(offset, !signal.aborted);
    const askedAt = Date.now();
    const {bytes, done} = await awaitBoard(token, signal);
    if (done) return {};
    signal.throwIfAborted();
    fruitless = bytes === offset && Date.now() - askedAt < 2 * RETRY_AFTER_MS ? fruitless + 1 : 0;
    offset = bytes;
  }
  throw new Refusal(400, {code: 'turned_away', error: 'the board keeps turning it away, or this phone can no longer read it'});
}
