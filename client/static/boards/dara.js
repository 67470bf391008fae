/** Dara: stones in hollows in the sand. */

import {
  Stage,
  bare,
  cellOf,
  countOf,
  distance,
  el,
  emblem,
  nameAt,
  noise,
  oval,
  paths,
  place,
  polar,
  replay,
  set,
  shaded,
  specks,
  spell,
  times,
  toggle,
} from './kit.js';

/** @import { Game, Point } from './kit.js' */
/** @import { BoardModule, Hooks, Scene } from './types.js' */
/** @typedef {{seat: number, node: SVGElement, where: string}} Stone `where` is a hole, or a place in a tray. */

const SIZE = { x: 660, y: 690 };
const STONES = 12;
const HOLES = times(30, (n) => nameAt(n % 6, Math.floor(n / 6)));
const TRAY_Y = 642;
/** How far a held stone must move before it follows the pointer, so that a tap does not jog it. */
const DRAG_SLACK = 14;

/** @param {string} hole @returns {Point} */
function centre(hole) {
  const { x, y } = cellOf(hole);
  return { x: 92 + 100 * x, y: 150 + 100 * y };
}

/** The holes that a move names: two for a slide, otherwise one. @param {string} move */
const holesOf = (move) => move.replace('x', '').split('-');

/** No two stones are alike. @param {number} seed */
const corners = (seed) =>
  times(7, (n) => polar((n + noise(seed * 7 + n) * 0.3) / 7 + noise(seed), 36 + noise(n - seed * 7) * 5));

/** Light stones are river pebbles, worn smooth. @param {number} seed */
function riverStone(seed) {
  const points = corners(seed);
  const bends = points.map((a, n) => {
    const b = points[(n + 1) % points.length] ?? a;
    return { a, middle: { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 } };
  });
  const d = `M${spell(bends.at(-1)?.middle ?? SIZE)}Q${spell(...bends.flatMap(({ a, middle }) => [a, middle]))}z`;
  const freckles = times(7, (n) => `M${spell(polar(noise(seed + n * 31), 8 + 3 * n))}h.1`).join('');
  return { d, details: { freckles, gleam: 'M-23-8Q-19-20-6-24' } };
}

/** Dark stones are flints, with edges and facets. @param {number} seed */
function flint(seed) {
  const points = corners(seed).map(({ x, y }) => ({ x: x * 0.95, y: y * 0.95 }));
  /** @param {Point} point */
  const crown = ({ x, y }) => ({ x: x * 0.55 - 3, y: y * 0.55 - 5 });
  const edges = points.map((point) => `M${spell(point, crown(point))}`).join('');
  return { d: `M${spell(...points)}z`, details: { edges, facet: `M${spell(...points.map(crown))}z` } };
}

/** @param {number} seat @param {number} seed */
function pebble(seat, seed) {
  const { d, details } = seat ? flint(seed) : riverStone(seed);
  const shadow = el('path.shadow.decor', { d, transform: 'translate(2 6)' });
  const body = shaded(el('path.body', { d }), 'stone-shade', 3);
  return el(`g.pebble.side${seat}`, {}, shadow, body, el('g.decor', {}, ...paths(details)));
}

function scenery() {
  const ripples = times(13, (n) => `M14 ${70 + n * 47}q79-${14 + (n % 3) * 5} 158 0t158 0 158 0 158 0`).join('');
  const sand = el('rect.ground', { width: SIZE.x, height: SIZE.y, rx: 26 });
  const dimples = times(2 * STONES, (n) => `${n % 2}:${n >> 1}`);
  const grains = paths({ grains: specks(520, 640, 670), 'grains.pale': specks(380, 640, 670) });
  return [
    shaded(sand, 'sand', 2),
    el('g.decor', {}, ...paths({ ripples }), place({ x: 10, y: 10 }, ...grains)),
    ...times(2, (seat) => el('rect.tray', { x: 22 + seat * 316, y: TRAY_Y - 27, width: 300, height: 54, rx: 27 })),
    el('path.dimples.decor', { d: dimples.map((where) => `M${spell(position(where))}h.1`).join('') }),
    ...times(6, (n) => el('text.coordinate', { x: 92 + 100 * n, y: 84 }, 'abcdef'.charAt(n))),
    ...times(5, (n) => el('text.coordinate', { x: 24, y: 150 + 100 * n }, `${n + 1}`)),
  ];
}

/** @param {string} hole */
function hollow(hole) {
  const rim = shaded(el('path.rim.decor', { d: oval(0, 0, 47) }), 'rim-shade', 2);
  const bowl = shaded(el('path.bowl', { d: oval(0, 0, 42) }), 'bowl-shade', 3);
  const marks = paths({
    'lee.decor': 'M-42 0a42 42 0 0 1 84 0 43 36 0 0 0-84 0',
    glow: oval(0, 0, 43),
    dot: oval(0, 0, 12),
    cross: 'M-13-13 13 13M13-13-13 13',
  });
  const node = place(centre(hole), rim, bowl, ...marks);
  node.classList.add('hole');
  return node;
}

/**
 * A short arrow along a slide; any other move has none.
 * @param {string | null | undefined} move @param {number} tip How far its tip is from the stone's old hole.
 */
function arrow(move, tip) {
  const [from, to] = move ? holesOf(move).map(centre) : [];
  if (!from || !to) return '';
  const [dx, dy] = [(to.x - from.x) / 100, (to.y - from.y) / 100];
  /** @param {number} back @param {number} aside */
  const at = (back, aside) => `${from.x + dx * (tip - back) - dy * aside} ${from.y + dy * (tip - back) + dx * aside}`;
  return `M${at(32, 0)} ${at(0, 0)}M${at(13, -13)} ${at(0, 0)} ${at(13, 13)}`;
}

/** Where each side's stones lie, a pending move included. @param {Scene} scene */
function layout({ state: { view, turn }, pending }) {
  /** @type {string[]} */ const holes = [...view.holes];
  /** @type {number[]} */ const hand = [...view.hand];
  if (pending) {
    const [first = 0, second] = holesOf(pending).map((hole) => HOLES.indexOf(hole));
    holes[first] = view.phase === 'drop' ? `${turn}` : '.';
    if (second !== undefined) holes[second] = `${turn}`;
    if (view.phase === 'drop') hand[turn] = view.hand[turn] - 1;
  }
  const places = hand.map((held, seat) => {
    const down = HOLES.filter((_, n) => holes[n] === `${seat}`);
    const taken = times(STONES - held - down.length, (n) => `${1 - seat}:${n}`);
    return [...down, ...times(held, (n) => `${seat}:${n}`), ...taken];
  });
  return { holes, places };
}

/** @param {string} where A hole, or "tray:place". @returns {Point} */
function position(where) {
  if (HOLES.includes(where)) return centre(where);
  const [tray = 0, n = 0] = where.split(':').map(Number);
  return { x: tray ? 609 - 22 * n : 51 + 22 * n, y: TRAY_Y - 1 };
}

/** @param {Stone} stone @param {Point} at */
function lay({ node, where }, at) {
  node.style.transform = `translate(${at.x}px, ${at.y}px) scale(${HOLES.includes(where) ? 1 : 0.5})`;
}

/** @implements {Game} */
class DaraBoard {
  hollows = new Map(HOLES.map((hole) => [hole, hollow(hole)]));
  /** @type {Stone[]} */
  stones = times(2 * STONES, (n) => {
    const node = el('g.stone', {}, el('path.halo', { d: oval(0, 0, 44) }), el('g.piece', {}, pebble(n % 2, n)));
    node.style.setProperty('--order', `${n >> 1}`);
    return { seat: n % 2, node: set(node, { 'data-seat': n % 2 }), where: '' };
  });
  pile = el('g', {}, ...this.stones.map((stone) => stone.node));
  ghost = el('g.ghost', {}, pebble(0, 0), pebble(1, 0));
  three = el('path.three');
  trail = el('path.trail');
  advice = el('path.advice');
  count = el('text.count', { x: 632, y: 26 });
  caption = el('text.caption', { x: 28, y: 26 });
  ticks = el('path.ticks.spent');
  allTicks = el('path.ticks');
  /** The hole of the stone that is about to slide. @type {string | null} */
  picked = null;
  /** The stone under a held pointer. @type {{stone: Stone, from: Point, moved: boolean, fresh: boolean} | null} */
  held = null;

  /** @param {HTMLElement} host @param {Hooks} hooks */
  constructor(host, hooks) {
    this.hooks = hooks;
    this.stage = new Stage(host, hooks, 'dara', SIZE, this);
    const counter = el('g.counter', {}, this.caption, this.count, this.allTicks, this.ticks);
    this.stage.picture.append(...scenery(), counter, ...this.hollows.values());
    this.stage.picture.append(this.three, this.trail, this.ghost, this.pile, this.advice);
    for (const hole of HOLES) {
      const { x, y } = centre(hole);
      this.stage.add(hole, { x, y }, `M${x - 50} ${y - 50}h100v100h-100z`, oval(x, y, 48));
    }
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { state, last, pending, hint } = scene;
    const { holes, places } = layout(scene);
    if (!this.slidesFrom(this.picked).length) {
      this.drag(null);
      this.picked = null;
    }
    places.forEach((wanted, seat) => this.arrange(seat, wanted));
    const latest = pending ? [pending] : last;
    const slide = latest.find((move) => move.includes('-'));
    set(this.trail, { d: arrow(slide, 17) });
    set(this.advice, { d: arrow(hint, 105) });
    /** @type {string[]} */ const line = pending ? [] : state.view.line;
    const pairs = line.flatMap((a) => line.map((b) => [centre(a), centre(b)]));
    const joins = pairs.map(([a, b]) => (a && b && distance(a, b) === 100 ? `M${a.x} ${a.y}L${b.x} ${b.y}` : ''));
    set(this.three, { d: joins.join('') });
    HOLES.forEach((hole, n) => this.drawHole(hole, holes[n] ?? '.', scene, latest));
    this.drawCounter(state.view);
  }

  /** Moves as few of a side's stones as it can, so that each is seen to travel. @param {number} seat @param {string[]} wanted */
  arrange(seat, wanted) {
    const own = this.stones.filter((stone) => stone.seat === seat);
    const loose = own.filter((stone) => !wanted.includes(stone.where));
    for (const where of wanted.filter((where) => !own.some((stone) => stone.where === where))) {
      const stone = loose.shift();
      if (!stone) return;
      stone.where = where;
      this.raise(stone);
      lay(stone, position(where));
    }
  }

  /** Puts a stone above the others, and lets its next move start from where it lies. @param {Stone} stone */
  raise({ node }) {
    if (this.pile.lastChild === node) return;
    this.pile.append(node);
    if (this.stage.scene?.animate) node.getBoundingClientRect();
  }

  /** @param {string} hole @param {string} holds @param {Scene} scene @param {string[]} latest */
  drawHole(hole, holds, { state, hint, pending, flaw }, latest) {
    const { t } = this.hooks;
    const { moves, targets } = this.stage;
    const slides = this.slidesFrom(hole);
    const reached = moves.includes(`${this.picked}-${hole}`);
    const barred = !pending && state.view.barred.includes(hole);
    const takeable = !pending && state.legal.includes(`x${hole}`);
    const last = latest.some((move) => holesOf(move).at(-1) === hole);
    const lost = latest.includes(`x${hole}`);
    const hinted = hint && holesOf(hint)[0] === hole;
    const picked = hole === this.picked;
    const [node, target] = [this.hollows.get(hole), targets.get(hole)];
    if (!node || !target) return;
    toggle(node, { barred, reached, last, lost, hinted, picked });
    for (const stone of this.stones) {
      if (stone.where === hole) toggle(stone.node, { takeable, picked, movable: slides.length && !this.picked });
      else if (stone.where.includes(':')) toggle(stone.node, { takeable: false, picked: false, movable: false });
    }
    set(target.node, { 'data-holds': holds });
    if (slides.length) set(target.node, { 'aria-pressed': picked });
    else target.node.removeAttribute('aria-pressed');
    this.stage.label(
      target,
      Boolean(slides.length || this.moveAt(hole)),
      [...new Set([...state.legal, flaw?.move ?? ''])].filter((move) => holesOf(move)[0] === hole),
      hole,
      t(holds === '.' ? 'board.dara.empty' : `board.dara.stone${holds}`),
      barred && t('board.dara.barred'),
      slides.length && t('board.dara.reach', { holes: slides.map((move) => move.slice(3)).join(', ') }),
      reached && t('board.dara.here'),
      moves.includes(`x${hole}`) && t('board.dara.takeable'),
      last && t('board.last'),
    );
  }

  /** @param {{quiet: number, limit: number}} view */
  drawCounter({ quiet, limit }) {
    /** @param {number} count */
    const ticks = (count) => times(count, (n) => `M${31 + (n * 598) / (limit - 1)} 48v9`).join('');
    this.caption.textContent = this.hooks.t('board.dara.counter');
    this.count.textContent = `${quiet} / ${limit}`;
    set(this.allTicks, { d: ticks(limit) });
    set(this.ticks, { d: ticks(quiet) });
    toggle(this.stage.svg, { late: limit - quiet <= 10 });
  }

  /** @param {string | null} hole */
  slidesFrom(hole) {
    return this.stage.moves.filter((move) => move.startsWith(`${hole}-`));
  }

  /** The move that choosing a hole would make. @param {string | null} hole */
  moveAt(hole) {
    return [hole, `x${hole}`, `${this.picked}-${hole}`].find((move) => move && this.stage.moves.includes(move));
  }

  /** @param {string | null} hole */
  pick(hole) {
    this.picked = hole;
    if (this.stage.scene) this.draw(this.stage.scene);
  }

  /** @param {string | null} hole */
  preview(hole) {
    const move = this.moveAt(hole);
    toggle(this.ghost, { shown: move && !move.startsWith('x') && !this.held?.moved });
    if (hole) set(this.ghost, { transform: `translate(${centre(hole).x} ${centre(hole).y})` });
    for (const { node, where } of this.stones) toggle(node, { aimed: where === hole });
    for (const [name, node] of this.hollows) toggle(node, { aimed: name === hole });
  }

  /** @param {string | null} hole @param {Point} from */
  press(hole, from) {
    const stone = this.stones.find(({ where }) => where === hole);
    if (!stone || !this.slidesFrom(hole).length) return;
    this.held = { stone, from, moved: false, fresh: hole !== this.picked };
    this.pick(hole);
  }

  /** @param {Point | null} at */
  drag(at) {
    const { held } = this;
    if (!held) return;
    if (at) {
      held.moved ||= distance(at, held.from) > DRAG_SLACK;
      if (!held.moved) return;
      this.raise(held.stone);
    } else this.held = null;
    toggle(held.stone.node, { dragged: at });
    lay(held.stone, at ?? position(held.stone.where));
  }

  /** @param {string | null} hole */
  choose(hole) {
    const move = this.moveAt(hole);
    const keep = this.held && (this.held.fresh || this.held.moved);
    this.drag(null);
    if (move) return this.hooks.onMove(move);
    if (keep) return;
    const movable = this.slidesFrom(hole).length > 0;
    if (hole && !movable && !this.picked) replay(this.hollows.get(hole) ?? this.pile, 'refused');
    this.pick(movable && hole !== this.picked ? hole : null);
  }

  /** @param {string} move */
  spot(move) {
    const [from = SIZE, to] = holesOf(move).map(centre);
    return to ? { x: from.x * 0.4 + to.x * 0.6, y: from.y * 0.4 + to.y * 0.6 } : from;
  }

  /** @param {string} move */
  start(move) {
    return holesOf(move)[0] ?? move;
  }
}

/** @type {BoardModule["createBoard"]} */
export const createBoard = (host, hooks) => new DaraBoard(host, hooks).stage;

/** @type {BoardModule["describe"]} */
export function describe({ view }, _options, t) {
  /** @param {string[]} holes */
  const list = (holes) => holes.join(', ') || t('board.none');
  const [light = '', dark = ''] = times(2, (seat) => list(HOLES.filter((_, n) => view.holes[n] === `${seat}`)));
  const sentences = [t('board.dara.status', { light, dark })];
  if (view.phase === 'drop') sentences.push(t('board.dara.status.hand', { light: view.hand[0], dark: view.hand[1] }));
  else sentences.push(t('board.dara.status.quiet', { quiet: view.quiet, limit: view.limit }));
  if (view.barred.length) sentences.push(t('board.dara.status.barred', { holes: list(view.barred) }));
  if (view.line.length) sentences.push(t('board.dara.status.take', { holes: list(view.line) }));
  return sentences.join(' ');
}

/** @type {BoardModule["describeMove"]} */
export function describeMove(move, _before, after, t) {
  const [from = '', to] = holesOf(move);
  if (to) return t(after.view.phase === 'take' ? 'board.dara.lined' : 'board.dara.slid', { from, to });
  return t(move.startsWith('x') ? 'board.dara.took' : 'board.dara.dropped', { hole: from });
}

/** @type {BoardModule["sideName"]} */
export const sideName = (seat, _scene, t) => t(`board.dara.side${seat}`);

/** @type {BoardModule["token"]} */
export const token = (seat) => emblem(el('g', { transform: 'scale(1.1)' }, pebble(seat, 2)));

/** @type {BoardModule["tally"]} */
export const tally = ({ view }, seat) => countOf(view.holes, seat) + view.hand[seat];

/** @type {BoardModule["prompt"]} */
export const prompt = ({ view }, t) => t(`board.dara.${view.phase}`);

/** @type {BoardModule["complete"]} */
export const complete = (text, { legal }) => ({ move: legal.find((move) => bare(move) === bare(text)) ?? text });
