/** Streaks: sun and moon tiles on the three petals of a water flower. */

import { Stage, bare, el, emblem, oval, paths, place, polar, set, shaded, spell, times, toggle } from './kit.js';

/** @import { Game, Point } from './kit.js' */
/** @import { BoardModule, Hooks, Scene, Translate } from './types.js' */

const SIZE = { x: 660, y: 690 };
const HUB = { x: 330, y: 406 };
/** In the order of the view. `flip` keeps the "1" wedge first in reading order: on the left, or above. */
const ARMS = [
  { id: 'top', angle: 0, flip: 1, sign: { x: 330, y: 33 } },
  { id: 'right', angle: 120, flip: 1, sign: { x: 522, y: 654 } },
  { id: 'left', angle: 240, flip: -1, sign: { x: 138, y: 654 } },
];
const SLOTS = 4;
/** The radius at which the first slot begins, each slot's depth, and the gap that is left round a tile. */
const [INNER, DEPTH, GAP] = [58, 56, 8];
const PETAL = 338;

/** @typedef {(typeof ARMS)[number]} Arm */

/** A point on an arm. @param {Arm} arm @param {number} radius @param {number} aside Clockwise of its middle. */
function onArm({ angle }, radius, aside) {
  const { x, y } = polar(angle / 360 + Math.asin(aside / radius) / (2 * Math.PI), radius);
  return { x: HUB.x + x, y: HUB.y + y };
}

/** Half a petal's width, which swells and then tapers to its tip. @param {number} radius */
const breadth = (radius) => 78 * Math.sin(Math.PI * Math.min(1, radius / PETAL) ** 1.25) ** 0.85;

/**
 * The outline of a curved piece of an arm.
 * @param {Arm} arm @param {number} near @param {number} far Its two radii.
 * @param {number} half -1 or 1 for one half of it; 0 for its whole width.
 * @param {number} spare How far it reaches past its sides.
 */
function band(arm, near, far, half = 0, spare = 0) {
  /** @param {number} radius @param {number} side */
  const corner = (radius, side) => {
    const aside =
      side === -half ? half * Math.max(0, GAP - spare) : side * Math.min(breadth(radius) + spare, radius * 0.86);
    return spell(onArm(arm, radius, aside));
  };
  const outer = `A${far} ${far} 0 0 1 ${corner(far, 1)}`;
  return `M${corner(near, -1)}L${corner(far, -1)}${outer}L${corner(near, 1)}A${near} ${near} 0 0 0 ${corner(near, -1)}z`;
}

/** @param {Arm} arm @param {number} slot @param {number} half */
const tile = (arm, slot, half = 0, spare = 0) =>
  band(arm, INNER + slot * DEPTH + GAP - spare, INNER + (slot + 1) * DEPTH - GAP + spare, half, spare);

/** @param {Arm} arm @param {number} slot @param {number} half */
function middle(arm, slot, half = 0) {
  const radius = INNER + (slot + 0.5) * DEPTH;
  return onArm(arm, radius, (half * (breadth(radius) + GAP)) / 2);
}

/** @param {number} seat */
function symbol(seat) {
  const rays = times(8, (n) => `M${spell(polar(n / 8, 13.5), polar(n / 8, 17))}`);
  return seat
    ? paths({ 'symbol.moon': 'M2-16A16 16 0 1 0 15 7 14 14 0 0 1 2-16' })
    : paths({ 'symbol.sun': oval(0, 0, 7) + rays.join('') });
}

/** @param {number} x @param {number} y @param {number} scale @param {number} angle */
const lilyPad = (x, y, scale, angle) =>
  el(
    'g',
    { transform: `translate(${x} ${y}) scale(${scale}) rotate(${angle})` },
    ...paths({
      wake: oval(0, 0, 51),
      pad: 'M0 0 38-12A40 40 0 1 0 39 9z',
      ribs: 'M0 0-30 0M0 0-14-26M0 0-14 26M0 0 16-25M0 0 16 25',
    }),
  );

/** A petal that points up from the origin. */
function petalOutline() {
  const edge = times(41, (n) => {
    const radius = PETAL - (PETAL - 40) * (n / 40) ** 1.5;
    const aside = Math.min(breadth(radius) + Math.min(GAP + 2, n), radius * 0.86);
    return { x: aside, y: -Math.sqrt(radius ** 2 - aside ** 2) };
  });
  return `M0 0L${spell(...edge.toReversed(), ...edge.map(({ x, y }) => ({ x: -x, y })))}z`;
}

function flower() {
  const d = petalOutline();
  /** Three petals. @param {number} turn @param {number} scale @param {() => SVGElement} make */
  const whorl = (turn, scale, make) =>
    ARMS.map(({ angle }) => el('g', { transform: `rotate(${angle + turn}) scale(${scale})` }, make()));
  const backing = [
    el('g', { transform: 'translate(4 14)' }, ...whorl(0, 1.03, () => el('path.cast', { d }))),
    ...whorl(60, 0.7, () => el('g', {}, ...paths({ sepal: d, midrib: 'M0 0V-290' }))),
  ];
  const petals = whorl(0, 1, () =>
    el('g', {}, el('path.petal-edge', { d }), shaded(el('path.petal', { d }), 'petal-shade', 3)),
  );
  const stamens = times(18, (n) => `M${spell(polar(n / 18, 44))}h.1`).join('');
  return place(
    HUB,
    el('g.decor', {}, ...backing),
    ...petals,
    ...paths({ 'stamens.decor': stamens, heart: oval(0, 0, 37) }),
  );
}

function scenery() {
  const pond = el('rect.ground', { width: SIZE.x, height: SIZE.y, rx: 26 });
  const koi = paths({
    koi: 'M34 0C32-14 2-14-24-1L-44-13-38 1-46 12-24 4C2 14 32 14 34 0M14-8 2-22 2-8M14 8 2 22 2 8',
    'koi.blotch': oval(19, 0, 8, 6) + oval(-3, 0, 8, 5),
  });
  const life = [
    ...paths({ wake: [190, 245, 300].map((radius) => oval(HUB.x, HUB.y - 20, radius)).join('') }),
    lilyPad(92, 112, 1.25, 40),
    lilyPad(56, 222, 0.65, 200),
    lilyPad(598, 84, 0.75, 130),
    el('g', { transform: 'translate(556 196) rotate(-118) scale(1.15)' }, ...koi),
  ];
  return [shaded(pond, 'pond', 2), el('g.decor', {}, ...life), flower()];
}

/** @param {Arm} arm @param {number} slot */
function buildSlot(arm, slot) {
  const d = tile(arm, slot);
  const piece = el(
    'g.piece',
    {},
    el('path.lip', { d, transform: 'translate(0 3)' }),
    el('path.face', { d }),
    place(middle(arm, slot), ...symbol(0), ...symbol(1)),
  );
  const node = el('g.cell', {}, el('path.slot', { d }), piece, el('path.halo', { d: tile(arm, slot, 0, 5) }));
  node.style.setProperty('--order', `${slot * 2}`);
  return node;
}

/** @param {string} move */
const armOf = (move) => ARMS.findIndex(({ id }) => id[0] === move[0]);

/** @param {Translate} t @param {number} index */
const armName = (t, index) => t(`board.streaks.${ARMS[index]?.id}`);

/** An arm in words. @param {{arms: string[], allow: number[]}} view @param {number} index @param {Translate} t */
function describeArm({ arms, allow }, index, t) {
  const pieces = [...(arms[index] ?? '')].map((seat) => t(`board.streaks.piece${seat}`)).join(', ');
  return t(`board.streaks.arm${allow[index]}`, { arm: armName(t, index), pieces: pieces || t('board.streaks.bare') });
}

/** @implements {Game} */
class StreaksBoard {
  arms = ARMS.map((arm) => ({
    arm,
    cells: times(SLOTS, (slot) => buildSlot(arm, slot)),
    name: el('tspan'),
    allowance: el('tspan.allowance', { dx: 10 }),
    plate: el('rect', { x: -118, y: -22, width: 236, height: 44, rx: 22 }),
  }));
  remaining = el('text.remaining', HUB);

  /** @param {HTMLElement} host @param {Hooks} hooks */
  constructor(host, hooks) {
    this.hooks = hooks;
    this.stage = new Stage(host, hooks, 'streaks', SIZE, this);
    this.wedges = ['l1', 'l2', 't1', 't2', 'r1', 'r2'].map((move) => {
      const [shapes, number] = [paths({ border: '', inlay: '' }), el('text', {}, move.slice(1))];
      return {
        move,
        shapes,
        number,
        node: el('g.wedge', {}, ...shapes, number),
        target: this.stage.add(move, HUB, '', ''),
      };
    });
    const signs = this.arms.map(({ arm, name, allowance, plate }) =>
      place(arm.sign, el('g.sign', {}, plate, el('text', {}, name, allowance))),
    );
    const cells = this.arms.flatMap(({ cells }) => cells);
    this.stage.picture.append(...scenery(), this.remaining, ...signs, ...cells, ...this.wedges.map(({ node }) => node));
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { t } = this.hooks;
    const { state, pending } = scene;
    const latest = pending ?? scene.last.at(-1) ?? '';
    let remaining = ARMS.length * SLOTS;
    this.arms.forEach(({ cells, name, allowance }, index) => {
      const added = pending && armOf(pending) === index ? Number(pending[1]) : 0;
      const pieces = state.view.arms[index] + `${state.turn}`.repeat(added);
      const firstNew = armOf(latest) === index ? pieces.length - Number(latest[1]) : SLOTS;
      cells.forEach((cell, slot) => {
        set(cell, { 'data-seat': pieces[slot] ?? '' });
        toggle(cell, { last: slot >= firstNew && slot < pieces.length, second: slot > firstNew });
      });
      remaining -= pieces.length;
      name.textContent = armName(t, index);
      allowance.textContent = t(`board.streaks.allow${state.view.allow[index]}`);
    });
    this.remaining.textContent = `${remaining}`;
    for (const wedge of this.wedges) this.drawWedge(wedge, scene);
  }

  /** @param {StreaksBoard["wedges"][number]} wedge @param {Scene} scene */
  drawWedge({ move, node, shapes, number, target }, { state, pending, hint }) {
    const { t } = this.hooks;
    const { arm, slot, half } = this.locate(move);
    const enabled = this.stage.moves.includes(move);
    target.open = state.legal.includes(move);
    toggle(target.node, { gone: !target.open });
    toggle(node, { gone: !target.open || pending?.[0] === move[0], enabled, hinted: move === hint });
    const at = middle(arm, slot, half);
    Object.assign(target, at);
    for (const shape of shapes) set(shape, { d: tile(arm, slot, half) });
    set(number, at);
    // The area is far larger than the wedge, for thumbs.
    for (const part of target.node.querySelectorAll('path'))
      set(part, { d: tile(arm, slot, half, part.matches('.area') ? 36 : 8) });
    const action = t(`board.streaks.add${move[1]}`, { arm: armName(t, armOf(move)) });
    this.stage.label(target, enabled, [move], action, describeArm(state.view, armOf(move), t));
  }

  /** Where a move's wedge lies: half of the next open slot, or all of it if it is alone. @param {string} move */
  locate(move) {
    const index = armOf(move);
    const arm = /** @type {Arm} */ (ARMS[index]);
    const view = this.stage.scene?.state.view;
    const half = view.allow[index] === 2 ? arm.flip * (move[1] === '1' ? -1 : 1) : 0;
    return { arm, slot: Math.min(view.arms[index].length, SLOTS - 1), half };
  }

  /** @param {string | null} name */
  preview(name) {
    const move = name && this.stage.moves.includes(name) ? name : '';
    const state = this.stage.scene?.state;
    for (const wedge of this.wedges) toggle(wedge.node, { aimed: wedge.move === move });
    this.arms.forEach(({ cells }, index) => {
      const next = state?.view.arms[index].length;
      const count = armOf(move) === index ? Number(move[1]) : 0;
      cells.forEach((cell, slot) =>
        set(cell, { 'data-ghost': slot >= next && slot < next + count ? `${state?.turn}` : '' }),
      );
    });
  }

  /** @param {string | null} name */
  choose(name) {
    if (name && this.stage.moves.includes(name)) this.hooks.onMove(name);
  }

  /** Just beyond the move's wedge, or on its tile if it is the mistake just made. @param {string} move */
  spot(move) {
    const { arm, slot, half } = this.locate(move);
    const { flaw, last, state } = /** @type {Scene} */ (this.stage.scene);
    if (move === flaw?.move && move === last.at(-1)) return middle(arm, state.view.arms[armOf(move)].length - 1, 1);
    return onArm(arm, INNER + (slot + 1.3) * DEPTH, half * 42);
  }

  /** @param {string} move */
  start(move) {
    return move;
  }
}

/** @type {BoardModule["createBoard"]} */
export const createBoard = (host, hooks) => new StreaksBoard(host, hooks).stage;

/** @type {BoardModule["describe"]} */
export const describe = ({ view }, _options, t) => ARMS.map((_, index) => describeArm(view, index, t)).join(' ');

/** @type {BoardModule["describeMove"]} */
export const describeMove = (move, _before, _after, t) =>
  t(`board.streaks.added${move[1]}`, { arm: armName(t, armOf(move)) });

/** @type {BoardModule["sideName"]} */
export const sideName = (seat, _scene, t) => t(`board.streaks.side${seat}`);

/** @type {BoardModule["token"]} */
export function token(seat) {
  const face = el('rect.face', { x: -36, y: -36, width: 72, height: 72, rx: 18 });
  return emblem(el('g.cell', { 'data-seat': seat }, face, el('g', { transform: 'scale(1.8)' }, ...symbol(seat))));
}

/** @type {BoardModule["tally"]} */
export const tally = () => null;

/** @type {BoardModule["prompt"]} */
export const prompt = (_state, t) => t('board.streaks.add');

/**
 * An arm may be named by its letter, in English or in the page's language, and alone if only one count fits.
 * @type {BoardModule["complete"]}
 */
export function complete(text, { legal }, t) {
  const [, word, count] = /^(\D*)(\d*)$/.exec(bare(text)) ?? [];
  const index = ARMS.findIndex(({ id }, n) => [id, id[0], bare(armName(t, n))].includes(word ?? ''));
  const letter = ARMS[index]?.id[0];
  if (!letter) return { move: text };
  if (!count && legal.includes(`${letter}2`))
    return { ask: t('board.streaks.which', { arm: armName(t, index), letter }) };
  return { move: letter + (count || 1) };
}
