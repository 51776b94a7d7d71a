// The robot's four buttons, and every other control that the chart may or may not take now.

import { $, all, say } from "./dom.js";
import { post } from "./link.js";
import { placeName } from "./shape.js";
import { handHasLeft } from "./table.js";
import { t } from "./words.js";

const HOLD_MS = 700;

let stops = 0;

function stop() {
  stops += 1;
  post("buttons/stop");
}

async function press(name) {
  const stopsBefore = stops;
  if (name === "go") await handHasLeft();
  if (stops === stopsBefore) post(`buttons/${name}`); // a GO that waited must not undo a STOP
}

for (const button of all("[data-button]")) {
  const { button: name, held } = button.dataset;
  let downAt = 0;
  button.onpointerdown = (event) => (downAt = event.timeStamp);
  button.oncontextmenu = (event) => held && event.preventDefault();
  button.onclick = (event) => {
    const wasHeld = event.shiftKey || (event.detail > 0 && event.timeStamp - downAt > HOLD_MS);
    press(held && wasHeld ? held : name);
  };
}

// As it goes down, like the real one. A click with no pointer comes from the keyboard.
$("#stop").onpointerdown = stop;
$("#stop").onclick = (event) => event.detail === 0 && stop();

document.addEventListener("keydown", (event) => {
  if (event.repeat) return;
  const isTyping = event.target.matches("input:not([type=range]), select");
  if (event.key === "Escape") stop();
  else if (event.key === "g" && !isTyping && !event.ctrlKey && !event.metaKey) $("#go").click();
});

export function showKeys(robot) {
  const accepts = robot?.accepts ?? [];
  for (const button of all("[data-button], [data-needs]")) {
    const { button: name, held, needs } = button.dataset;
    button.disabled = ![name, held, needs].some((event) => accepts.includes(event));
  }
  if (!robot) return;
  const { mode, first_cell, choice } = robot.menu;
  const isChoosing = robot.state === "choosing";
  // In the menu, holding MODE changes the level instead.
  if (robot.state === "idle") $("#give-up").disabled = $("#leave").disabled = true;
  const onTap = isChoosing ? `piece.${choice.colour}` : `mode.${mode}`;
  say($("#mode"), t(accepts.includes("mode") ? onTap : "key.hold"));
  say($("#square"), placeName(robot.setup, isChoosing ? choice.cell : first_cell));
}
