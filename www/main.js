/** @import { EmotionClassifier, UndertoneError } from "../pkg/index.js" */
import { createClassifier } from "../pkg/index.js";
import { View } from "./view.js";

const view = new View();
/** @type {Promise<EmotionClassifier | undefined> | undefined} */
let loading;
/** What the last click asked for. The classifier may not be there yet to be told. */
let wanted = false;

/** @param {import("../pkg/index.js").State} state */
function setState(state) {
  wanted = state === "starting" || state === "listening";
  if (state === "destroyed") loading = undefined;
  view.showState(state);
}

async function load() {
  try {
    const classifier = await createClassifier();
    /** @type {(type: string, show: (detail: any) => void) => void} */
    const on = (type, show) =>
      classifier.addEventListener(type, (event) => show(/** @type {CustomEvent} */ (event).detail));
    on("reading", (reading) => view.showReading(reading));
    on("error", (error) => view.showProblem(error));
    on("statechange", setState);
    view.showClassifier(classifier);
    return classifier;
  } catch (error) {
    // The next click tries again.
    setState("destroyed");
    view.showProblem(/** @type {UndertoneError} */ (error));
  }
}

view.button.addEventListener("click", async () => {
  setState(wanted ? "idle" : "starting");
  view.showProblem(undefined);
  loading ??= load();
  const classifier = await loading;
  await (wanted ? classifier?.start() : classifier?.stop())?.catch((error) => {
    if (error.code !== "aborted") view.showProblem(error);
  });
});

loading = load();
