// What the script says. Fixed text is in index.html.

export const BUTTON = { start: "Start listening", stop: "Stop" };
export const MICROPHONE = { on: "Listening", off: "Microphone off" };
export const LEVEL = "Input level";

/** The headline and the line under it. */
export const VERDICTS = {
  idle: ["How does it sound?", "Speak, and see which emotion your voice is closest to."],
  starting: ["Getting ready…", "If your browser asks, allow the microphone."],
  waiting: ["Listening…", "Say a sentence or two in your own words."],
  silence: ["Quiet", "Nobody is speaking just now."],
  noise: ["Not speech", "There is sound, but it does not seem to be one voice speaking."],
};

/** @param {string} emotion */
export const confident = (emotion) => [
  labelName(emotion),
  "How the voice sounds now, which may not be how the speaker feels.",
];

/** @param {string} emotion */
export const unsure = (emotion) => [
  "Unsure",
  `Closest to ${emotion}, but not clearly enough to say.`,
];

/** @param {string} label */
export const labelName = (label) => label.charAt(0).toUpperCase() + label.slice(1);

/** @type {Record<string, [name: string, description: string]>} */
export const MODELS = {
  cep: ["CEP", "Weighs emotions in pairs"],
  knn: ["k-NN", "Finds similar voices"],
  bovw: ["BoVW", "Reads sound as a picture"],
  neural: ["Neural", "A small speech network"],
};

/**
 * By error code, for someone who is not a programmer.
 * @type {Record<string, string>}
 */
export const PROBLEMS = {
  "microphone-denied":
    "This page is not allowed to use the microphone. Allow it in the site settings beside the address bar, then try again.",
  "microphone-missing": "No microphone was found. Plug one in, then try again.",
  "microphone-busy":
    "The microphone is busy. Close any other program or tab that is using it, such as a video call, then try again.",
  "insecure-context":
    "Browsers only allow the microphone on a secure address. Open this page with https://, or on localhost.",
  "download-failed": "Part of this page did not download. Check your connection, then try again.",
};
