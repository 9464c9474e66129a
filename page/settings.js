// The opening hours and the look. Only what the owner has changed is sent.
import {address, ask} from './api.js';
import {action, find, icon, make, onSubmit, toast} from './dom.js';

const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const LIMITS = {'schedule.from': 'First day of everything', 'schedule.until': 'Last day of everything'};
const ALL_DAY = '00:00-24:00';
const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

let saved;
let lookBefore;

const lookFields = () => [...find('look').querySelectorAll('[name]')];
const keyOf = (day) => `schedule.${DAYS[day].slice(0, 3).toLowerCase()}`;

// Only the times are read from the board's description of a day, as its words may change.
function savedHours(day) {
  const times = saved.hours[day].match(/\d\d:\d\d-\d\d:\d\d/g)?.join(', ') ?? 'off';
  return times === ALL_DAY ? 'on' : times;
}

function typedHours(day) {
  const [kind, hours] = find('days').children[day].querySelectorAll('select, input');
  return kind.value === 'hours' ? hours.value.trim() || '?' : kind.value;
}

function dayRow(day, value) {
  const isWord = value === 'on' || value === 'off';
  const hours = make('input', {'aria-label': `${DAYS[day]}'s hours`, value: isWord ? '9am-6pm' : value, hidden: isWord});
  const kind = make('select', {'aria-label': DAYS[day], change: () => (hours.hidden = kind.value !== 'hours')},
    Object.entries({on: 'All day', hours: 'Open', off: 'Closed'}).map(([word, text]) => make('option', {value: word}, text)));
  kind.value = isWord ? value : 'hours';
  return make('div', {class: 'day'}, make('span', {'aria-hidden': 'true'}, DAYS[day].slice(0, 3)), kind, hours);
}

function showSpecialDays() {
  const dated = Object.entries(saved.keys).filter(([key]) => /^schedule\.(.*\d{4}|from$|until$)/.test(key));
  find('special-days').replaceChildren(...dated.map(([key, hours]) => {
    const date = LIMITS[key] ?? key.slice('schedule.'.length);
    const remove = action(async () => {
      saved = await ask('PATCH', address('settings'), {[key]: ''});
      showSpecialDays();
      find('closed-on').focus();
    });
    return make('li', {}, `${date}: ${hours === 'off' ? 'closed' : hours}`,
      make('button', {type: 'button', class: 'quiet', 'aria-label': `Remove ${date}`, click: remove}, icon('bin')));
  }));
}

function showHours() {
  find('days').replaceChildren(...DAYS.map((_, day) => dayRow(day, savedHours(day))));
  find('timezone').value = saved.keys['schedule.timezone'] || OWN_ZONE;
  find('closed-on').value = '';
  showSpecialDays();
}

function showLook() {
  for (const field of lookFields()) {
    const value = saved.keys[field.name] || field.dataset.usual || '';
    if (field.options && ![...field.options].some((option) => option.value === value)) {
      field.append(make('option', {value}, value));
    }
    field.value = value;
  }
  lookBefore = lookFields().map((field) => field.value);
}

async function saveHours() {
  const changed = DAYS.map((_, day) => day).filter((day) => typedHours(day) !== savedHours(day));
  const changes = Object.fromEntries(changed.map((day) => [keyOf(day), typedHours(day)]));
  if (find('closed-on').value) changes[`schedule.${find('closed-on').value}`] = 'off';
  saved = await ask('PATCH', address('settings'), {...changes, 'schedule.timezone': find('timezone').value});
  showHours();
  toast('The hours are saved.');
}

async function saveLook() {
  const changed = lookFields().filter((field, index) => field.value !== lookBefore[index]);
  saved = await ask('PATCH', address('settings'), Object.fromEntries(changed.map((field) => [field.name, field.value])));
  showLook();
  toast('The look is saved.');
}

// The owner means dates and hours in their own time zone, so a board with no zone takes the browser's.
export async function adoptTimezone() {
  const {keys} = await ask('GET', address('settings'));
  if (!keys['schedule.timezone']) await ask('PATCH', address('settings'), {'schedule.timezone': OWN_ZONE});
}

export async function showSettings() {
  saved = await ask('GET', address('settings'));
  showHours();
  showLook();
}

export function setUpSettings() {
  onSubmit(find('hours'), saveHours);
  onSubmit(find('look'), saveLook);
  find('copy-monday').onclick = () => {
    const monday = typedHours(0);
    find('days').replaceChildren(...DAYS.map((_, day) => dayRow(day, monday)));
  };
  find('timezones').append(...(Intl.supportedValuesOf?.('timeZone') ?? []).map((value) => make('option', {value})));
}
