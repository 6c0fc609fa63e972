"""`encoder`: pretrained transformers, with labels or without. Importing this needs the `neural` extra."""

from topicsig.support import extras

extras.require("neural", "torch", "transformers")

from topicsig.methods.encoder.signals import EncoderScorer as scorer  # noqa: E402
from topicsig.methods.encoder.training import adapt, learn, train  # noqa: E402

__all__ = ["adapt", "learn", "scorer", "train"]
