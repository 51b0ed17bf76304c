"""The fields that rules can ask of a step: those that were logged, and those that take code to work out."""

from failchain_cli.chains.facts.error import ErrorFacts
from failchain_cli.chains.facts.fields import FIELDS, NEEDS_META
from failchain_cli.chains.facts.model import ModelFacts
from failchain_cli.chains.facts.place import PLACES
from failchain_cli.chains.facts.retry import RetryFacts

__all__ = ["FIELDS", "NEEDS_META", "PLACES", "Facts"]


class Facts(ErrorFacts, ModelFacts, RetryFacts):
    """One step in its chain. A field is None where the log does not tell."""
