/** A player: ratings, solo progress and finished games. */

/** @import { Room, Visit } from '../types.js' */
import { art, button, h, link, patch, setTitle } from '../dom.js';
import { t } from '../i18n.js';
import { stats } from '../progress.js';
import { roomList } from '../rooms.js';
import { api, greeted, listGames, me, socket } from '../session.js';
import { gameName } from '../words.js';

/** @param {string} player */
function blockSwitch(player) {
  const label = () => t(me.blocked.includes(player) ? 'profile.unblock' : 'profile.block');
  const toggle = button(label(), async () => {
    me.blocked = (
      await socket.request(me.blocked.includes(player) ? 'unblock' : 'block', { player })
    ).blocked;
    toggle.textContent = label();
  });
  return toggle;
}

/** @param {Visit} visit */
export async function mount({ root, path: [, id] }) {
  await greeted;
  const [player, games] = await Promise.all([api(`players/${id}`), listGames()]);
  setTitle(player.name);
  const cards = games.map(({ id: game }) => {
    const rated = player.ratings[game];
    const rating = rated?.games
      ? [h('b.rating', Math.round(rated.rating)), ' ', t('rating.games', { count: rated.games })]
      : t('rating.none');
    return h(
      'section.card',
      h('h2.pictured', art(game), gameName(game)),
      h('p.quiet', rating),
      stats(game, player.solo[game]),
    );
  });
  const history = h('section.card');
  /** @type {Room[]} */
  const rooms = [];
  let cursor = '';

  async function more() {
    const page = await api(`players/${id}/games${cursor && `?cursor=${encodeURIComponent(cursor)}`}`);
    rooms.push(...page.rooms);
    cursor = page.next;
    patch(
      history,
      h('h2', t('profile.history')),
      roomList(rooms, t('profile.no_games')),
      cursor && button(t('profile.more'), more),
    );
  }

  root.replaceChildren(
    h(
      '.spread',
      h('h1', h('bdi', player.name), player.program && [' ', h('span.tag', t('seat.bot'))]),
      id === me.player.id ? link('settings', t('nav.settings'), '.button') : blockSwitch(id),
    ),
    h('.columns', cards),
    h(
      'section.card',
      h('.spread', h('h2.pictured', art('leaf'), t('daily.title')), stats('daily', player.solo.daily)),
    ),
    history,
  );
  await more();
}
