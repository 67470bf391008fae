/**
 * The only place where the page tells one game from another. A game that is not here still plays.
 *
 * @typedef {object} Traits
 * @property {string[]} [stats]  the fields of its solo progress to show
 * @property {boolean} [setsLevel]  the solo mode picks the bot's level
 * @property {boolean} [daily]  it is the game of the daily puzzle
 * @property {boolean} [margins]  the engine's values are final margins, not wins and losses
 */

/** @type {Record<string, Traits>} */
const TRAITS = {
  dara: { stats: ['streak', 'best'], setsLevel: true },
  dots: { stats: ['leaves', 'score', 'best'], daily: true, margins: true },
  streaks: { stats: ['wins', 'losses'] },
  daily: { stats: ['streak', 'best'] },
};

export const traits = (/** @type {string} */ game) => TRAITS[game] ?? {};
