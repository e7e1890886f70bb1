// After sleep or a change of tab, an audio context may say that it is running while it gives no
// sound, or only zeros. So this watches what really arrives in the worker.
/** @import { WorkerClient } from "./worker-client.js" */
import { UndertoneError } from "./errors.js";

// Checks are counted, not timed, so that sleep itself never looks like a fault.
const CHECK_MS = 1000;
const FROZEN_CHECKS = 3;
const ZERO_CHECKS = 10;
/** A muted microphone gives zeros too, so after the first try the others are far apart. */
const LATER_ZERO_CHECKS = 120;
const UNANSWERED_CHECKS = 15;

/**
 * @param {WorkerClient} worker
 * @param {AbortSignal} signal
 * @param {object} microphone
 * @param {() => boolean} microphone.isOpen While it is not, only the worker is watched.
 * @param {() => void} microphone.wake
 * @param {(cause: "frozen" | "zeros") => void} microphone.reopen
 */
export function watch(worker, signal, { isOpen, wake, reopen }) {
  let [unanswered, empty, zeros] = [0, 0, 0];

  async function check() {
    if (unanswered++ >= UNANSWERED_CHECKS) {
      const message = "The worker stopped answering. Create a new classifier.";
      return worker.end(new UndertoneError("worker-failed", message));
    }
    if (unanswered > 1) return;
    const heard = await worker.call("heardSinceAsked", []).catch(() => undefined);
    unanswered = 0;
    empty = heard === "nothing" && isOpen() ? empty + 1 : 0;
    if (signal.aborted || !isOpen()) return;
    zeros = heard === "sound" ? 0 : zeros + Number(heard === "zeros");
    if (empty >= FROZEN_CHECKS) {
      empty = 0;
      reopen("frozen");
    } else if (empty > 0) wake();
    else if (zeros % LATER_ZERO_CHECKS === ZERO_CHECKS) reopen("zeros");
  }

  const timer = setInterval(check, CHECK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}
