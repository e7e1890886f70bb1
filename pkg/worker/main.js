// The worker's entry, bundled into one file. It fetches nothing: the main thread hands it every byte.
import { createResponder } from "./calls.js";

const respond = createResponder();
self.onmessage = async ({ data }) => self.postMessage(await respond(data));
