// Set-up: the doctor's findings, calibration and jogging.

import { $, html, onChange, say } from "./dom.js";
import { get, post } from "./link.js";
import { t } from "./words.js";

const JOG_STEPS = [-10, -2, 2, 10];

export async function refreshFindings() {
  const findings = (await get("doctor"))?.findings ?? [];
  $("#findings").replaceChildren(...findings.map(({ check, result, detail }) =>
    html("tr", { class: result },
      html("td", {}, t(`finding.${result}`)),
      html("th", { scope: "row" }, t(`check.${check}`)),
      html("td", { lang: "en" }, detail))));
}

const drawJoints = onChange((joints, unit) => {
  $("#joints").replaceChildren(...joints.map((joint) =>
    html("div", { class: "row", role: "group", "aria-label": t(`joint.${joint}`) },
      html("span", {}, t(`joint.${joint}`), unit === "mm" ? ", mm" : ""),
      ...JOG_STEPS.map((servo_deg) => html("button", {
        "data-needs": "jog",
        onclick: () => post("jog", { joint, servo_deg }),
      }, `${servo_deg > 0 ? "+" : "−"}${Math.abs(servo_deg)}${unit === "mm" ? "" : "°"}`)))));
});

const showVerdict = onChange((verdict, isCalibrated) => {
  say($("#verdict"), verdict);
  say($("#calibrated"), t(`calibrated.${isCalibrated}`));
  if (verdict || isCalibrated) $("#error-map").src = `/api/error-map.png?at=${Date.now()}`;
});

const followFindings = onChange(() => document.body.dataset.tab === "setup" && refreshFindings());

$("#examine").onclick = refreshFindings;
$("#error-map").onload = (event) => (event.target.hidden = false);

export function showSetup({ state, arm }) {
  followFindings(state === "fault", arm.verdict);
  $("#calibration-card").hidden = $("#jog-card").hidden = arm.kind !== "servos";
  if (arm.kind !== "servos") return;
  drawJoints(arm.joints, arm.jog_unit);
  showVerdict(arm.verdict, arm.is_calibrated);
  $("#progress").value = arm.progress;
}
