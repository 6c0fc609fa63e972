// A page of the concordance, with the collocations beside it. The address holds its sense, order, filters and page.

import { address, go } from "./address.js";
import { $, button, characters, colourOf, element, failed, onSubmit, say, source, turns } from "./dom.js";
import { api, query } from "./server.js";

const PAGE = 15;
const WIDTH = 18; // characters on each side
const [newPage, newList] = [turns(), turns()];
const form = $("#lines-form");
let listed = ""; // the search whose collocations are shown

function line(context) {
  const left = element("span", { className: "left" }, characters(context.left).slice(-WIDTH).join(""));
  const right = element("span", {}, characters(context.right).slice(0, WIDTH).join(""));
  const summary = element("summary", { className: "kwic", lang: "zh" }, left, element("mark", {}, context.match), right);
  const side = (text) => element("span", { className: "neighbour" }, text);
  const own = [context.left, element("mark", {}, context.match), context.right];
  const passage = element("p", { lang: "zh" }, side(context.before), ...own, side(context.after));
  const fields = Object.entries(context.fields ?? {}).map(([name, value]) => `${name}: ${value}`);
  const notes = [context.gloss, fields.join(" · ")].map((text) => element("p", { className: "quiet" }, text));
  return element("li", {}, element("details", {}, summary, passage, ...notes, source(context.source)));
}

function collocation({ word, gloss, score, count }) {
  const choose = Object.assign(button(word, () => go({ ...address(), near: word, page: "" })), { lang: "zh" });
  const cells = [choose, gloss?.split(",")[0], element("span", { title: `in ${count} passages` }, score.toFixed(1))];
  return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
}

// What the menu offers, and the search for each. A Chinese word's senses need its model.
function subjects({ term, found }) {
  const ofSense = (sense) => [sense, { term: found.word, sense }];
  if (found.language === "zh" || !found.word) {
    const names = found.method && found.current ? [...found.senses.map((each) => each.sense), ...Object.keys(found.labels)] : [];
    return new Map([["", { term }], ...names.map(ofSense)]);
  }
  const translated = found.senses.filter((each) => each.translations.length);
  return new Map(
    translated.map((each) => (found.stored || each.synset ? ofSense(each.sense) : [each.sense, { term: each.translations.join("|") }])),
  );
}

async function showLines(search, sort, page) {
  const [isLatest, message] = [newPage(), $("#lines-message")];
  say(message, "Searching…");
  try {
    const layout = { sort, limit: PAGE + 1, offset: PAGE * page, around: 1, gloss: true };
    const contexts = await api(`contexts?${query({ ...search, ...layout })}`);
    if (!isLatest()) return;
    const shown = contexts.slice(0, PAGE);
    $("#lines").replaceChildren(...shown.map(line));
    [$("#previous").disabled, $("#next").disabled] = [!page, contexts.length <= PAGE];
    const range = `Lines ${PAGE * page + 1} to ${PAGE * page + shown.length}. Open one for its whole passage.`;
    say(message, shown.length ? range : "No passage matches.");
  } catch (error) {
    if (!isLatest()) return;
    $("#lines").replaceChildren();
    failed(message, error, () => showLines(search, sort, page));
  }
}

async function showCollocations(search) {
  const [isLatest, message] = [newList(), $("#collocations-message")];
  $("#collocations tbody").replaceChildren();
  say(message, "");
  try {
    const found = await api(`collocations?${query({ ...search, limit: PAGE })}`);
    if (isLatest()) $("#collocations tbody").replaceChildren(...found.map(collocation));
  } catch (error) {
    if (isLatest() && error.mayPass) failed(message, error, () => showCollocations(search));
  }
}

export function showConcordance(shown, again = false) {
  const [offered, { sense, sort = "", near = "", where = "", page }] = [subjects(shown), address()];
  $("#concordance").hidden = !offered.size;
  if (!offered.size) return;
  const chosen = offered.has(sense) ? sense : [...offered.keys()][0];
  form.sense.replaceChildren(...[...offered.keys()].map((value) => element("option", { value }, value || shown.term)));
  for (const [name, value] of Object.entries({ sense: chosen, sort, near, where })) form[name].value = value;
  $("#concordance").style.setProperty("--sense", chosen ? colourOf(shown.found.word, chosen) : "");
  const search = { ...offered.get(chosen), where: where.split(/[;；]/).map((each) => each.trim()) };
  showLines({ ...search, near: near.split(/\s+/) }, sort, Math.max(0, (parseInt(page) || 1) - 1));
  if (listed !== (listed = JSON.stringify(search)) || again) showCollocations(search);
}

export function hideConcordance() {
  $("#concordance").hidden = true;
  $("#lines").replaceChildren();
  listed = "";
}

export function startConcordance() {
  const filter = () => go({ term: address().term, ...Object.fromEntries(new FormData(form)) });
  const turn = (step) => go({ ...address(), page: (parseInt(address().page) || 1) + step });
  onSubmit("#lines-form", filter);
  form.sense.onchange = form.sort.onchange = filter;
  $("#previous").onclick = () => turn(-1);
  $("#next").onclick = () => turn(1);
}
