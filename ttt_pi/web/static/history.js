// Stored games: the list, the leaderboard and the files.

import { $, html, onChange, say } from "./dom.js";
import { levelName } from "./game.js";
import { get, notify, post } from "./link.js";
import { openGame, players, refreshReplay } from "./replay.js";
import { gameName } from "./shape.js";
import { t } from "./words.js";

const PAGE_SIZE = 10;

let trail = []; // the `before` of each page that was turned to
let older = null;
let setup = null;

function row(entry) {
  const when = new Date(entry.started_at * 1000)
    .toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  const ending = t(entry.result ? `result.${entry.result}` : `progress.${entry.progress}`);
  const about = [`#${entry.number}`, gameName(entry.rules), when, entry.imported && t("imported")].filter(Boolean);
  return html("li", {},
    html("button", { "data-game": entry.number, onclick: () => openGame(entry.number) },
      html("span", {}, ...players(entry)), html("b", {}, ending), html("small", {}, about.join(" · "))));
}

async function listGames() {
  const page = await get(`games?size=${PAGE_SIZE}${trail.length ? `&before=${trail.at(-1)}` : ""}`);
  if (!page) return;
  older = page.older;
  const rows = page.games.map(row);
  if (!rows.length) rows.push(html("li", { class: "quiet" }, t("games.none")));
  $("#games").replaceChildren(...rows);
  $("#older").disabled = !older;
  $("#newer").disabled = !trail.length;
}

async function listLeaders() {
  if (!setup || document.body.dataset.tab !== "history") return;
  const standings = (await get(`leaderboard?game=${setup.game}`))?.standings ?? [];
  say($("#leaders-game"), t(`game.${setup.game}`));
  $("#leaders").replaceChildren(...standings.map(({ level, name, wins, draws, losses }) =>
    html("tr", {}, ...[levelName(setup, level), name, wins, draws, losses].map((v) => html("td", {}, v)))));
}

function turnPage(newTrail) {
  trail = newTrail;
  listGames();
}

$("#older").onclick = () => turnPage([...trail, older]);
$("#newer").onclick = () => turnPage(trail.slice(0, -1));
$("#import").onclick = () => $("#file").click();
$("#file").onchange = async ({ target }) => {
  const counts = target.files.length && (await post("games", target.files[0]));
  target.value = "";
  if (!counts) return;
  notify(t("import.done", counts));
  turnPage([]);
};

export function refreshHistory() {
  listGames();
  listLeaders();
  refreshReplay();
}

const followGame = onChange(listLeaders);

export function showHistory(robot) {
  setup = robot.setup;
  followGame(setup.game);
}
