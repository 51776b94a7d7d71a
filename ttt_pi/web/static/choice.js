// Choosing the game. That abandons one in progress, so it asks first, without blocking STOP.

import { $, html, onChange, set } from "./dom.js";
import { post } from "./link.js";
import { t } from "./words.js";

let robot = null;
let wanted = null;

function ask(game) {
  wanted = game;
  $("#abandon").hidden = !game;
  if (game) $("#keep-playing").focus();
}

function choose(game) {
  if (game === robot.setup.game) return ask(null);
  if (robot.game?.to_move && robot.game.moves.length) return ask(game);
  post("setup", { game });
}

$("#keep-playing").onclick = () => ask(null);
$("#abandon-game").onclick = () => {
  post("setup", { game: wanted });
  ask(null);
};

const drawChoices = onChange((choices) => {
  $("#choices").replaceChildren(...choices.map((choice) => html("button", {
    "data-choice": choice.game,
    "data-needs": "choose_game",
    onclick: () => choose(choice.game),
  }, t(`game.${choice.game}`), html("small", {}, ` ${choice.rows}×${choice.columns}`))));
});

export function showChoice(state) {
  robot = state;
  drawChoices(robot.setup.choices);
  for (const button of $("#choices").children) {
    set(button, { "aria-pressed": String(button.dataset.choice === robot.setup.game) });
  }
  $("#no-extra").hidden = !robot.setup.lacks_extra;
  if (!robot.game?.to_move) ask(null);
}
