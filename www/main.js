// Wires the page together.
import { element } from "../pkg/ui/dom.js";
import { App } from "./app.js";
import { band } from "./band.js";
import { runKiosk } from "./kiosk.js";
import { navigation } from "./navigation.js";
import { goOffline } from "./offline.js";
import { withSettings } from "./settings.js";
import { alertSection } from "./views/alert.js";
import { calibrationSection } from "./views/calibration.js";
import { deviceSection } from "./views/device.js";
import { howView } from "./views/how.js";
import { listenView } from "./views/listen.js";
import { PacksSection } from "./views/packs.js";
import { recordingsView } from "./views/recordings.js";
import { sessionView } from "./views/session.js";
import { storageSection } from "./views/storage.js";
import { teachingSection } from "./views/teaching.js";

await goOffline();

withSettings((settings, language, main) => {
  const app = new App(settings, language);
  document.body.prepend(band(app));
  if (settings.kiosk) {
    main.append(app.problem.element, listenView(app));
    return runKiosk(app);
  }

  const { hasModels } = app.listener;
  const packs = hasModels && settings.teaching ? new PacksSection(app) : undefined;
  /** @param {...(HTMLElement | false | undefined)} sections */
  const stack = (...sections) =>
    element("div", { class: "stack" }, ...sections.map((section) => section || ""));
  const views = navigation(app, {
    listen: listenView(app),
    session: sessionView(app),
    recordings: settings.files && recordingsView(app),
    yours:
      hasModels &&
      stack(calibrationSection(app), packs && teachingSection(app, packs), packs?.element),
    how: hasModels && howView(app),
    settings: stack(deviceSection(app), hasModels && alertSection(app), storageSection(app)),
  });
  main.append(app.problem.element, ...views);
});
