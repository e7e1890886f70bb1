// After sleep or a change of tab, an audio context may say that it is running while it gives no
// sound, or only zeros. So this watches what really arrives in the worker.
/** @import { WorkerClient } from "./worker-client.js" */
import { UndertoneError } from "./errors.js";

// Checks are counted, not timed, so that sleep itself never looks like a fault.
const CHECK_MS = 1000;
const FROZEN_CHECKS = 3;
const ZERO_CHECKS = 10;
const UNANSWERED_CHECKS = 15;

/**
 * @param {WorkerClient} worker
 * @param {AbortSignal} signal
 * @param {object} remedies
 * @param {() => void} remedies.wake
 * @param {(cause: "frozen" | "zeros") => Promise<void>} remedies.reopen
 */
export function watch(worker, signal, { wake, reopen }) {
  let [unanswered, empty, zeros] = [0, 0, 0];
  let reopening = false;

  async function check() {
    if (reopening) return;
    if (unanswered++ >= UNANSWERED_CHECKS) {
      const message = "The worker stopped answering. Create a new classifier.";
      return worker.end(new UndertoneError("worker-failed", message));
    }
    if (unanswered > 1) return;
    const heard = await worker.call("heardSinceAsked", []).catch(() => undefined);
    if (signal.aborted) return;
    unanswered = 0;
    empty = heard === "nothing" ? empty + 1 : 0;
    zeros = heard === "sound" ? 0 : zeros + Number(heard === "zeros");
    if (heard === "nothing") wake();
    // A muted microphone gives zeros too, so it is tried only once until there is sound again.
    if (empty < FROZEN_CHECKS && !(heard === "zeros" && zeros === ZERO_CHECKS)) return;
    reopening = true;
    await reopen(empty > 0 ? "frozen" : "zeros");
    [reopening, empty] = [false, 0];
  }

  const timer = setInterval(check, CHECK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}
