import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import which from "which";
import { tool } from "./run.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The Chromium named by CHROMIUM, or the one on PATH, or else Playwright's, which it installs. */
function findChromium() {
  const found =
    process.env.CHROMIUM || NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (found) return found;
  if (!existsSync(chromium.executablePath())) {
    tool("playwright-core/cli.js", ["install", "--no-shell", "chromium"]);
  }
  return chromium.executablePath();
}

export function launchChromium(flags = []) {
  return chromium.launch({ executablePath: findChromium(), args: ["--disable-quic", ...flags] });
}
