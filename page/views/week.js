// What plays when, a week at a time.
import {address, ask} from '../board/api.js';
import {allShows, isUnplayable, playingIn, titleOf} from '../board/content.js';
import {board} from '../board/store.js';
import {DAY_MINUTES, addDays, dateText, dayText, spanText, timeText} from '../board/times.js';
import {showLink} from '../sheets/arranging.js';
import {openSchedule} from '../sheets/schedule.js';
import {button, hint, iconButton, make, sync} from '../ui/dom.js';
import {sentence} from '../ui/words.js';

const COLOURS = 6;

/** @typedef {Period & {paths: string[]}} Stretch A part of a day in which the screen is on, and the same shows play. */

/** @param {Week} week @param {number} day @returns {Stretch[]} */
function stretchesOf(week, day) {
  const first = day * DAY_MINUTES;
  const shows = week.shows.filter(({path}) => playingIn(path).some((file) => !isUnplayable(file)));
  const covers = (/** @type {Period[]} */ periods, /** @type {number} */ minute) => periods.some(({start, end}) => start <= minute && minute < end);
  const ends = [week.screen, ...shows.map(({periods}) => periods)].flat().flatMap(({start, end}) => [start - first, end - first]);
  const cuts = [...new Set([0, DAY_MINUTES, ...ends.filter((minute) => minute > 0 && minute < DAY_MINUTES)])].sort((one, other) => one - other);
  return cuts.slice(1).map((end, index) => ({start: cuts[index], end}))
    .filter(({start}) => covers(week.screen, first + start))
    .map((period) => ({...period, paths: shows.filter(({periods}) => covers(periods, first + period.start)).map(({path}) => path)}));
}

const colourOf = (/** @type {string} */ path) => `colour-${allShows().findIndex((show) => show.path === path) % COLOURS}`;

/** The page's security policy allows no style attribute. @param {HTMLElement} element @param {Period} period */
function placed(element, {start, end}) {
  Object.assign(element.style, {left: `${100 * start / DAY_MINUTES}%`, width: `${100 * (end - start) / DAY_MINUTES}%`});
  return element;
}

/** @param {Week} week @param {number} day @returns {Part} */
function dayPanel(week, day) {
  const date = addDays(week.from, day);
  const stretches = stretchesOf(week, day);
  const clock = board.week?.clock;
  const now = date === clock?.date ? clock.minute : undefined;
  return {key: date, data: [stretches, now, allShows().map(({path}) => path)], build: () => make('section', {class: 'panel day'},
    make('h2', {}, dayText(date), now !== undefined && [' ', make('span', {class: 'badge good'}, 'Today')]),
    make('div', {class: 'timeline', 'aria-hidden': true},
      stretches.map((stretch) => placed(make('div', {}, stretch.paths.map((path) => make('div', {class: colourOf(path)}))), stretch)),
      now !== undefined && placed(make('div', {class: 'now-mark'}), {start: now, end: now})),
    make('div', {class: 'scale', 'aria-hidden': true}, [6, 12, 18].map((hour) => make('span', {}, timeText(60 * hour)))),
    !stretches.length && hint('The screen is off all day.'),
    make('ul', {class: 'plain'}, stretches.map(({start, end, paths}) => make('li', {},
      make('span', {class: 'hint'}, sentence(spanText(start, end)).slice(0, -1)),
      make('span', {class: 'playing'}, paths.length
        ? paths.map((path) => make('a', {href: showLink(path), dir: 'auto'}, make('span', {class: `dot ${colourOf(path)}`}), titleOf(path)))
        : 'Nothing plays')))))};
}

export function weekView() {
  const element = make('div', {class: 'week'});
  let ahead = 0;
  let asked = '';
  /** @type {Week | undefined} A week other than the one that starts today. */
  let other;

  /** @param {string} from */
  function fetchOther(from) {
    const news = `${from} ${board.revision}`;
    if (asked === news) return;
    asked = news;
    ask('GET', address('week', '', {from})).then((week) => {
      if (asked === news) other = week;
      update();
    }, () => (asked = ''));
  }

  function update() {
    if (!board.week) return;
    const from = addDays(board.week.clock.date, 7 * ahead);
    if (ahead) fetchOther(from);
    const week = [board.week, other].find((each) => each?.from === from);
    const step = (/** @type {number} */ by) => () => {
      ahead += by;
      update();
    };
    sync(element, [
      {key: 'head', data: from, build: () => make('div', {},
        make('div', {class: 'heading'}, make('h1', {tabindex: -1}, 'The week'), button('Opening hours', () => openSchedule(''))),
        make('div', {class: 'stepper'},
          iconButton('back', 'Previous week', step(-1), {'data-repeats': true, 'aria-disabled': !ahead}),
          make('p', {}, `${dateText(from)} to ${dateText(addDays(from, 6))}`),
          iconButton('forward', 'Next week', step(1), {'data-repeats': true})))},
      !board.week.clock.trusted && {key: 'clock', build: () => hint('This applies once the board knows the time.')},
      ...(week ? Array.from({length: 7}, (_, day) => dayPanel(week, day)) : [{key: 'wait', build: () => hint('Loading…')}]),
    ]);
  }
  return {element, update};
}
