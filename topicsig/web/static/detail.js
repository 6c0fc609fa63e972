// The selected word: its answer, the reasons for it, and the other senses to correct it with.

import { termLink } from "./address.js";
import { $, button, characters, element, failed, percent, say, shortName, source, turns } from "./dom.js";
import { api, query, runJob, wordPath } from "./server.js";

const REACH = 300; // characters on each side of a word that a label keeps
const AROUND = 24; // and of a translation that its example shows
const newTurn = turns();

// What a label stores: the word within its paragraph.
export function contextOf(text, { start, end }) {
  const before = characters(text.slice(Math.max(0, start - REACH), start).join("").split(/\n\s*\n/).pop());
  const after = text.slice(end, end + REACH).join("").split(/\n\s*\n/)[0];
  const within = { start: before.length, end: before.length + end - start };
  return { text: before.join("") + text.slice(start, end).join("") + after, ...within };
}

function example({ passage, passage_span: span, source: cited }) {
  const [all, [start, end]] = [characters(passage), span ?? [0, 0]];
  const part = (from, to) => all.slice(Math.max(0, from), to).join("");
  const marked = span && element("mark", {}, part(start, end));
  const after = part(end, end + AROUND * (span ? 1 : 2));
  return element("blockquote", { lang: "zh" }, part(start - AROUND, start), marked, after, source(cited ?? ""));
}

function reasons(answer) {
  if (answer.correction) return ["You chose this sense. It is stored as a label."];
  if (!answer.sense) return [`No sense: ${answer.note}.`];
  const sure = `${percent(answer.confidence)} sure.`;
  if (answer.evidence?.length) return [`${sure} Decided by: `, element("b", {}, answer.evidence.join(", "))];
  return [`${sure} ${answer.runner_up ? "Its neighbours and its frequency decided." : "It has no other sense here."}`];
}

function describe(answer, close) {
  const lang = /\p{Script=Han}/u.test(answer.translation) ? "zh" : "en";
  const kind = [answer.pos, answer.sense && shortName(answer.sense)].filter(Boolean).join(" · ");
  const others = answer.translations?.length && element("span", { className: "quiet" }, ` also ${answer.translations.join(" ")}`);
  return [
    element("h3", {}, termLink(answer.word), element("span", { className: "quiet" }, kind), button("Close", close)),
    answer.translation && element("p", { lang }, element("span", { className: "translation" }, answer.translation), others || ""),
    answer.gloss && element("p", {}, answer.gloss),
    element("p", {}, ...reasons(answer)),
    answer.passage && example(answer),
  ].filter(Boolean);
}

function choice(sense, choose) {
  const chance = sense.confidence === undefined ? sense.pos : percent(sense.confidence);
  const about = element("span", { className: "quiet" }, [chance, sense.gloss].filter(Boolean).join(" · "));
  const chooser = button(element("b", {}, shortName(sense.sense)), () => choose(sense.sense), "choice");
  chooser.append(" ", about);
  return chooser;
}

export function showDetail(text, answer, mark, retag) {
  const [isLatest, message] = [newTurn(), $("#detail-message")];

  async function change(path, method, body) {
    try {
      await runJob(path, method, body, (progress) => isLatest() && say(message, progress));
      await retag();
    } catch (error) {
      failed(isLatest() ? message : $("#tag-message"), error, () => change(path, method, body));
    }
  }

  const choose = (sense) => change("corrections", "POST", { word: answer.word, ...contextOf(text, answer), sense });
  const undo = () => change(wordPath(answer.word, `labels/${answer.correction.id}`), "DELETE");

  function list(senses, isWhole) {
    const others = senses.filter((sense) => sense.sense !== answer.sense).map((sense) => choice(sense, choose));
    const title = others.length ? "Not right? Choose the sense:" : isWhole ? "It has no other sense." : "";
    const actions = [answer.correction && button("Undo my correction", undo), !isWhole && button("More senses", more)];
    const heading = element("p", { className: "quiet" }, title);
    $("#choices").replaceChildren(heading, ...others, element("div", { className: "row" }, ...actions));
  }

  async function more() {
    try {
      const { senses, labels } = await api(`lookup?${query({ term: answer.word })}`);
      const all = [...(answer.senses ?? []), ...senses, ...Object.keys(labels).map((sense) => ({ sense }))];
      if (!isLatest()) return;
      list(all.filter((each, n) => all.findIndex((other) => other.sense === each.sense) === n), true);
      ($("#choices button") ?? mark).focus();
    } catch (error) {
      if (isLatest()) failed(message, error, more);
    }
  }

  $("#detail").hidden = false;
  $("#detail").style.setProperty("--sense", mark.style.getPropertyValue("--sense"));
  $("#answer").replaceChildren(
    ...describe(answer, () => {
      mark.focus();
      hideDetail();
    }),
  );
  say(message, "");
  list(answer.senses ?? [], false);
  $("#detail").scrollTop = 0;
}

export function hideDetail() {
  $("#detail").hidden = true;
}
