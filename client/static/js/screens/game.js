/** The addresses of a game. The room is asked for at once, while the modules that draw it are on their way. */

/** @import { Message, Visit } from '../types.js' */
import { Table } from '../game/table.js';
import { recall } from '../session.js';
import { fail, relabel } from '../router.js';

/** The player's own calendar day, and its distance from UTC in minutes. */
export function today() {
  const offset = -new Date().getTimezoneOffset();
  return { date: new Date(Date.now() + offset * 60000).toISOString().slice(0, 10), utc_offset: offset };
}

/** @type {(path: string[]) => Message} */
function wayIn([kind, name]) {
  if (kind === 'solo') return { type: kind, game: name, ...recall(`solo.${name}`), resume: true };
  if (kind === 'daily') return { type: kind, ...today(), ...(name && { date: name }), resume: true };
  return { type: 'join', room: name, follow: kind === 'r' };
}

/** @param {Visit} visit */
export async function mount({ root, path, signal }) {
  const way = wayIn(path);
  // With its date in the address, a puzzle outlasts a reload after midnight.
  if (way.date) relabel(`daily/${way.date}`);
  const table = new Table(way, signal);
  table.on('failed', (error) => fail(root, error), signal);
  table.on('room', (before) => before && path[0] === 'g' && relabel(`r/${table.room.table}`), signal);
  (await import('../game/view.js')).present(table, root, signal);
}
