/** The frame around every screen: the header, the state of the connection, and the start. */

import { art, byId, complain, h, icon, link, patch, toast } from './dom.js';
import { explain, loadLanguage, t } from './i18n.js';
import { go, refreshIfStale, show } from './router.js';
import { site, socket } from './session.js';

const SECTIONS = /** @type {const} */ (['lobby', 'tv', 'learn', 'leaderboard', 'settings']);

// A restart of the server is over in a blink, and not worth a banner.
const BANNER_DELAY = 600;

function drawHeader() {
  const sections = SECTIONS.map((name) =>
    link(name, [icon(name), h('span', t(`nav.${name}`))], `.to-${name}`),
  );
  patch(byId('top'), link('', [art('icon'), 'Sandlot'], '.brand'), h('nav', sections));
}

function watchConnection() {
  const banner = byId('link');
  let timer = 0;
  socket.on('down', () => {
    timer ||= setTimeout(() => patch(banner, h('p', t('link.down'))), BANNER_DELAY);
  });
  socket.on('hello', () => {
    clearTimeout(timer);
    timer = 0;
    if (banner.firstChild) {
      const line = h('p.good', t('link.back'));
      banner.replaceChildren(line);
      setTimeout(() => line.remove(), 2000);
    }
    refreshIfStale();
  });
  socket.on('refused', (error) => error.code === 'bad_token' || toast(explain(error)));
  socket.on('message', (message) => message.type === 'matched' && go(`r/${message.room.id}`));
}

/** @param {MouseEvent} event */
function followLink(event) {
  const anchor = /** @type {Element} */ (event.target).closest('a:not([download])');
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(/** @type {string} */ (anchor.getAttribute('href')).slice(site.base.length));
}

watchConnection();
addEventListener('click', followLink);
addEventListener('popstate', () => show());
socket.on('language', drawHeader);
await loadLanguage().catch(complain);
drawHeader();
show();
