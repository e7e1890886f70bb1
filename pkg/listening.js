/** @import { Reading, StartOptions } from "./types.js" */
/** @import { WorkerClient } from "./worker-client.js" */
import { Microphone } from "./dist/undertone.js";
import { UndertoneError } from "./errors.js";

/**
 * Joins a microphone to the worker until `signal` aborts. The caller aborts it after a failure too.
 * @param {object} listening
 * @param {WorkerClient} listening.worker
 * @param {URL} listening.worklet
 * @param {StartOptions} listening.source
 * @param {AbortSignal} listening.signal
 * @param {(reading: Reading) => void} listening.onReading
 * @param {(error: UndertoneError) => void} listening.onError
 */
export async function listen({ worker, worklet, source, signal, onReading, onError }) {
  signal.throwIfAborted();
  const microphone = await Microphone.open(worklet.href, source.deviceId, source.stream);
  // A permission prompt cannot be withdrawn, so it may be granted after stop().
  if (signal.aborted) {
    microphone.free();
    throw signal.reason;
  }

  const blocks = new MessageChannel();
  const readings = new MessageChannel();
  signal.addEventListener("abort", () => {
    microphone.free();
    readings.port1.onmessage = null;
    readings.port1.close();
    worker.tell("stopListening", []);
  });

  const lost = () =>
    onError(
      new UndertoneError(
        "microphone-lost",
        "The microphone was unplugged or switched off. Reconnect it and start again.",
      ),
    );
  microphone.track.addEventListener("ended", lost, { signal });
  if (microphone.track.readyState === "ended") return lost();

  readings.port1.onmessage = ({ data: { reading, error } }) => {
    if (error) onError(new UndertoneError(error.code, error.message));
    else onReading(reading);
  };
  microphone.sendTo(blocks.port1);
  const ports = /** @type {const} */ ([blocks.port2, readings.port2]);
  await worker.call("listen", [...ports, microphone.sampleRate, microphone.channels], [...ports]);
}
