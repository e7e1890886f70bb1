import { WORDS } from "./words.js";

/** In the order of the table's columns. */
export const LANGUAGES = ["en", "es"];

/** Their plain words say all that a visitor can act on. Other errors bring their own details too. */
const SELF_EXPLAINED = /^(microphone-(?!failed)|insecure|download|too-(little|noisy|long)|cannot)/;

/** Words and numbers in one language. */
export class Language {
  #column;

  /** @param {string | null} [wanted] Comes before the browser's own languages. */
  constructor(wanted) {
    const tags = [wanted ?? "", ...navigator.languages];
    const codes = tags.map((tag) => tag.toLowerCase().split("-")[0]);
    this.code = codes.find((code) => LANGUAGES.includes(code)) ?? "en";
    this.#column = LANGUAGES.indexOf(this.code);
    this.percent = new Intl.NumberFormat(this.code, { style: "percent" }).format;
    this.number = new Intl.NumberFormat(this.code, { maximumFractionDigits: 1 }).format;
  }

  /**
   * @param {keyof typeof WORDS} key
   * @param {...(string | number)} values
   */
  say(key, ...values) {
    return WORDS[key][this.#column].replace(/\{(\d)\}/g, (_, index) => String(values[index]));
  }

  /**
   * For a key that is made up while running, and may not be in the table.
   * @param {string} key
   */
  find(key) {
    return key in WORDS ? this.say(/** @type {keyof typeof WORDS} */ (key)) : undefined;
  }

  /** @param {string} label One of a pack's. */
  label(label) {
    return this.find(`label.${label}`) ?? label.charAt(0).toUpperCase() + label.slice(1);
  }

  /**
   * What to tell a visitor about an error, and the details, which are in English.
   * @param {{ code?: string, message: string }} error
   */
  problem({ code = "", message }) {
    const plain = this.find(`error.${code}`) ?? this.say("error.other");
    return { plain, details: SELF_EXPLAINED.test(code) ? "" : message };
  }
}

/** @param {number} seconds As 1:02:03, or 2:03. */
export function clock(seconds) {
  const whole = Math.round(seconds);
  /** @param {number} value */
  const two = (value) => String(Math.floor(value) % 60).padStart(2, "0");
  return whole < 3600
    ? `${Math.floor(whole / 60)}:${two(whole)}`
    : `${Math.floor(whole / 3600)}:${two(whole / 60)}:${two(whole)}`;
}
