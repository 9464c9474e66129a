// What needs the owner's attention, each with its remedy.
import {address, ask} from '../board/api.js';
import {fileHolding, folderOf, fromPlayer, isUnplayable, nameOf, showAt, titleOf} from '../board/content.js';
import {board} from '../board/store.js';
import {OWN_ZONE, differsFromPhone, isAlways} from '../board/times.js';
import {restartBoard} from '../sheets/restarting.js';
import {adoptOwnZone, openSchedule} from '../sheets/schedule.js';
import {openViewer} from '../sheets/viewer.js';
import {FREE_SPACE, change} from '../ui/changes.js';
import {button, make} from '../ui/dom.js';
import {explanation, forTechnician} from '../ui/words.js';
import {checkUpdatesLink} from './system.js';
import {unsavedChanges} from './unsaved.js';

const SHOWN_MAX = 6;
const FULL_BELOW_BYTES = 10e6; // about two photos

/** @typedef {{text: string, why?: string, detail?: string, remedy?: Remedy}} Item The why and the detail are in the board's words. */

/** @param {string} path @returns {Remedy} */
const lookAt = (path) => ({label: 'Look at it', run: () => openViewer(path)});

/** @returns {Item[]} */
function aboutBoard() {
  const {status, week, shows} = board;
  const usesClock = shows.some(({schedule}) => !isAlways(schedule));
  const lacksZone = usesClock && week && !week.clock.timezone &&
    (differsFromPhone(week.clock) || status?.problem_details.some(({code}) => code === 'timezone'));
  return [
    board.isPlayerDown && {text: 'The screen has stopped answering. It usually recovers within a minute. If it does not, restart the board.', remedy: {label: 'Restart the board', run: restartBoard}},
    status?.state === 'waiting' && {text: 'The board finds no screen. Check that the screen is switched on, and that its cable is plugged in.', detail: status.reason},
    usesClock && week?.clock.trusted === false &&
      {text: 'The board does not know the time yet, so hours are ignored and shows with dates do not play. It needs the internet to learn the time.'},
    Boolean(status?.source?.problem) && {text: 'The files at the board\'s link could not be taken, so the earlier files still play.',
      why: status?.source?.problem, remedy: {label: 'Try again now', run: () => change(() => ask('POST', address('source', 'check')))}},
    Boolean(status?.updates?.problem) && {text: 'The update at the board\'s link could not be installed.',
      why: status?.updates?.problem, remedy: {label: 'Try again now', run: checkUpdatesLink}},
    (board.space?.free_bytes ?? Infinity) < FULL_BELOW_BYTES &&
      {text: 'The board is full, so it may not take new files. Delete something, or remove what you no longer need under History.', remedy: FREE_SPACE},
    lacksZone && {text: 'The board has no time zone, so hours may be wrong.', remedy: {label: `Use ${OWN_ZONE.replaceAll('_', ' ')}`, run: () => change(adoptOwnZone)}},
  ].flatMap((item) => item || []);
}

/** @param {Show} show @returns {Item[]} */
function aboutSettings({path, keys, problem_details: problems}) {
  const whose = path ? titleOf(path) : 'all shows';
  return problems.filter(({code}) => !code.endsWith('settings')).map(({code, message}) => {
    if (code === 'schedule') {
      const text = path ? `The times of ${whose} are not understood, so it does not play.` : 'Part of the opening hours is not understood.';
      return {text, detail: message, remedy: {label: 'Set the times', run: () => openSchedule(path)}};
    }
    const key = Object.keys(keys).filter((each) => message.includes(each)).sort((one, other) => other.length - one.length)[0];
    const run = () => change(() => ask('PATCH', address('settings', path), {body: {[key]: ''}}));
    return {text: `A setting of ${whose} is not understood, and is ignored.`, detail: message, remedy: key ? {label: 'Remove that setting', run} : undefined};
  });
}

/** @param {BoardFile} file @returns {Item[]} */
function aboutFile(file) {
  const {path, problem, problem_code: code = ''} = file;
  const folder = folderOf(path);
  if (!problem || code === 'setting' || code === 'schedule') return [];
  if (code === 'order') {
    const run = () => change(() => ask('PATCH', address('order', folder), {body: {names: []}}));
    return [{text: `The order of ${titleOf(folder)} names a file that is not there.`, remedy: {label: 'Tidy the order', run}}];
  }
  if (code.endsWith('settings')) return [{text: `The settings of ${titleOf(folder)} cannot be used, so it may not play.`, remedy: lookAt(path)}];
  const verdict = isUnplayable(file) ? 'cannot be shown' : code === 'temporary' ? 'is left out for now, and will be tried again' : 'is not shown quite as it should be';
  return [{text: `${nameOf(path)}${folder ? `, in ${titleOf(folder)},` : ''} ${verdict}.`, remedy: lookAt(path)}];
}

/** What the player reports that no file or show has reported. @returns {Item[]} */
function aboutRest() {
  const isNew = (/** @type {Problem} */ {code, path}) => !['empty', 'clock', 'timezone', 'setting', 'schedule'].includes(code) && !fileHolding(fromPlayer(path));
  return (board.status?.problem_details ?? []).filter(isNew).flatMap(({path, message}) => {
    const inner = fromPlayer(path);
    // The player takes a moment to notice that a file has been deleted.
    if (inner !== path && inner && !showAt(inner)) return [];
    return [{text: showAt(inner) && inner ? `Something is wrong with ${titleOf(inner)}.` : 'Something cannot be shown as it should be.', why: message}];
  });
}

/** @returns {Part | false} */
export function attention() {
  /** @type {Item[]} */
  const items = [...aboutBoard(), ...unsavedChanges(), ...board.shows.flatMap(aboutSettings), ...aboutRest(), ...board.files.flatMap(aboutFile)];
  const shown = items.slice(0, SHOWN_MAX);
  return items.length > 0 && {key: 'attention', data: [shown, items.length], build: () => make('section', {class: 'panel attention'},
    make('h2', {}, 'Needs your attention'),
    make('ul', {class: 'plain'}, shown.map(({text, why, detail, remedy}) => make('li', {class: 'line'},
      make('div', {}, make('p', {dir: 'auto'}, text), why && explanation(why), detail && forTechnician(detail),
        remedy && button(remedy.label, remedy.run))))),
    items.length > SHOWN_MAX && make('p', {class: 'hint'}, `There are ${items.length - SHOWN_MAX} more. They appear as you deal with these.`))};
}
