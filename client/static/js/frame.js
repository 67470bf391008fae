/** The frame around every screen: the header, the state of the connection, and the card for a failure. */

import { art, button, byId, h, icon, link, patch, setTitle, toast } from './dom.js';
import { explain, t } from './i18n.js';
import { socket } from './session.js';

const SECTIONS = /** @type {const} */ (['lobby', 'tv', 'learn', 'leaderboard', 'settings']);

// A restart of the server is over in a blink, and not worth a banner.
const BANNER_DELAY = 600;

export function drawHeader() {
  const sections = SECTIONS.map((name) =>
    link(name, [icon(name), h('span', t(`nav.${name}`))], `.to-${name}`),
  );
  patch(byId('top'), link('', [art('icon'), 'Sandlot'], '.brand'), h('nav', sections));
}

/** @type {(root: HTMLElement, error: any) => void} */
export function showFailure(root, error) {
  if (!error.code) reportError(error);
  setTitle(t('failed.title'));
  const ways = h(
    '.row',
    link('', t('failed.home'), '.button.primary'),
    button(t('failed.retry'), () => location.reload()),
  );
  root.replaceChildren(h('.card.empty', h('h1', t('failed.title')), h('p', explain(error)), ways));
}

const banner = byId('link');
let bannerTimer = 0;

socket.on('down', () => {
  bannerTimer ||= setTimeout(() => patch(banner, h('p', t('link.down'))), BANNER_DELAY);
});
socket.on('hello', () => {
  clearTimeout(bannerTimer);
  bannerTimer = 0;
  if (!banner.firstChild) return;
  const line = h('p.good', t('link.back'));
  banner.replaceChildren(line);
  setTimeout(() => line.remove(), 2000);
});
socket.on('refused', (error) => toast(explain(error)));
