// The tagged text. Its own characters are all that it holds, so copying it gives the plain text.

import { $, characters, colourOf, complain, counted, element, failed, memory, onSubmit, say, turns } from "./dom.js";
import { contextOf, hideDetail, showDetail } from "./detail.js";
import { prepared } from "./header.js";
import { api } from "./server.js";

const MOST_CHARACTERS = 200_000;
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, Home: -Infinity, End: Infinity };
const newTurn = turns();
let [text, answers, marks, selected] = [[], [], [], -1];

function applyCorrections(corrections) {
  const byWord = Map.groupBy(corrections, (each) => each.word);
  for (const answer of answers.filter((each) => byWord.has(each.word))) {
    const context = contextOf(text, answer);
    const correction = byWord.get(answer.word).find((each) => each.text === context.text && each.start === context.start);
    if (correction && correction.sense !== answer.sense) {
      const gloss = answer.senses?.find((each) => each.sense === correction.sense)?.gloss;
      Object.assign(answer, { sense: correction.sense, gloss, translation: null, translations: null, passage: null });
    }
    answer.correction = correction;
  }
}

// A colour for every word would tell nothing. Trained words get one, and words that have two senses in this text.
function colouredWords(trained) {
  const byWord = Map.groupBy(answers.filter((each) => each.sense), (each) => each.word);
  const coloured = new Set();
  for (const [word, own] of byWord) {
    if (trained.includes(word) || own.some((each) => each.sense !== own[0].sense)) {
      coloured.add(word);
      for (const answer of own) colourOf(word, answer.sense);
    }
  }
  return coloured;
}

function render(trained) {
  const [coloured, tagged] = [colouredWords(trained), new DocumentFragment()];
  let position = 0;
  marks = answers.map((answer, number) => {
    const mark = element("span", { className: "mark", role: "button", tabIndex: number ? -1 : 0 }, answer.form);
    Object.assign(mark.dataset, { number, translation: answer.translation ?? "" });
    mark.classList.toggle("no-sense", !answer.sense);
    mark.classList.toggle("corrected", Boolean(answer.correction));
    if (answer.sense && coloured.has(answer.word)) mark.style.setProperty("--sense", colourOf(answer.word, answer.sense));
    tagged.append(text.slice(position, answer.start).join(""), mark);
    position = answer.end;
    return mark;
  });
  $("#tagged").replaceChildren(tagged, text.slice(position).join(""));
  $("#reading").hidden = !answers.length;
}

function select(number, scroll = true) {
  for (const mark of $("#tagged").querySelectorAll("[tabindex='0']")) Object.assign(mark, { tabIndex: -1, ariaCurrent: null });
  const mark = Object.assign(marks[(selected = number)], { tabIndex: 0, ariaCurrent: "true" });
  showDetail(text, answers[number], mark, () => retag(true));
  if (scroll) mark.scrollIntoView({ block: "nearest" });
}

function summary(overview) {
  if (answers.length) return `${counted(answers.length, "word")} tagged. Select one to see why, or to correct it.`;
  if (overview.wordnet) return "This text has no word to tag. A Chinese word must be trained first.";
  return "This text has no trained word. Train one below or, to tag every word, run: topicsig lexicon download";
}

async function tag(typed, refocus = false) {
  const [isLatest, message, all] = [newTurn(), $("#tag-message"), characters(typed.toWellFormed())];
  $("#text").ariaInvalid = String(all.length > MOST_CHARACTERS);
  if (!typed.trim()) return complain(message, "Type or paste a text first.");
  if (all.length > MOST_CHARACTERS) {
    const limit = MOST_CHARACTERS.toLocaleString("en");
    return complain(message, `This text has ${counted(all.length, "character")}. Tag up to ${limit} at a time.`);
  }
  say(message, "Tagging…");
  try {
    const overview = await prepared((progress) => isLatest() && say(message, progress));
    const wanted = { text: all.join(""), all: overview.wordnet, coarse: overview.wordnet, explain: true, alternatives: true };
    const [found, corrections] = await Promise.all([
      overview.wordnet || overview.words.length ? api("disambiguate", "POST", wanted) : [],
      api("corrections"),
    ]);
    if (!isLatest()) return;
    const kept = typed === memory.get("tagged") && !$("#detail").hidden ? answers[selected]?.start : undefined;
    [text, answers] = [all, found.filter((answer, n) => !n || answer.start >= found[n - 1].end)];
    memory.set("tagged", typed);
    applyCorrections(corrections);
    render(overview.words);
    const number = answers.findIndex((answer) => answer.start === kept);
    if (number < 0) hideDetail();
    else if (refocus) marks[number].focus();
    else select(number, false);
    say(message, summary(overview));
  } catch (error) {
    if (isLatest()) failed(message, error, () => tag(typed));
  }
}

export const retag = (refocus = false) => memory.get("tagged") && tag(memory.get("tagged"), refocus);

function onKey(event) {
  if (event.key === "Enter" || event.key === " ") select(selected);
  else if (event.key in STEPS && !event.shiftKey) marks[Math.max(0, Math.min(selected + STEPS[event.key], marks.length - 1))].focus();
  else return;
  event.preventDefault();
}

export function startTagging() {
  const onMark = (event) => event.target.dataset.number && select(Number(event.target.dataset.number));
  $("#text").value = memory.get("text") ?? "";
  $("#text").oninput = () => memory.set("text", $("#text").value);
  $("#text").onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("#tag-form").requestSubmit();
  };
  onSubmit("#tag-form", () => tag($("#text").value));
  $("#tagged").addEventListener("focusin", onMark);
  $("#tagged").onclick = (event) => $("#detail").hidden && onMark(event);
  $("#tagged").onkeydown = onKey;
  $("#reading").onkeydown = (event) => {
    if (event.key !== "Escape") return;
    marks[selected]?.focus();
    hideDetail();
  };
}
