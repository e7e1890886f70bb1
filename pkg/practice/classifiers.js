// The exercises of a page share a classifier, and so one worker, one model and one microphone.
/** @import { Classifier } from "../classifier.js" */
/** @import { ClassifierOptions } from "../types.js" */
import { createClassifier } from "../index.js";
import { nextTask } from "../promises.js";

/** @type {Map<string, { loading: Promise<Classifier>, users: Set<AbortSignal> }>} By their options. */
const shared = new Map();

/**
 * One that failed to load, or has crashed, is made again by the next call.
 * @param {ClassifierOptions} options
 * @param {AbortSignal} user The classifier is destroyed when that of its last user aborts.
 */
export function sharedClassifier(options, user) {
  const key = JSON.stringify(options);
  const entry = shared.get(key) ?? { loading: createClassifier(options), users: new Set() };
  const forget = () => shared.get(key) === entry && shared.delete(key);
  /** @param {(classifier: Classifier) => void} use */
  const whenLoaded = (use) => entry.loading.then(use, forget);
  if (!shared.has(key)) {
    shared.set(key, entry);
    whenLoaded((classifier) =>
      classifier.addEventListener(
        "statechange",
        ({ detail }) => detail === "destroyed" && forget(),
      ),
    );
  }
  if (!entry.users.has(user)) {
    entry.users.add(user);
    user.addEventListener("abort", async () => {
      entry.users.delete(user);
      // The next line of a lesson often takes this one's place at once.
      await nextTask();
      if (entry.users.size > 0) return;
      forget();
      whenLoaded((classifier) => classifier.destroy());
    });
  }
  return entry.loading;
}
