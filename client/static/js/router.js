/** Turns the address into a screen. */

import { button, byId, h, link, setTitle } from './dom.js';
import { explain, t } from './i18n.js';
import { recall, remember } from './prefs.js';
import { me, site } from './session.js';

/**
 * The first part of a path, and its screen where that has another name.
 * @type {Record<string, string>}
 */
const SCREENS = { '': 'home', r: 'game', g: 'game', solo: 'game', daily: 'game', u: 'profile' };

/** @type {AbortController | undefined} */
let visit;

/** A screen sets `busy` while a reload would interrupt the player. */
export const current = { busy: false };

/**
 * After a deploy, loads the new page unless the player is in the middle of something.
 * Returns whether it did.
 */
export function refreshIfStale() {
  // Mid-deploy, an old node may answer the reload: so at most one try in half a minute.
  const tried = Date.now() - recall('reloaded') < 30000;
  if (!me.build || me.build === site.build || tried || current.busy || document.querySelector('dialog'))
    return false;
  remember('reloaded', Date.now());
  location.reload();
  return true;
}

/** Changes the address but not the screen. */
export const relabel = (/** @type {string} */ path) => history.replaceState(null, '', site.base + path);

/** @param {string} path */
export function go(path) {
  history.pushState(null, '', site.base + path);
  return show();
}

export async function show() {
  const first = !visit;
  visit?.abort();
  visit = new AbortController();
  current.busy = false;
  for (const box of document.querySelectorAll('dialog')) {
    box.close();
    box.remove();
  }
  if (refreshIfStale()) return;

  const { signal } = visit;
  const path = location.pathname.slice(site.base.length).split('/');
  const query = new URLSearchParams(location.search);
  const name = query.has('review') ? 'review' : (SCREENS[path[0]] ?? path[0]);
  const root = h(`.screen.${name}`, h('p.loading', t('loading')));
  byId('screen').replaceChildren(root);
  scrollTo(0, 0);
  if (!first) byId('screen').focus({ preventScroll: true });
  try {
    const screen = await import(`./screens/${name}.js`);
    if (!signal.aborted) await screen.mount({ root, path, query, signal });
  } catch (error) {
    if (!signal.aborted) fail(root, error);
  }
}

/** @type {(root: HTMLElement, error: any) => void} */
export function fail(root, error) {
  if (!error.code) reportError(error);
  setTitle(t('failed.title'));
  const ways = h(
    '.row',
    link('', t('failed.home'), '.button.primary'),
    button(t('failed.retry'), () => location.reload()),
  );
  root.replaceChildren(h('.card.empty', h('h1', t('failed.title')), h('p', explain(error)), ways));
}
