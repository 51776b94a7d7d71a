// The simulated table from above: drag its pieces, turn its board, and break things.

import { $, all, html, onChange, say, set, svg } from "./dom.js";
import { boardAndTrays, sheetOf } from "./ground.js";
import { post } from "./link.js";
import { isLarge, placeName } from "./shape.js";
import { t } from "./words.js";

const table = $("#table");
const [ground, pieceLayer, above] = [svg("g"), svg("g"), svg("g", { class: "above" })];
table.append(ground, pieceLayer, above);

let truth = null;
let deeds = Promise.resolve();
const inHand = new Map(); // piece -> where the pointer has it, until the table agrees

/** The table's y runs up the page, and SVG's runs down. */
const place = ([x, y]) => `translate(${x} ${-y})`;

/** The table has one hand, so its deeds take turns. Each is chosen when its turn comes. */
function inTurn(choose) {
  deeds = deeds.then(async () => {
    const [deed, body] = choose();
    truth = (await post(`simulation/${deed}`, body)) ?? truth;
  });
  return deeds;
}

const act = (deed, body) => inTurn(() => [deed, body]);

export const handHasLeft = () => deeds;

/** Pieces that have been put on the board since the robot last looked. */
export function unseenPieces({ game, path }) {
  if (!truth || !game?.to_move || !path.includes("waiting")) return [];
  return truth.pieces.filter(({ cell }) => cell && game.position[cell - 1] === ".");
}

/** For those who would rather tap than drag. Until GO, another tap moves the piece or takes it back. */
export function playPiece(robot, cell) {
  const colour = robot.game.to_move;
  inTurn(() => {
    const played = unseenPieces(robot).findLast((piece) => piece.colour === colour);
    if (!played) return ["add", { colour, to: cell }];
    return ["move", { piece: truth.pieces.indexOf(played), to: played.cell === cell ? null : cell }];
  });
}

function pointOf(event) {
  const point = new DOMPoint(event.clientX, event.clientY);
  const { x, y } = point.matrixTransform(table.getScreenCTM().inverse());
  return [x, -y];
}

function makePiece(index) {
  let isDragging = false;
  const hold = (event) => {
    inHand.set(index, pointOf(event));
    drawPieces();
  };
  const letGo = () => {
    isDragging = false;
    inHand.delete(index);
    drawPieces();
  };
  return svg("circle", {
    role: "button",
    onpointerdown(event) {
      isDragging = true;
      event.target.setPointerCapture(event.pointerId);
    },
    onpointermove: (event) => isDragging && hold(event),
    onpointercancel: letGo,
    async onpointerup() {
      isDragging = false;
      if (!inHand.has(index)) return;
      await act("move", { piece: index, to: inHand.get(index) });
      if (!isDragging) letGo();
    },
    onkeydown({ key }) {
      if (/^\d$/.test(key)) act("move", { piece: index, to: Number(key) || null });
    },
  });
}

function drawPieces() {
  const nodes = pieceLayer.children;
  while (nodes.length > truth.pieces.length) pieceLayer.lastChild.remove();
  while (nodes.length < truth.pieces.length) pieceLayer.append(makePiece(nodes.length));
  truth.pieces.forEach(({ colour, at_mm, cell, is_held }, index) => {
    const where = cell ? placeName(truth.board, cell) : t("spare");
    set(nodes[index], {
      class: `piece ${colour}${is_held || inHand.has(index) ? " lifted" : ""}`,
      r: truth.piece_diameter_mm / 2,
      transform: place(inHand.get(index) ?? at_mm),
      tabindex: !isLarge(truth.board) && 0, // stones are too many, and have the position's board
      "data-cell": cell,
      "aria-label": `${t(`piece.${colour}`)}, ${where}. ${isLarge(truth.board) ? "" : t("piece.keys")}`,
    });
  });
}

const drawGround = onChange((board, trays, [x, y], showsSheet) => {
  set(table, { viewBox: `${-x - 2} ${-y - 14} ${2 * x + 4} ${2 * y + 18}` });
  ground.replaceChildren(...(showsSheet ? sheetOf([x, y]) : boardAndTrays(board, trays)));
  for (const button of all("[data-lay$=trays]")) button.hidden = !trays.length;
  const most = board.most_turn_deg;
  set($("#turn"), { min: -most, max: most, step: most > 5 ? 5 : 1 });
  if (document.activeElement !== $("#turn")) $("#turn").value = board.angle_deg;
  say($("#turn-value"), `${Math.round(board.angle_deg)}°`);
});

const drawAbove = onChange((limbs, tool, magnetIsOn, hands) => {
  above.replaceChildren(
    svg("path", { class: "arm", d: limbs.map(([[x, y], [toX, toY]]) => `M${x} ${-y}L${toX} ${-toY}`).join("") }),
    ...limbs.map(([at]) => svg("circle", { class: "joint", r: 2.5, transform: place(at) })),
    svg("circle", { class: magnetIsOn ? "tool on" : "tool", r: 5, transform: place(tool) }),
    ...hands.map((at) => svg("path", { class: "hand", d: "M0 0L14 80", transform: place(at) })),
  );
});

function drawFaults(faults) {
  for (const [name, on] of Object.entries(faults)) {
    const flip = () => post("simulation/fault", { name, on: !truth.faults[name] });
    const button = $(`#fault-${name}`) ??
      $("#faults").appendChild(html("button", { id: `fault-${name}`, onclick: flip }));
    say(set(button, { "aria-pressed": String(on) }), t(`fault.${name}`));
  }
}

$("#turn").oninput = (event) => say($("#turn-value"), `${event.target.value}°`);
$("#turn").onchange = (event) => act("turn", { angle_deg: Number(event.target.value) });
for (const button of all("[data-lay]")) {
  button.onclick = () => act("layout", { what: button.dataset.lay });
}

export function showTable({ simulation }) {
  truth = simulation;
  $("#table-card").hidden = !truth;
  document.body.classList.toggle("simulated", Boolean(truth));
  if (!truth) return;
  const { dim, dark } = truth.faults;
  set(table, { "data-light": (dark && "dark") || (dim && "dim") });
  drawGround(truth.board, truth.trays, truth.room_mm, truth.shows_sheet);
  drawPieces();
  drawAbove(truth.limbs_mm, truth.tool_mm, truth.magnet_is_on, truth.hands_mm);
  drawFaults(truth.faults);
}
