// A card for each sense, with its fields and its topic signature.

import { $, colourOf, counted, element } from "./dom.js";

const FIELDS = ["sense", "translations", "gloss", "pos", "hints", "prior", "synset"];
const cards = () => [...$("#senses").children];
const input = (card, name) => $(`[name=${name}]`, card);

// A stored sense as its fields show it. English translations may have spaces in them.
export function asTyped(sense, language) {
  const typed = Object.fromEntries(FIELDS.map((name) => [name, [sense[name] ?? ""].flat().join(" ")]));
  return { ...typed, translations: sense.translations.join(language === "zh" ? "; " : " ") };
}

export const typedSenses = () => cards().map((card) => Object.fromEntries(FIELDS.map((name) => [name, input(card, name).value])));

export function addCard(found, typed, { onRemove, onShowLines }) {
  const card = $("#sense-card").content.firstElementChild.cloneNode(true);
  const stored = found.senses.find((sense) => sense.sense === typed.sense);
  for (const name of FIELDS) input(card, name).value = typed[name] ?? "";
  input(card, "translations").lang = found.language === "zh" ? "en" : "zh";
  $(".remove", card).onclick = () => onRemove(card);
  Object.assign($(".show-lines", card), { hidden: !stored, onclick: () => onShowLines(typed.sense) });
  if (stored) {
    const each = Object.entries(stored.counts).map(([term, count]) => `${term} ${count.toLocaleString("en")}`);
    const labels = found.labels[stored.sense] ? [counted(found.labels[stored.sense], "label")] : [];
    $(".counts", card).textContent = [counted(stored.contexts, "context"), ...each, ...labels].join(" · ");
    card.style.setProperty("--sense", colourOf(found.word, stored.sense));
    card.dataset.sense = stored.sense;
  }
  $("#senses").append(card);
  return card;
}

function bar(entry, highest) {
  const fill = element("span", { className: "bar", title: `weight ${entry.weight}, count ${entry.count}` });
  fill.style.width = `${(100 * entry.weight) / highest}%`;
  const name = element("span", { lang: "zh" }, entry.chinese);
  const heading = element("th", { scope: "row" }, name, ` ${entry.concept.split(",")[0]}`);
  return element("tr", {}, heading, element("td", {}, fill));
}

export function showSignatures(entries) {
  for (const card of cards()) {
    const own = entries.filter((entry) => entry.sense === card.dataset.sense);
    $(".bars tbody", card).replaceChildren(...own.map((entry) => bar(entry, own[0].weight)));
  }
}

export function clearFaults() {
  for (const message of $("#senses").querySelectorAll(".error")) message.remove();
  for (const field of $("#senses").querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
}

// Show an error at the field that it is about. False if the form has no such field.
export function showFault({ sense, field, message }) {
  const card = cards().findLast((each) => input(each, "sense").value.trim().replace(/\s+/g, " ") === sense);
  const faulty = card && FIELDS.includes(field) && input(card, field);
  if (!faulty) return false;
  faulty.parentElement.after(element("p", { id: "fault", className: "error", role: "alert" }, message));
  faulty.setAttribute("aria-invalid", "true");
  faulty.setAttribute("aria-describedby", "fault");
  if (faulty.closest("details")) faulty.closest("details").open = true;
  faulty.focus();
  faulty.scrollIntoView({ block: "center" });
  return true;
}
