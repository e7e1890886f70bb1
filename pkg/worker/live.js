/** @import { Alerts, Reading, TurnRule } from "../types.js" */
/** @import { Engine } from "./engine.js" */
import { checkAlerts, checkTurnRule, Stream } from "../dist/undertone.js";
import { cloneable } from "./failure.js";

/** Sound that waited this long would give a reading no sooner than the next one is due. */
const LATE_MS = 250;

/**
 * @param {{ type: string, detail: Reading }[]} events
 * @param {"reading" | "utterance"} wanted
 */
const detailsOf = (events, wanted) =>
  events.flatMap(({ type, detail }) => (type === wanted ? [detail] : []));

/** @param {Engine} engine */
export function liveCalls(engine) {
  /** @type {MessagePort | undefined} */
  let port;
  /** It follows the state in ../live.js, and nothing here changes it. */
  let paused = false;
  let explaining = false;
  /** Whether this connection has brought anything but zeros. */
  let hasSounded = false;
  /** The sound that was ignored since the stream last had any. */
  let ignoredSeconds = 0;
  let lastBlockAt = 0;
  /** @type {"nothing" | "zeros" | "sound"} */
  let heard = "nothing";
  /**
   * What the `start()` of this listening asked for.
   * @type {TurnRule}
   */
  let ruleOverrides = {};
  /**
   * The last that was posted, which may still be on its way when listening stops.
   * @type {Reading | undefined}
   */
  let lastTurn;

  /**
   * @param {Float32Array} samples
   * @param {number} sentAt
   */
  function hear(samples, sentAt) {
    const { stream, sampleRate, channels } = /** @type {NonNullable<Engine["live"]>} */ (
      engine.live
    );
    lastBlockAt = sentAt;
    const [seconds, isAudible] = [samples.length / channels / sampleRate, samples.some(Boolean)];
    if (heard !== "sound") heard = isAudible ? "sound" : "zeros";
    // A microphone gives zeros while it wakes up, and against those a quiet room sounds like a din.
    // So the stream goes on afresh after the first block that has any sound.
    const wakes = isAudible && !hasSounded;
    hasSounded ||= isAudible;
    if (paused || wakes) {
      ignoredSeconds += seconds;
      return [];
    }
    if (ignoredSeconds > 0) stream.resume(sampleRate, channels, ignoredSeconds);
    ignoredSeconds = 0;
    const isLate = Date.now() - sentAt > LATE_MS;
    const events = stream.listen(samples, isLate);
    const readings = detailsOf(events, "reading");
    lastTurn = detailsOf(events, "utterance").at(-1) ?? lastTurn;
    for (const tap of engine.taps) tap.hear({ samples, seconds, readings, isLate });
    return events;
  }

  function disconnect() {
    if (!port) return;
    port.onmessage = null;
    port.close();
    port = undefined;
  }

  function loseTaps() {
    for (const tap of engine.taps) tap.lose();
  }

  return {
    /**
     * Without `stopListening` since the last call, the stream and its clock go on.
     * @param {MessagePort} blocks Brings sound from the worklet.
     * @param {MessagePort} results Takes events, or an error, to the main thread.
     * @param {number} sampleRate
     * @param {number} channels
     */
    listen(blocks, results, sampleRate, channels) {
      disconnect();
      if (engine.live?.sampleRate !== sampleRate || engine.live.channels !== channels) loseTaps();
      const gapSeconds = Math.max(Date.now() - lastBlockAt, 0) / 1000;
      engine.live?.stream.resume(sampleRate, channels, gapSeconds);
      const stream = engine.live?.stream ?? new Stream(engine.livePack, sampleRate, channels);
      stream.setAlerts(engine.alerts);
      stream.setAdapting(engine.adapting);
      stream.setExplaining(explaining);
      stream.setTurnRule(engine.turnRuleWith(ruleOverrides));
      engine.live = { stream, sampleRate, channels };
      [port, lastBlockAt, hasSounded] = [blocks, Date.now(), false];
      blocks.onmessage = ({ data: { samples, sentAt } }) => {
        try {
          const events = hear(samples, sentAt);
          if (events.length > 0) results.postMessage({ events });
        } catch (error) {
          results.postMessage({ error: cloneable(error) });
        }
      };
    },

    /** Ends the sound, before `stopListening`, and gives the turns that may not have been heard of. */
    lastTurns() {
      disconnect();
      const isHearing = engine.live && !paused && ignoredSeconds === 0;
      const ended = detailsOf((isHearing && engine.live?.stream.end()) || [], "utterance");
      return lastTurn && isHearing ? [lastTurn, ...ended] : ended;
    },

    stopListening() {
      disconnect();
      loseTaps();
      engine.live?.stream.free();
      engine.live = undefined;
      engine.setListensPlain(false);
      [ignoredSeconds, lastTurn, ruleOverrides] = [0, undefined, {}];
    },

    heardSinceAsked() {
      const answer = heard;
      heard = "nothing";
      return answer;
    },

    /** @param {boolean} on */
    setPaused(on) {
      paused = on;
    },

    /** @param {boolean} on */
    setExplaining(on) {
      explaining = on;
      engine.live?.stream.setExplaining(on);
    },

    /** @param {boolean} on For the streams that begin from now on. */
    setAdapting(on) {
      engine.adapting = on;
    },

    /** @param {TurnRule} rule */
    setTurnRule(rule) {
      checkTurnRule(rule);
      engine.turnRule = rule;
    },

    /** @param {{ rule: TurnRule, isPlain: boolean }} overrides They last until listening stops. */
    overrideListening({ rule, isPlain }) {
      ruleOverrides = rule;
      engine.live?.stream.setTurnRule(engine.turnRuleWith(rule));
      engine.setListensPlain(isPlain);
    },

    forgetVoice() {
      engine.live?.stream.forgetVoice();
    },

    /** @param {Alerts} alerts */
    setAlerts(alerts) {
      checkAlerts(alerts);
      engine.alerts = alerts;
      engine.live?.stream.setAlerts(alerts);
    },
  };
}
