import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TARGET_DIR } from "../../scripts/wasm.js";

/** `cargo test --release` leaves the command here. */
const COMMAND = process.env.UNDERTONE_COMMAND ?? join(TARGET_DIR, "release/undertone");

/** Runs the native command. Status 1 is let through: it means that some of the files failed. */
export function undertone(...parameters) {
  const { error, status, stdout, stderr } = spawnSync(COMMAND, parameters, { encoding: "utf8" });
  if (error) throw new Error(`Build ${COMMAND}, or set UNDERTONE_COMMAND.`, { cause: error });
  if (status !== 0 && !(status === 1 && stdout)) throw new Error(stderr);
  return stdout;
}

/** The command's JSON lines. */
export function classifyNatively(...parameters) {
  const lines = undertone("classify", "--format=json", ...parameters);
  return lines.trim().split("\n").map(JSON.parse);
}

/** A folder that lasts as long as the process. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "undertone-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}
