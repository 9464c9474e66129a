// Dates, hours and schedules, in the words of the owner's phone. A date is text such as 2027-03-01.

export const DAY_MINUTES = 1440;
export const ALL_DAY = '00:00-24:00';
export const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

const DAY_MS = DAY_MINUTES * 60000;
const A_MONDAY = '2024-01-01';

/** The board's dates and times belong to no zone of the phone's, so they are all handled as UTC. @param {Intl.DateTimeFormatOptions} options */
const format = (options) => new Intl.DateTimeFormat([], {...options, timeZone: 'UTC'});
const TIME = format({hour: 'numeric', minute: '2-digit'});
const DATE = format({day: 'numeric', month: 'short', year: 'numeric'});
const DAY = format({weekday: 'long', day: 'numeric', month: 'long'});
const WEEKDAYS = {short: format({weekday: 'short'}), long: format({weekday: 'long'})};

export const addDays = (/** @type {string} */ date, /** @type {number} */ days) =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);
export const dateText = (/** @type {string} */ date) => DATE.format(Date.parse(date));
export const dayText = (/** @type {string} */ date) => DAY.format(Date.parse(date));
export const weekdayOf = (/** @type {string} */ date) => WEEKDAYS.long.format(Date.parse(date));

/** @param {number} day From 0 for Monday. @param {'short' | 'long'} length */
export const weekdayText = (day, length) => WEEKDAYS[length].format(Date.parse(addDays(A_MONDAY, day)));

export const timeText = (/** @type {number} */ minute) => TIME.format(minute * 60000);

/** @param {number} start @param {number} end */
export function spanText(start, end) {
  if (end - start === DAY_MINUTES && start === 0) return 'all day';
  const last = end % DAY_MINUTES ? timeText(end) : 'midnight';
  return `${timeText(start)} to ${last}${end % DAY_MINUTES && end < start ? ' the next day' : ''}`;
}

/** @param {string[]} ranges */
export function hoursText(ranges) {
  const minutesOf = (/** @type {string} */ time) => 60 * Number(time.slice(0, 2)) + Number(time.slice(3, 5));
  return ranges.map((range) => spanText(minutesOf(range), minutesOf(range.slice(6)))).join(' and ');
}

/** The weekdays that have hours, gathered by their hours. @param {string[][]} days */
export function rulesOf(days) {
  const kinds = [...new Set(days.filter((hours) => hours.length).map(String))];
  return kinds.map((kind) => ({days: days.map((hours) => String(hours) === kind), hours: kind.split(',')}));
}

/** @param {boolean[]} days */
function daysText(days) {
  if (days.every(Boolean)) return 'Every day';
  const runs = [...days.map(Number).join('').matchAll(/1+/g)].flatMap(({index, 0: {length}}) => {
    const names = Array.from({length}, (_, step) => weekdayText(index + step, 'short'));
    return length > 2 ? [`${names[0]} to ${names.at(-1)}`] : names;
  });
  return runs.join(', ');
}

/** @param {DatedHours} dated */
export const datesText = ({first, last}) => (first === last ? dateText(first) : `${dateText(first)} to ${dateText(last)}`);

/**
 * Everything that a schedule says, a sentence at a time.
 * @param {Schedule} schedule @param {string} offText What it means for a date to have no hours.
 */
export function scheduleLines({days, dates, from, until, exclusive}, offText) {
  const lines = rulesOf(days).map((rule) => `${daysText(rule.days)}, ${hoursText(rule.hours)}`);
  if (!lines.length) lines.push(dates.some(({hours}) => hours.length) ? 'Only on these dates:' : 'Never');
  if (from && until) lines.push(`From ${dateText(from)} until ${dateText(until)}`);
  else if (from || until) lines.push(from ? `From ${dateText(from)}` : `Until ${dateText(until)}`);
  lines.push(...dates.map((dated) => `${datesText(dated)}: ${hoursText(dated.hours) || offText}`));
  return exclusive ? [...lines, 'Takes over from the other shows'] : lines;
}

/** @param {Schedule} schedule */
export const isAlways = ({days, dates, from, until, exclusive}) =>
  !dates.length && !from && !until && !exclusive && days.every((hours) => String(hours) === ALL_DAY);

/** Such as "tomorrow at 7:00", for the first of the periods that has yet to start. @param {Week} week @param {Period[]} periods */
export function nextStartText(week, periods) {
  const start = periods.find((period) => period.start > week.clock.minute)?.start;
  if (start === undefined) return '';
  const ahead = Math.floor(start / DAY_MINUTES);
  const day = ['today', 'tomorrow'][ahead] ?? `on ${weekdayOf(addDays(week.from, ahead))}`;
  return start % DAY_MINUTES ? `${day} at ${timeText(start)}` : day;
}

/** Whether the board's clock shows another time than the phone's. @param {Week['clock']} clock */
export function differsFromPhone({date, minute}) {
  const phoneMs = Date.now() - new Date().getTimezoneOffset() * 60000;
  return Math.abs(Date.parse(date) + minute * 60000 - phoneMs) > 10 * 60000;
}
