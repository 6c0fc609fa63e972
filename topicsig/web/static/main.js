import { addCard, lookUp, saveAndTrain } from "./senses.js";
import { $, api, element, say } from "./shared.js";
import { tagText } from "./tagging.js";

async function showStatus() {
  try {
    const [status, models] = await Promise.all([api("status?thorough=false"), api("models")]);
    const words = [...new Set(models.map((model) => model.word))].sort();
    $("#words").replaceChildren(...words.map((value) => element("option", { value })));
    $("#text").placeholder = words.length ? `Trained words include: ${words.slice(0, 12).join(", ")}` : "";
    $("#token-form").hidden = true;
    if (status.problems.length) say($("#status"), status.problems.join(" "), true);
    else if (!status.passages) say($("#status"), "There is no Chinese text yet. Run: topicsig ingest PATH", true);
    else say($("#status"), `${status.passages.toLocaleString("en")} passages · ${status.trained_words} trained words`);
  } catch (error) {
    say($("#status"), error.message, true);
  }
}

function onSubmit(form, action) {
  $(form).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

const tag = () =>
  tagText((word) => {
    $("#word").focus();
    lookUp(word);
  });

onSubmit("#tag-form", tag);
onSubmit("#word-form", () => lookUp($("#word").value));
onSubmit("#senses-form", () => saveAndTrain(() => Promise.all([tag(), showStatus()])));
onSubmit("#token-form", () => {
  sessionStorage.setItem("token", $("#token").value.trim());
  showStatus();
});
$("#add-sense").onclick = () => $("input", addCard()).focus();
$("#text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("#tag-form").requestSubmit();
};
showStatus();
