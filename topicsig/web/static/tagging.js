import { $, api, colour, element, percent, say, source } from "./shared.js";

let latest = 0;

function showDetail(answer, mark, lookUp) {
  $("#tagged [aria-current]")?.removeAttribute("aria-current");
  mark.setAttribute("aria-current", "true");
  const lines = [];
  if (answer.sense === null) {
    lines.push(element("p", {}, `No sense for “${answer.word}”: ${answer.note}. Give it more words around it.`));
  } else {
    const next = answer.runner_up ? `. Runner-up: ${answer.runner_up}.` : ".";
    lines.push(element("p", {}, element("strong", {}, answer.sense), `, ${percent(answer.confidence)} sure${next}`));
    if (answer.evidence?.length) lines.push(element("p", {}, `Decided by: ${answer.evidence.join(", ")}`));
    if (answer.passage) lines.push(element("blockquote", { lang: "zh" }, answer.passage, source(answer.source)));
  }
  if (/^\p{Script=Latin}/u.test(answer.word)) {
    lines.push(element("button", { type: "button", onclick: () => lookUp(answer.word) }, `Look up “${answer.word}”`));
  }
  $("#detail").replaceChildren(element("div", { className: colour(answer.word, answer.sense) }, ...lines));
}

export async function tagText(lookUp) {
  const text = $("#text").value.toWellFormed();
  const turn = ++latest;
  if (!text) return;
  say($("#tag-message"), "Tagging…");
  const answers = await api("disambiguate", "POST", { text, explain: true }).catch((error) => error);
  if (turn !== latest) return;
  $("#detail").replaceChildren();
  $("#tagged").hidden = !answers.length;
  if (answers instanceof Error) return say($("#tag-message"), answers.message, true);
  if (!answers.length) return say($("#tag-message"), "This text has no trained word. Look one up below, and train it.");

  const characters = Array.from(text); // offsets count code points, and a string's index does not
  const tagged = new DocumentFragment();
  let position = 0;
  for (const answer of answers) {
    const label = answer.sense === null ? "?" : `${answer.sense.split("%").pop()} ${percent(answer.confidence)}`;
    const form = characters.slice(answer.start, answer.end).join("");
    const className = `mark ${colour(answer.word, answer.sense)}`;
    const mark = element("button", { type: "button", className }, form, " ", element("small", {}, label));
    mark.onclick = mark.onfocus = () => showDetail(answer, mark, lookUp);
    tagged.append(characters.slice(position, answer.start).join(""), mark);
    position = answer.end;
  }
  $("#tagged").replaceChildren(tagged, characters.slice(position).join(""));
  showDetail(answers[0], $("#tagged .mark"), lookUp);
  say($("#tag-message"), `${answers.length} tagged. Click a word, or tab to it, to see why.`);
}
