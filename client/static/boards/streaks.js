/** Streaks: sun and moon tiles on a three-armed wooden raft in a pond. */

import { Stage, el, emblem, oval, paths, place, set, shaded, times, toggle } from "./kit.js";

/** @import { Game, Point } from "./kit.js" */
/** @import { BoardModule, Hooks, Scene, Translate } from "./types.js" */

const SIZE = { x: 660, y: 680 };
const HUB = { x: 330, y: 376 };
/** In the order of the view. `flip` keeps the "1" wedge first in reading order: on the left, or above. */
const ARMS = [
  { id: "top", angle: 0, flip: 1, sign: { x: 330, y: 38 } },
  { id: "right", angle: 120, flip: 1, sign: { x: 520, y: 640 } },
  { id: "left", angle: 240, flip: -1, sign: { x: 140, y: 640 } },
];
const SLOTS = 4;
/** The radius at which the first slot begins, each slot's depth, and the gap that is left round a tile. */
const [INNER, DEPTH, GAP] = [62, 56, 8];

/** @typedef {(typeof ARMS)[number]} Arm */

/** A point on an arm. @param {Arm} arm @param {number} radius @param {number} aside Clockwise of its middle. */
function onArm({ angle }, radius, aside) {
  const turn = (angle * Math.PI) / 180 + Math.asin(aside / radius);
  return { x: HUB.x + radius * Math.sin(turn), y: HUB.y - radius * Math.cos(turn) };
}

/** Half a slot's width: arms flare like petals. @param {number} radius */
const breadth = (radius) => 30 + radius * 0.2;

/**
 * The outline of a curved piece of an arm.
 * @param {Arm} arm @param {number} near @param {number} far Its two radii.
 * @param {number} half -1 or 1 for one half of it; 0 for its whole width.
 * @param {number} spare How far it reaches past its sides.
 */
function band(arm, near, far, half = 0, spare = 0) {
  /** @param {number} radius @param {number} side */
  const corner = (radius, side) => {
    const aside = side === -half ? half * Math.max(0, GAP - spare) : side * Math.min(breadth(radius) + spare, radius * 0.86);
    const { x, y } = onArm(arm, radius, aside);
    return `${x.toFixed(1)} ${y.toFixed(1)}`;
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
  const rays = times(8, (n) => {
    const [x, y] = [Math.sin((n * Math.PI) / 4), Math.cos((n * Math.PI) / 4)];
    return `M${13.5 * x} ${13.5 * y} ${17 * x} ${17 * y}`;
  });
  return seat ? paths({ "symbol.moon": "M2-16A16 16 0 1 0 15 7 14 14 0 0 1 2-16" }) : paths({ "symbol.sun": oval(0, 0, 7) + rays.join("") });
}

/** @param {number} x @param {number} y @param {number} scale @param {number} angle */
const lilyPad = (x, y, scale, angle) =>
  el("g", { transform: `translate(${x} ${y}) scale(${scale}) rotate(${angle})` }, ...paths({ wake: oval(0, 0, 51), pad: "M0 0 38-12A40 40 0 1 0 39 9z", ribs: "M0 0-30 0M0 0-14-26M0 0-14 26M0 0 16-25M0 0 16 25" }));

function scenery() {
  const pond = el("rect.ground", { width: SIZE.x, height: SIZE.y, rx: 26 });
  const raft = ARMS.map((arm) => band(arm, 50, INNER + SLOTS * DEPTH, 0, GAP)).join("") + oval(HUB.x, HUB.y, 56);
  const petals = times(8, (n) => el("path.petal", { d: "M0 0Q-13-16 0-31 13-16 0 0", transform: `rotate(${n * 135})` }));
  const koi = paths({
    koi: "M34 0C32-14 2-14-24-1L-44-13-38 1-46 12-24 4C2 14 32 14 34 0M14-8 2-22 2-8M14 8 2 22 2 8",
    "koi.patch": oval(19, 0, 8, 6) + oval(-3, 0, 8, 5),
  });
  const life = [
    ...paths({ wake: [150, 215, 280].map((radius) => oval(HUB.x, HUB.y, radius)).join("") }),
    lilyPad(92, 132, 1.15, 40),
    lilyPad(58, 232, 0.6, 200),
    lilyPad(594, 96, 0.75, 130),
    place({ x: 120, y: 104 }, ...petals, el("path.pollen", { d: oval(0, 0, 7) })),
    el("g", { transform: "translate(548 228) rotate(-62)" }, ...koi),
  ];
  return [
    shaded(pond, "pond", 2),
    el("g.decor", {}, ...life, el("path.raft.cast", { d: raft, transform: "translate(3 12)" })),
    el("path.raft.edge", { d: raft, transform: "translate(0 5)" }),
    ...paths({ raft, "slot.hub": oval(HUB.x, HUB.y, 40) }),
  ];
}

/** @param {Arm} arm @param {number} slot */
function buildSlot(arm, slot) {
  const d = tile(arm, slot);
  const piece = el("g.piece", {}, el("path.lip", { d, transform: "translate(0 3)" }), el("path.face", { d }), place(middle(arm, slot), ...symbol(0), ...symbol(1)));
  const node = el("g.cell", {}, el("path.slot", { d }), el("path.halo", { d: tile(arm, slot, 0, 7) }), piece);
  node.style.setProperty("--order", `${slot * 2}`);
  return node;
}

/** @param {string} move */
const armOf = (move) => ARMS.findIndex(({ id }) => id[0] === move[0]);

/** @param {Translate} t @param {number} index */
const armName = (t, index) => t(`board.streaks.${ARMS[index]?.id}`);

/** An arm in words. @param {{arms: string[], allow: number[]}} view @param {number} index @param {Translate} t */
function describeArm({ arms, allow }, index, t) {
  const pieces = [...(arms[index] ?? "")].map((seat) => t(`board.streaks.piece${seat}`)).join(", ");
  return t(`board.streaks.arm${allow[index]}`, { arm: armName(t, index), pieces: pieces || t("board.streaks.bare") });
}

/** @implements {Game} */
class StreaksBoard {
  arms = ARMS.map((arm) => ({
    arm,
    cells: times(SLOTS, (slot) => buildSlot(arm, slot)),
    name: el("tspan"),
    allowance: el("tspan.allowance", { dx: 10 }),
    plate: el("rect", { x: -118, y: -22, width: 236, height: 44, rx: 22 }),
  }));
  remaining = el("text.remaining", HUB);

  /** @param {HTMLElement} host @param {Hooks} hooks */
  constructor(host, hooks) {
    this.hooks = hooks;
    this.stage = new Stage(host, hooks, "streaks", SIZE, this);
    this.wedges = ["l1", "l2", "t1", "t2", "r1", "r2"].map((move) => {
      const [shape, number] = [el("path"), el("text", {}, move.slice(1))];
      return { move, shape, number, node: el("g.wedge", {}, shape, number), target: this.stage.add(move, HUB, "", "") };
    });
    const signs = this.arms.map(({ arm, name, allowance, plate }) => place(arm.sign, el("g.sign", {}, plate, el("text", {}, name, allowance))));
    const cells = this.arms.flatMap(({ cells }) => cells);
    this.stage.picture.append(...scenery(), this.remaining, ...signs, ...cells, ...this.wedges.map(({ node }) => node));
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { t } = this.hooks;
    const { state, pending } = scene;
    const latest = pending ?? scene.last.at(-1) ?? "";
    let remaining = ARMS.length * SLOTS;
    this.arms.forEach(({ cells, name, allowance }, index) => {
      const added = pending && armOf(pending) === index ? Number(pending[1]) : 0;
      const pieces = state.view.arms[index] + `${state.turn}`.repeat(added);
      const firstNew = armOf(latest) === index ? pieces.length - Number(latest[1]) : SLOTS;
      cells.forEach((cell, slot) => {
        set(cell, { "data-seat": pieces[slot] ?? "" });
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
  drawWedge({ move, node, shape, number, target }, { state, pending, hint }) {
    const { t } = this.hooks;
    const { arm, slot, half } = this.locate(move);
    const enabled = this.stage.moves.includes(move);
    target.open = state.legal.includes(move);
    toggle(target.node, { gone: !target.open });
    toggle(node, { gone: !target.open || pending?.[0] === move[0], enabled, hinted: move === hint });
    const at = middle(arm, slot, half);
    Object.assign(target, at);
    set(shape, { d: tile(arm, slot, half) });
    set(number, at);
    // The area is far larger than the wedge, for thumbs.
    const [area, ...rings] = /** @type {Iterable<SVGElement>} */ (target.node.children);
    if (area) set(area, { d: tile(arm, slot, half, 36) });
    for (const ring of rings) set(ring, { d: tile(arm, slot, half, 7) });
    const action = t(`board.streaks.add${move[1]}`, { arm: armName(t, armOf(move)) });
    this.stage.label(target, enabled, [move], action, describeArm(state.view, armOf(move), t));
  }

  /** Where a move's wedge lies: half of the next open slot, or all of it if it is alone. @param {string} move */
  locate(move) {
    const index = armOf(move);
    const arm = /** @type {Arm} */ (ARMS[index]);
    const view = this.stage.scene?.state.view;
    const half = view.allow[index] === 2 ? arm.flip * (move[1] === "1" ? -1 : 1) : 0;
    return { arm, slot: Math.min(view.arms[index].length, SLOTS - 1), half };
  }

  /** @param {string | null} name */
  preview(name) {
    const move = name && this.stage.moves.includes(name) ? name : "";
    const state = this.stage.scene?.state;
    for (const wedge of this.wedges) toggle(wedge.node, { aimed: wedge.move === move });
    this.arms.forEach(({ cells }, index) => {
      const next = state?.view.arms[index].length;
      const count = armOf(move) === index ? Number(move[1]) : 0;
      cells.forEach((cell, slot) => set(cell, { "data-ghost": slot >= next && slot < next + count ? `${state?.turn}` : "" }));
    });
  }

  /** @param {string | null} name */
  choose(name) {
    if (name && this.stage.moves.includes(name)) this.hooks.onMove(name);
  }

  /** Beside the arm, on the side of the move's wedge. @param {string} move */
  spot(move) {
    const { arm, slot, half } = this.locate(move);
    const radius = Math.max(INNER + (slot + 0.5) * DEPTH, 135);
    return onArm(arm, radius, (half || (move[1] === "1" ? -1 : 1)) * (breadth(radius) + 30));
  }

  /** @param {string} move */
  start(move) {
    return move;
  }
}

/** @type {BoardModule["createBoard"]} */
export const createBoard = (host, hooks) => new StreaksBoard(host, hooks).stage;

/** @type {BoardModule["describe"]} */
export const describe = ({ view }, _options, t) => ARMS.map((_, index) => describeArm(view, index, t)).join(" ");

/** @type {BoardModule["describeMove"]} */
export const describeMove = (move, _before, _after, t) => t(`board.streaks.added${move[1]}`, { arm: armName(t, armOf(move)) });

/** @type {BoardModule["sideName"]} */
export const sideName = (seat, _scene, t) => t(`board.streaks.side${seat}`);

/** @type {BoardModule["token"]} */
export function token(seat) {
  const face = el("rect.face", { x: -36, y: -36, width: 72, height: 72, rx: 18 });
  return emblem(el("g.cell", { "data-seat": seat }, face, el("g", { transform: "scale(1.8)" }, ...symbol(seat))));
}

/** @type {BoardModule["tally"]} */
export const tally = () => null;

/** @type {BoardModule["prompt"]} */
export const prompt = (_state, t) => t("board.streaks.add");

/**
 * An arm may be named by its letter, in English or in the page's language, and alone if only one count fits.
 * @type {BoardModule["complete"]}
 */
export function complete(text, { legal }, t) {
  /** Folds Turkish dotted and dotless letters too. @param {string} word */
  const fold = (word) => word.toLowerCase().normalize("NFD").replace(/[\s\p{M}]/gu, "");
  const [, word, count] = /^(\D*)(\d*)$/.exec(fold(text)) ?? [];
  const index = ARMS.findIndex(({ id }, n) => [id, id[0], fold(armName(t, n))].includes(word ?? ""));
  const letter = ARMS[index]?.id[0];
  if (!letter) return { move: text };
  if (!count && legal.includes(`${letter}2`)) return { ask: t("board.streaks.which", { arm: armName(t, index), letter }) };
  return { move: letter + (count || 1) };
}
