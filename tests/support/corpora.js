import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

const { UNDERTONE_CORPORA, UNDERTONE_REQUIRE_CORPORA } = process.env;

/** A recording of the Berlin corpus. The sixth letter of its name is the emotion, in German. */
export const emodb = (name) => join(UNDERTONE_CORPORA ?? "", "emodb", `${name}.wav`);

/** One speaker's recordings of the emotion with that letter. */
export const emodbClips = (speaker, letter) =>
  readdirSync(join(UNDERTONE_CORPORA, "emodb"))
    .filter((name) => name.startsWith(speaker) && name[5] === letter)
    .map((name) => emodb(name.slice(0, -4)));

/** Options for a test that reads EmoDB. Where corpora are required, it runs and fails without. */
export const NEEDS_EMODB = {
  skip:
    !UNDERTONE_REQUIRE_CORPORA &&
    !existsSync(emodb("03a01Wa")) &&
    "set UNDERTONE_CORPORA to a folder that holds emodb",
};
