import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TARGET_DIR } from "../../scripts/wasm.js";

/** `cargo test --release` leaves the command here. */
export const COMMAND = process.env.UNDERTONE_COMMAND ?? join(TARGET_DIR, "release/undertone");

/** Runs the native command. Status 1 is let through: it means that some of the files failed. */
export function undertone(...parameters) {
  const { error, status, stdout, stderr } = spawnSync(COMMAND, parameters, {
    encoding: "utf8",
    maxBuffer: 1e8,
  });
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

/** Runs `undertone serve` on a free port. */
export async function serveNatively(program, ...parameters) {
  const child = spawn(program, ["serve", "--port=0", ...parameters], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(child.stdout, "data");
  return { url: String(line).match(/http\S+/)[0], close: () => child.kill() };
}
