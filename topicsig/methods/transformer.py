"""Pretrained transformers: loading them, and running them quickly on a target and its context."""

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from huggingface_hub import snapshot_download
from huggingface_hub.utils.tqdm import tqdm
from scipy import sparse
from xxhash import xxh3_128

from topicsig.errors import NotFoundError
from topicsig.language import english
from topicsig.language.cleaning import visible
from topicsig.support.arrays import Floats, Ints, Sparse, softmax, unit

Snippet = tuple[str, str, str]  # before the target, the target, after it
_SIDE_TOKENS = 96
_BATCH_TOKENS = 2048
_SUBSTITUTES = 300
_TEMPERATURE = 3  # many substitutes say more than the likeliest few


class Identity(NamedTuple):
    name: str  # on Hugging Face, or an absolute folder
    revision: str | None = None
    digest: str | None = None  # of the weights


class _Silent(tqdm):
    """The library prints nothing."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]


def _locate(wanted: Identity) -> tuple[Path, Identity]:
    """The encoder's folder, downloaded if need be, and what it turns out to be."""
    if (folder := Path(wanted.name).expanduser()).is_dir():
        found = Identity(str(folder.resolve()))
    else:
        try:
            files = ["*.json", "*.txt", "*.model", "model*.safetensors"]
            folder = Path(
                snapshot_download(
                    wanted.name,
                    revision=wanted.revision,
                    allow_patterns=files,
                    ignore_patterns="*/*",
                    tqdm_class=_Silent,
                )
            )
        except Exception as error:  # the hub's client passes on those of its HTTP library
            cause = str(error).partition("\n")[0][:120]
            raise NotFoundError(
                f"The encoder {wanted.name} did not download ({cause}). Check its name, or give a folder."
            ) from error
        found = Identity(wanted.name, folder.name)
    digest = xxh3_128()
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as file:
            while block := file.read(1 << 22):
                digest.update(block)
    if wanted.digest not in (None, digest.hexdigest()):
        raise NotFoundError(
            f"The encoder {wanted.name} is not the one that this model was trained with. Restore it, or train again."
        )
    return folder, found._replace(digest=digest.hexdigest())


@lru_cache(maxsize=8)
def identify(name: str) -> Identity:
    return _locate(Identity(name))[1]


def _precision(device: str) -> torch.dtype:
    """Half precision where the hardware has it. Emulated, it is far slower than single."""
    if device == "cpu":
        # These are private, and each is missing from some version of torch.
        checks = (getattr(torch.cpu, name, bool) for name in ("_is_avx512_bf16_supported", "_is_amx_tile_supported"))
        return torch.bfloat16 if any(check() for check in checks) else torch.float32
    return torch.float16


class Transformer:
    def __init__(self, wanted: Identity, masked: bool) -> None:
        import transformers

        folder, _ = _locate(wanted)
        self._device = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
        loader: Any = transformers.AutoModelForMaskedLM if masked else transformers.AutoModel
        library: Any = transformers.utils.logging
        verbosity, bars = library.get_verbosity(), library.is_progress_bar_enabled()
        try:
            library.set_verbosity_error()
            library.disable_progress_bar()
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
            model, report = loader.from_pretrained(folder, use_safetensors=True, output_loading_info=True)
        except (OSError, ValueError) as error:
            raise NotFoundError(
                f"{wanted.name} is not an encoder with safetensors weights. Choose another --encoder."
            ) from error
        finally:
            library.set_verbosity(verbosity)
            if bars:
                library.enable_progress_bar()
        if masked and report["missing_keys"]:
            raise NotFoundError(f"{wanted.name} is not a masked language model. Choose another --encoder masked=NAME.")
        self._lock = threading.Lock()
        self._model = model.to(self._device, _precision(self._device)).eval()

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        ids: list[list[int]] = self._tokenizer(list(texts), add_special_tokens=False, split_special_tokens=True)[
            "input_ids"
        ]
        return ids

    def _batches(
        self, snippets: Sequence[Snippet], mask: bool = False
    ) -> Iterator[tuple[list[int], dict[str, Any], Any]]:
        """Some snippets' numbers, their model input, and which of its tokens are the target.

        Each side is shortened at its far end. A snippet is padded by its own length alone, whatever its batch.
        """
        tokenizer = self._tokenizer
        # Some tokenizers join a space to the word after it.
        parts = [
            (visible(a), " " * a[-1:].isspace() + visible(b), " " * c[:1].isspace() + visible(c))
            for a, b, c in snippets
        ]
        rows = []
        for left, target, right in zip(*map(self._tokens, zip(*parts, strict=True)), strict=True):
            left = [tokenizer.cls_token_id, *left[-_SIDE_TOKENS:]]
            target = [tokenizer.mask_token_id] if mask else target[:32] or [tokenizer.unk_token_id]
            rows.append(
                ([*left, *target, *right[:_SIDE_TOKENS], tokenizer.sep_token_id], len(left), len(left + target))
            )

        def padded(number: int) -> int:
            return -(-len(rows[number][0]) // 4) * 4

        for width, same in groupby(sorted(range(len(rows)), key=padded), padded):
            numbers = list(same)
            for start in range(0, len(numbers), _BATCH_TOKENS // width):
                batch = numbers[start : start + _BATCH_TOKENS // width]
                ids = [rows[n][0] + [tokenizer.pad_token_id] * (width - len(rows[n][0])) for n in batch]
                lengths, firsts, lasts = torch.tensor(
                    [(len(rows[n][0]), *rows[n][1:]) for n in batch], device=self._device
                ).T[:, :, None]
                places = torch.arange(width, device=self._device)
                inputs = {
                    "input_ids": torch.tensor(ids, device=self._device),
                    "attention_mask": (places < lengths).long(),
                }
                yield batch, inputs, (places >= firsts) & (places < lasts)

    @torch.inference_mode()
    def embed(self, snippets: Sequence[Snippet], target_layers: int = 0, mask: bool = False) -> Floats:
        """Unit vectors: the mean of all tokens in the last layer, or of the target's in the last few."""
        vectors = np.zeros((len(snippets), self._model.config.hidden_size), np.float32)
        for numbers, inputs, targets in self._batches(snippets, mask):
            layers = self._model.base_model(**inputs, output_hidden_states=True).hidden_states
            states = sum(layer.float() for layer in layers[-max(1, target_layers) :])
            chosen = targets if target_layers else inputs["attention_mask"]
            vectors[numbers] = (states * chosen[:, :, None]).sum(dim=1).cpu().numpy()
        return unit(vectors)

    @cached_property
    def lemmas(self) -> list[str]:
        """Each token's lemma, or "" for a token that is not a whole content word."""
        texts = self._tokenizer.convert_ids_to_tokens(range(len(self._tokenizer)))
        start = next((mark for mark in "Ġ▁" if f"{mark}the" in texts), "")
        words = (text.removeprefix(start).lower() if text and text.startswith(start) else "" for text in texts)
        lemmas = [english.lemma(word) if word.isascii() and word.isalpha() else "" for word in words]
        lemmas += [""] * (self._model.config.vocab_size - len(lemmas))
        return [lemma if english.is_content(lemma) else "" for lemma in lemmas]

    @torch.inference_mode()
    def substitutes(self, snippets: Sequence[Snippet], word: str, mask: bool) -> Sparse:
        """For each snippet, the chances of the tokens, other than the word's own, that could stand for the target."""
        barred = torch.tensor([lemma in ("", english.lemma(word)) for lemma in self.lemmas], device=self._device)
        columns: Ints = np.zeros((len(snippets), _SUBSTITUTES), np.int32)
        scores = np.zeros(columns.shape, np.float32)
        for numbers, inputs, targets in self._batches(snippets, mask):
            # The layer that scores the whole vocabulary is given the target's first token alone.
            first = torch.arange(len(numbers), device=self._device), targets.int().argmax(dim=1)
            output = self._model.get_output_embeddings()
            with self._lock, output.register_forward_pre_hook(lambda _, given, at=first: given[0][at]):
                logits = self._model(**inputs).logits.float()
            top = logits.masked_fill(barred, -1e4).topk(_SUBSTITUTES)
            scores[numbers], columns[numbers] = top.values.cpu().numpy(), top.indices.cpu().numpy()
        cells = softmax(scores / _TEMPERATURE).ravel(), columns.ravel(), np.arange(len(snippets) + 1) * _SUBSTITUTES
        return sparse.csr_array(cells, (len(snippets), len(self.lemmas)))


@lru_cache(maxsize=8)
def load(identity: Identity, masked: bool) -> Transformer:
    """Words share an encoder, which is large and slow to load."""
    return Transformer(identity, masked)
