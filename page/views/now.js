// What is on the screen at this moment.
import {address, ask} from '../board/api.js';
import {fileHolding, folderOf, fromPlayer, nameOf, thumbnailOf, titleOf} from '../board/content.js';
import {board} from '../board/store.js';
import {dayText, nextStartText, timeText} from '../board/times.js';
import {change} from '../ui/changes.js';
import {button, hint, lasting, make, sync} from '../ui/dom.js';
import {screenFrame, thumbnail} from '../ui/pictures.js';

// A notice or a message may come and go while the file in front stays the same.
const LOOK_AGAIN_MS = 20000;

/** @param {string} path As the player gives it. */
function describe(path) {
  const inner = fromPlayer(path);
  const file = fileHolding(inner);
  if (!file) return nameOf(inner);
  const title = file.caption?.split('\n')[0];
  const name = file.path === inner ? (title ? `“${title}”` : nameOf(inner)) : `${nameOf(file.path)}, ${nameOf(inner)}`;
  return folderOf(file.path) ? `${name}, in ${titleOf(folderOf(file.path))}` : name;
}

/** @returns {[mood: string, words: string]} */
function health() {
  const {status, week} = board;
  if (board.isPlayerDown) return ['bad', 'The screen is not answering'];
  if (!status) return ['quiet', board.isLinkLost ? 'Not known' : 'Looking…'];
  if (!status.power.on) {
    const next = status.power.cause === 'hours' && week && nextStartText(week, week.screen);
    return ['quiet', status.power.cause === 'hours' ? `The screen is off outside the opening hours${next ? `, and comes on ${next}` : ''}` : 'The screen is switched off'];
  }
  if (status.state === 'waiting') return ['bad', 'No screen is connected'];
  if (status.state !== 'showing') return ['quiet', status.state === 'away' ? 'Someone is using the screen with a keyboard' : 'Starting…'];
  if (status.content.state === 'nothing_due') return ['quiet', 'No show plays at this time'];
  if (status.content.state === 'broken') return ['bad', 'None of your files can be shown'];
  return ['good', status.content.state === 'empty' || !status.content.file ? 'The screen is on' : `Showing ${describe(status.content.file)}`];
}

/** Where the opening hours already say the same, the switch simply gives way to them. @param {boolean} isOn */
function switchScreen(isOn) {
  const {week, status} = board;
  const isOpen = !week?.clock.trusted || week.screen.some(({start, end}) => start <= week.clock.minute && week.clock.minute < end);
  const word = isOn === isOpen ? 'auto' : isOn ? 'on' : 'off';
  change(() => ask('POST', address('display', word)), () => status && (status.power = {on: isOn, cause: 'command'}));
}

/** @param {Status} status @returns {(Part | false)[]} */
function controls({power, content, state}) {
  const next = state === 'showing' && power.on && content.next_file;
  const file = next ? fileHolding(fromPlayer(next)) : undefined;
  return [
    Boolean(next) && {key: 'next', data: [next, file], build: () => make('div', {class: 'line'},
      thumbnail(file ? thumbnailOf(file) : ''),
      make('div', {}, hint('Next'), make('p', {dir: 'auto'}, describe(content.next_file))),
      button('Skip', () => change(() => ask('POST', address('next', '', sameShow(board.status?.content ?? content) ? {by: 'picture'} : {}))),
        {'aria-label': 'Skip to the next picture'}))},
    {key: 'switch', data: power, build: () => make('div', {class: 'line'},
      make('div', {}, make('strong', {id: 'switch-name'}, 'Screen'),
        power.cause === 'command' && hint(`It stays ${power.on ? 'on' : 'off'}, whatever the opening hours say, until you switch it again or the board restarts.`)),
      button(power.on ? 'On' : 'Off', () => switchScreen(!power.on), {class: 'switch', role: 'switch', 'aria-checked': power.on, 'aria-labelledby': 'switch-name'}))},
    power.cause === 'command' && {key: 'auto', build: () =>
      button('Follow the opening hours', () => change(() => ask('POST', address('display', 'auto'))), {class: 'quiet'})},
  ];
}

/** @param {Status['content']} content */
function sameShow({file, next_file: next}) {
  const [one, other] = [file, next].map((path) => fileHolding(fromPlayer(path)));
  return Boolean(one && other && folderOf(one.path) === folderOf(other.path) && one.kind !== 'model' && other.kind !== 'model');
}

/** @param {Status} status */
function preparing({video}) {
  const lines = video.conversions.map(({path, percent, running, plays}) =>
    (running ? `Preparing ${nameOf(path)} for this board: ${percent}%.` : `${nameOf(path)} is waiting to be prepared.`) + (plays ? '' : ' It plays after that.'));
  const more = video.conversion_count - lines.length;
  return [...lines, ...(more ? [`More videos waiting: ${more}.`] : [])].join(' ');
}

export function nowPanel() {
  const screen = screenFrame('What the screen shows');
  const element = make('section', {class: 'panel now', 'aria-label': 'On screen now'});
  let [shown, seen, shownAt] = ['', '', 0];

  /** A picture that moves has to be drawn again by the board, so a mere turn between two pictures is waited out. */
  function refreshPicture() {
    const {status} = board;
    if (status?.state !== 'showing' || !status.power.on) {
      shown = '';
      return screen.say(status?.power.on === false ? 'Off' : '');
    }
    const news = JSON.stringify([status.content.file, status.content.state, status.loading, board.revision]);
    const isSettled = !shown || !status.moving || seen === news;
    seen = news;
    if (!isSettled || (shown === news && Date.now() - shownAt < LOOK_AGAIN_MS)) return;
    [shown, shownAt] = [news, Date.now()];
    screen.show(address('now'), 'There is no picture of the screen.');
  }

  /** @type {Status | null | undefined} */
  let last;
  function update() {
    const {status, week} = board;
    if (status !== last || !status?.power.on) refreshPicture();
    last = status;
    const [mood, words] = health();
    const work = status ? preparing(status) : '';
    const clock = week && `${dayText(week.clock.date)}, ${timeText(week.clock.minute)}`;
    sync(element, [
      lasting('screen', screen.element),
      {key: 'health', data: words, build: () => make('p', {class: `health ${mood}`, dir: 'auto'}, words)},
      Boolean(work) && {key: 'work', data: work, build: () => hint(work)},
      ...(status ? controls(status) : []),
      Boolean(clock) && {key: 'clock', data: clock, build: () => make('p', {class: 'hint clock'}, `The board's time: ${clock}`)},
    ]);
  }
  return {element, update};
}
