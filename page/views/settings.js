// What applies to the whole screen.
import {address, ask} from '../board/api.js';
import {board} from '../board/store.js';
import {isAlways, scheduleLines} from '../board/times.js';
import {brandSummary, openBrand} from '../sheets/brand.js';
import {lookSummary, openLook, openScreenSettings, openTimezone} from '../sheets/look.js';
import {restartBoard} from '../sheets/restarting.js';
import {openSchedule} from '../sheets/schedule.js';
import {change} from '../ui/changes.js';
import {button, hint, make, sync} from '../ui/dom.js';
import {discardAllDrafts} from '../ui/drafts.js';
import {confirm} from '../ui/sheet.js';
import {toast} from '../ui/toast.js';
import {settingRow} from './rows.js';
import {systemPanel} from './system.js';

function logOut() {
  return change(async () => {
    await ask('DELETE', address('session'));
    discardAllDrafts();
    location.replace('/');
  });
}

async function takeLinkAgain() {
  const warning = 'The link\'s files and settings take the place of the present ones, which are kept as an earlier version.';
  if (!(await confirm('Take the link\'s files again?', warning, 'Take them'))) return;
  if (await change(() => ask('POST', address('source', 'check', {again: 'yes'})))) toast('The board is fetching them.');
}

export function settingsView() {
  const rows = make('div', {class: 'panel settings'});
  const system = make('div');
  const about = hint();
  const again = button('Take the link\'s files again', takeLinkAgain);
  function update() {
    const {version, temperature_c: degrees, source} = board.status ?? {};
    again.hidden = !source;
    about.textContent = [version && !board.status?.system && `Version ${version}.`, degrees && `The board is at ${Math.round(degrees)} °C.`,
      source && 'It takes its files from a link, and each new zip there replaces what you add here.'].filter(Boolean).join(' ');
    sync(system, [systemPanel()]);
    const {schedule, keys} = board.shows[0];
    const hours = {...schedule, exclusive: false};
    sync(rows, [
      settingRow('Opening hours', isAlways(hours) ? ['The screen is always on'] : scheduleLines(hours, 'closed'), () => openSchedule('')),
      settingRow('Time zone', [keys['schedule.timezone']?.replaceAll('_', ' ') || 'Not chosen'], openTimezone),
      settingRow('Look of all shows', [lookSummary('') || 'Layout, transition, timing and sound'], () => openLook('')),
      settingRow('Logo, backdrop and font', [brandSummary('') || 'None yet'], () => openBrand('')),
      settingRow('The screen', ['Which way up it hangs, and what visitors may do'], openScreenSettings),
    ]);
  }
  const element = make('div', {}, make('div', {class: 'heading'}, make('h1', {tabindex: -1}, 'Settings')), rows, system, about, again,
    make('div', {class: 'row'}, button('Restart the board', restartBoard), button('Log out', logOut)));
  return {element, update};
}
