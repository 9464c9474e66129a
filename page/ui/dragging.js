// Changing the order of a list by dragging, or with Alt and the arrow keys.

const HOLD_MS = 250;
// An animation measures every item at each step.
const ANIMATED_MAX = 150;
/** @type {Record<string, number>} */
const STEPS = {ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1};

let isActive = false;

/** The page must not rearrange a list under the owner's finger. */
export const isDragging = () => isActive;

const pathOf = (/** @type {Element | null | undefined} */ item) => item?.getAttribute('data-path') ?? '';

/**
 * @param {HTMLElement} list Its items have a data-path.
 * @param {(path: string, before: string) => unknown} place The second path is empty for the end of the list.
 * @param {string} [handle] Selects the part of an item that drags it. With none, a finger has to rest on the item first.
 */
export function makeSortable(list, place, handle) {
  const sortable = Sortable.create(list, {
    handle,
    delay: handle ? 0 : HOLD_MS,
    delayOnTouchOnly: true,
    touchStartThreshold: 8,
    forceFallback: true,
    fallbackOnBody: true,
    fallbackTolerance: 5,
    scrollSensitivity: 110,
    scrollSpeed: 24,
    onChoose() {
      isActive = true;
      sortable.option('animation', list.children.length > ANIMATED_MAX ? 0 : 150);
    },
    onUnchoose: () => (isActive = false),
    onUpdate: ({item}) => place(pathOf(item), pathOf(item.nextElementSibling)),
  });
  list.addEventListener('contextmenu', (event) => isActive && event.preventDefault());
  list.addEventListener('keydown', (event) => {
    const item = event.target instanceof Element ? event.target.closest('[data-path]') : null;
    const step = event.altKey && STEPS[event.key];
    if (!item || !step) return;
    event.preventDefault();
    const neighbour = step < 0 ? item.previousElementSibling : item.nextElementSibling;
    if (neighbour) place(pathOf(item), pathOf(step < 0 ? neighbour : neighbour.nextElementSibling));
  });
  return list;
}
