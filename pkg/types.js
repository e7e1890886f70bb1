// The parameter L of a type is what `emotion` can be for speech: `Label` with a bundled pack, `string`
// with any other, and `null` in a voice meter. Here its default is all of those. index.js, which
// users import, has `Label` as the default.
/** @import { UndertoneError } from "./errors.js" */
/** @import { BUNDLED_LABELS, BUNDLED_PACKS, MODEL_NAMES, PROBLEMS, TIPS } from "./facts.js" */

/** @typedef {(typeof MODEL_NAMES)[number]} ModelName */
/** @typedef {ModelName | "fused"} ModelChoice "fused" is all that the pack has. */
/** @typedef {(typeof BUNDLED_PACKS)[number]} BundledPack */
/** @typedef {(typeof BUNDLED_LABELS)[number][number]} Label One that a bundled pack has. */
/** @typedef {(typeof BUNDLED_LABELS)[0][number]} GeneralLabel The other bundled pack has these too. */
/** @typedef {"negative" | "neutral" | "positive"} Mood */

/**
 * What `emotion` can be, with this pack and these models. A list of unknown length may be empty.
 * @template Pack, Models
 * @typedef {Models extends readonly [] ? null : (Pack extends BundledPack ? Label : string) |
 *   (Models extends readonly [unknown, ...unknown[]] ? never : null)} LabelOf
 */

/**
 * By label. They sum to 1.
 * @template {string} [L=string]
 * @typedef {string extends L ? Record<string, number>
 *   : { [Name in L & GeneralLabel]: number } & { [Name in L]?: number }} Probabilities
 */

/**
 * @template {string} [L=string]
 * @typedef {object} ModelReading One model's own answer.
 * @property {L} emotion
 * @property {Probabilities<L>} probabilities
 */

/**
 * @typedef {object} Voice Measurements that infer nothing.
 * @property {number} levelDb
 * @property {number | null} pitchHz
 * @property {boolean} clipping
 * @property {number | null} pitchVariation Semitones.
 * @property {boolean} raised Whether speech takes much more effort than it has since listening began.
 * @property {number} speechShare Of the last minute, or of a whole recording or turn.
 * @property {number} syllables In the reading's own speech.
 * @property {number | null} syllablesPerSecond For each second of that talk, pauses left out.
 * @property {number | null} snrDb How far that speech is over the noise.
 */

/**
 * @typedef {object} Talk About a quarter of a second of talk. A log adds these up.
 * @property {number} start Seconds.
 * @property {number} end Seconds.
 * @property {number} syllables With a fraction, where one is shared with a neighbour.
 * @property {number} levelDb
 * @property {number[]} pitchesHz
 */

/**
 * @typedef {object} Delivery How some time was spoken, in seconds. What is null needs more talk.
 * @property {number} start
 * @property {number} end
 * @property {number} talkSeconds
 * @property {number} syllables
 * @property {number | null} syllablesPerSecond For each second of talk.
 * @property {{ start: number, end: number, seconds: number }[]} pauses Each between talk.
 * @property {number} pauseSeconds
 * @property {number} longestTalk The longest that talk went on without a pause.
 * @property {number | null} longestTalkStart
 * @property {number | null} pitchHz The median.
 * @property {number | null} pitchRange Semitones, from the 10th to the 90th percentile.
 * @property {number | null} levelDb
 * @property {number | null} relativeDb How much louder it was than the rest of the talk.
 */

/**
 * @typedef {object} TurnRule Where an utterance ends.
 * @property {number} [minPause] At a pause of this many seconds, from 0.1 to 60. Default: 0.7.
 * @property {number} [maxSeconds] Before it would last longer than this, at least 1. Default: 60.
 */

/**
 * How a stretch of sound sounded. Testing `status` or `confident` narrows it.
 * @template {string | null} [L=string | null]
 * @typedef {Measured & (NotSpeech | (L & null extends never ? never : UnjudgedSpeech) |
 *   ([L] extends [null] ? never : JudgedSpeech<L & string> & (Confident | Unsure)))} Reading
 */

/**
 * @template {string} L
 * @typedef {object} JudgedSpeech
 * @property {"speech"} status
 * @property {L} emotion The most probable.
 * @property {Probabilities<L>} probabilities
 * @property {{ [Name in ModelName]?: ModelReading<L> }} models Those that are loaded.
 * @property {number | null} arousal From -1, subdued, to 1, excited; confident or not.
 * @property {number | null} valence From -1, unpleasant, to 1, pleasant. Both are null if the pack
 *   has no head for them.
 */

/**
 * @typedef {object} Confident
 * @property {true} confident
 * @property {Mood | null} mood Null for a label that is no emotion.
 * @property {number | null} distress Anger + fear + sadness; null if the pack has none of them.
 */

/**
 * @typedef {object} Unsure
 * @property {false} confident Show "unsure" in place of the emotion.
 * @property {null} mood
 * @property {null} distress
 */

/**
 * @typedef {Unsure & { emotion: null, probabilities: null, arousal: null, valence: null,
 *   models: { [Name in ModelName]?: never } }} Unjudged
 * @typedef {Unjudged & { status: "silence" | "noise" | "too-short" }} NotSpeech
 * @typedef {Unjudged & { status: "speech" }} UnjudgedSpeech In a voice meter.
 */

/**
 * @typedef {object} Measured What every reading has.
 * @property {number} start Seconds.
 * @property {number} end Seconds.
 * @property {Voice} voice
 * @property {Talk[]} [talk] On a live reading: the talk that no earlier one has had.
 * @property {Delivery} [delivery] On the speech of a whole recording or utterance.
 * @property {true} [alert] On the reading that raises a distress alert.
 * @property {Note[]} [notes] On the last reading of a file, if there are any.
 */

/**
 * @typedef {{ message: string } & (
 *   | { code: "cut-off", seconds: number }
 *   | { code: "other-tracks", track: number, tracks: number }
 * )} Note What a user should know about a file that could be read.
 */

/**
 * @typedef {{ number: number, statistic: string, contour: string, change: boolean }} Feature
 * @typedef {{ winner: string, loser: string, probability: number, features: Feature[], featureCount: number }} Round
 * @typedef {{ number: number, places: [x: number, y: number][] }} VisualWord
 * @typedef {object} Explanation How the papers' models decided. Each is null if it is not loaded.
 * @property {Round[] | null} cep
 * @property {{ label: string, distance: number }[] | null} knn
 * @property {{ width: number, height: number, pixels: Uint8Array, words: VisualWord[] } | null} bovw
 */

/** @typedef {"idle" | "starting" | "listening" | "paused" | "destroyed"} State */
/** @typedef {"muted" | "frozen" | "zeros" | null} Interruption Why no sound arrives; null if it does. */

/**
 * @template {string | null} [L=string | null]
 * @typedef {object} Details The `detail` of each event.
 * @property {Reading<L>} reading
 * @property {Reading<L>} steady
 * @property {Reading<L>} utterance
 * @property {Reading<L>} alert
 * @property {Explanation} explanation
 * @property {State} statechange
 * @property {Interruption} interruption
 * @property {"frozen" | "zeros"} reconnect
 * @property {ModelName[]} modelchange
 * @property {UndertoneError} error
 */

/**
 * The listeners of an EventTarget whose events have the details in D.
 * @template D
 * @typedef {{
 *   addEventListener<Type extends keyof D>(type: Type, listener: (event: CustomEvent<D[Type]>) => void,
 *     options?: boolean | AddEventListenerOptions): void,
 *   removeEventListener<Type extends keyof D>(type: Type, listener: (event: CustomEvent<D[Type]>) => void,
 *     options?: boolean | EventListenerOptions): void,
 * }} Listeners
 */

/**
 * @typedef {string | URL | Blob | BufferSource} PackSource A bundled pack's name, the URL of a
 *   manifest or of a one-file pack, or a one-file pack itself.
 * @typedef {boolean | { sensitivity?: "low" | "medium" | "high", quietSeconds?: number }} Alerts
 */

/**
 * @template {PackSource} [Pack=PackSource]
 * @template {readonly ModelChoice[]} [Models=readonly ModelChoice[]]
 * @typedef {object} ClassifierOptions
 * @property {Pack} [pack] Default: "general".
 * @property {Models} [models] Default: ["fused"], which is all that the pack has. With none it
 *   is a voice meter, and infers no emotion.
 * @property {string | URL} [assets] The folder that holds this package's pkg/ and models/.
 * @property {Alerts} [alerts] Default: false.
 * @property {boolean} [adapt] Whether listening and timelines learn what is usual for the voice.
 *   Default: true.
 * @property {boolean} [echoCancellation] Default: false.
 * @property {number} [minPause] Seconds of pause that end an utterance. Default: 0.7.
 * @property {number} [maxSeconds] The longest that an utterance may be. Default: 60.
 */

/**
 * @typedef {object} StartOptions
 * @property {string} [deviceId] A microphone from `navigator.mediaDevices.enumerateDevices()`.
 * @property {MediaStream} [stream] Sound to use in place of a microphone. It is never stopped.
 * @property {boolean} [echoCancellation] In place of the classifier's own setting.
 * @property {number} [minPause] The same.
 * @property {number} [maxSeconds] The same.
 * @property {boolean} [calibrated] False ignores a calibration, which stays for later.
 */

/**
 * @typedef {Blob | AudioBuffer | { samples: Float32Array | Float64Array | number[], sampleRate: number }} Recording
 */

/**
 * @typedef {object} WorkOptions
 * @property {(fraction: number) => void} [onProgress] Called with values that rise to 1.
 * @property {AbortSignal} [signal]
 */

/** @typedef {WorkOptions & { calibrated?: boolean }} ReadOptions `calibrated: false` ignores a calibration. */

/**
 * @template {string | null} [L=string | null]
 * @typedef {ReadOptions & { onReadings?: (readings: Reading<L>[]) => void }} TimelineOptions
 */

/** @typedef {(typeof PROBLEMS)[number]} Problem Why an attempt cannot be judged. */
/** @typedef {(typeof TIPS)[number]} Tip */
/** @typedef {"lively" | "calm"} Manner A target that is judged on delivery alone. */

/**
 * @typedef {object} AttemptOptions
 * @property {Recording} [recording] To hear in place of the microphone.
 * @property {number} [endSilence] The seconds of silence after speech that end it. Default: 2.
 * @property {number} [maxSeconds] Default: 30.
 * @property {PromiseLike<unknown>} [until] For push to talk: it ends when this settles, and silence
 *   ends it only if `endSilence` is given too.
 * @property {(levelDb: number) => void} [onLevel] Called 25 times a second, once the microphone is heard.
 * @property {AbortSignal} [signal]
 * @property {string} [deviceId]
 * @property {MediaStream} [stream]
 * @property {boolean} [echoCancellation]
 */

/**
 * @template {string | null} [L=string | null]
 * @typedef {object} Attempt One try at a line. It is plain data, and holds no sound.
 * @property {Reading<L>} reading
 * @property {Delivery} delivery
 * @property {Problem | null} problem
 * @property {"silence" | "limit" | "finished"} ending
 * @property {number[] | null} acted For `compare`: a second opinion, in the order of the labels.
 */

/**
 * @template {string | null} [L=string | null]
 * @typedef {object} CompareOptions
 * @property {(L & string) | Label | Manner | Attempt} target An attempt here is a model to imitate.
 * @property {Attempt} [plain] The same speaker's plain reading of the line.
 */

/**
 * @typedef {object} Reason The measurement behind a tip.
 * @property {Tip} tip
 * @property {"syllablesPerSecond" | "levelDb" | "pitchRange" | "pauseSeconds"} measure Of the delivery.
 * @property {number} value
 * @property {number} wanted
 */

/**
 * @typedef {object} Comparison How far an attempt moved toward a target.
 * @property {number} score From 0 to 1. A "yes" takes at least a half.
 * @property {"yes" | "no" | "unsure"} verdict
 * @property {Tip[]} tips At most two, the most needed first.
 * @property {Reason[]} reasons One for each tip.
 */

/**
 * @template {string | null} [L=string | null]
 * @typedef {Comparison & { attempt: Attempt<L> }} PracticeResult
 */

/**
 * @template {string | null} [L=string | null]
 * @typedef {object} PracticeDetails The `detail` of each event of <undertone-practice>.
 * @property {PracticeResult<L>} result
 * @property {UndertoneError} error
 */

/**
 * @typedef {object} Example The features of some speech, and none of its sound.
 * @property {number} seconds
 * @property {string} encoder The hash of the encoder that made the features.
 * @property {Float32Array} windows
 */

/**
 * @typedef {object} Taught
 * @property {Blob} pack
 * @property {string[]} labels
 * @property {number} ua The mean recall, from 0 to 1, of examples that were left out in turn.
 * @property {number[][]} confusion Counts by true label, then by answer.
 * @property {string[]} needsMore The labels that need more examples, the weakest first.
 */

/**
 * @typedef {object} Tally Seconds, but for `alerts`, which are times.
 * @property {number} silence
 * @property {number} noise
 * @property {number} speech
 * @property {number} raised
 * @property {number} unsure
 * @property {Map<string, number>} confident By label.
 * @property {number[]} alerts
 */

/**
 * @typedef {object} Endpoint As much of a Worker as is used.
 * @property {(message: any, transfer: Transferable[]) => unknown} postMessage
 * @property {((event: any) => void) | null} onmessage
 * @property {((event: any) => void) | null} onerror
 * @property {() => void} terminate
 */

/**
 * @typedef {object} Platform What differs between a browser and Node.
 * @property {(url: URL, signal: AbortSignal) => Promise<Uint8Array<ArrayBuffer>>} read
 * @property {(url: URL) => Endpoint} spawn
 * @property {(url: URL) => Endpoint} spawnHelper One that is sure to have a thread of its own.
 * @property {() => string} base What relative URLs are resolved against.
 */

export {};
