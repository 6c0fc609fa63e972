import { $, api, colour, element, say, source } from "./shared.js";

let word = "";
let saved = "[]";
let latest = 0;
const message = (text, failed) => say($("#word-message"), text, failed);
const path = (name, rest) => `words/${encodeURIComponent(name)}/${rest}`;
const absent = (error) => (error.status === 404 ? [] : Promise.reject(error));

function bar(entry, highest) {
  const fill = element("span", { className: "bar", title: `weight ${entry.weight}, count ${entry.count}` });
  fill.style.width = `${(100 * entry.weight) / highest}%`;
  const name = element("th", { scope: "row" }, element("span", { lang: "zh" }, entry.chinese), ` ${entry.concept}`);
  return element("tr", {}, name, element("td", {}, fill), element("td", {}, entry.weight.toFixed(1)));
}

function concordanceLine(context) {
  const left = element("span", { className: "left" }, element("span", {}, context.left));
  const right = element("span", { className: "right" }, context.right);
  const title = context.left + context.match + context.right;
  const line = element("div", { className: "kwic", lang: "zh", title }, left, element("b", {}, context.match), right);
  return element("li", {}, line, element("div", { className: "gloss" }, context.gloss), source(context.source));
}

export function addCard(sense = null, signature = [], contexts = []) {
  const card = $("#sense-card").content.firstElementChild.cloneNode(true);
  card.classList.add(colour(word, sense?.sense ?? null));
  card.dataset.synset = sense?.synset ?? "";
  for (const input of card.querySelectorAll("input")) input.value = [sense?.[input.name] ?? ""].flat().join(" ");
  const counts = Object.entries(sense?.counts ?? {}).map(([term, count]) => `${term} ${count.toLocaleString("en")}`);
  $(".counts", card).textContent = counts.length ? `Contexts: ${counts.join(" · ")}` : "";
  $(".remove", card).onclick = () => {
    card.remove();
    $("#add-sense").focus();
  };
  const untrained = element("tr", {}, element("td", { className: "quiet" }, "Train the word to see this."));
  const highest = Math.max(...signature.map((entry) => entry.weight));
  $(".bars tbody", card).append(...(signature.length ? signature.map((entry) => bar(entry, highest)) : [untrained]));
  const empty = element("li", { className: "quiet" }, "No passage yet. Give a translation that the corpora hold.");
  $(".concordance", card).append(...(contexts.length ? contexts.map(concordanceLine) : [empty]));
  $("#senses").append(card);
  return card;
}

function edited() {
  return Array.from($("#senses").children, (card) => {
    const value = (name) => $(`[name=${name}]`, card).value;
    const lists = { translations: [value("translations")], hints: [value("hints")] }; // the server splits them
    const prior = value("prior") ? Number(value("prior")) : null;
    return { sense: value("sense"), gloss: value("gloss"), prior, synset: card.dataset.synset, ...lists };
  });
}

export async function lookUp(name) {
  const turn = ++latest;
  name = name.trim().toLowerCase();
  $("#word").value = name;
  message("Looking up…");
  try {
    const senses = await api(path(name, "senses")).catch(absent);
    const [signature, contexts] = await Promise.all([
      api(path(name, "signature?top=10")).catch(absent),
      senses.length ? api(`contexts?${new URLSearchParams({ term: name, limit: 5, gloss: true })}`).catch(absent) : [],
    ]);
    if (turn !== latest) return;
    word = name;
    $("#senses").replaceChildren();
    for (const sense of senses) {
      const own = (row) => row.sense === sense.sense;
      addCard(sense, signature.filter(own), contexts.filter(own));
    }
    saved = JSON.stringify(edited());
    $("#senses-form").hidden = false;
    $("#train").textContent = senses.length ? "Save and train" : "Propose senses and train";
    if (!senses.length) message(`“${word}” has no senses yet. Have some proposed, or add your own.`);
    else if (!signature.length) message(`“${word}” is not trained for these senses. Check them, and train it.`);
    else message(`“${word}” has ${senses.length} ${senses[0].proposed ? "proposed " : ""}senses. Correct them here, and train again.`);
  } catch (error) {
    if (turn === latest) message(error.message, true);
  }
}

export async function saveAndTrain(afterwards) {
  const [name, senses, progress] = [word, edited(), $("#progress")];
  if (!progress.hidden) return;
  progress.hidden = false;
  try {
    if (JSON.stringify(senses) !== saved) {
      if (!senses.length) throw new Error("A word needs its senses. Add one, or look the word up again to undo.");
      await api(path(name, "senses"), "PUT", { senses });
    }
    let job = await api("training", "POST", { word: name });
    while (job.state === "running") {
      message(`${job.task}…`);
      if (job.total > 1) progress.value = job.done / job.total;
      else progress.removeAttribute("value");
      await new Promise((resolve) => setTimeout(resolve, 200));
      job = await api("training");
    }
    await Promise.all([lookUp(name), afterwards()]);
    message(job.error ?? [`Trained “${name}”.`, ...job.warnings].join(" "), Boolean(job.error));
  } catch (error) {
    message(error.message, true);
  } finally {
    progress.hidden = true;
  }
}
