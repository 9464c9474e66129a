// Starts the page, and shows the view that the address names.
import {board, keepFresh, listen} from './board/store.js';
import {reportUnsent} from './sheets/adding.js';
import {reopenViewer} from './sheets/viewer.js';
import {find, icon, make} from './ui/dom.js';
import {isDragging} from './ui/dragging.js';
import {closeSheets, frontSheet} from './ui/sheet.js';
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
/** The address of the view, and when its entry in the browser's history was made. */
let opened = {hash: '', time: 0};

function openView() {
  if (!history.state?.time) history.replaceState({...history.state, time: Date.now()}, '');
  opened = {hash: location.hash, time: history.state.time};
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
    reportUnsent();
  }
}

// Going back while a dialog is open closes only that dialog.
addEventListener('hashchange', () => {
  if (view && location.hash === opened.hash) return frontSheet()?.close();
  if (frontSheet() && history.state?.time < opened.time) return history.forward();
  closeSheets();
  if (view) openView();
});
ignoreSecondTaps();
setUpLogin();
listen(update);
keepFresh(isLoggedIn);
