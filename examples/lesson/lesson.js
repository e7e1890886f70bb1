// A lesson that offers help when the learner sounds upset. Nothing here knows about marks.
/** @import { UndertoneMeter } from "../../pkg/element.js" */
import "../../pkg/element.js";
import "./marking.js";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const meter = /** @type {UndertoneMeter} */ (document.querySelector("undertone-meter"));
let answered = false;

meter.addEventListener("utterance", (event) => {
  const { mood } = /** @type {CustomEvent} */ (event).detail;
  if (mood === "negative" && !answered) byId("offer").hidden = false;
});

// Whoever declines is not asked again.
for (const choice of ["accept", "decline"]) {
  byId(choice).addEventListener("click", () => {
    answered = true;
    byId("offer").hidden = true;
    byId("hint").hidden = choice === "decline";
    byId("answer").focus();
  });
}

// The lesson must not react to its own narrator.
byId("read").addEventListener("click", () => {
  if (speechSynthesis.speaking) return;
  const narration = new SpeechSynthesisUtterance(byId("question").textContent ?? "");
  narration.onend = narration.onerror = () => meter.resume();
  meter.pause();
  speechSynthesis.speak(narration);
});
