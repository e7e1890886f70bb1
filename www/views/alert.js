/** @import { App } from "../app.js" */
import { button, element } from "../../pkg/ui/dom.js";
import { card, checkbox, choice, row, soft } from "../controls.js";

const QUIET_MINUTES = [0.5, 1, 5, 15];
const SENSITIVITIES = /** @type {const} */ (["low", "medium", "high"]);
const DISTRESS = ["anger", "fear", "sadness"];

/**
 * The alert's settings, and the banner that stays until it is acknowledged.
 * @param {App} app
 */
export function alertSection(app) {
  const { listener, language, say } = app;
  const [on, sound, notify] = [say("alert.on"), say("alert.sound"), say("alert.notify")].map(
    checkbox,
  );
  const sensitivity = choice(
    say("alert.sensitivity"),
    SENSITIVITIES.map((level) => [level, say(`alert.${level}`)]),
    "medium",
  );
  const quiet = choice(
    say("alert.quiet"),
    QUIET_MINUTES.map((minutes) => [String(60 * minutes), `${language.number(minutes)} min`]),
    "60",
  );
  const refused = element("p", { class: "soft", role: "status" });
  const meterNote = element("p", { class: "hint", hidden: "" }, say("alert.meter"));
  const chip = element("span", { class: "chip", hidden: "" });
  app.chips.append(chip);

  function apply() {
    const alerts = on.input.checked && {
      sensitivity: SENSITIVITIES[sensitivity.input.selectedIndex],
      quietSeconds: Number(quiet.input.value),
    };
    listener.options.alerts = alerts;
    const classifier = listener.loaded.get("emotion");
    classifier?.setAlerts(alerts).catch((error) => app.problem.show(error));
    const canFire = (classifier?.labels ?? DISTRESS).some((label) => DISTRESS.includes(label));
    chip.textContent = say(canFire ? "alert.armed" : "alert.useless");
    chip.hidden = !alerts;
    meterNote.hidden = !listener.isMeter;
  }
  for (const { input } of [on, sensitivity, quiet]) input.addEventListener("change", apply);
  // A classifier that was still loading has missed any change.
  listener.addEventListener("statechange", apply);
  app.addEventListener("packchange", apply);

  /** @type {AudioContext | undefined} */
  let speaker;
  sound.input.addEventListener("change", () => {
    // Made on a click, so that the browser lets it sound later.
    speaker ??= new AudioContext();
    if (sound.input.checked) chime(speaker);
  });
  notify.input.addEventListener("change", async () => {
    if (!notify.input.checked) return;
    notify.input.checked = (await globalThis.Notification?.requestPermission()) === "granted";
    refused.textContent = notify.input.checked ? "" : say("alert.notifyRefused");
  });

  const banner = element("div", { class: "alert", role: "alert" });
  app.banners.append(banner);
  listener.addEventListener("alert", () => {
    const time = new Date().toLocaleTimeString(language.code, { timeStyle: "short" });
    const [title, caution] = [
      say("alert.raised", time),
      `${say("alert.cue")} ${say("alert.limits")}`,
    ];
    banner.replaceChildren(
      element("p", {}, element("strong", {}, `▲ ${title}`), element("small", {}, caution)),
      button(say("alert.acknowledge"), () => banner.replaceChildren()),
    );
    if (sound.input.checked && speaker) chime(speaker);
    if (notify.input.checked) showNotification(title, caution);
  });

  return card(
    say("alert.title"),
    soft(`${say("alert.lead")} ${say("alert.limits")}`),
    meterNote,
    on.label,
    row(sensitivity.label, quiet.label),
    sound.label,
    notify.label,
    refused,
  );
}

/** @param {AudioContext} context */
async function chime(context) {
  await context.resume();
  const [tone, level] = [
    new OscillatorNode(context, { frequency: 660 }),
    new GainNode(context, { gain: 0.3 }),
  ];
  level.gain.setTargetAtTime(0, context.currentTime, 0.25);
  tone.connect(level).connect(context.destination);
  tone.start();
  tone.stop(context.currentTime + 1.5);
}

/**
 * @param {string} title
 * @param {string} body
 */
async function showNotification(title, body) {
  const options = { body, requireInteraction: true };
  // Android and iPadOS show them only through a service worker.
  const registration = await navigator.serviceWorker?.getRegistration();
  if (registration?.active) await registration.showNotification(title, options);
  else new Notification(title, options);
}
