// What is on screen, and whether all is well.
import {address, ask, sentence} from './api.js';
import {action, find, make, replaceChildren} from './dom.js';

const NO_TIME = 'The board does not know the time, so the opening hours do not apply. It needs the internet to learn it.';

let shownFor = null;

function healthOf(status, problemCount) {
  if (status.state === 'waiting') return [false, 'No screen is showing the picture. Check its cable.'];
  if (problemCount) return [false, `${problemCount} ${problemCount > 1 ? 'things need' : 'thing needs'} your attention.`];
  if (status.state === 'off') {
    return [true, status.power.cause === 'hours' ? 'The screen is off until opening time.' : 'The screen has been switched off.'];
  }
  if (status.state === 'showing') return [true, status.loading ? 'Loading your changes…' : 'All is well.'];
  return [false, sentence(status.reason)];
}

// The player's problems, and then those of files that the player has not reported.
function problemsOf(status, files) {
  const top = `${status.content.path}/`;
  const reported = status.problem_details.map(({path, line, message}) => {
    const place = (path && path === status.content.path ? 'Everything' : path) + (line ? `:${line}` : '');
    const text = place ? `${place}: ${message}` : message;
    return status.content.path ? text.replaceAll(top, '') : text;
  });
  const isReported = (file) => status.problem_details.some(({path}) => `${path}/`.startsWith(`${top}${file.path}/`));
  const more = files.filter((file) => file.problem && !isReported(file));
  const all = [...reported, ...more.map((file) => (file.problem_line ? file.problem : `${file.path}: ${file.problem}`))];
  return status.power.cause === 'untrusted_clock' ? [...all, NO_TIME] : all;
}

function conversionsOf({content, video}) {
  const sentences = video.conversions.map(({path, percent, running, plays}) => {
    const name = path.replace(`${content.path}/`, '');
    const progress = running ? `Preparing ${name} for this board: ${percent}%.` : `${name} is waiting to be prepared.`;
    return plays ? progress : `${progress} It plays after that.`;
  });
  const more = video.conversion_count - sentences.length;
  return [...sentences, ...(more ? [`More videos waiting: ${more}.`] : [])].join(' ');
}

async function takeScreenshot(isLit) {
  const picture = isLit && (await ask('GET', address('screenshot')).catch(() => null));
  const image = find('screenshot');
  URL.revokeObjectURL(image.src);
  if (picture) image.src = URL.createObjectURL(picture);
  image.hidden = !picture;
  find('no-screenshot').hidden = Boolean(picture);
}

// status is an Error if kmspin does not answer.
export async function showScreen(status, files) {
  const isDown = status instanceof Error;
  const problems = isDown ? [] : problemsOf(status, files);
  const [isWell, words] = isDown ? [false, status.message] : healthOf(status, problems.length);
  if (status.state === 'waiting') problems.unshift(sentence(status.reason));
  if (find('health').textContent !== words) find('health').textContent = words;
  find('health').className = isWell ? 'well' : '';
  replaceChildren(find('problems'), problems.slice(0, 20).map((text) => make('li', {}, text)));
  find('conversions').textContent = status.video ? conversionsOf(status) : '';
  find('conversions').hidden = !find('conversions').textContent;
  find('switch-auto').hidden = isDown || status.power.cause !== 'command';
  find('next').hidden = isDown || status.content.items < 2;

  // A screenshot costs the board a frame, so it is taken only when something has changed.
  const news = JSON.stringify([status.state, status.content, files]);
  if (news !== shownFor && !status.loading) {
    shownFor = news;
    await takeScreenshot(status.state === 'showing');
  }
}

export function forgetScreenshot() {
  shownFor = null;
}

export function setUpScreen() {
  find('look-again').onclick = action(() => {});
  find('next').onclick = action(() => ask('POST', address('next')));
  for (const word of ['on', 'off', 'auto']) {
    find(`switch-${word}`).onclick = action(() => ask('POST', address('display', word)));
  }
}
