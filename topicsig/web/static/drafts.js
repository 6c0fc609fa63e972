// Unsaved edits of senses, by word. They outlast a look-up and a reload, and closing the tab asks first.

import { memory } from "./dom.js";

const all = () => new Map(memory.get("drafts") ?? []);

// A draft has the `senses` as they were typed, and the `revision` of the stored ones that they started from.
export const draftOf = (word) => all().get(word);

export function setDraft(word, draft) {
  const drafts = all();
  if (draft) drafts.set(word, draft);
  else drafts.delete(word);
  memory.set("drafts", [...drafts]);
}

addEventListener("beforeunload", (event) => all().size && event.preventDefault());
