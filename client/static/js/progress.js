/** A player's solo progress, drawn. */

/** @import { Message } from './types.js' */
/** @import { View } from './game/view.js' */
import { art, h } from './dom.js';
import { t } from './i18n.js';
import { api, me } from './session.js';
import { traits } from './traits.js';

const LEAVES = 3;

// The server banks a result just after it reports it, so the page looks more than once.
const LOOK_AFTER = [0, 600, 2500];

/** @type {(mode: string, progress: Message | undefined) => HTMLElement} */
export function stats(mode, progress = {}) {
  const shown = (traits(mode).stats ?? []).map((name) => {
    const value = progress[name];
    if (name !== 'leaves')
      return h(
        `span.stat-${name}`,
        t(`stat.${name}`),
        ' ',
        h('b', (name === 'best' ? value || null : value) ?? '-'),
      );
    const leaves = Array.from({ length: LEAVES }, (_, index) => art('leaf', index < value ? '' : '.lost'));
    return h('span.leaves', { role: 'img', 'aria-label': t('stat.leaves', { count: value }) }, leaves);
  });
  return h('.stats', shown);
}

/**
 * Hands `draw` the player's `solo` record as a game begins, and again when it has ended.
 * @type {(view: View, draw: (solo: Message) => void) => void}
 */
export function followProgress(view, draw) {
  const load = () =>
    view.signal.aborted ||
    api(`players/${me.player.id}`).then(
      ({ solo }) => draw(solo),
      () => {},
    );
  let status = '';
  view.watch(() => {
    if (status === view.table.room.status) return;
    status = view.table.room.status;
    for (const delay of LOOK_AFTER) setTimeout(load, delay);
  });
}
