// Someone else's project, with our package installed in it.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { emodb } from "./corpora.js";

export const CLIP = emodb("16b03Wb");

export function writeConsumer(folder) {
  mkdirSync(folder, { recursive: true });
  const files = {
    "package.json": '{ "type": "module", "private": true }',
    "index.html":
      '<!doctype html><undertone-meter></undertone-meter><script type="module" src="./main.js"></script>',
    "main.js": `import { createClassifier } from "undertone";
      import "undertone/element";
      globalThis.createClassifier = createClassifier;`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}

/** What a page with a global `createClassifier` makes of the clip. */
export async function classifyIn(page) {
  await page.waitForFunction(() => globalThis.createClassifier);
  return page.evaluate(
    async (file) => {
      const bytes = Uint8Array.from(atob(file), (byte) => byte.charCodeAt(0));
      return (await createClassifier()).classify(new Blob([bytes]));
    },
    readFileSync(CLIP, "base64"),
  );
}
