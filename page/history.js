// Earlier versions, the trash, and restoring a backup.
import {address, ask, sendFile} from './api.js';
import {action, find, icon, make, openDialog, replaceChildren, size, toast} from './dom.js';
import {showSettings} from './settings.js';

const ORIGINS = {
  card: 'From the SD card',
  card_settings: 'New settings from the SD card',
  stick: 'From a USB stick',
  stick_settings: 'New settings from a USB stick',
  page: 'From the SD card',
  backup: 'From a backup',
  folder: 'The first version',
};
const TRASH_SHOWN = 100;

const count = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`;
const moment = (time) => time && new Date(time * 1000).toLocaleString([], {dateStyle: 'medium', timeStyle: 'short'});

function row(title, hints, ...buttons) {
  return make('li', {class: 'entry'},
    make('div', {}, make('p', {class: 'title', dir: 'auto'}, title),
      hints.filter(Boolean).map((hint) => make('p', {class: 'hint', dir: 'auto'}, hint))),
    make('div', {class: 'tools'}, buttons));
}

function button(label, content, click) {
  return make('button', {class: 'quiet', 'aria-label': label, 'data-key': label, click}, content);
}

function confirmThen(title, warning, work, verb = 'Remove for good') {
  find('confirm').textContent = verb;
  find('confirm-text').textContent = warning;
  openDialog(find('confirm-dialog'), title, work);
}

async function restored(words) {
  await showSettings();
  toast(`${words} What was showing is kept under History.`);
}

function versionRow(version) {
  const name = `version ${version.id}`;
  const origin = version.restored_from ? `Version ${version.restored_from} again` : ORIGINS[version.from];
  const remove = () => confirmThen(`Remove ${name}?`,
    version.protected ? 'It may hold the only copy of what was added on this page. This cannot be undone.' : 'This cannot be undone.',
    () => ask('DELETE', address('history', String(version.id))));
  const restore = action(async () => {
    await ask('POST', address('history', `${version.id}/restore`));
    await restored(`Version ${version.id} is back.`);
  });
  const isEdited = version.protected && ['page', 'card', 'stick'].includes(version.from);
  return row(`${version.id}. ${origin}${isEdited ? ', with your changes' : ''}`, [
    [version.current && 'On screen now', moment(version.time), `${count(version.files, 'file')}, ${size(version.bytes)}`].filter(Boolean).join(' · '),
    version.names.join(', '),
    !version.protected && !version.current && 'It will be removed if the board runs out of space.',
    version.missing && `It lacks ${count(version.missing, 'file')} that left the SD card before there was space for a copy.`,
  ], ...(version.current ? [] : [button(`Restore ${name}`, 'Restore', restore), button(`Remove ${name}`, icon('bin'), remove)]));
}

function trashRow(entry) {
  const putBack = async (query) => {
    await ask('POST', address('undo', String(entry.id)) + query);
    toast(`${entry.path} is back.`);
  };
  const undo = action(() => putBack('').catch((error) => {
    if (error.code !== 'no_last_day') throw error;
    confirmThen('Put it back with no last day?', error.message, () => putBack('?dates=any'), 'Put it back');
  }));
  return row(entry.path, [[entry.action === 'replaced' ? 'Replaced' : 'Deleted', moment(entry.time)].filter(Boolean).join(' · ')],
    button(`Put back ${entry.path}, number ${entry.id}`, 'Put back', undo));
}

export async function showHistory() {
  if (!find('history').open) return;
  const [versions, trash] = await Promise.all([ask('GET', address('history')), ask('GET', address('trash'))]);
  replaceChildren(find('versions'), versions.map(versionRow));
  replaceChildren(find('trash'), trash.slice(0, TRASH_SHOWN).map(trashRow));
  find('trash-part').hidden = !trash.length;
}

async function restoreBackup(file) {
  const bar = find('restoring').querySelector('progress');
  Object.assign(bar, {max: file.size || 1, value: 0});
  find('restoring').hidden = false;
  try {
    await sendFile('POST', address('restore'), file, (bytes) => (bar.value = bytes));
  } finally {
    find('restoring').hidden = true;
  }
  await restored('The backup is restored.');
}

export function setUpHistory() {
  find('history').ontoggle = action(showHistory);
  find('bring-back').onclick = action(async () => {
    await ask('POST', address('bring-back'));
    await showSettings();
    toast('The previous version is back. The same button swaps them again.');
  });
  find('empty-trash').onclick = () =>
    confirmThen('Empty the trash?', 'What is in it can then no longer be put back.', () => ask('DELETE', address('trash')));
  find('restore').onclick = () => find('backup-chooser').click();
  find('backup-chooser').onchange = ({target}) => {
    const [file] = target.files;
    if (file) action(() => restoreBackup(file))();
    target.value = '';
  };
}
