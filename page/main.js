// Starts the page, and shows the view that the address names.
import {board, keepFresh, listen} from './board/store.js';
import {reopenViewer} from './sheets/viewer.js';
import {find, icon, make} from './ui/dom.js';
import {isDragging} from './ui/dragging.js';
import {closeSheets} from './ui/sheet.js';
import {ignoreSecondTaps} from './ui/taps.js';
import {historyView} from './views/history.js';
import {homeView} from './views/home.js';
import {isLoggedIn, setUpLogin} from './views/login.js';
import {settingsView} from './views/settings.js';
import {showView} from './views/show.js';
import {weekView} from './views/week.js';

/** @typedef {{element: HTMLElement, update: () => unknown, leave?: () => void}} View */

/** @type {{route: string, title: string, symbol: Parameters<typeof icon>[0], open: () => View}[]} */
const TABS = [
  {route: '', title: 'Screen', symbol: 'screen', open: homeView},
  {route: 'week', title: 'Week', symbol: 'week', open: weekView},
  {route: 'history', title: 'History', symbol: 'history', open: historyView},
  {route: 'settings', title: 'Settings', symbol: 'settings', open: settingsView},
];

/** @type {View | undefined} */
let view;

function openView() {
  const [, route = '', folder = ''] = location.hash.split('/');
  const tab = TABS.find((each) => each.route === route) ?? TABS[0];
  view?.leave?.();
  view = route === 'show' ? showView(decodeURIComponent(folder)) : tab.open();
  view.update();
  find('view').replaceChildren(view.element);
  find('tabs').replaceChildren(...TABS.map((each) =>
    make('a', {href: `#/${each.route}`, 'aria-current': each === tab ? 'page' : undefined}, icon(each.symbol), each.title)));
  scrollTo(0, 0);
  view.element.querySelector('h1')?.focus({preventScroll: true});
}

function update() {
  find('link-lost').hidden = !board.isLinkLost;
  if (board.space && document.title !== board.space.name) document.title = find('name').textContent = board.space.name;
  if (!board.shows.length || isDragging()) return;
  if (view) {
    view.update();
  } else {
    openView();
    reopenViewer();
  }
}

addEventListener('hashchange', () => {
  closeSheets();
  if (view) openView();
});
ignoreSecondTaps();
setUpLogin();
listen(update);
keepFresh(isLoggedIn);
