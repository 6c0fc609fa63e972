"""The public `Workspace`. Each module here adds one group of its methods."""

from topicsig.workspace.concordance import Concordance
from topicsig.workspace.corpora import CorpusManagement
from topicsig.workspace.evaluating import Evaluating
from topicsig.workspace.inspecting import Inspecting
from topicsig.workspace.senses import SenseManagement
from topicsig.workspace.training import Training


class Workspace(Training, Evaluating, Inspecting, Concordance, SenseManagement, CorpusManagement):
    """Corpora, a lexicon, senses and models, on one of the two stacks.

    `Workspace()` is set up by the `TOPICSIG_*` variables. Keyword arguments, named like the fields of
    `Settings`, override them. Nothing is opened until it is needed. Threads may share a workspace.
    """
