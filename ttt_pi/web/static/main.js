// Starts the page, and hands each state of the robot to every part of it.

import { showDraft } from "./arrange.js";
import { showCamera } from "./camera.js";
import { loadChart, showChart } from "./chart.js";
import { showChoice } from "./choice.js";
import { $, all, set } from "./dom.js";
import { showGame } from "./game.js";
import { refreshHistory, showHistory } from "./history.js";
import { showKeys } from "./keys.js";
import { follow } from "./link.js";
import { showReplay } from "./replay.js";
import { refreshFindings, showSetup } from "./setup.js";
import { showStatus } from "./status.js";
import { showTable } from "./table.js";
import { switchLanguage, translatePage } from "./words.js";

const TABS = { "#play": () => {}, "#history": refreshHistory, "#setup": refreshFindings };
const PARTS = [showTable, showChoice, showGame, showCamera, showChart, showSetup, showHistory, showReplay];

let latest = null;

function show(robot) {
  if (robot && !latest) loadChart(); // a robot that has restarted may have another chart
  latest = robot;
  if (robot) {
    for (const part of PARTS) part(robot);
    showDraft(robot.setup);
  }
  showStatus(robot);
  showKeys(robot);
}

function showTab() {
  const hash = location.hash in TABS ? location.hash : "#play";
  document.body.dataset.tab = hash.slice(1);
  for (const link of all("nav a")) set(link, { "aria-current": link.hash === hash && "page" });
  TABS[hash]();
}

// The token is in a cookie by now, and should not stay on a screen that a class can see.
history.replaceState(null, "", `/${location.hash}`);
$("#language").onclick = () => {
  switchLanguage();
  showTab();
  show(latest);
};
addEventListener("hashchange", () => {
  showTab();
  scrollTo({ top: 0 });
});
translatePage();
showTab();
showKeys(null);
follow(show);
