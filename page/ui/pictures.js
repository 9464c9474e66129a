// Loading thumbnails as they come into view.
import {address, ask, isRefusal} from '../board/api.js';
import {make} from './dom.js';

// A browser opens six connections to the board. A thumbnail may take seconds to make, so most of
// those connections are left for what the owner taps.
const AT_ONCE = 2;
const RETRY_AFTER_MS = 3000;
const MAKING_WAITS_MS = 160000;
const KEPT_MAX = 600;

/** @type {Map<Element, string>} The frames that are in view and still lack their pictures. */
const wanted = new Map();
/** @type {WeakMap<Element, string>} */
const sources = new WeakMap();
/** @type {Map<string, string>} A browser caches nothing from a site whose certificate it doubts. */
const kept = new Map();
let loadingCount = 0;

const observer = new IntersectionObserver((entries) => {
  for (const {target, isIntersecting} of entries) {
    if (isIntersecting) wanted.set(target, sources.get(target) ?? '');
    else wanted.delete(target);
    if (!target.isConnected) observer.unobserve(target);
  }
  loadMore();
}, {rootMargin: '150px'});

/** @param {string} url @returns {Promise<string>} An address for an img, which the caller revokes. */
export async function fetchPicture(url) {
  return URL.createObjectURL(await ask('GET', url, {waitMs: MAKING_WAITS_MS}));
}

/** @param {Element} frame @param {string} url */
async function load(frame, url) {
  try {
    const picture = kept.get(url) ?? await fetchPicture(url);
    kept.set(url, picture);
    frame.replaceChildren(make('img', {src: picture, alt: ''}));
    for (const [oldest, unused] of kept.size > KEPT_MAX ? [...kept].slice(0, 1) : []) {
      URL.revokeObjectURL(unused);
      kept.delete(oldest);
    }
  } catch (error) {
    if (isRefusal(error, 0, 401)) setTimeout(() => frame.isConnected && observer.observe(frame), RETRY_AFTER_MS);
  }
  frame.classList.remove('loading');
}

function loadMore() {
  for (const [frame, url] of wanted) {
    if (loadingCount >= AT_ONCE) return;
    wanted.delete(frame);
    observer.unobserve(frame);
    loadingCount++;
    load(frame, url).then(() => {
      loadingCount--;
      loadMore();
    });
  }
}

/** @param {string} url It may be empty. @param {string} [standIn] Shown if there is no picture. */
export function thumbnail(url, standIn = '') {
  const picture = kept.get(url);
  const frame = make('span', {class: url && !picture ? 'thumb loading' : 'thumb', 'aria-hidden': true},
    picture ? make('img', {src: picture, alt: ''}) : standIn);
  if (url && !picture) {
    sources.set(frame, url);
    observer.observe(frame);
  }
  return frame;
}

/** A frame in the screen's shape. It keeps its picture until the next has arrived. @param {string} description */
export function screenFrame(description) {
  const image = make('img', {alt: description, hidden: true});
  const note = make('p');
  const element = make('div', {class: 'screen'}, image, note);
  let latest = '';
  let isLoading = false;

  /** @param {string} picture @param {string} text */
  function put(picture, text) {
    URL.revokeObjectURL(image.src);
    if (picture) image.src = picture;
    image.hidden = !picture;
    note.textContent = text;
    element.classList.remove('loading');
  }

  /** @param {string} text */
  function wait(text) {
    element.classList.add('loading');
    note.textContent = text;
  }

  /** Only the latest wish is fetched next, so that quick taps do not queue up on the board. @param {string} url @param {string} failure */
  async function show(url, failure) {
    latest = url;
    if (image.hidden) wait('Looking…');
    if (isLoading) return;
    isLoading = true;
    const picture = await fetchPicture(url).catch(() => '');
    isLoading = false;
    if (latest === url) return put(picture, picture ? '' : failure);
    URL.revokeObjectURL(picture);
    if (latest) await show(latest, failure);
  }

  return {
    element,
    show,
    /** @param {string} text */
    say(text) {
      latest = '';
      put('', text);
    },
    /** @param {string} path @param {number} page @param {number} revision Asks again after any change. */
    preview(path, page, revision) {
      show(address('preview', path, {page, revision}), 'There is no preview of this.');
      wait('Drawing the preview…');
    },
  };
}
