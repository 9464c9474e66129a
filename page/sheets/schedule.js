// When a show plays, or when the screen is on.
import {address, ask} from '../board/api.js';
import {showAt, titleOf} from '../board/content.js';
import {saveSchedule, scheduleOf} from '../board/merging.js';
import {board} from '../board/store.js';
import {ALL_DAY, OWN_ZONE, datesText, differsFromPhone, rulesOf, scheduleLines, weekdayText} from '../board/times.js';
import {run} from '../ui/changes.js';
import {button, hint, iconButton, make, withValue} from '../ui/dom.js';
import {draftOf} from '../ui/drafts.js';
import {askWhoseStays, checkbox, labelled, openForm} from '../ui/sheet.js';
import {toast} from '../ui/toast.js';

const USUAL_HOURS = '09:00-17:00';
const RANGES_MAX = 8;

/** @typedef {Omit<Schedule, 'days'> & {rules: {days: boolean[], hours: string[]}[]}} Form The days that share their hours make a rule. */

/** @param {Schedule} schedule @returns {Form} */
const formOf = ({days, ...rest}) => ({...rest, rules: rulesOf(days)});

/** @param {Form} form @returns {Schedule} */
function fromForm({rules, dates, ...rest}) {
  return {
    ...rest,
    days: Array.from({length: 7}, (_, day) => rules.find((rule) => rule.days[day])?.hours ?? []),
    dates: dates.map((dated) => ({...dated, last: dated.last || dated.first})),
  };
}

/** @param {Form} form */
function check({rules, dates, from, until}) {
  if (from && until && until < from) throw new Error('The last day comes before the first day.');
  if (rules.length > 1 && rules.some((rule) => !rule.days.includes(true))) throw new Error('Some hours have no days. Choose their days, or remove them.');
  const backwards = dates.find(({first, last}) => last && last < first);
  if (backwards) throw new Error(`${datesText(backwards)} ends before it starts.`);
  const spans = dates.map(({first, last}) => datesText({first, last: last || first, hours: []}));
  const twice = spans.find((span, index) => spans.indexOf(span) !== index);
  if (twice) throw new Error(`${twice} is there twice. Remove one of them.`);
  const ranges = [...rules, ...dates].flatMap(({hours}) => hours);
  if (ranges.some((range) => range.slice(0, 5) === range.slice(6))) throw new Error('Some hours start and end at the same time.');
}

/** @param {string} label @param {string} type @param {string} value @param {(value: string) => void} set @param {boolean} [required] */
function picker(label, type, value, set, required = false) {
  return labelled(label, make('input', {type, value, required, input: withValue(set)}));
}

/** @param {{hours: string[]}} owner @param {() => void} redraw */
function hoursFields(owner, redraw) {
  const isAllDay = String(owner.hours) === ALL_DAY;
  const edit = (/** @type {string[]} */ hours) => {
    owner.hours = hours;
    redraw();
  };
  const ranges = owner.hours.map((range, index) => {
    const ends = range.split('-');
    const set = (/** @type {number} */ end) => (/** @type {string} */ time) => {
      ends[end] = end && time === '00:00' ? '24:00' : time;
      owner.hours[index] = ends.join('-');
      overnight.hidden = ends[1] >= ends[0];
    };
    const overnight = make('p', {class: 'hint', hidden: ends[1] >= ends[0]}, 'These hours run through the night, and end on the next day.');
    return [make('div', {class: 'row pair'},
      picker('From', 'time', ends[0], set(0), true), picker('To', 'time', ends[1].replace('24:', '00:'), set(1), true),
      owner.hours.length > 1 && iconButton('close', 'Remove this time', () => edit(owner.hours.toSpliced(index, 1)))), overnight];
  });
  return [
    checkbox('All day', isAllDay, (is) => edit([is ? ALL_DAY : USUAL_HOURS])),
    !isAllDay && [ranges, ranges.length < RANGES_MAX && button('Add a time after a break', () => edit([...owner.hours, '18:00-22:00']), {class: 'quiet'})],
  ];
}

/** @param {Form} form @param {() => void} redraw */
function weekFields(form, redraw) {
  const rules = form.rules.map((rule, index) => make('div', {class: 'box', role: 'group', 'aria-label': `Hours ${index + 1}`},
    make('div', {class: 'chips'}, rule.days.map((isOn, day) => button(weekdayText(day, 'short'), () => {
      for (const each of form.rules) each.days[day] = each === rule && !isOn;
      redraw();
    }, {'aria-pressed': isOn, 'aria-label': weekdayText(day, 'long')}))),
    hoursFields(rule, redraw),
    form.rules.length > 1 && button('Remove these hours', () => {
      form.rules.splice(index, 1);
      redraw();
    }, {class: 'quiet'})));
  return [rules, rules.length < 7 && button(rules.length ? 'Add other hours for some days' : 'Add weekdays', () => {
    form.rules.push({days: fromForm(form).days.map((hours) => !hours.length), hours: [USUAL_HOURS]});
    redraw();
  })];
}

/** @param {Form} form @param {string} offText @param {() => void} redraw */
function dateFields(form, offText, redraw) {
  const dates = form.dates.map((dated, index) => make('div', {class: 'box', role: 'group', 'aria-label': `Special day ${index + 1}`},
    make('div', {class: 'row pair'},
      picker('On', 'date', dated.first, (date) => (dated.first = date), true),
      picker('Up to (optional)', 'date', dated.last, (date) => (dated.last = date))),
    checkbox(offText, !dated.hours.length, (is) => {
      dated.hours = is ? [] : [USUAL_HOURS];
      redraw();
    }),
    dated.hours.length > 0 && hoursFields(dated, redraw),
    button('Remove this special day', () => {
      form.dates.splice(index, 1);
      redraw();
    }, {class: 'quiet'})));
  return [dates, button('Add a special day', () => {
    form.dates.push({first: '', last: '', hours: []});
    redraw();
  })];
}

/** @param {Form} form @param {boolean} isShow @param {() => void} redraw */
function fields(form, isShow, redraw) {
  const limit = (/** @type {'from' | 'until'} */ key, /** @type {string} */ label) => picker(label, 'date', form[key], (date) => (form[key] = date));
  const clearLimits = () => {
    form.from = form.until = '';
    redraw();
  };
  return [
    make('h3', {}, 'Days and hours'),
    hint(isShow ? 'It does not play on the other days.' : 'The screen is off at all other times.', ' Hours may run past midnight.'),
    weekFields(form, redraw),
    (isShow || form.from || form.until) && [
      make('h3', {}, 'Dates'), !isShow && hint('The whole screen is off before and after these dates.'),
      make('div', {class: 'row pair'}, limit('from', 'First day'), limit('until', 'Last day')),
      button('Clear these dates', clearLimits, {class: 'quiet'})],
    make('h3', {}, 'Special days'),
    hint('For a holiday, or a day with other hours.'),
    dateFields(form, isShow ? 'Does not play' : 'Closed', redraw),
    isShow && [make('h3', {}, 'Other shows'), checkbox('Take over: while this show plays, the others wait', form.exclusive, (is) => (form.exclusive = is))],
  ];
}

export const adoptOwnZone = () => ask('PATCH', address('settings'), {body: {'schedule.timezone': OWN_ZONE}});

/** @param {string} folder It is empty for the opening hours. */
export function openSchedule(folder) {
  const show = showAt(folder);
  if (!show) return;
  const present = formOf(show.schedule);
  for (const dated of (present.dates = structuredClone(present.dates))) if (dated.last === dated.first) dated.last = '';
  const draft = draftOf(`schedule ${folder}`, present);
  const body = make('div');
  function redraw() {
    const controls = () => [...body.querySelectorAll('button, input')];
    const place = controls().findIndex((each) => each === document.activeElement);
    body.replaceChildren(make('div', {}, fields(draft.value, Boolean(folder), redraw)));
    if (place >= 0) /** @type {HTMLElement} */ (controls()[place] ?? controls().at(-1)).focus();
    draft.keep();
  }
  const clock = board.week?.clock;
  let takesZone = Boolean(clock && !clock.timezone);
  async function save() {
    check(draft.value);
    const describe = (/** @type {Record<string, string>} */ theirs) => scheduleLines(scheduleOf(theirs), folder ? 'does not play' : 'closed');
    await run(async () => {
      await saveSchedule(folder, fromForm(draft.base), fromForm(draft.value), (_, theirs) => askWhoseStays(describe(theirs)));
      if (takesZone && !(await ask('GET', address('settings'))).keys['schedule.timezone']) await adoptOwnZone();
    });
    toast('The times are saved.');
  }
  redraw();
  openForm({title: folder ? `When ${titleOf(folder)} plays` : 'Opening hours', verb: 'Save the times', save, draft},
    show.problem_details.some(({code}) => code === 'schedule') &&
      make('p', {class: 'error'}, 'Part of these times could not be understood, and is not shown here. Saving removes that part.'),
    body,
    clock && takesZone && [make('h3', {}, 'Time zone'),
      differsFromPhone(clock) && hint('The board has no time zone yet, and its clock differs from this phone\'s.'),
      checkbox(`Use this phone's time zone, ${OWN_ZONE.replaceAll('_', ' ')}`, true, (is) => (takesZone = is))]);
}
