// A draft board, tapped or typed, for the arm to set up.

import { makeBoard } from "./board.js";
import { $, onChange, set } from "./dom.js";
import { gameOrder } from "./game.js";
import { notify, post } from "./link.js";
import { CONTEST, cellName, cellsOf, emptyBoard, isLarge, parseMoves } from "./shape.js";
import { t } from "./words.js";

const pieces = new Map(); // cell -> colour, in the order that they are to be placed
const typed = $("#moves");

let shape = CONTEST;

const position = () => cellsOf(shape).map((cell) => pieces.get(cell) ?? ".").join("");
const typedMoves = () => parseMoves(shape, typed.value);

const drawBoard = makeBoard($("#draft"), (cell) => {
  if (pieces.get(cell) === "W") pieces.delete(cell);
  else pieces.set(cell, pieces.has(cell) ? "W" : "B");
  typed.value = "";
  drawDraft();
});

function drawDraft() {
  const order = [...pieces.keys()].map((cell, at) => [cell, { kind: "order", text: `${at + 1}` }]);
  drawBoard(shape, position(), Object.fromEntries(order));
}

/** Typed moves keep their order, and the robot says which of them is illegal. */
const draft = () =>
  typed.value.trim() ? { moves: typedMoves().map((move) => move.cell) } : { position: position() };

async function order(body) {
  const stranger = typedMoves().find((move) => !move.cell);
  if (stranger) return notify(t("arrange.stranger", stranger));
  if (!pieces.size) return notify(t("arrange.empty"));
  if (await post("orders", body)) scrollTo({ top: 0 });
}

function wipe() {
  typed.value = "";
  typed.oninput();
}

typed.oninput = () => {
  pieces.clear();
  typedMoves().forEach(({ cell }, index) => cell && pieces.set(cell, "BW"[index % 2]));
  drawDraft();
};
$("#wipe").onclick = wipe;
$("#place").onclick = () =>
  order({ kind: "place", pieces: [...pieces].map(([cell, colour]) => ({ cell, colour })) });
$("#show").onclick = () => order({ kind: "show", ...draft() });
$("#play-on").onclick = () => order({ ...gameOrder(), ...draft() });

export const showDraft = onChange((setup) => {
  const isOtherBoard = emptyBoard(setup) !== emptyBoard(shape);
  shape = setup;
  const middle = Math.floor(shape.rows / 2) * (shape.columns + 1) + 1;
  const example = isLarge(shape) ? [middle, middle + 1, middle - shape.columns] : [5, 1, 9];
  set(typed, {
    placeholder: example.map((cell) => cellName(shape, cell)).join(" "),
    inputmode: !isLarge(shape) && "numeric",
  });
  if (isOtherBoard) wipe();
  drawDraft();
});
