// Saving an edit without undoing what another phone has saved meanwhile.
import {Refusal, address, ask, isRefusal} from './api.js';

/** @typedef {Record<string, string>} Fields An absent field counts as empty. */
/** @typedef {(clashes: string[], theirs: Fields) => Promise<boolean>} Judge Says whether the owner's values win. */

/**
 * Saves the fields that differ between base and mine. The judge is asked if someone else has changed those too.
 * @param {Fields} base @param {Fields} mine @param {Judge} judge
 * @param {() => Promise<{fields: Fields, revision: string}>} read
 * @param {(changes: Fields, theirs: Fields, revision: string) => Promise<unknown>} write
 */
async function merge(base, mine, judge, read, write) {
  const differ = (/** @type {Fields} */ one, /** @type {Fields} */ other, /** @type {string} */ key) =>
    (one[key] ?? '') !== (other[key] ?? '');
  const edited = Object.keys({...base, ...mine}).filter((key) => differ(base, mine, key));
  for (;;) {
    const {fields: theirs, revision} = await read();
    const clashes = edited.filter((key) => differ(base, theirs, key) && differ(mine, theirs, key));
    const winsClashes = !clashes.length || (await judge(clashes, theirs));
    const keys = edited.filter((key) => winsClashes || !clashes.includes(key));
    try {
      return await write(Object.fromEntries(keys.map((key) => [key, mine[key] ?? ''])), theirs, revision);
    } catch (error) {
      if (!isRefusal(error, 'changed')) throw error;
    }
  }
}

/** @param {string} folder @returns {Promise<Settings>} */
const readSettings = (folder) => ask('GET', address('settings', folder));

/** @param {string} folder @param {Fields} base @param {Fields} mine @param {Judge} judge */
export function saveKeys(folder, base, mine, judge) {
  return merge(base, mine, judge,
    () => readSettings(folder).then(({keys, revision}) => ({fields: keys, revision})),
    (body, _, revision) => ask('PATCH', address('settings', folder), {body, revision}));
}

/** Each weekday and each special date is a field, so that two phones can change different days. @param {Schedule} schedule @returns {Fields} */
function fieldsOf({days, dates, from, until, exclusive}) {
  return Object.fromEntries([
    ['from', from], ['until', until], ['exclusive', exclusive ? 'on' : ''],
    ...days.map((hours, day) => [`day ${day}`, JSON.stringify(hours)]),
    ...dates.map(({first, last, hours}) => [`date ${first} ${last}`, JSON.stringify(hours)])]);
}

/** @param {Fields} fields @returns {Schedule} */
export function scheduleOf(fields) {
  const dated = Object.entries(fields).filter(([key, hours]) => key.startsWith('date ') && hours);
  return {
    from: fields.from,
    until: fields.until,
    exclusive: Boolean(fields.exclusive),
    days: Array.from({length: 7}, (_, day) => JSON.parse(fields[`day ${day}`])),
    dates: dated.map(([key, hours]) => ({first: key.split(' ')[1], last: key.split(' ')[2], hours: JSON.parse(hours)})),
  };
}

/** @param {string} folder @param {Schedule} base @param {Schedule} mine @param {Judge} judge */
export function saveSchedule(folder, base, mine, judge) {
  return merge(fieldsOf(base), fieldsOf(mine), judge,
    () => readSettings(folder).then(({schedule, revision}) => ({fields: fieldsOf(schedule), revision})),
    (changes, theirs, revision) => ask('PUT', address('schedule', folder), {body: scheduleOf({...theirs, ...changes}), revision}));
}

/** @param {string} path Of a file or a show. @param {string} base @param {string} mine @param {Judge} judge */
export function saveCaption(path, base, mine, judge) {
  async function read() {
    /** @type {(BoardFile | Show)[][]} */
    const lists = await Promise.all([ask('GET', address('files', '', {wait: 'no'})), ask('GET', address('shows', '', {top: 'yes'}))]);
    const row = lists.flat().find((each) => each.path === path);
    if (!row) throw new Refusal(404);
    return {fields: {caption: row.caption ?? ''}, revision: row.caption_revision ?? 'none'};
  }
  return merge({caption: base}, {caption: mine}, judge, read, async ({caption}, theirs, revision) =>
    caption === undefined || caption === theirs.caption || ask('PUT', address('captions', path), {body: caption, revision}));
}
