// A board's shape, as the robot describes it, and the names of its cells. Cells count from 1.

import { t } from "./words.js";

export const CONTEST = { game: "tictactoe", rows: 3, columns: 3, on_crossings: false, star_points: [] };

export const isLarge = (shape) => shape.rows * shape.columns > 9;
export const cellsOf = (shape) => Array.from({ length: shape.rows * shape.columns }, (_, at) => at + 1);
export const emptyBoard = (shape) => ".".repeat(shape.rows * shape.columns);
export const letterOf = (column) => String.fromCharCode("a".charCodeAt(0) + column);
export const rowColumn = (shape, cell) => [Math.floor((cell - 1) / shape.columns), (cell - 1) % shape.columns];
export const gameName = (shape) =>
  t(`game.${shape.game}`) + (isLarge(shape) ? ` ${shape.rows}×${shape.columns}` : "");

/** "5" on the contest's board, and "h8" on a large one. */
export function cellName(shape, cell) {
  const [row, column] = rowColumn(shape, cell);
  return isLarge(shape) ? `${letterOf(column)}${shape.rows - row}` : `${cell}`;
}

/** The same, for use in a sentence. */
export const placeName = (shape, cell, key = "cell") =>
  isLarge(shape) ? cellName(shape, cell) : t(key, { cell });

/** Each move's `text`, with its `cell` if it has one. NFKC reads a Chinese keyboard's wide forms. */
export function parseMoves(shape, typed) {
  const cells = new Map(cellsOf(shape).map((cell) => [cellName(shape, cell), cell]));
  const pattern = isLarge(shape) ? /[a-z]\d*|\d+/g : /\d/g;
  const names = typed.normalize("NFKC").toLowerCase().match(pattern) ?? [];
  return names.map((text) => ({ text, cell: cells.get(text) }));
}
