// How the screen shows things, for all shows or for one.
import {folderOf, settingFor, showAt, titleOf} from '../board/content.js';
import {saveKeys} from '../board/merging.js';
import {run} from '../ui/changes.js';
import {hint, make, withValue} from '../ui/dom.js';
import {draftOf} from '../ui/drafts.js';
import {askWhoseStays, labelled, openForm, select} from '../ui/sheet.js';
import {toast} from '../ui/toast.js';

/**
 * @typedef {object} Field
 * @property {string} key
 * @property {string} label
 * @property {string[][]} [options] Pairs of a value and its text. The first is what applies if nothing is set.
 * @property {Record<string, string>} [input] The attributes of a field that has no options.
 */

const SECONDS = [3, 5, 8, 10, 15, 20, 30, 45, 60, 120, 300, 600]
  .map((seconds) => [String(seconds), seconds > 60 ? `${seconds / 60} minutes` : `${seconds} seconds`]);

/** @type {Field[]} */
const LOOK = [
  {key: 'scene.layout', label: 'Layout',
    options: [['auto', 'Automatic'], ['full', 'Fill the screen'], ['showroom', 'On a turning box']]},
  {key: 'scene.transition', label: 'Transition', options: [['turn', 'Turn'], ['fade', 'Fade'], ['cut', 'Cut']]},
  {key: 'object.pause', label: 'Time for each picture', options: [['auto', 'Automatic'], ['0', 'Keep spinning'], ...SECONDS]},
  {key: 'content.seconds', label: 'Time before the next show',
    options: [['30', '30 seconds'], ...SECONDS.filter(([value]) => Number(value) >= 10 && value !== '30')]},
  {key: 'video.sound', label: 'Sound of videos', options: [['off', 'Off'], ['on', 'On']]},
  {key: 'object.fit', label: 'A photo of another shape',
    options: [['contain', 'Is shown whole'], ['cover', 'Is cropped to fill its place'], ['stretch', 'Is stretched']]},
  {key: 'scene.text_size', label: 'Size of captions', options: [['1', 'Usual'], ['0.8', 'Smaller'], ['1.3', 'Larger'], ['1.7', 'Largest']]},
  {key: 'scene.background', label: 'Background colour', input: {type: 'color', value: '#252c3e'}},
  {key: 'scene.qr', label: 'Link for a QR code', input: {inputmode: 'url', autocapitalize: 'off', maxlength: '1000'}},
];

/** @type {Field[]} */
const SCREEN = [
  {key: 'display.rotate', label: 'The screen hangs', options: [['auto', 'As it was made to'],
    ['90', 'On its side: turn the picture right'], ['270', 'On its side: turn the picture left'], ['180', 'Upside down']]},
  {key: 'input.touch', label: 'Visitors can turn things by touch', options: [['on', 'Yes'], ['off', 'No']]},
  {key: 'input.browse', label: 'Visitors can choose the picture', options: [['off', 'No'], ['on', 'Yes']]},
];

const isSame = (/** @type {string} */ one, /** @type {string} */ other) => one.toLowerCase() === other.toLowerCase();

/** @param {Field} field @param {string} value */
function textOf({options}, value) {
  return options ? options.find(([each]) => isSame(each, value))?.[1] ?? (value || options[0][1]) : value || 'None';
}

/** @param {Field} field @param {string} folder @param {Record<string, string>} keys */
function control(field, folder, keys) {
  const value = keys[field.key] ?? '';
  const above = folder ? settingFor(folderOf(folder), field.key) : '';
  const set = (/** @type {string} */ chosen) => (keys[field.key] = chosen);
  if (!field.options) {
    const isColour = field.input?.type === 'color';
    const input = make('input', {...field.input, placeholder: above || 'None', input: withValue(set)});
    const shown = isColour ? value || above : value;
    if (shown) input.value = shown;
    return input;
  }
  const [usual, ...others] = field.options;
  const lead = folderOf(folder) ? `as in ${titleOf(folderOf(folder))}` : 'as for all shows';
  const options = folder ? [['', `${textOf(field, above)} (${lead})`], usual, ...others] : [['', usual[1]], ...others];
  // A value that was typed into the settings file stays as it is, unless the owner chooses another.
  const known = options.find(([each]) => isSame(each, value) || (!folder && !each && isSame(usual[0], value)));
  return select(known ? options : [...options, [value, value]], known?.[0] ?? value, set);
}

/** @param {string} kind Of its draft. @param {string} title @param {string} folder @param {Field[]} fields @param {Child} [lead] */
function openSettings(kind, title, folder, fields, lead) {
  const draft = draftOf(`${kind} ${folder}`, showAt(folder)?.keys ?? {});
  async function save() {
    await run(() => saveKeys(folder, draft.base, draft.value, (clashes, theirs) => askWhoseStays(
      fields.filter(({key}) => clashes.includes(key)).map((field) => `${field.label}: ${textOf(field, theirs[field.key] ?? '')}`))));
    toast('Saved.');
  }
  openForm({title, verb: 'Save', save, draft}, lead, fields.map((field) => labelled(field.label, control(field, folder, draft.value))));
}

/** @param {string} folder */
export const openLook = (folder) => openSettings('look', folder ? `The look of ${titleOf(folder)}` : 'The look of all shows', folder, LOOK);

export const openScreenSettings = () => openSettings('screen', 'The screen', '', SCREEN);

/** What is set for this show itself, in a few words. @param {string} folder */
export function lookSummary(folder) {
  const keys = showAt(folder)?.keys ?? {};
  return LOOK.filter((field) => field.options && keys[field.key]).map((field) => `${field.label}: ${textOf(field, keys[field.key])}`).join(' · ');
}

export function openTimezone() {
  const zones = ['UTC', ...Intl.supportedValuesOf('timeZone')].map((zone) => [zone, zone.replaceAll('_', ' ')]);
  const options = [['', 'Not chosen'], ...zones];
  openSettings('zone', 'Time zone', '', [{key: 'schedule.timezone', label: 'Time zone', options}], hint('All hours and dates are in this zone.'));
}
