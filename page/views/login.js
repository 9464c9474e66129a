// Asking for the password. The page stays as it is underneath, so nothing that was being typed is lost.
import {Refusal, address, ask} from '../board/api.js';
import {board, refresh} from '../board/store.js';
import {find, whileBusy} from '../ui/dom.js';
import {sentence} from '../ui/words.js';

const dialog = /** @type {HTMLDialogElement} */ (find('log-in'));
const field = /** @type {HTMLInputElement} */ (find('password'));
let isOut = false;

export const isLoggedIn = () => !isOut;

/** @param {unknown} error */
function refusalText(error) {
  if (!(error instanceof Refusal) || !error.status) return 'The board does not answer. Is it on, and is this phone on its Wi-Fi?';
  return error.status === 401 ? 'That is not the board\'s password.' : sentence(error.message);
}

async function logIn() {
  try {
    await ask('POST', address('session'), {body: {password: field.value}});
  } catch (error) {
    find('log-in-error').textContent = refusalText(error);
    return;
  }
  isOut = false;
  field.value = find('log-in-error').textContent = '';
  dialog.close();
  await refresh();
}

export function setUpLogin() {
  const open = () => isOut && !dialog.open && dialog.showModal();
  document.addEventListener('logged-out', () => {
    isOut = true;
    find('log-in-again').hidden = !board.shows.length;
    open();
  });
  dialog.onclose = open;
  dialog.onsubmit = (event) => {
    event.preventDefault();
    whileBusy(find('log-in-button'), logIn);
  };
}
