// The position, and the form that starts a game.

import { makeBoard } from "./board.js";
import { $, html, onChange, say } from "./dom.js";
import { hintNotes } from "./hints.js";
import { notify, post } from "./link.js";
import { cellName, cellsOf, emptyBoard, isLarge } from "./shape.js";
import { playPiece, unseenPieces } from "./table.js";
import { t } from "./words.js";

const form = $("#new-game");
const fields = form.elements;

let robot = null;
let menuLevel = null;

const drawBoard = makeBoard($("#position"), (cell) => {
  if (!robot.simulation) return notify(t("tap.real"));
  if (!robot.game?.to_move) return notify(t("tap.no_game"));
  playPiece(robot, cell);
});

/** The form as an order, which a position or moves may be added to. */
export function gameOrder() {
  const { robot, level, first_cell, ...names } = Object.fromEntries(new FormData(form));
  return { kind: "play", robot, level, first_cell: Number(first_cell) || null, ...names };
}

function showRelevantFields() {
  const colours = fields.robot.value;
  const isRelevant = {
    level: colours !== "",
    first_cell: colours.includes("B"),
    black_name: !colours.includes("B"),
    white_name: !colours.includes("W"),
  };
  for (const [name, is] of Object.entries(isRelevant)) {
    fields[name].parentNode.hidden = fields[name].disabled = !is;
  }
}

/** On a large board the best level is only the strongest. */
export const levelName = (shape, level) =>
  t(level === "perfect" && isLarge(shape) ? "level.strongest" : `level.${level}`);

const fitForm = onChange((shape) => {
  const { value, options } = fields.first_cell;
  const isSameBoard = options.length === shape.rows * shape.columns + 1;
  const cells = cellsOf(shape).map((cell) => html("option", { value: cell }, cellName(shape, cell)));
  fields.first_cell.replaceChildren(options[0], ...cells);
  fields.first_cell.value = isSameBoard ? value : "";
  for (const option of fields.level.options) say(option, levelName(shape, option.value));
  document.body.classList.toggle("large", isLarge(shape));
});

fields.robot.onchange = showRelevantFields;
showRelevantFields();
form.onsubmit = async (event) => {
  event.preventDefault();
  if (await post("orders", gameOrder())) scrollTo({ top: 0 });
};
$("#clear").onclick = () => post("orders", { kind: "show", position: emptyBoard(robot.setup) });

function notes() {
  const { game, arm, trouble } = robot;
  const notes = hintNotes(robot, () => showGame(robot));
  for (const { cell, colour } of unseenPieces(robot)) {
    notes[cell] = { kind: "unseen", piece: colour, sign: "", text: t("unseen") };
  }
  for (const cell of game?.line ?? []) notes[cell] = { kind: "line", sign: "★", text: t("winning_line") };
  if (arm.asking?.to) notes[arm.asking.to] = { kind: "here", text: t("asking.here") };
  if (trouble?.cell) {
    notes[trouble.cell] = { piece: notes[trouble.cell]?.piece, kind: "forbidden", text: t(`foul.${trouble.foul}`) };
  }
  return notes;
}

function whoseTurn(game) {
  if (!game) return "";
  const last = isLarge(robot.setup) && game.moves.at(-1);
  const lastMove = last && `${t("last_move")} ${cellName(robot.setup, last)}`;
  if (game.result) return [t(`result.${game.result}`), lastMove].filter(Boolean).join(" · ");
  const name = game.to_move === "B" ? game.black_name : game.white_name;
  const player = game.robot.includes(game.to_move) ? t("the_robot") : name;
  return [t(`to_move.${game.to_move}`), player, lastMove].filter(Boolean).join(" · ");
}

export function showGame(state) {
  robot = state;
  if (robot.menu.level !== menuLevel) fields.level.value = menuLevel = robot.menu.level;
  fitForm(robot.setup);
  drawBoard(robot.setup, robot.position, notes(), robot.game?.moves.at(-1));
  say($("#whose-turn"), whoseTurn(robot.game));
}
