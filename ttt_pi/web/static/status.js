// What the robot is saying: its words, its lamps, its buzzer and the move clock.

import { $, html, onChange, say, set } from "./dom.js";
import { placeName } from "./shape.js";
import { has, t } from "./words.js";

const LAMPS = ["green", "yellow", "blue", "red"];
const LOUDNESS = 0.04;

const lamps = LAMPS.map((lamp) =>
  html("li", { class: lamp }, html("b", { role: "img" }), html("span", { "data-text": `lamp.${lamp}` })));
$("#lamps").append(...lamps);

let speaker = null; // browsers make no sound until someone has asked for it
$("#buzzer").onclick = () => {
  speaker?.context.close();
  speaker = speaker ? null : makeSpeaker();
  set($("#buzzer"), { "aria-pressed": String(Boolean(speaker)) });
};

function makeSpeaker() {
  const context = new AudioContext();
  const oscillator = new OscillatorNode(context, { type: "square", frequency: 0 });
  const volume = new GainNode(context, { gain: 0 });
  oscillator.connect(volume).connect(context.destination);
  oscillator.start();
  return { context, oscillator, volume };
}

const sound = onChange((hertz) => {
  $("#buzzer").classList.toggle("lit", Boolean(hertz));
  if (!speaker) return;
  speaker.volume.gain.value = hertz ? LOUDNESS : 0;
  if (hertz) speaker.oscillator.frequency.value = hertz;
});

function headline({ state, trouble, game, arm, setup }) {
  const place = (cell) => cell && placeName(setup, cell);
  if (trouble?.foul) return t("forbidden_at", { cell: place(trouble.cell), foul: t(`foul.${trouble.foul}`) });
  if (trouble) return t(`trouble.${trouble.name}`);
  if (arm.asking) {
    const { colour, from, to } = arm.asking;
    const key = `asking.${from ? "cell" : "spare"}.${to ? "cell" : "spare"}`;
    return t(key, { colour: t(`piece.${colour}`), from: place(from), to: place(to) });
  }
  if (state === "game_over" && game?.result) return t(`result.${game.result}`);
  if (state === "await_human" && game?.robot === "") return t(`to_move.${game.to_move}`);
  return t(`state.${state}`);
}

function showWords(robot) {
  const key = robot.trouble ? `advice.${robot.trouble.name}` : `advice.${robot.state}`;
  const advice = robot.state === "verdict" ? `${key}.${robot.arm.passed}` : key;
  const title = headline(robot);
  say($("#headline"), title);
  // The robot speaks English. In Chinese the page gives its own advice, with those words beside it.
  const message = robot.arm.asking ? "" : robot.message.replace(`${title}.`, "").trim();
  say($("#advice"), has(advice) ? t(advice) : "");
  say($("#detail"), message);
}

export function showStatus(robot) {
  document.body.dataset.state = robot?.state ?? "offline";
  $("#status").classList.toggle("alarm", !robot || robot.path[0] === "halted" || !!robot.trouble);
  sound(robot?.tone_hz);
  if (!robot) {
    say($("#headline"), t("offline"));
    say($("#advice"), t("offline.advice"));
    say($("#detail"), "");
    return;
  }
  showWords(robot);
  lamps.forEach((node, index) => {
    const isLit = robot.lamps.includes(LAMPS[index]);
    node.classList.toggle("lit", isLit);
    set(node.firstChild, { "aria-label": t(isLit ? "lamp.on" : "lamp.off") });
  });
  say($("#clock b"), robot.clock.seconds == null ? "–" : `${robot.clock.seconds.toFixed(1)} s`);
}
