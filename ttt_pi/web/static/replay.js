// One stored game, move by move. A move is called a mistake only where that is proven.

import { makeBoard } from "./board.js";
import { $, html, say, set } from "./dom.js";
import { levelName } from "./game.js";
import { get, notify, post } from "./link.js";
import { cellName, emptyBoard, gameName, isLarge, placeName } from "./shape.js";
import { t } from "./words.js";

const drawBoard = makeBoard($("#replay-board"));
let game = null;
let opening = null; // the number last asked for, since a review takes a while
let step = 0;
let setup = null;

const dot = (colour) =>
  html("i", { class: `dot ${colour}`, role: "img", "aria-label": t(`side.${colour}`) });

export function players(game) {
  const robot = `${t("the_robot")} (${levelName(game.rules, game.level ?? "")})`;
  const name = (colour, given) => (game.robot.includes(colour) ? robot : given || t("nameless"));
  return [dot("B"), name("B", game.black), "  ", dot("W"), name("W", game.white)];
}

const markOf = (move) => (move.is_deciding ? "??" : move.is_mistake ? "?" : "");
const missesWin = (move) => move.best_value === "win" && move.value === "unknown";

export async function openGame(number) {
  opening = number;
  say($("#replay-none"), t("replay.loading"));
  $("#replay-none").hidden = false;
  const reviewed = await get(`games/${number}`);
  if (opening !== number) return;
  say($("#replay-none"), t("replay.none"));
  $("#replay-none").hidden = Boolean(reviewed ?? game);
  if (!reviewed) return;
  game = reviewed;
  const labels = [[html("span", { "data-text": "replay.start" }, t("replay.start"))], ...game.review.map((move) =>
    [dot(move.colour), `${cellName(game.board, move.cell)}${markOf(move)}`])];
  $("#steps").replaceChildren(...labels.map((label, index) => html("button", {
    class: game.review[index - 1]?.is_first_lost && "deciding",
    onclick: () => goTo(index),
  }, ...label)));
  $("#one-sgf").href = `/api/games/${game.number}.sgf`;
  $("#replay").hidden = false;
  goTo(0);
  $("#forward").focus();
}

function verdictKey(move) {
  if (move.is_mistake) return move.is_deciding ? "deciding" : "mistake";
  if (move.is_first_lost) return "first_lost";
  if (missesWin(move)) return "missed";
  if (move.value === "unknown") return "unproven";
  return move.best_value === "unknown" ? "proven" : "sound";
}

function comment(move) {
  if (!move && isLarge(game.board)) return t("replay.large");
  if (!move) return t(game.review.some((m) => m.is_deciding) ? "replay.decided" : "replay.even");
  return t(`replay.${verdictKey(move)}`, {
    colour: t(`side.${move.colour}`),
    cell: placeName(game.board, move.cell, "move"),
    value: t(`leads.${move.value}`),
    best: t(`leads.${move.best_value}`),
    cells: move.best_cells.map((cell) => cellName(game.board, cell)).join(", "),
  });
}

function goTo(index) {
  step = Math.max(0, Math.min(game.review.length, index));
  const move = game.review[step - 1];
  const notes = {};
  if (move && (move.is_mistake || missesWin(move))) {
    const better = { kind: move.best_value, text: t(`value.${move.best_value}`) };
    for (const cell of move.best_cells) notes[cell] = better;
  }
  if (move?.is_mistake) notes[move.cell] = { kind: "mistake", text: markOf(move) };
  for (const cell of step === game.review.length ? game.line : []) {
    notes[cell] = { kind: "line", sign: "★", text: t("winning_line") };
  }
  drawBoard(game.board, move?.position ?? emptyBoard(game.board), notes, move?.cell);
  $("#replay-title").replaceChildren(`#${game.number}  ${gameName(game.rules)}  `, ...players(game));
  say($("#comment"), comment(move));
  const steps = $("#steps");
  [...steps.children].forEach((node, at) => set(node, { "aria-pressed": `${at === step}` }));
  steps.scrollTop = steps.children[step].offsetTop - steps.clientHeight / 3;
}

$("#back").onclick = () => goTo(step - 1);
$("#forward").onclick = () => goTo(step + 1);
$("#replay").onkeydown = (event) => {
  const to = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: Infinity }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  goTo(to);
};
$("#on-table").onclick = async () => {
  const { rows, columns } = game.rules;
  if (rows !== setup.rows || columns !== setup.columns) return notify(t("replay.other_board", game.rules));
  if (await post("orders", { kind: "replay", game: game.number })) location.hash = "play";
};

export function showReplay(robot) {
  setup = robot.setup;
}

export const refreshReplay = () => game && goTo(step);
