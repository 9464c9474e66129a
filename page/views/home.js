// The first view: the screen, what needs attention, and the shows.
import {filesIn, groupOf, playingIn, showsIn} from '../board/content.js';
import {board} from '../board/store.js';
import {addFiles} from '../sheets/adding.js';
import {showLink} from '../sheets/arranging.js';
import {openNaming} from '../sheets/naming.js';
import {button, chooseFiles, hint, icon, lasting, make, sync} from '../ui/dom.js';
import {attention} from './attention.js';
import {card, cardList} from './cards.js';
import {nowPanel} from './now.js';

function greeting() {
  const add = () => chooseFiles({multiple: true}, (files) => {
    location.hash = showLink('');
    addFiles('', files);
  });
  return make('section', {class: 'panel greeting'},
    make('h2', {}, 'Welcome. Start by adding a few pictures.'),
    make('p', {}, 'Choose photos, a menu as a PDF, a video or a 3D model. They are on the screen a moment later.'),
    button([icon('add'), 'Add files'], add, {class: 'primary'}),
    hint('After that, you can add your logo and set your opening hours under Settings.'));
}

export function homeView() {
  const element = make('div', {class: 'home'});
  const now = nowPanel();
  const [top, others] = [make('ul', {class: 'plain cards'}), cardList()];
  const shows = make('section', {},
    make('div', {class: 'heading'}, make('h2', {}, 'Shows'), button([icon('add'), 'New show'], () => openNaming())), top, others);
  const title = make('h1', {class: 'unseen', tabindex: -1}, 'On screen now');

  function update() {
    const own = showsIn('');
    const isNew = !own.length && !playingIn('').length && !filesIn('').some((file) => file.problem);
    const hasTop = !own.length || filesIn('').some((file) => file.problem || groupOf(file) >= 0);
    now.update();
    sync(top, [hasTop && !isNew && card(board.shows[0], false)]);
    sync(others, own.map((show) => card(show, own.length > 1)));
    sync(element, [lasting('title', title), isNew && {key: 'greeting', build: greeting}, lasting('now', now.element), attention(), lasting('shows', shows)]);
  }
  return {element, update};
}
