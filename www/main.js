// Wires the page together.
import { listeningButtons } from "../pkg/ui/buttons.js";
import { element } from "../pkg/ui/dom.js";
import { App } from "./app.js";
import { band } from "./band.js";
import { Examples } from "./examples.js";
import { runKiosk } from "./kiosk.js";
import { navigation } from "./navigation.js";
import { goOffline } from "./offline.js";
import { Packs } from "./packs.js";
import { Session } from "./session.js";
import { withSettings } from "./startup.js";
import { alertSection } from "./views/alert.js";
import { calibrationSection } from "./views/calibration.js";
import { deviceSection } from "./views/device.js";
import { howView } from "./views/how.js";
import { listenView } from "./views/listen.js";
import { packsSection } from "./views/packs.js";
import { recordingsView } from "./views/recordings.js";
import { sessionView } from "./views/session.js";
import { storageSection } from "./views/storage.js";
import { teachingSection } from "./views/teaching.js";
import { hasUnsavedWork } from "./work.js";

withSettings((settings, language, main, settingsChanged) => {
  goOffline();
  const app = new App(settings, language);
  const { listener } = app;
  settingsChanged.then(() => {
    if (settings.kiosk || (listener.state === "idle" && !hasUnsavedWork())) location.reload();
    else app.problem.show({ code: "settings", reason: "changed", message: "" });
  });

  const session = settings.kiosk ? undefined : new Session(app);
  const { starts, stop } = listeningButtons(listener, language, (mode) =>
    (session ?? listener).start(mode),
  );
  document.body.prepend(band(app, stop));
  if (!session) {
    main.append(listenView(app, starts));
    return runKiosk(app);
  }

  const { hasModels } = listener;
  const packs = hasModels && settings.teaching && new Packs(app);
  /** @param {...(HTMLElement | false)} sections */
  const stack = (...sections) =>
    element("div", { class: "stack" }, ...sections.map((section) => section || ""));
  const examples = new Examples(app);
  const views = navigation(app, {
    listen: listenView(app, starts, examples),
    session: sessionView(app, session, examples),
    recordings: settings.files && recordingsView(app),
    yours:
      hasModels &&
      stack(
        calibrationSection(app),
        packs && teachingSection(app, packs),
        packs && packsSection(app, packs),
      ),
    how: hasModels && howView(app),
    settings: stack(
      deviceSection(app),
      hasModels && alertSection(app, session),
      storageSection(app),
    ),
  });
  main.append(...views);
});
