// Restarting the board.
import {address, ask} from '../board/api.js';
import {run} from '../ui/changes.js';
import {confirm} from '../ui/sheet.js';
import {toast} from '../ui/toast.js';
import {failureText} from '../ui/words.js';

export async function restartBoard() {
  if (!(await confirm('Restart the board?', 'The screen is dark for a moment. Afterwards, this page asks for the password again.', 'Restart'))) return;
  await run(() => ask('POST', address('restart'))).then(() => toast('The board is restarting.'), (error) => toast(failureText(error), {stays: true}));
}
