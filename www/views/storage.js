/** @import { App } from "../app.js" */
import { button, element } from "../../pkg/ui/dom.js";
import { Problem } from "../../pkg/ui/problem.js";
import { ask, card, row } from "../controls.js";
import { eraseOfflineCopy, fetchEverything, isKept } from "../offline.js";
import { eraseStore } from "../store.js";

/** @param {App} app */
export function storageSection(app) {
  const { say, settings } = app;
  const status = element("p", { role: "status" });
  const problem = new Problem(app.language);

  isKept.then((kept) => {
    if (kept) status.textContent ||= say("storage.lead");
  });

  async function fetchAll() {
    problem.clear();
    status.textContent = say("storage.fetching");
    try {
      await fetchEverything([settings.pack]);
      status.textContent = say("storage.fetched");
    } catch (error) {
      status.textContent = "";
      problem.show(error);
    }
  }

  async function erase() {
    if (!(await ask(app, say("storage.eraseAsk"), say("storage.erase")))) return;
    problem.clear();
    const outcomes = await Promise.allSettled([eraseStore(), eraseOfflineCopy()]);
    const isWhole = outcomes.every((outcome) => outcome.status === "fulfilled");
    status.textContent = isWhole ? say("storage.erased") : "";
    if (!isWhole) problem.show({ code: "storage", message: "" });
    if (outcomes[0].status === "fulfilled") app.announce("erased");
  }

  return card(
    say("storage.title"),
    status,
    row(button(say("storage.fetch"), fetchAll), button(say("storage.erase"), erase)),
    problem.element,
  );
}
