// Shows as cards, each with its state.
import {fileOnScreen, folderOf, groupOf, isUnplayable, isWithin, showAt, thumbnailOf, titleOf} from '../board/content.js';
import {board} from '../board/store.js';
import {dateText, isAlways, nextStartText, scheduleLines} from '../board/times.js';
import {place, showLink} from '../sheets/arranging.js';
import {hint, icon, make} from '../ui/dom.js';
import {makeSortable} from '../ui/dragging.js';
import {thumbnail} from '../ui/pictures.js';
import {count} from '../ui/words.js';

/** The show and the shows that it lies in. @param {string} path @returns {Show[]} */
function chainOf(path) {
  const show = showAt(path);
  return show ? [show, ...(path ? chainOf(folderOf(path)) : [])] : [];
}

const filesWithin = (/** @type {string} */ path) =>
  board.files.filter((file) => groupOf(file) >= 0 && (path ? isWithin(file.path, path) : !folderOf(file.path)));

/** @param {Show} show @returns {{mood: string, word: string, why: string}} */
export function stateOf({path, state}) {
  const {week, status} = board;
  const schedules = chainOf(path).map(({schedule}) => schedule);
  const start = schedules.map(({from}) => from).sort().at(-1) ?? '';
  const end = schedules.map(({until}) => until).filter(Boolean).sort()[0];
  const next = week && nextStartText(week, week.shows.find((each) => each.path === path)?.periods ?? []);
  const later = next ? `Plays ${next}.` : week && start > week.clock.date ? `Starts on ${dateText(start)}.` : 'It does not play in the next seven days.';
  const waiting = (/** @type {string} */ why) => ({mood: 'wait', word: 'Waiting', why});
  if (state === 'withheld') return {mood: 'bad', word: 'Not playing', why: 'Its settings are not understood.'};
  if (state === 'over') return {mood: 'quiet', word: 'Over', why: end ? `It ended on ${dateText(end)}.` : 'Its dates have passed.'};
  if (!filesWithin(path).some((file) => !isUnplayable(file))) return {mood: 'quiet', word: 'Empty', why: 'It has nothing to show yet.'};
  if (state === 'off') return {mood: 'quiet', word: 'Not playing', why: 'It has no days to play on.'};
  if (state === 'needs_clock') return waiting('The board does not know the date yet.');
  if (state === 'displaced' && status?.power.on) return waiting(`Another show has taken over. ${later}`);
  if (state !== 'due') return waiting(later);
  if (!status) return {mood: 'quiet', word: 'Not known', why: 'It is due to play at this time.'};
  if (status.state !== 'showing' || !status.power.on) return waiting(status.power.cause === 'hours' ? later : 'It plays once the screen is on.');
  return {mood: 'good', word: 'Playing', why: ''};
}

/** @param {ReturnType<typeof stateOf>} state */
export const badge = ({mood, word}) => make('span', {class: `badge ${mood}`}, word);

/** When a show plays, including the limits that it has from the shows that it lies in. @param {Show} show */
export function whenLines({path}) {
  const lines = chainOf(path).filter((show) => show.path && !isAlways(show.schedule)).flatMap((show) =>
    scheduleLines(show.schedule, 'does not play').map((line) => (show.path === path ? line : `Within ${titleOf(show.path)}: ${line}`)));
  return lines.length ? lines : ['Whenever the screen is on'];
}

/** @param {Show} show @param {boolean} canDrag @returns {Part} */
export function card(show, canDrag) {
  const files = filesWithin(show.path);
  const front = fileOnScreen();
  const data = {
    state: stateOf(show), when: whenLines(show).join(' · '), count: files.length, canDrag,
    pictures: files.map(thumbnailOf).filter(Boolean).slice(0, 3), isOnScreen: Boolean(front && files.includes(front)),
  };
  return {key: show.path, data, build: () => make('li', {class: data.isOnScreen ? 'card on-screen' : 'card', 'data-path': show.path},
    make('a', {href: showLink(show.path), draggable: 'false'},
      make('span', {class: 'collage'}, data.pictures.length ? data.pictures.map((url) => thumbnail(url)) : thumbnail('')),
      make('div', {},
        make('h3', {dir: 'auto'}, titleOf(show.path)),
        make('p', {class: 'hint'}, badge(data.state), ' ', data.state.why || count(data.count, 'file')),
        hint(data.when))),
    canDrag && make('span', {class: 'grip', title: 'Drag to change the order'}, icon('grip')))};
}

export const cardList = () => makeSortable(make('ul', {class: 'plain cards'}), (path, before) => place([path], before), '.grip');
