/**
 * Where the page starts: turns the address into a screen.
 * It imports nothing that draws, so that on a slow link a room is asked for while the rest downloads.
 */

import { me, recall, remember, site, socket } from './session.js';

/**
 * The first part of a path, and its screen where that has another name.
 * @type {Record<string, string>}
 */
const SCREENS = { '': 'home', r: 'game', g: 'game', solo: 'game', daily: 'game', u: 'profile' };

const main = /** @type {HTMLElement} */ (document.querySelector('main'));

const RELOAD_PAUSE = 30000;

/** A screen sets `busy` while a reload would interrupt the player. `visit` is aborted when they go elsewhere. */
export const current = { busy: false, visit: /** @type {AbortController | null} */ (null) };

/** Not again at once, since a reload may cure nothing. Returns whether it reloads. */
function reload() {
  if (Date.now() - recall('reloaded') < RELOAD_PAUSE) return false;
  remember('reloaded', Date.now());
  location.reload();
  return true;
}

/** After a deploy, loads the new page unless the player is in the middle of something. */
export const refreshIfStale = () =>
  me.build && me.build !== site.build && !current.busy && !document.querySelector('dialog') && reload();

/**
 * For a module that a bad link lost. Browsers never ask for it again, so this reloads once the server answers.
 * @returns {Promise<unknown>}
 */
export const recover = () =>
  socket.request('ping').then(() => reload() || setTimeout(recover, RELOAD_PAUSE / 10), recover);

/** Changes the address but not the screen. */
export const relabel = (/** @type {string} */ path) => history.replaceState(null, '', site.base + path);

/** @param {string} path */
export function go(path) {
  history.pushState(null, '', site.base + path);
  return show();
}

export async function show() {
  const first = !current.visit;
  current.visit?.abort();
  const { signal } = (current.visit = new AbortController());
  current.busy = false;
  for (const box of document.querySelectorAll('dialog')) {
    box.close();
    box.remove();
  }
  if (refreshIfStale()) return;

  const path = location.pathname.slice(site.base.length).split('/');
  const query = new URLSearchParams(location.search);
  const name = query.has('review') ? 'review' : (SCREENS[path[0]] ?? path[0]);
  const root = Object.assign(document.createElement('div'), { className: `screen ${name}` });
  main.replaceChildren(root);
  scrollTo(0, 0);
  if (!first) main.focus({ preventScroll: true });
  try {
    // The HTML brings the browser's language; one that the player chose may have to be fetched.
    if (recall('language')) await (await import('./i18n.js')).loadLanguage();
    import('./frame.js').then((frame) => frame.drawHeader());
    const screen = await import(`./screens/${name}.js`);
    if (!signal.aborted) await screen.mount({ root, path, query, signal });
  } catch (error) {
    if (!signal.aborted) await fail(root, error);
  }
}

/** @type {(root: HTMLElement, error: unknown) => Promise<void>} */
export const fail = async (root, error) => (await import('./frame.js')).showFailure(root, error);

/** @param {MouseEvent} event */
function followLink(event) {
  const anchor = /** @type {Element} */ (event.target).closest('a:not([download])');
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(/** @type {string} */ (anchor.getAttribute('href')).slice(site.base.length));
}

addEventListener('click', followLink);
addEventListener('popstate', show);
socket.on('hello', refreshIfStale);
socket.on('message', (message) => message.type === 'matched' && go(`r/${message.room.id}`));
show();
