// The term in the address: what the dictionary and the models have for it.

import { address, go, termLink } from "./address.js";
import { hideConcordance, showConcordance } from "./concordance.js";
import { $, counted, element, failed, onSubmit, say, turns } from "./dom.js";
import { prepared } from "./header.js";
import { hideSenses, showSenses } from "./senses.js";
import { api, query } from "./server.js";

const newTurn = turns();
let shown = null; // the term as it was typed, what was found, and whether there is a corpus

function state({ word, senses, stored, method, current, labels, language }) {
  const total = Object.values(labels).reduce((sum, count) => sum + count, 0);
  const each = Object.entries(labels).map(([sense, count]) => `${sense} ${count}`);
  const learned = total ? `, with ${counted(total, "label")} (${each.join(", ")})` : "";
  if (method) return `“${word}” is tagged by its ${method} model${learned}.${current ? "" : " That is out of date: train it."}`;
  if (stored) return `“${word}” has ${counted(senses.length, "sense")}, and is not trained yet.`;
  if (senses.length) return `These are WordNet's senses of “${word}”. Save them to make them your own.`;
  return language === "zh" || !word ? "" : `“${word}” has no senses of its own. Have some proposed, or add them.`;
}

function about(found) {
  const entries = (found.language === "zh" || !found.senses.length ? found.entries : []).map((entry) => {
    const word = element("span", { lang: "zh" }, found.language === "zh" ? entry.word : termLink(entry.word));
    return element("li", {}, word, ` ${entry.pinyin} `, element("span", { className: "quiet" }, entry.glosses.join("; ")));
  });
  const links = found.related.flatMap((word, number) => [number ? ", " : "", termLink(word)]);
  const related = element("p", {}, found.language === "zh" ? "In English: " : "See also: ", ...links);
  return [links.length ? related : "", element("ul", {}, ...entries)];
}

// With `again`, what is stored may have changed.
export async function lookUp(again = false) {
  const [{ term }, isLatest, message] = [address(), newTurn(), $("#word-message")];
  if (term && term === shown?.term && !again) return shown.hasCorpus && showConcordance(shown);
  if (term !== shown?.term) {
    shown = null;
    $("#word").value = term ?? "";
    $("#about").replaceChildren();
    hideSenses();
    hideConcordance();
  }
  document.title = term ? `${term} · topicsig` : "topicsig";
  say(message, term ? "Looking up…" : "");
  if (!term) return;
  try {
    const overview = await prepared((progress) => isLatest() && say(message, progress));
    const found = await api(`lookup?${query({ term })}`);
    if (!isLatest()) return;
    shown = { term, found, hasCorpus: overview.passages > 0 };
    $("#about").replaceChildren(...about(found));
    say(message, state(found));
    if (found.word && (found.language !== "zh" || found.entries.length || found.method || found.stored)) showSenses(found);
    if (shown.hasCorpus) showConcordance(shown, again);
  } catch (error) {
    if (isLatest()) failed(message, error, () => lookUp(true));
  }
}

export function startLookUp() {
  onSubmit("#word-form", () => {
    const term = $("#word").value.trim().toWellFormed();
    if (term === address().term) lookUp(true);
    else go({ term });
  });
  addEventListener("popstate", () => lookUp());
}
