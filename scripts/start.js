import { join } from "node:path";
import { ROOT } from "./run.js";
import { serve } from "./serve.js";

const port = Number(process.env.PORT || 8080);
try {
  const { url } = await serve(join(ROOT, "dist"), { port });
  console.log(`Undertone is at ${url}`);
} catch (error) {
  console.error(`Could not serve the page: ${error.message}. Set PORT to a free port.`);
  process.exitCode = 1;
}
