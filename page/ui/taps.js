// The first tap of a double tap often brings something else under the finger, so the second tap is ignored.

const WITHIN_MS = 500;
const WITHIN_PX = 24;

/** A control with data-repeats takes taps in quick succession. */
export function ignoreSecondTaps() {
  /** @type {{time: number, x: number, y: number, repeats: boolean} | undefined} */
  let last;
  document.addEventListener('click', (event) => {
    // A click that a key or a script has made has no count. Nor is a label's click on its own field a second tap.
    if (!event.detail || event.timeStamp === last?.time || !(event.target instanceof Element)) return;
    const repeats = Boolean(event.target.closest('[data-repeats], textarea, select, input:not([type=checkbox])'));
    const isSecond = last && event.timeStamp - last.time < WITHIN_MS &&
      Math.hypot(event.clientX - last.x, event.clientY - last.y) < WITHIN_PX;
    if (isSecond && !(repeats && last?.repeats)) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = {time: event.timeStamp, x: event.clientX, y: event.clientY, repeats};
    }
  }, {capture: true});
}
