/** @import { Details, StartOptions } from "./types.js" */
/** @import { WorkerClient } from "./worker-client.js" */
import { Microphone } from "./dist/undertone.js";
import { UndertoneError } from "./errors.js";
import { unlessAborted } from "./promises.js";
import { watch } from "./watchdog.js";

/**
 * @typedef {object} Listening
 * @property {WorkerClient} worker
 * @property {URL} worklet
 * @property {StartOptions} source
 * @property {AbortSignal} signal Ends it. The caller aborts this after a failure too.
 * @property {<Type extends keyof Details>(type: Type, detail: Details[Type]) => void} onEvent
 * @property {(error: UndertoneError) => void} onError
 */

/**
 * Joins a microphone to the worker, and opens it again if its sound stops coming.
 * @param {Listening} listening
 */
export async function listen(listening) {
  const { worker, source, signal, onEvent, onError } = listening;
  signal.throwIfAborted();
  if (typeof window === "undefined") {
    throw new UndertoneError("microphone-missing", "Only a browser's page can listen.");
  }
  let connection = new AbortController();
  signal.addEventListener("abort", () => {
    connection.abort(signal.reason);
    worker.tell("stopListening", []);
  });
  /** @type {Microphone | undefined} */
  let microphone;
  watch(worker, signal, {
    isOpen: () => microphone !== undefined,
    wake: () => microphone?.wake(),
    async reopen(cause) {
      // Zeros in the caller's own stream are the caller's silence.
      if (cause === "zeros" && source.stream) return;
      microphone = undefined;
      connection.abort();
      connection = new AbortController();
      try {
        microphone = await connect(listening, connection.signal);
        if (!signal.aborted) onEvent("reconnect", cause);
      } catch (error) {
        if (!signal.aborted) onError(UndertoneError.from(error));
      }
    },
  });
  microphone = await connect(listening, connection.signal);
}

/**
 * @param {Listening} listening
 * @param {AbortSignal} signal Releases the microphone.
 */
async function connect({ worker, worklet, source, onEvent, onError }, signal) {
  const { deviceId, stream, echoCancellation = false } = source;
  const givenUp = unlessAborted(new Promise(() => {}), signal);
  givenUp.catch(() => {});
  const microphone = await Microphone.open(
    worklet.href,
    deviceId,
    stream,
    echoCancellation,
    givenUp,
  );
  // A permission prompt cannot be withdrawn, so it may be granted after stop().
  if (signal.aborted) {
    microphone.free();
    throw signal.reason;
  }

  const blocks = new MessageChannel();
  const events = new MessageChannel();
  signal.addEventListener("abort", () => {
    microphone.free();
    events.port1.onmessage = null;
    events.port1.close();
  });

  const lost = new UndertoneError(
    "microphone-lost",
    "The microphone was unplugged or switched off. Reconnect it and start again.",
  );
  microphone.track.addEventListener("ended", () => onError(lost), { signal });
  if (microphone.track.readyState === "ended") throw lost;

  events.port1.onmessage = ({ data }) => {
    if (data.error) return onError(worker.failure(data.error));
    for (const { type, detail } of data.events) {
      // A listener may have called stop().
      if (!signal.aborted) onEvent(type, detail);
      if (!signal.aborted && type === "reading" && detail.alert) onEvent("alert", detail);
    }
  };
  microphone.sendTo(blocks.port1);
  const ports = /** @type {const} */ ([blocks.port2, events.port2]);
  await worker.call("listen", [...ports, microphone.sampleRate, microphone.channels], [...ports]);
  return microphone;
}
