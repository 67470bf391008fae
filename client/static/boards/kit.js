/** What the boards share: SVG building, pointer and keyboard input, review marks and the winner's confetti. */

/** @import { Hooks, Scene } from './types.js' */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {name: string, node: SVGElement, open: boolean}} Target `open` ones are stops for the arrows. */

/**
 * @typedef {object} Game What a board adds to the stage.
 * @property {(scene: Scene) => void} draw Brings the picture and every target up to date.
 * @property {(name: string | null) => void} preview Shows what choosing a target would do.
 * @property {(name: string | null) => void} choose A target, or none, was clicked, let go over or keyed.
 * @property {(move: string) => Point} spot Where a note about a move belongs.
 * @property {(move: string) => string} start The target at which a move begins.
 * @property {(name: string | null, at: Point, from: Point | null) => string | null} [aim]
 *   Corrects the target under the pointer. `from` is where a held pointer went down.
 * @property {(name: string | null, at: Point) => void} [press]
 * @property {(at: Point | null) => void} [drag] Follows a held pointer; null when it lets go.
 */

/** @type {Record<string, string>} */
const FLAWS = { inaccuracy: '?!', mistake: '?', blunder: '??' };
/** A click this soon after a pointer lifts belongs to that gesture; any other is a screen reader's. */
const CLICK_ECHO_MS = 500;
const PETAL = 'M-13 0Q0-15 13 0Q0 15-13 0';
const SPARK = 'M0-16Q3-3 16 0Q3 3 0 16Q-3 3-16 0Q-3-3 0-16';
let gradients = 0;

/**
 * @param {string} kind A tag, then any classes, joined by dots: "path.twine.shade".
 * @param {Record<string, string | number>} [attributes]
 * @param {(Node | string)[]} children
 */
export function el(kind, attributes = {}, ...children) {
  const [tag = 'g', ...classes] = kind.split('.');
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  if (classes.length) node.classList.add(...classes);
  node.append(...children);
  return set(node, attributes);
}

/** @param {SVGElement} node @param {Record<string, string | number | boolean>} attributes */
export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (node.getAttribute(name) !== `${value}`) node.setAttribute(name, `${value}`);
  }
  return node;
}

/** @param {SVGElement} node @param {Record<string, unknown>} classes Each is on if its value is truthy. */
export function toggle(node, classes) {
  for (const [name, on] of Object.entries(classes)) node.classList.toggle(name, Boolean(on));
}

/** One path for each entry, back to front. @param {Record<string, string>} layers Outlines by class. */
export const paths = (layers) => Object.entries(layers).map(([name, d]) => el(`path.${name}`, { d }));

/** @param {Point} at @param {Node[]} children */
export const place = (at, ...children) => el('g', { transform: `translate(${at.x} ${at.y})` }, ...children);

/** @template T @param {number} length @param {(index: number) => T} make */
export const times = (length, make) => Array.from({ length }, (_, index) => make(index));

/** The outline of an ellipse. @param {number} x @param {number} y @param {number} rx */
export const oval = (x, y, rx, ry = rx) =>
  `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0z`;

/** A number from 0 to 1 that looks random but is the same at every visit. @param {number} seed */
export const noise = (seed) => Math.abs(Math.sin(seed * 12.9898 + 4.1) * 43758.5453) % 1;

/** Specks for a round-capped stroke. @param {number} count @param {number} width @param {number} height */
export const specks = (count, width, height) =>
  times(count, (n) => `M${(noise(n + count) * width) | 0} ${(noise(-n - count) * height) | 0}h.1`).join('');

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** A point at a bearing from the origin, clockwise from straight up. @param {number} turns @param {number} radius */
export const polar = (turns, radius) => ({
  x: radius * Math.sin(2 * Math.PI * turns),
  y: -radius * Math.cos(2 * Math.PI * turns),
});

/** Points as a path spells them. @param {Point[]} points */
export const spell = (...points) => points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join(' ');

/** A place's name, such as "c3". @param {number} column @param {number} row */
export const nameAt = (column, row) => 'abcdef'.charAt(column) + (row + 1);

/** @param {string} name A place, such as "c3". @returns {Point} Its column and row, from 0. */
export const cellOf = (name) => ({ x: name.charCodeAt(0) - 97, y: Number(name[1]) - 1 });

/** @param {string} marks A view's string. @param {number} seat */
export const countOf = (marks, seat) => marks.split(`${seat}`).length - 1;

/** Text as it is compared with a move: lower case, with no spaces, dashes or accents. @param {string} text */
export const bare = (text) =>
  text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[-\s\p{M}]/gu, '');

/** A side's emblem, from a drawing 100 across and centred on 0. @param {Node} drawing */
export const emblem = (drawing) =>
  el('svg.board-token', { viewBox: '-50 -50 100 100', 'aria-hidden': 'true' }, drawing);

/**
 * Fills a shape from top to bottom with colours that the style sheet gives to `.name stop`.
 * @param {SVGElement} shape @param {string} name @param {number} stops
 */
export function shaded(shape, name, stops) {
  const id = `board-shade-${gradients++}`;
  const colours = times(stops, (n) => el('stop', { offset: n / (stops - 1) }));
  const gradient = el(`linearGradient.${name}`, { id, x2: 0, y2: 1 }, ...colours);
  return el('g', {}, gradient, set(shape, { fill: `url(#${id})` }));
}

/** Restarts the animation that a class gives. @param {SVGElement} node @param {string} name */
export function replay(node, name) {
  node.classList.remove(name);
  node.getBoundingClientRect();
  node.classList.add(name);
}

/** A picture, hidden from screen readers, under named targets that together are one tab stop. */
export class Stage {
  picture = el('g.picture', { 'aria-hidden': 'true' });
  /** @type {Scene | null} */ scene = null;
  /** @type {Map<string, Target>} */ targets = new Map();
  #controls = el('g');
  #notes = el('g.notes', { 'aria-hidden': 'true' });
  #confetti = el('g.confetti', { 'aria-hidden': 'true' });
  #listening = new AbortController();
  /** @type {Target | undefined} */ #cursor;
  /** The x that Up and Down keep to, as a caret does in text. */
  #column = 0;
  /** @type {string | null} */ #aimed = null;
  /** @type {Point | null} */ #pressedAt = null;
  #liftedAt = -Infinity;

  /**
   * @param {HTMLElement} host @param {Hooks} hooks @param {string} id
   * @param {Point} size @param {Game} game
   */
  constructor(host, hooks, id, size, game) {
    this.hooks = hooks;
    this.id = id;
    this.size = size;
    this.game = game;
    const attributes = { viewBox: `0 0 ${size.x} ${size.y}`, role: 'application', 'data-board': id };
    const layers = [this.picture, this.#controls, this.#notes, this.#confetti];
    this.svg = /** @type {SVGSVGElement} */ (el(`svg.sandlot-board.${id}`, attributes, ...layers));
    host.append(this.svg);
    this.#listen(host);
  }

  /** The moves that the viewer may make now. */
  get moves() {
    return this.scene?.active && !this.scene.pending ? this.scene.state.legal : [];
  }

  /**
   * Adds a target. Left and Right visit them in the order of adding.
   * @param {string} name @param {Point} at @param {string} area Its outline for the pointer.
   * @param {string} ring Its outline as the keyboard's cursor.
   */
  add(name, at, area, ring) {
    const attributes = { role: 'button', tabindex: -1, 'data-target': name };
    const node = el('g.target', attributes, ...paths({ area, 'ring.under': ring, ring }));
    const target = { name, ...at, node, open: true };
    this.#controls.append(node);
    this.targets.set(name, target);
    return target;
  }

  /** Removes every target, for a board of another size. */
  clear() {
    this.targets.clear();
    this.#controls.replaceChildren();
    this.#cursor = undefined;
  }

  /**
   * Names a target for screen readers, adding what the scene says about its moves.
   * @param {Target} target @param {boolean} enabled @param {string[]} moves @param {unknown[]} phrases
   */
  label(target, enabled, moves, ...phrases) {
    const { t } = this.hooks;
    const { hint, flaw, values } = this.scene ?? {};
    for (const move of moves) {
      if (move === hint) phrases.push(t('board.hint', { move }));
      if (move === flaw?.move) phrases.push(t(`board.${flaw.mark}`, { move }));
      if (values?.[move]) phrases.push(t('board.value', { move, value: values[move] }));
    }
    set(target.node, { 'aria-label': phrases.filter(Boolean).join(', '), 'aria-disabled': !enabled });
  }

  /** @param {Scene} scene */
  show(scene) {
    const { svg, scene: before } = this;
    const focused = svg.contains(document.activeElement);
    const { result } = scene.state;
    const winner = result && (scene.cheer ?? result.winner);
    this.scene = scene;
    toggle(svg, { still: !scene.animate });
    set(svg, {
      'aria-label': this.hooks.t(`board.${this.id}.name`),
      'data-active': this.moves.length > 0,
      'data-turn': scene.state.turn,
      'data-winner': winner ?? '',
    });
    this.game.draw(scene);
    this.#annotate(scene);
    const hinted = scene.hint !== before?.hint && scene.hint && this.targets.get(this.game.start(scene.hint));
    this.#point(hinted && hinted.open ? hinted : this.#resting(), focused);
    this.#aim(this.#aimed);
    if (winner === null) {
      toggle(svg, { cheering: false });
      this.#confetti.replaceChildren();
    } else if (scene.animate && before && !before.state.result) {
      toggle(svg, { cheering: true });
      if (winner === (scene.cheer ?? scene.me ?? winner)) this.#throwConfetti();
    }
    // Measuring settles the styles while transitions are still off.
    if (!scene.animate) svg.getBoundingClientRect();
    toggle(svg, { still: false });
  }

  focus() {
    this.#point(this.#cursor, true);
  }

  destroy() {
    this.#listening.abort();
    this.svg.remove();
  }

  /** Where the cursor stays after a redraw: where it is if that still shows, else as near as can be. */
  #resting() {
    if (this.#cursor && !this.#cursor.node.matches('.gone')) return this.#cursor;
    const from = this.#cursor ?? { x: this.size.x / 2, y: this.size.y / 2 };
    const open = [...this.targets.values()].filter((target) => target.open);
    return open.sort((a, b) => distance(a, from) - distance(b, from))[0];
  }

  /**
   * Moves the one tab stop. With no target left, it is the board itself.
   * @param {Target | undefined} target @param {boolean} focus
   */
  #point(target, focus) {
    if (target !== this.#cursor) {
      this.#column = target?.x ?? 0;
      if (this.#cursor) set(this.#cursor.node, { tabindex: -1 });
    }
    this.#cursor = target;
    set(this.svg, { tabindex: target ? -1 : 0 });
    const node = set(target?.node ?? this.svg, { tabindex: 0 });
    if (focus) node.focus({ preventScroll: true });
  }

  /** @param {string | null} name */
  #aim(name) {
    this.#aimed = name;
    this.game.preview(this.moves.length ? name : null);
  }

  /** @param {string | null} name */
  #choose(name) {
    if (this.moves.length) this.game.choose(name);
    else this.hooks.onTap();
  }

  /** @param {PointerEvent} event */
  #locate(event) {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM()?.inverse());
    const name = this.#targetOf(document.elementFromPoint(event.clientX, event.clientY))?.name ?? null;
    return { at, name: this.game.aim ? this.game.aim(name, at, this.#pressedAt) : name };
  }

  /** @param {EventTarget | null} node */
  #targetOf(node) {
    return [...this.targets.values()].find((target) => node instanceof Node && target.node.contains(node));
  }

  /** @param {HTMLElement} host */
  #listen(host) {
    const { svg, game } = this;
    const options = { signal: this.#listening.signal };
    const release = () => {
      this.#pressedAt = null;
      game.drag?.(null);
      this.#aim(null);
    };
    /** @param {PointerEvent} event */
    const move = (event) => {
      if (!event.isPrimary || !(this.#pressedAt || svg.contains(/** @type {Node} */ (event.target)))) return;
      const { at, name } = this.#locate(event);
      if (this.#pressedAt && this.moves.length) game.drag?.(at);
      if (name !== this.#aimed) this.#aim(name);
    };
    /** @param {PointerEvent} event */
    const lift = (event) => {
      if (!event.isPrimary) return;
      if (svg.contains(/** @type {Node} */ (event.target))) this.#liftedAt = event.timeStamp;
      if (!this.#pressedAt) return;
      if (event.type === 'pointerup' && this.moves.length) game.choose(this.#locate(event).name);
      release();
    };
    addEventListener('pointermove', move, options);
    addEventListener('pointerup', lift, options);
    addEventListener('pointercancel', lift, options);
    svg.addEventListener('pointerdown', (event) => {
      if (!event.isPrimary || event.button) return;
      // A tap that hurries the bot starts no gesture, or it could end as a move once the turn has come round.
      if (!this.moves.length) return this.hooks.onTap();
      const { at, name } = this.#locate(event);
      this.#pressedAt = at;
      game.press?.(name, at);
      this.#aim(name);
    });
    svg.addEventListener('pointerleave', () => this.#aim(null));
    svg.addEventListener('click', (event) => {
      const name = this.#targetOf(event.target)?.name;
      if (name && event.timeStamp - this.#liftedAt > CLICK_ECHO_MS) this.#choose(name);
    });
    svg.addEventListener('keydown', (event) => this.#key(event));
    // On the host, since Chromium makes a tab stop of any SVG element that listens for focus.
    host.addEventListener('focusin', (event) => this.#focused(event), options);
    host.addEventListener('focusout', () => this.#pressedAt || this.#aim(null), options);
  }

  /** @param {FocusEvent} event */
  #focused(event) {
    const target = this.#targetOf(event.target);
    if (event.target === this.svg && this.#cursor) this.focus();
    if (!target) return;
    this.#point(target, false);
    if (target.node.matches(':focus-visible')) this.#aim(target.name);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { key } = event;
    if (key === 'Escape' && this.moves.length) this.game.choose(null);
    if (key === ' ' || key === 'Enter') {
      if (!event.repeat) this.#choose(this.#cursor?.name ?? null);
    } else if (/^(Arrow|Home$|End$)/.test(key)) {
      const column = this.#column;
      this.#point(this.#towards(key) ?? this.#cursor, true);
      if (key === 'ArrowUp' || key === 'ArrowDown') this.#column = column;
      this.#aim(this.#cursor?.name ?? null);
    } else return;
    event.preventDefault();
  }

  /** Left and Right go round in order, so that every stop can be reached. @param {string} key */
  #towards(key) {
    const from = this.#cursor;
    const stops = [...this.targets.values()].filter((target) => target.open || target === from);
    if (!from || key === 'Home') return stops.find((stop) => stop.open);
    if (key === 'End') return stops.findLast((stop) => stop.open);
    if (key === 'ArrowLeft') return stops.at(stops.indexOf(from) - 1);
    if (key === 'ArrowRight') return stops[stops.indexOf(from) + 1] ?? stops[0];
    const sign = key === 'ArrowUp' ? -1 : 1;
    /** @param {Point} to */
    const cost = (to) => 1.2 * Math.abs(to.y - from.y) + Math.abs(to.x - this.#column);
    return stops.filter((to) => (to.y - from.y) * sign > 1).sort((a, b) => cost(a) - cost(b))[0];
  }

  /** @param {Scene} scene */
  #annotate({ values, flaw, hint, pending }) {
    const texts = new Map(Object.entries((!pending && values) || {}));
    if (flaw) texts.set(flaw.move, `${texts.get(flaw.move) ?? ''} ${FLAWS[flaw.mark] ?? '?'}`.trim());
    const notes = [...texts].map(([move, text]) => {
      const width = Math.max(34, 14 + 12.5 * text.length);
      const kind = move === flaw?.move ? flaw.mark : move === hint ? 'best' : 'plain';
      const pill = el('rect', { x: -width / 2, y: -17, width, height: 34, rx: 17 });
      // Fonts differ too much in width for a long text to be left to itself.
      const fitted =
        text.length > 2 ? { textLength: width - 14, lengthAdjust: 'spacingAndGlyphs' } : undefined;
      return place(this.game.spot(move), el(`g.note.${kind}`, {}, pill, el('text', fitted, text)));
    });
    this.#notes.replaceChildren(...notes);
  }

  #throwConfetti() {
    const petals = times(48, (n) => {
      const petal = el('path', { d: n % 3 ? PETAL : SPARK });
      petal.style.setProperty('--x', `${(noise(n) - 0.5) * this.size.x * 0.95}px`);
      petal.style.setProperty('--y', `${(noise(n + 99) - 0.8) * this.size.y * 0.6}px`);
      petal.style.animationDelay = `${250 + n * 9}ms`;
      return petal;
    });
    this.#confetti.replaceChildren(place({ x: this.size.x / 2, y: this.size.y / 2 }, ...petals));
  }
}
