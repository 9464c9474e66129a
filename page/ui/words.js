// Putting things in the owner's words.
import {Refusal} from '../board/api.js';
import {hint, make} from './dom.js';

// Paths, settings keys, commands, manual pages and byte counts.
const TECHNICAL = /(^|[\s"'(])\/\w|kmspin|systemctl|journalctl|\b(object|scene|display|schedule|content|video|input|light|camera|material)\.[a-z_]+\b(?<!\.\w{3})|\.conf\b|\w\(\d\)|\bbytes?\b| = |\[\w+\]/;

export const count = (/** @type {number} */ number, /** @type {string} */ noun) =>
  `${number.toLocaleString()} ${noun}${number === 1 ? '' : 's'}`;

export const size = (/** @type {number} */ bytes) => (bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`);

/** One file by its name, and several by their number. @param {string[]} names */
export const filesText = (names) => (names.length === 1 ? names[0] : count(names.length, 'file'));

/** @param {string} text */
export function sentence(text) {
  const startsWithName = /^\S+\.\S/.test(text);
  return (startsWithName ? text : text.charAt(0).toUpperCase() + text.slice(1)) + (/[.?!]$/.test(text) ? '' : '.');
}

/** A message from the board, without the clauses that are meant for a technician. It may come out empty. @param {string} text */
export function plain(text) {
  const clauses = text.replace(/\bkmspin(?= (cannot|does|lacks|reads)\b)/g, 'the board').split('; ').filter((clause) => clause && !TECHNICAL.test(clause));
  return clauses.map(sentence).join(' ');
}

/** The plain words, and all of the message behind a button if it says more. @param {string} text */
export function explanation(text) {
  return [plain(text) && hint(plain(text)), TECHNICAL.test(text) && forTechnician(text)];
}

/** @param {string} text */
export const forTechnician = (text) => make('details', {}, make('summary', {}, 'For a technician'), make('p', {class: 'code'}, text));

/** @type {Record<number | string, string>} */
const REFUSALS = {
  0: 'The board did not answer, so this may not have been done.',
  401: 'The board asked for its password again, so this was not done.',
  404: 'That is no longer there. Someone may have renamed, moved or deleted it.',
  500: 'The board could not save that. Its SD card may be faulty.',
  503: 'The screen is not answering at the moment.',
  507: 'The board is full. Delete something, or remove what you no longer need under History.',
  busy: 'The board is trying a new system. That takes about a minute.',
  changed: 'Someone else has just changed this. Look at it again.',
  like_settings: 'A caption cannot look like a line of settings. Write it without "=".',
  name_taken: 'Something else there has that name now. Rename or delete that first.',
  show_gone: 'Its show has been renamed or deleted.',
  not_playing: 'That cannot be shown by itself at the moment.',
};

/** @param {unknown} error */
export function failureText(error) {
  if (!(error instanceof Refusal)) return error instanceof Error ? error.message : String(error);
  return REFUSALS[error.code ?? ''] ?? REFUSALS[error.status] ?? (plain(error.message) || 'The board did not accept that.');
}
