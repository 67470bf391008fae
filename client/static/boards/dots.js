/** Clover Dots and Boxes: pegs and twine in a garden bed at dusk. */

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
  replay,
  set,
  shaded,
  specks,
  times,
  toggle,
} from './kit.js';

/** @import { Game, Point, Target } from './kit.js' */
/** @import { BoardModule, Hooks, Scene } from './types.js' */

const SIZE = { x: 640, y: 736 };
const BED_TOP = 96;
const FIRST_PEG = { x: 68, y: BED_TOP + 68 };
const SPAN = 504;
/** In boxes: a tap this near a peg means no line, and a drag that starts this near one starts from it. */
const [ON_PEG, NEAR_PEG] = [0.15, 0.3];

/** The lines' names, in the order of `view.lines`. @param {number} size */
function lineNames(size) {
  /** @param {number} across @param {number} down */
  const lines = (across, down) =>
    times(size + 1 - down, (y) => times(size + 1 - across, (x) => `${nameAt(x, y)}-${nameAt(x + across, y + down)}`));
  return [...lines(1, 0), ...lines(0, 1)].flat();
}

/** A line's middle, in columns and rows. @param {string} line @returns {Point} */
function middle(line) {
  const [a, b] = [cellOf(line), cellOf(line.slice(3))];
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

/** Whether a seat grows clovers: the viewer does, or else seat 0. @param {number} seat @param {number | null} me */
const growsClovers = (seat, me) => seat === (me ?? 0);

function clover() {
  const leaf = {
    leaf: 'M0 0C-9-8-22-16-20-28-18-39-4-39 0-30 4-39 18-39 20-28 22-16 9-8 0 0',
    'vein.decor': 'M0-5V-24M-9-23 0-16 9-23',
  };
  const leaves = [-8, 112, 232].map((angle) =>
    el('g', { transform: `translate(0 -3) rotate(${angle})` }, ...paths(leaf)),
  );
  return el('g.clover', {}, ...paths({ stalk: 'M0-2Q0 22 10 37' }), ...leaves);
}

function mushroom() {
  const layers = paths({
    stem: 'M-9 0Q-9 16-14 28-13 36 0 36T14 28Q9 16 9 0z',
    'gills.decor': oval(0, 4, 30, 7),
    cap: 'M-37-1C-37-22-19-35 0-35S37-22 37-1Q36 6 26 5 0 1-26 5-36 6-37-1',
    spots: oval(-17, -14, 6, 5) + oval(4, -23, 6.5, 4.5) + oval(21, -9, 5) + oval(1, -7, 3.5, 3),
    'tuft.decor': 'M-16 36l-6-11m8 11v-8M15 36l6-10',
  });
  return el('g.mushroom', {}, ...layers);
}

/** Nutmeg clings to a post, ready to drum. */
function woodpecker() {
  const head = paths({
    beak: 'M-10-23-33-16-10-13z',
    crest: 'M-11-26Q-3-42 25-38L17-32 25-28 11-18z',
    cream: oval(0, -19, 14, 13),
    'crest.crown': 'M-13-24Q-2-39 13-24 0-29-13-24',
    plumage: oval(-5, -20, 2.7) + 'M-11-12Q3-13 14-21 15-14 10-10 0-8-11-12',
  });
  const body = paths({
    plumage: 'M10 18-4 45-17 47-8 20z',
    feet: 'M-8 17-27 12M-19 14-27 20',
    cream: 'M-9-10Q-22 12-6 28L8 25 11-10z',
    wing: 'M11-12Q27 12 3 37-9 12 2-7z',
    bars: 'M4 3l9 1M3 11l10 2M4 19l5 2',
  });
  return el('g.nutmeg', { transform: 'translate(555 51)' }, ...body, el('g.head', {}, ...head));
}

/** Grass that has crept over the timber. @param {number} x @param {number} y */
const grass = (x, y) => `M${x - 14} ${y}l-9-19 15 12-1-24 10 21 8-26 2 26 15-14-9 24z`;

function scenery() {
  const sky = el('path', { d: 'M0 130V26Q0 0 26 0H614Q640 0 640 26V130z' });
  const pickets = times(17, (n) => `M${12 + n * 30} 99V${72 + (n % 2) * 3}l7-8 7 8V99z`).join('');
  const distant = paths({
    stars: specks(22, 500, 44),
    moon: 'M96 15A18 18 0 1 0 113 42 16 16 0 0 1 96 15',
    sunset: oval(330, 62, 20),
    hills: 'M0 70Q70 46 150 66T330 62 500 68 640 54V130H0z',
    fence: `${pickets}M0 80H530v6H0z`,
    bushes:
      'M0 130V74Q16 58 32 76 54 68 60 97H440Q446 76 466 82 480 62 502 78 520 70 530 90H590Q596 66 618 72 628 58 640 62V130z',
    post: 'M506 99V17l11-8 11 8V99z',
    fireflies: 'M182 56h.1M268 44h.1M388 58h.1M462 48h.1M612 44h.1',
  });
  const soil = el('rect.soil', { x: 36, y: 36, width: 568, height: 568, rx: 8 });
  const bed = [
    el('rect.timber.ground', { width: 640, height: 640, rx: 16 }),
    ...paths({
      'grain.decor':
        'M5 5 38 38M635 5 602 38M5 635 38 602M635 635 602 602M90 614H330M250 627H560M614 80V300M627 240V540M110 5H400M5 180V470',
    }),
    shaded(soil, 'soil-shade', 2),
    el(
      'g.decor',
      { transform: 'translate(44 44)' },
      ...paths({ crumbs: specks(170, 552, 552), 'crumbs.pale': specks(110, 552, 552) }),
    ),
    ...paths({ 'grass.decor': grass(40, 640) + grass(66, 640) + grass(596, 640) }),
    el(
      'g.decor',
      { transform: 'translate(452 624) scale(.9)' },
      ...paths({
        snail: 'M-20 8Q0 2 14 3L19-6M19-6l-2-7M19-6l6-5',
        shell: oval(-1, -3, 10),
        whorl: 'M-1-3a3 3 0 1 1 3 3 6 6 0 1 1 3-8',
      }),
    ),
  ];
  return [el('g.decor', {}, shaded(sky, 'sky', 4), ...distant), place({ x: 0, y: BED_TOP }, ...bed)];
}

/** A length of twine from the origin to the right. @param {number} length */
function twine(length) {
  const d = `M0 0H${length}`;
  const twist = times(Math.floor(length / 9), (n) => `M${n * 9} 3.5l5-7`).join('');
  const cord = el('g.twine', {}, ...paths({ 'cast.decor': `M2 5h${length}`, cord: d, 'twist.decor': twist }));
  return [...paths({ guide: d, aura: d, sketch: d }), cord];
}

/** @param {number} scale */
function peg(scale) {
  const layers = paths({
    'shadow.decor': oval(3, 7, 16, 14),
    'shank.decor': oval(0, 3, 15),
    peg: oval(0, -2, 15, 14),
    'rings.decor': oval(0, -2, 8, 7) + oval(0, -2, 1.5),
  });
  return el('g', { transform: `scale(${scale})` }, ...layers);
}

/** @implements {Game} */
class DotsBoard {
  size = 0;
  /** The length of a line. */
  step = 0;
  /** @type {{name: string, index: number, node: SVGElement, target: Target}[]} */ lines = [];
  /** @type {{node: SVGElement, sides: string[]}[]} */ boxes = [];
  /** @type {Set<string>} */ drawn = new Set();
  plot = el('g');
  tether = el('path.tether');
  nutmeg = woodpecker();
  /** The peg that a drag began on, in columns and rows. @type {Point | null} */
  anchor = null;

  /** @param {HTMLElement} host @param {Hooks} hooks */
  constructor(host, hooks) {
    this.hooks = hooks;
    this.stage = new Stage(host, hooks, 'dots', SIZE, this);
    this.stage.picture.append(...scenery(), el('g.decor', {}, this.nutmeg), this.plot);
  }

  /** @param {Point} cell Columns and rows. @returns {Point} */
  at({ x, y }) {
    return { x: FIRST_PEG.x + x * this.step, y: FIRST_PEG.y + y * this.step };
  }

  /** @param {number} size */
  build(size) {
    this.size = size;
    this.step = SPAN / size;
    this.stage.clear();
    const names = lineNames(size);
    const inReadingOrder = names.toSorted((a, b) => middle(a).y - middle(b).y);
    this.lines = inReadingOrder.map((name) => this.buildLine(name, names.indexOf(name)));
    this.boxes = times(size * size, (n) => {
      const centre = { x: (n % size) + 0.5, y: Math.floor(n / size) + 0.5 };
      const patch = el('rect.patch', { x: -45, y: -45, width: 90, height: 90, rx: 8 });
      const plant = el('g.piece', {}, clover(), mushroom());
      const tilted = el('g', { transform: `rotate(${Math.round(noise(n) * 20 - 10)}) scale(.86)` }, plant);
      const { x, y } = this.at(centre);
      const node = el('g.box', { transform: `translate(${x} ${y}) scale(${this.step / 100})` }, patch, tilted);
      node.style.setProperty('--order', `${centre.x + centre.y}`);
      return { node, sides: names.filter((name) => distance(middle(name), centre) === 0.5) };
    });
    const pegs = times(size + 1, (y) => times(size + 1, (x) => place(this.at({ x, y }), peg(1.5 - size / 10))));
    const coordinates = times(size + 1, (n) => [
      el('text.coordinate', { x: this.at({ x: n, y: 0 }).x, y: BED_TOP + 17 }, 'abcdef'.charAt(n)),
      el('text.coordinate', { x: 18, y: this.at({ x: 0, y: n }).y }, `${n + 1}`),
    ]);
    const nodes = [...this.boxes, ...this.lines].map(({ node }) => node);
    this.plot.replaceChildren(...coordinates.flat(), ...nodes, this.tether, ...pegs.flat());
  }

  /** A line's target is the diamond of all points nearer to it than to another. @param {string} name @param {number} index */
  buildLine(name, index) {
    const level = name[1] === name[4];
    const from = this.at(cellOf(name));
    const node = el(
      'g.line',
      { transform: `translate(${from.x} ${from.y}) rotate(${level ? 0 : 90})` },
      ...twine(this.step),
    );
    const { x, y } = this.spot(name);
    const half = this.step / 2;
    const area = `M${x - half} ${y}L${x} ${y - half} ${x + half} ${y} ${x} ${y + half}z`;
    const long = this.step - 66;
    const ring = level
      ? `M${x - long / 2} ${y - 15}h${long}a15 15 0 0 1 0 30h${-long}a15 15 0 0 1 0-30`
      : `M${x + 15} ${y - long / 2}v${long}a15 15 0 0 1-30 0v${-long}a15 15 0 0 1 30 0`;
    return { name, index, node, target: this.stage.add(name, { x, y }, area, ring) };
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { state, pending, me } = scene;
    const size = Math.sqrt(state.view.boxes.length);
    if (size !== this.size) this.build(size);
    const before = this.drawn;
    this.drawn = new Set(
      this.lines.filter(({ name }) => name === pending || /\d/.test(this.markOf(name))).map(({ name }) => name),
    );
    this.boxes.forEach(({ node, sides }, n) => {
      const closed = sides.every((side) => this.drawn.has(side));
      const seat = state.view.boxes[n] === '.' ? state.turn : Number(state.view.boxes[n]);
      set(node, { 'data-seat': closed ? seat : '', 'data-plant': closed ? this.plantOf(seat) : '' });
    });
    for (const line of this.lines) this.drawLine(line, scene);
    const fresh = scene.last.find((name) => !before.has(name));
    if (scene.animate && fresh && !growsClovers(Number(this.markOf(fresh)), me)) replay(this.nutmeg, 'pecking');
  }

  /** @param {DotsBoard["lines"][number]} line @param {Scene} scene */
  drawLine({ name, node, target }, { pending, last, hint, flaw }) {
    const { t } = this.hooks;
    const drawn = this.drawn.has(name);
    const mark = this.markOf(name);
    const latest = pending ? name === pending : last.includes(name);
    toggle(node, { drawn, last: latest, hinted: name === hint, flawed: name === flaw?.move });
    target.open = !drawn;
    set(target.node, { 'data-drawn': drawn });
    const kind = drawn ? 'drawn' : mark === 'g' ? 'gives' : mark === 'c' ? 'closes' : 'safe';
    const enabled = this.stage.moves.includes(name);
    this.stage.label(target, enabled, [name], name, t(`board.dots.${kind}`), latest && t('board.last'));
  }

  /** A line's character in the view. @param {string | null} name @returns {string} */
  markOf(name) {
    return this.stage.scene?.state.view.lines[this.lines.find((line) => line.name === name)?.index ?? -1] ?? '';
  }

  /** @param {number} seat */
  plantOf(seat) {
    return growsClovers(seat, this.stage.scene?.me ?? null) ? 'clover' : 'mushroom';
  }

  /** Colours the line, and shows faintly what would grow beside it. @param {string | null} name */
  preview(name) {
    const line = name && this.stage.moves.includes(name) ? name : '';
    const mark = this.markOf(line);
    const turn = this.stage.scene?.state.turn ?? 0;
    for (const { name, node } of this.lines) {
      toggle(node, {
        aimed: name === line,
        gives: name === line && mark === 'g',
        closes: name === line && mark === 'c',
      });
    }
    for (const { node, sides } of this.boxes) {
      const walls = sides.includes(line) ? sides.filter((side) => this.drawn.has(side)).length : 0;
      const plant = walls === 3 ? this.plantOf(turn) : walls === 2 && mark === 'g' ? this.plantOf(1 - turn) : '';
      set(node, { 'data-ghost': plant });
    }
  }

  /** @type {NonNullable<Game["aim"]>} */
  aim(name, at, from) {
    this.anchor = from && this.pegNear(from, NEAR_PEG);
    const end = this.pegNear(at, this.anchor ? NEAR_PEG : ON_PEG);
    if (!end) return name;
    if (!this.anchor) return null;
    if (!distance(end, this.anchor)) return this.pegNear(at, ON_PEG) ? null : name;
    const line = [this.anchor, end]
      .map(({ x, y }) => nameAt(x, y))
      .sort()
      .join('-');
    return this.stage.targets.has(line) ? line : null;
  }

  /** @param {Point} at @param {number} reach In boxes. @returns {Point | null} The peg's column and row. */
  pegNear(at, reach) {
    const cell = { x: Math.round((at.x - FIRST_PEG.x) / this.step), y: Math.round((at.y - FIRST_PEG.y) / this.step) };
    const onBoard = Math.min(cell.x, cell.y) >= 0 && Math.max(cell.x, cell.y) <= this.size;
    return onBoard && distance(this.at(cell), at) < reach * this.step ? cell : null;
  }

  /** @param {Point | null} at */
  drag(at) {
    const from = this.anchor && this.at(this.anchor);
    set(this.tether, { d: at && from ? `M${from.x} ${from.y} ${at.x} ${at.y}` : '' });
  }

  /** @param {string | null} name */
  choose(name) {
    if (name && this.stage.moves.includes(name)) this.hooks.onMove(name);
  }

  /** @param {string} move */
  spot(move) {
    return this.at(middle(move));
  }

  /** @param {string} move */
  start(move) {
    return move;
  }
}

/** @type {BoardModule["createBoard"]} */
export const createBoard = (host, hooks) => new DotsBoard(host, hooks).stage;

/** @type {BoardModule["describe"]} */
export function describe({ view, turn, result }, _options, t) {
  const [mine, theirs] = [countOf(view.boxes, turn), countOf(view.boxes, 1 - turn)];
  if (result) return t('board.dots.status.over', { most: Math.max(mine, theirs), least: Math.min(mine, theirs) });
  const names = lineNames(Math.sqrt(view.boxes.length));
  const lists = Object.entries({ c: 'closes', '.': 'safe', g: 'gives' }).map(([mark, kind]) => {
    const lines = names.filter((_, n) => view.lines[n] === mark);
    return lines.length ? t(`board.dots.status.${kind}`, { count: lines.length, lines: lines.join(', ') }) : '';
  });
  return [t('board.dots.status', { mine, theirs }), ...lists].filter(Boolean).join(' ');
}

/** @type {BoardModule["describeMove"]} */
export function describeMove(move, before, after, t) {
  const won = countOf(after.view.boxes, before.turn) - countOf(before.view.boxes, before.turn);
  return t(`board.dots.drew${won}`, { line: move });
}

/** @type {BoardModule["sideName"]} */
export const sideName = (seat, { me }, t) => t(growsClovers(seat, me) ? 'board.dots.clovers' : 'board.dots.mushrooms');

/** @type {BoardModule["token"]} */
export const token = (seat, { me }) =>
  emblem(el('g', { transform: 'scale(1.2)' }, growsClovers(seat, me) ? clover() : mushroom()));

/** @type {BoardModule["tally"]} */
export const tally = ({ view }, seat) => countOf(view.boxes, seat);

/** @type {BoardModule["prompt"]} */
export const prompt = (_state, t) => t('board.dots.draw');

/** @type {BoardModule["complete"]} */
export function complete(text, { legal }) {
  const typed = [bare(text), bare(text).slice(2) + bare(text).slice(0, 2)];
  return { move: legal.find((move) => typed.includes(bare(move))) ?? text };
}
