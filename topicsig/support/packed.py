"""Records as named arrays, which load at once from a store or a mapped file."""

import io
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topicsig.support.arrays import Ints, distinct

type Arrays = Mapping[str, NDArray[Any]]
_LONGEST_HEADER = 4096


def to_npy(array: NDArray[Any]) -> bytes:
    np.save(file := io.BytesIO(), np.ascontiguousarray(array), allow_pickle=False)
    return file.getvalue()


def from_npy(data: bytes | memoryview) -> NDArray[Any]:
    """A view of the bytes, which `np.load` would copy."""
    head = io.BytesIO(data[:_LONGEST_HEADER])
    np.lib.format.read_magic(head)
    shape, _, kind = np.lib.format.read_array_header_1_0(head)
    array = np.frombuffer(data, kind, offset=head.tell()).reshape(shape)
    return array if array.flags.aligned else array.copy()


def lines(strings: Sequence[str]) -> NDArray[np.uint8]:
    """Strings with no line breaks in them, as `Strings` reads them."""
    return np.frombuffer("".join(f"{string}\n" for string in strings).encode(), np.uint8)


class Strings:
    """A list of strings, of which only those that are asked for are decoded."""

    def __init__(self, data: NDArray[np.uint8]) -> None:
        self._data = data

    @cached_property
    def all(self) -> list[str]:
        return self._data.tobytes().decode().split("\n")[:-1]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.all, range(len(self.all)), strict=True))

    @cached_property
    def _decoded(self) -> tuple[Ints, NDArray[np.bool], NDArray[np.object_]]:
        bounds = np.append(-1, np.flatnonzero(self._data == ord("\n")))
        return bounds, np.arange(len(bounds)) == len(bounds) - 1, np.empty(len(bounds), object)

    def take(self, numbers: Ints) -> NDArray[np.object_]:
        """Number -1 is None."""
        (bounds, known, strings), data = self._decoded, self._data.data
        if not (held := known[numbers]).all():
            new = distinct(numbers[~held])
            spans = zip((bounds[new] + 1).tolist(), bounds[new + 1].tolist(), strict=True)
            strings[new] = np.fromiter((str(data[start:end], "utf-8") for start, end in spans), object, len(new))
            known[new] = True  # only now, since other threads may be reading
        taken: NDArray[np.object_] = strings[numbers]
        return taken

    def __getitem__(self, number: int) -> str:
        bounds = self._decoded[0]
        return str(self._data.data[bounds[number] + 1 : bounds[number + 1]], "utf-8")


def section(arrays: Arrays, name: str) -> dict[str, NDArray[Any]]:
    """The arrays called `name/...`, by the rest of their names."""
    return {key.removeprefix(f"{name}/"): arrays[key] for key in arrays if key.startswith(f"{name}/")}
