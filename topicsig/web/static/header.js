// The header, which follows the workspace, and the token.

import { $, complain, counted, element, memory, onSubmit, say } from "./dom.js";
import { api, runJob } from "./server.js";

const REFRESH = 5000; // milliseconds
let shown = "";

function show(overview) {
  if (shown === (shown = JSON.stringify(overview))) return;
  $("#words").replaceChildren(...overview.words.map((value) => element("option", { value })));
  $("#lines-form [name=where]").parentElement.hidden = !overview.fields.length;
  $("#lines-form [name=where]").placeholder = overview.fields.map((name) => `${name}=…`).join("; ");
  if (overview.problems.length) return complain($("#status"), overview.problems.join(" "));
  const corpus = overview.passages ? counted(overview.passages, "passage") : "No Chinese text yet (topicsig ingest PATH)";
  const wordnet = overview.wordnet ? "WordNet" : "No WordNet yet (topicsig lexicon download)";
  say($("#status"), [corpus, wordnet, counted(overview.words.length, "trained word")].join(" · "));
}

export async function refresh() {
  try {
    const overview = await api("overview");
    show(overview);
    return overview;
  } catch (error) {
    if (shown !== (shown = error.message)) complain($("#status"), error.message);
    throw error;
  }
}

// The overview, once the shared table is built. The first time, that takes longer than any request may.
export async function prepared(showProgress) {
  const overview = await refresh();
  if (!overview.ready) {
    // A read-only workspace cannot build it, and may still have an older one.
    await runJob("table", "POST", undefined, showProgress).catch((error) => error.status === 503 || Promise.reject(error));
  }
  return overview;
}

async function unlock(afterwards) {
  const token = $("#token").value.trim();
  const wrong = () => complain($("#token-message"), "That token is wrong. Check it, and enter it again.");
  if (!/^[ -~]+$/.test(token)) return wrong(); // a header cannot hold it
  memory.set("token", token);
  try {
    await refresh();
  } catch (error) {
    if (error.status !== 401) return complain($("#token-message"), error.message);
    memory.set("token", null);
    return wrong();
  }
  $("#token-form").hidden = true;
  say($("#token-message"), "");
  afterwards();
}

export function startHeader(whenUnlocked) {
  const follow = () => document.hidden || refresh().catch(() => {});
  onSubmit("#token-form", () => unlock(whenUnlocked));
  document.addEventListener("visibilitychange", follow);
  setInterval(follow, REFRESH);
  follow();
}
