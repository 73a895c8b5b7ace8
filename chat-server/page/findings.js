// The banner of what `botchat check` would report in the live packs.
import { request } from "./api.js";
import { byId, setText } from "./dom.js";

const REFRESH_MS = 2000;

async function refresh() {
  /** @type {{finding_count: number, findings: string[]}} */
  const { finding_count: count, findings } = await request("/healthz");
  const unshown = count > findings.length ? [`Run botchat check for the other ${count - findings.length}.`] : [];
  byId("findings").hidden = count === 0;
  setText(byId("findings-title"), `The packs are live, but botchat check has ${count === 1 ? "1 thing" : `${count} things`} to report.`);
  setText(byId("findings-text"), [...findings, ...unshown].join("\n"));
}

export async function watchFindings() {
  // Other parts of the page tell of a service that has gone.
  if (!document.hidden) await refresh().catch(() => {});
  setTimeout(watchFindings, REFRESH_MS);
}
