"""Pretrained transformers: loading them, and running them quickly on a target and its context."""

import re
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import batched, groupby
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
from topicsig.language.tokens import Snippet
from topicsig.support.arrays import Floats, Ints, Sparse, softmax, unit

Passage = tuple[str, Sequence[tuple[int, int]]]  # a text, and spans in it
_MOST_TOKENS = 254
_PADDING = 4
_SHARE_OF_LAYERS = 2 / 3  # the last ones, which are summed
_UNREADABLE = re.compile("[\0\ud800-\udfff]")
_BATCH_TOKENS = 2048
_SUBSTITUTES = 300
_TEMPERATURE = 3  # many substitutes say more than the likeliest few


class Identity(NamedTuple):
    name: str  # on Hugging Face, or an absolute folder
    revision: str | None = None
    digest: str | None = None  # of the weights


class _Row(NamedTuple):
    ids: list[int]
    ranges: Ints  # of tokens: a first one and one past the last, for each span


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
        has = torch.cpu.get_capabilities().get
        return torch.bfloat16 if has("avx512_bf16") or has("amx_bf16") else torch.float32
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
        tokenizer = self._tokenizer
        if (
            None in (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id)
            or model.config.is_encoder_decoder
        ):
            raise NotFoundError(
                f"{wanted.name} is not an encoder like BERT, which reads in both directions. Choose another --encoder."
            )
        self._lock = threading.Lock()
        self._model = model.to(self._device, _precision(self._device)).eval()
        self.size: int = model.config.hidden_size

    def _rows(self, passages: Sequence[Passage]) -> list[_Row]:
        texts = [_UNREADABLE.sub(" ", text) for text, _ in passages]
        with self._lock:
            found = self._tokenizer(
                texts, add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True, verbose=False
            )
        rows, tokenizer = [], self._tokenizer
        for (_, spans), ids, offsets in zip(passages, found["input_ids"], found["offset_mapping"], strict=True):
            starts, ends = np.array(offsets, int).reshape(-1, 2).T
            ranges = np.column_stack(
                [ends.searchsorted([a for a, _ in spans], "right"), starts.searchsorted([b for _, b in spans])]
            )
            # A long text is cut far from its spans.
            low = max(0, min(int(ranges.min()) - _MOST_TOKENS // 3, len(ids) - _MOST_TOKENS))
            ids = [tokenizer.cls_token_id, *ids[low : low + _MOST_TOKENS], tokenizer.sep_token_id]
            rows.append(_Row(ids, np.clip(ranges - low + 1, 1, len(ids) - 1)))
        return rows

    def _snippet_rows(self, snippets: Sequence[Snippet], mask: bool) -> list[_Row]:
        rows = self._rows(
            [(left + target + right, [(len(left), len(left + target))]) for left, target, right in snippets]
        )
        if mask:
            hidden = [self._tokenizer.mask_token_id]
            rows = [_Row(ids[:a] + hidden + ids[b:], np.array([[a, a + 1]])) for ids, [(a, b)] in rows]
        return rows

    def _batches(self, rows: Sequence[_Row]) -> Iterator[tuple[list[int], dict[str, Any]]]:
        """Some rows' numbers, and their model input. A row is padded by its own length alone, whatever its batch."""

        def padded(number: int) -> int:
            return -(-len(rows[number].ids) // _PADDING) * _PADDING

        for width, same in groupby(sorted(range(len(rows)), key=padded), padded):
            for batch in batched(same, _BATCH_TOKENS // width):
                ids = [rows[n].ids + [self._tokenizer.pad_token_id] * (width - len(rows[n].ids)) for n in batch]
                lengths = torch.tensor([len(rows[n].ids) for n in batch], device=self._device)
                seen = torch.arange(width, device=self._device) < lengths[:, None]
                yield list(batch), {"input_ids": torch.tensor(ids, device=self._device), "attention_mask": seen.long()}

    @torch.inference_mode()
    def _means(self, rows: Sequence[_Row], layers: int, each_unit: bool) -> Floats:
        """For each range of each row, the mean of its tokens in the last layers."""
        found: dict[int, Floats] = {}
        for numbers, inputs in self._batches(rows):
            states = [
                layer.float()
                for layer in self._model.base_model(**inputs, output_hidden_states=True).hidden_states[-layers:]
            ]
            summed = torch.stack([torch.nn.functional.normalize(s, dim=-1) if each_unit else s for s in states]).sum(
                dim=0
            )
            totals = torch.nn.functional.pad(summed.cumsum(dim=1), (0, 0, 1, 0)).cpu().numpy()
            for number, own in zip(numbers, totals, strict=True):
                first, last = rows[number].ranges.T
                found[number] = (own[last] - own[first]) / np.maximum(last - first, 1)[:, None].astype(np.float32)
        return np.vstack([np.zeros((0, self.size), np.float32), *(found[number] for number in range(len(rows)))])

    def encode(self, passages: Sequence[Passage]) -> Floats:
        """One pass over each text, and a vector for each of its spans, end to end."""
        layers = max(2, round(self._model.config.num_hidden_layers * _SHARE_OF_LAYERS))
        return (
            self._means(self._rows(passages), layers, True) / layers
            if passages
            else np.zeros((0, self.size), np.float32)
        )

    def encode_whole(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text."""
        return unit(self.encode([(text, [(0, len(text))]) for text in texts]))

    def embed(self, snippets: Sequence[Snippet], target_layers: int = 0, mask: bool = False) -> Floats:
        """Unit vectors: the mean of all tokens in the last layer, or of the target's in the last few."""
        rows = self._snippet_rows(snippets, mask)
        if not target_layers:
            rows = [_Row(ids, np.array([[0, len(ids)]])) for ids, _ in rows]
        return unit(self._means(rows, max(1, target_layers), False))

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
        rows = self._snippet_rows(snippets, mask)
        for numbers, inputs in self._batches(rows):
            # The layer that scores the whole vocabulary is given the target's first token alone.
            first = list(range(len(numbers))), [int(rows[number].ranges[0, 0]) for number in numbers]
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
