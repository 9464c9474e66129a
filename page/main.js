// Logging in, and keeping the page in step with the board.
import {address, ask} from './api.js';
import {action, find, onSubmit, size, toast} from './dom.js';
import {setUpHistory, showHistory} from './history.js';
import {forgetScreenshot, setUpScreen, showScreen} from './screen.js';
import {setUpSettings, showSettings} from './settings.js';
import {setUpShows, showShows} from './shows.js';

const AT_REST_MS = 10000;
const WHILE_BUSY_MS = 1500;

let timer;
let looking = Promise.resolve();

function showPart(isIn) {
  find('app').hidden = find('log-out').hidden = !isIn;
  find('log-in').hidden = isIn;
  if (isIn) return;
  document.querySelector('dialog[open]')?.close();
  find('password').focus();
}

async function showStorage() {
  const storage = await ask('GET', address('storage'));
  document.title = find('name').textContent = storage.name;
  find('free-space').textContent = `The board has ${size(storage.free_bytes)} of free space.`;
  find('bring-back').hidden = !storage.has_previous;
}

async function look(isAfterChange) {
  clearTimeout(timer);
  if (find('app').hidden) return;
  let isBusy = isAfterChange; // the board takes a moment to notice
  try {
    const [files] = await Promise.all([showShows(), showStorage(), showHistory()]);
    const status = await ask('GET', address('status')).catch((error) => error);
    isBusy ||= status.loading || files.some((file) => file.checking);
    await showScreen(status, files);
  } catch (error) {
    await showScreen(error, []);
  }
  if (isAfterChange) forgetScreenshot();
  timer = setTimeout(() => document.hidden || lookSoon(false), isBusy ? WHILE_BUSY_MS : AT_REST_MS);
}

function lookSoon(isAfterChange) {
  looking = looking.then(() => look(isAfterChange));
}

async function enter() {
  await showStorage();
  showPart(true);
  find('screen-title').focus();
  await showSettings().catch((error) => toast(error.message, {stays: true}));
}

document.addEventListener('logged-out', () => showPart(false));
document.addEventListener('changed', () => lookSoon(true));
document.addEventListener('visibilitychange', () => document.hidden || lookSoon(false));
find('toast-close').onclick = () => (find('toast').hidden = true);
find('log-out').onclick = action(() => ask('DELETE', address('session')).then(() => location.reload()));
onSubmit(find('log-in'), async () => {
  await ask('POST', address('session'), {password: find('password').value});
  find('log-in').reset();
  await enter();
});
setUpScreen();
setUpShows();
setUpSettings();
setUpHistory();
enter().then(() => lookSoon(false), () => showPart(false));
