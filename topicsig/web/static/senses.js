// Editing a word's senses. An edit stays a draft until the server has trained and stored it.

import { address, go } from "./address.js";
import { addCard, asTyped, clearFaults, showFault, showSignatures, typedSenses } from "./cards.js";
import { $, button, complain, failed, onSubmit, say } from "./dom.js";
import { draftOf, setDraft } from "./drafts.js";
import { Failure, api, query, runJob, wordPath } from "./server.js";

const UNSAVED = "Your edits are not saved yet.";
let found = null; // the word that is shown
let saving = null; // the word that is being trained
let afterSaving;

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const storedSenses = (of) => of.senses.map((sense) => asTyped(sense, of.language));
const revisionOf = async (word) => (await api(`lookup?${query({ term: word })}`)).revision;

const cardActions = {
  onRemove(card) {
    card.remove();
    $("#add-sense").focus();
    keepEdits();
  },
  onShowLines(sense) {
    go({ term: address().term, sense });
    $("#lines-title").focus();
  },
};

function showButtons() {
  $("#discard").hidden = !draftOf(found.word);
  $("#train").hidden = !typedSenses().length && Boolean(found.method);
  $("#train").textContent = typedSenses().length || found.senses.length ? "Save and train" : "Propose senses and train";
}

function keepEdits() {
  const [senses, revision] = [typedSenses(), draftOf(found.word)?.revision ?? found.revision];
  const isEdited = saving === found.word || !same(senses, storedSenses(found));
  setDraft(found.word, isEdited ? { senses, revision } : null);
  if (!saving) say($("#senses-message"), isEdited ? UNSAVED : "");
  showButtons();
}

export async function showSenses(word) {
  const draft = draftOf(word.word);
  // Cards that hold a draft already stay, and so does the cursor in them.
  if (!(draft && found?.word === word.word && same(draft.senses, typedSenses()))) {
    $("#senses").replaceChildren();
    for (const typed of draft?.senses ?? storedSenses(word)) addCard(word, typed, cardActions);
  }
  found = word;
  $("#senses-form").hidden = false;
  say($("#senses-message"), draft ? UNSAVED : "");
  showButtons();
  // A word that was learned from labels has no signature, and the cards are of use without one.
  const entries = word.senses.length ? await api(wordPath(word.word, "signature?top=6")).catch(() => []) : [];
  if (found === word) showSignatures(entries);
}

export function hideSenses() {
  found = null;
  $("#senses-form").hidden = true;
}

function forServer({ translations, hints, prior, ...rest }) {
  const text = prior.trim().replace(",", ".");
  const share = text ? Number(text.replace(/%$/, "")) / (text.endsWith("%") ? 100 : 1) : null;
  if (text && !(share > 0 && Number.isFinite(share))) {
    const detail = "Give a share above 0, such as 0.8 or 80%, or leave this empty.";
    throw new Failure({ detail, status: 400, sense: rest.sense.trim(), field: "prior" });
  }
  return { ...rest, translations: [translations], hints: [hints], prior: share }; // the server splits them
}

function showFailure(word, error) {
  const message = $(found?.word === word ? "#senses-message" : "#word-message");
  const notSaved = `“${word}” is not saved, and your edits are kept.`;
  if (found?.word !== word) return complain(message, `${notSaved} ${error.message}`);
  if (error.field && showFault(error)) return complain(message, `${notSaved} See the marked field.`);
  if (error.conflict) {
    const overwrite = button("Save mine instead", () => save(true));
    return complain(message, `${notSaved} Someone else has changed its senses. Discard yours to see theirs.`, overwrite);
  }
  const outcome = error.lost ? `Training “${word}” was cut off, and your edits are kept.` : notSaved;
  failed(message, { message: `${outcome} ${error.message}`, mayPass: error.mayPass }, () => save());
}

async function save(overwrite = false) {
  if (saving) return say($("#senses-message"), `“${saving}” is being trained. Save again when that has ended.`);
  const [{ word, senses: held }, typed] = [found, typedSenses()];
  const showProgress = (progress) => found?.word === word && say($("#senses-message"), progress);
  let revision = draftOf(word)?.revision ?? found.revision;
  saving = word;
  clearFaults();
  try {
    if (!typed.length && held.length) throw new Failure({ detail: "A word needs a sense. Add one.", status: 400 });
    if (overwrite) revision = await revisionOf(word);
    const body = typed.length ? { word, senses: typed.map(forServer), revision } : { word };
    const job = await runJob("training", "POST", body, showProgress);
    const isEditedSince = Boolean(draftOf(word)) && !same(draftOf(word).senses, typed);
    if (isEditedSince) revision = await revisionOf(word);
    setDraft(word, isEditedSince ? { senses: draftOf(word).senses, revision } : null);
    saving = null;
    await afterSaving();
    const since = draftOf(word) ? "The edits that you made meanwhile are not saved yet." : "";
    say($(found?.word === word ? "#senses-message" : "#word-message"), [`Trained “${word}”.`, since, ...job.warnings].join(" "));
  } catch (error) {
    saving = null;
    showFailure(word, error);
  }
}

export function startSenses(whenSaved) {
  afterSaving = whenSaved;
  onSubmit("#senses-form", () => save());
  $("#senses").oninput = keepEdits;
  $("#add-sense").onclick = () => {
    $("input", addCard(found, {}, cardActions)).focus();
    keepEdits();
  };
  $("#discard").onclick = () => {
    setDraft(found.word, null);
    $("#train").focus();
    afterSaving();
  };
}
