/** The buttons under the board, and their keys. */

/** @import { Message } from '../types.js' */
/** @import { Table } from './table.js' */
/** @import { View } from './view.js' */
import { announce, button, confirmed, link, patch } from '../dom.js';
import { t } from '../i18n.js';
import { recall, remember } from '../session.js';
import { go } from '../router.js';
import { traits } from '../traits.js';

/**
 * Starts the next solo game, asking first if that gives up one that counts.
 * @type {(table: Table, choice?: Message) => Promise<void>}
 */
export async function nextSolo(table, choice = recall(`solo.${table.room.game}`)) {
  const { room, seat } = table;
  // By `seq`, since a first move counts even if it was undone.
  const counts = table.live && room.seq > Number(seat);
  if (counts && !(await confirmed(t(`${room.game}.give_up`), t('action.give_up')))) return;
  remember(`solo.${room.game}`, choice);
  // If this game is over, another tab may have begun the next, which must not be given up unasked.
  await table.enter({ type: 'solo', game: room.game, ...choice, resume: !table.live });
}

/** @param {View} view */
export function attach(view) {
  const { table, slots, stage, signal } = view;
  const { game, mode, id } = table.room;

  /** @type {(name: string, run: () => unknown, key?: string, selector?: string) => HTMLElement} */
  const action = (name, run, key, selector) =>
    button(t(`action.${name}`), run, selector, { 'aria-keyshortcuts': key });
  const offer = (/** @type {string} */ what) => () => table.send('offer', { what });
  const resign = async () =>
    (await confirmed(t('confirm.resign'), t('action.resign'), signal)) && table.send('resign');
  const starting = () => import('../start.js');

  async function hint() {
    const { seq } = table.room;
    const { move } = await table.send('hint');
    if (seq !== table.room.seq || signal.aborted) return;
    view.hint = move;
    view.look(Infinity);
    announce(t('said.hint', { move }));
  }

  async function restart() {
    if (await resign()) await offer('rematch')();
  }

  const helps = () =>
    table.room.helps ? [action('undo', () => table.send('undo'), 'U'), action('hint', hint, 'H')] : [];
  const daily = () => traits(game).daily && action('daily', () => go('daily'), 'D');
  const review = () =>
    table.room.moves.length > table.room.start && link(`g/${id}?review`, t('action.review'), '.button');

  function during() {
    if (mode === 'solo') return [...helps(), action('new', () => nextSolo(table), 'N'), daily()];
    if (mode === 'daily') return [...helps(), action('new', () => go(`solo/${game}`), 'N')];
    if (mode === 'local') return [...helps(), action('new', restart, 'N'), daily()];
    if (table.room.helps) return [...helps(), action('new', restart, 'N'), action('resign', resign)];
    return [action('takeback', offer('takeback')), action('draw', offer('draw')), action('resign', resign)];
  }

  function after() {
    const { room } = table;
    if (room.next) return [link(`r/${id}`, t('action.latest'), '.button.primary'), review()];
    if (table.seat === null) return [review(), link('', t('action.play_too'), '.button')];
    if (mode === 'solo') {
      const next = () => (location.pathname.includes('/solo/') ? nextSolo(table) : go(`solo/${game}`));
      return [action('next', next, 'N', '.primary'), review(), daily()];
    }
    if (mode === 'daily') return [action('new', () => go(`solo/${game}`), 'N'), review()];
    const again = async () => {
      table.follow();
      await offer('rematch')();
    };
    const change = async () => (await starting()).changeGame(table);
    const requeue = async () =>
      (await starting()).findOpponent({ game, options: room.options, clock: room.clock });
    return [
      action('rematch', again, 'N', '.primary'),
      mode === 'queue' ? action('requeue', requeue) : action('change', change),
      review(),
    ];
  }

  view.watch(() =>
    patch(
      slots.actions,
      table.room.status === 'ended' ? after() : table.live && table.seat !== null ? during() : [],
    ),
  );

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const target = /** @type {Element} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest('input, select, textarea, dialog'))
      return;
    if (/^[a-z]$/i.test(event.key) && !event.repeat) {
      slots.actions.querySelector(`[aria-keyshortcuts=${event.key.toUpperCase()}]`)?.click();
    } else if (
      event.key.startsWith('Arrow') &&
      table.live &&
      table.seat !== null &&
      target.matches('body, main, .actions *')
    ) {
      event.preventDefault();
      stage.focus(false);
    }
  }
  addEventListener('keydown', onKey, { signal });
}
