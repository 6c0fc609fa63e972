"""Train the part-of-speech network.

    python scripts/train_word_classes.py FOLDER

FOLDER has train, dev and test .conllu files, perhaps compressed, of Universal Dependencies' English EWT (CC BY-SA 4.0).
Several large networks learn from `train`, and the small one that ships learns from them. `dev` chose the settings.
"""

import random
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch import nn

from topicsig.files.text import open_text
from topicsig.language import english
from topicsig.language.classes import CLASSES, NOUN, OTHER, VERB, class_of
from topicsig.language.english import word_classes
from topicsig.language.english.morphology import listed

TARGET = Path(word_classes.__file__).with_suffix(".npz")
WIDTH, HIDDEN, EPOCHS, BATCH = 40, 128, 9, 1024
TEACHERS = 3
NAMES_SWAPPED, WORDS_SWAPPED = 0.3, 0.15


def documents(folder, split):
    """Each document's raw text, with the span, the universal tag and the Penn tag of each of its words."""
    with open_text(next(Path(folder).glob(f"*{split}.conllu*"))) as file:
        blocks = re.split(r"(?m)^# newdoc.*\n", file.read())
    for block in filter(str.strip, blocks):
        text, words = "", []
        for sentence in block.strip().split("\n\n"):
            raw = re.search(r"(?m)^# text = (.*)", sentence)[1]
            text += "" if not text else " " if text[-1] in ".!?" else "\n\n"
            at, text = len(text), text + raw
            rows = [line.split("\t") for line in sentence.splitlines() if re.match(r"\d+\t", line)]
            for number, (_, form, lemma, universal, penn, *_) in enumerate(rows):
                if (start := text.find(form, at)) >= 0:
                    at = start + len(form)
                    # WordNet has senses for "be" where no verb follows it.
                    rest = (row[3] for row in rows[number + 1 :] if row[3] not in ("ADV", "PART", "PRON"))
                    copula = lemma == "be" and universal == "AUX" and next(rest, "") not in ("VERB", "AUX")
                    words.append((start, at, "COPULA" if copula else universal, penn))
        yield text, words


def varied(documents, rng):
    """With some words swapped for others that could have the same tag.

    The treebank has few names that are ordinary words, as in "Mr Banks", and few nouns that are used as verbs.
    """
    forms = sorted({text[start:end].lower() for text, words in documents for start, end, *_ in words})
    pools = {penn: [] for penn in ("NN", "NNS", "VB", "VBP", "VBZ")}
    for form in forms:
        for base, pos in listed(form) if form not in english.STOP_WORDS else ():
            plain, with_s = form == base, form.endswith("s") and form != base
            fitting = {NOUN: ["NN"] * plain + ["NNS"] * with_s, VERB: ["VB", "VBP"] * plain + ["VBZ"] * with_s}
            for penn in fitting.get(pos, ()):
                pools[penn].append(form)
    for text, words in documents:
        new, done, swapped = "", 0, []
        for start, end, universal, penn in words:
            form, new = text[start:end], new + text[done:start]
            opens = not new or new.rstrip(' "')[-1:] in ".!?\n"
            if universal == "PROPN" and form[0].isupper() and not opens and rng.random() < NAMES_SWAPPED:
                form = rng.choice(pools[rng.choice(["NN", "NN", "NNS"])])
                form = form.title() if rng.random() < 0.85 else re.sub("S$", "s", form.upper())
            elif universal in ("NOUN", "VERB") and penn in pools and form.islower() and rng.random() < WORDS_SWAPPED:
                form = form if form in english.STOP_WORDS else rng.choice(pools[penn])
            swapped.append((len(new), len(new + form), universal, penn))
            new, done = new + form, end
        yield new + text[done:], swapped


def examples(documents, vocabulary, case=str):
    """The types around each token that starts a word, its sentence's casing, its class and its Penn tag."""
    tokens = english.read([case(text) if text.isascii() else text for text, _ in documents], vocabulary)
    tags = {origin + word[0]: word[2:] for origin, (_, own) in zip(tokens.origins, documents) for word in own}  # noqa: B905
    numbers = np.array([n for n, start in enumerate(tokens.starts.tolist()) if start in tags])
    universal, penn = zip(*(tags[start] for start in tokens.starts[numbers].tolist()), strict=True)
    classes = [VERB if tag == "COPULA" else class_of(tag) for tag in universal]
    return *word_classes.surroundings(tokens, numbers), np.array(classes), np.array(penn)


class Network(nn.Module):
    def __init__(self, features, tags, width, hidden, layers=1):
        super().__init__()
        self.embeddings = nn.EmbeddingBag(features + 1, width, mode="sum", padding_idx=features)
        nn.init.normal_(self.embeddings.weight, std=0.05)
        self.hidden = nn.Linear((2 * word_classes.REACH + 1) * width, hidden, bias=False)
        self.casing = nn.Parameter(torch.zeros(len(word_classes.CASINGS), hidden))
        self.deeper = nn.ModuleList(nn.Linear(hidden, hidden) for _ in range(layers - 1))
        self.output, self.penn = nn.Linear(hidden, len(CLASSES)), nn.Linear(hidden, tags)

    def forward(self, rows, types, casings, dropout=0.0):
        distinct, inverse = types.unique(return_inverse=True)
        embedded = nn.functional.embedding(inverse, self.embeddings(rows[distinct])).flatten(1)
        hidden = (self.hidden(nn.functional.dropout(embedded, dropout)) + self.casing[casings]).relu()
        for layer in self.deeper:
            hidden = hidden + layer(nn.functional.dropout(hidden, dropout)).relu()
        return self.output(hidden), self.penn(hidden)


def fit(network, rows, droppable, data, dropout, epochs, teachers=()):
    """Words are hidden at random, the rare ones most, so that the network learns to do without knowing them."""
    types, casings, classes, penn = data
    optimiser = torch.optim.AdamW(network.parameters(), 4e-3, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, epochs * -(-len(types) // BATCH), pct_start=0.1)
    wanted = nn.functional.one_hot(classes).float()
    for _ in range(epochs):
        for step, batch in enumerate(torch.randperm(len(types)).split(BATCH)):
            if step % 20 == 0:
                seen = rows.masked_fill(torch.rand(len(rows), 1) < droppable, network.embeddings.padding_idx)
            given, target = (seen, types[batch], casings[batch]), wanted[batch]
            if teachers:
                with torch.no_grad():
                    target = 0.3 * target + 0.7 * teachers[step % len(teachers)](*given)[0].softmax(1)
            scores, fine = network(*given, dropout)
            loss = nn.functional.cross_entropy(scores, target) + 0.3 * nn.functional.cross_entropy(fine, penn[batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return network


def save(network, names):
    def whole(tensor):
        scale = float(tensor.detach().abs().max()) / 127
        return (tensor.detach().numpy() / scale).round().astype(np.int8), scale

    (embeddings, first), (hidden, second), (output, third) = map(
        whole, (network.embeddings.weight[:-1], network.hidden.weight.T, network.output.weight.T)
    )
    np.savez_compressed(
        TARGET,
        features=np.frombuffer("\n".join(names).encode("latin-1"), np.uint8),
        embeddings=embeddings,
        hidden=hidden,
        casing=(network.casing.detach().numpy() / first / second).round().astype(np.int32),
        output=output,
        bias=network.output.bias.detach().numpy(),
        scale=first * second * third,
    )


def accuracy(documents):
    """The share of the nouns, verbs, adjectives, adverbs and names that get their class, from raw text."""
    tokens = english.read([text for text, _ in documents], english.vocabulary())
    pairs = zip(tokens.origins, documents, strict=False)
    gold = [(origin + start, class_of(tag)) for origin, (_, own) in pairs for start, _, tag, _ in own]
    starts, classes = np.array([pair for pair in gold if pair[1] != OTHER]).T
    numbers = np.minimum(tokens.ends.searchsorted(starts, "right"), len(tokens.ends) - 1)
    return np.mean(
        (english.parts_of_speech(tokens, numbers).argmax(axis=1) == classes) & (tokens.starts[numbers] <= starts)
    )


def main(folder):
    torch.manual_seed(0)
    training, vocabulary = list(documents(folder, "train")), english.vocabulary()
    parts = [examples(training, vocabulary), examples(training[::6], vocabulary, str.lower)]
    parts += [examples(training[1::40], vocabulary, str.upper), examples(training[2::30], vocabulary, str.title)]
    parts += [examples(list(varied(training, random.Random(0))), vocabulary)]
    types, casings, classes, penn = map(np.concatenate, zip(*parts, strict=True))
    tags, penn = np.unique(penn, return_inverse=True)

    described = list(map(word_classes.features, vocabulary.spellings))
    counts = Counter(name for number in parts[0][0].ravel().tolist() for name in described[number])
    counts = {name: count / types.shape[1] for name, count in counts.items()}
    names = {name: n for n, name in enumerate(name for name, count in counts.items() if count > 1.5)}
    rows = torch.full((len(described), max(map(len, described))), len(names))
    droppable = torch.zeros(rows.shape)
    for number, own in enumerate(described):
        known = [name for name in own if name in names]
        rows[number, : len(known)] = torch.tensor([names[name] for name in known])
        rarity = [4 / (4 + counts[name]) if name.startswith(("word ", "lemma ")) else 0 for name in known]
        droppable[number, : len(known)] = torch.tensor(rarity)

    data = [torch.tensor(column).long() for column in (types, casings, classes, penn)]
    teachers = [
        fit(Network(len(names), len(tags), 64, 256, 2), rows, droppable, data, 0.35, 6) for _ in range(TEACHERS)
    ]
    save(fit(Network(len(names), len(tags), WIDTH, HIDDEN), rows, droppable, data, 0.15, EPOCHS, teachers), names)
    print(f"dev: {accuracy(list(documents(folder, 'dev'))):.4f}")


if __name__ == "__main__":
    main(sys.argv[1])
