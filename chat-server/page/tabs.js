// The side panel's tabs.
import { byId } from "./dom.js";

const NAMES = ["nearby", "why", "teach"];

/** @param {string} chosen */
export function showTab(chosen) {
  for (const name of NAMES) {
    Object.assign(byId(`tab-${name}`), { ariaSelected: String(name === chosen), tabIndex: name === chosen ? 0 : -1 });
    byId(name).hidden = name !== chosen;
  }
  byId(chosen).dispatchEvent(new Event("shown"));
}

/** Shows a tab, and scrolls to it on a narrow screen. @param {string} name */
export function revealTab(name) {
  showTab(name);
  byId(name).scrollTop = 0;
  if (byId("tabs").getBoundingClientRect().top > innerHeight / 2) byId("tabs").scrollIntoView({ block: "center" });
}

export function startTabs() {
  NAMES.forEach((name, index) => {
    const tab = byId(`tab-${name}`);
    tab.addEventListener("click", () => showTab(name));
    tab.addEventListener("keydown", ({ key }) => {
      if (key !== "ArrowLeft" && key !== "ArrowRight") return;
      const next = NAMES[(index + (key === "ArrowLeft" ? NAMES.length - 1 : 1)) % NAMES.length];
      showTab(next);
      byId(`tab-${next}`).focus();
    });
  });
}
