"""What the application said of its failures, against what caused them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from failchain_cli.core.vocabulary import UNCLASSIFIED
from failchain_cli.diagnose.template import template_of
from failchain_cli.reports.scope import IS_FAILURE, Scope
from failchain_cli.store.database import Store

UNFIT_FROM = 3  # causes

# A template would make one message of E1001 and E1002, and then accuse it of hiding their causes.
_CODE = re.compile(
    r"(\b[A-Z][A-Z_]{0,20}-?\d{2,5}\b|(?i:code|errno|error|status|http|错误码)\W{0,4}\d{1,6}\b|^\W?\d{3,6}\b)", re.ASCII
)


@dataclass(frozen=True)
class HiddenCause:
    category: str
    owner: str
    chains: int
    example: str
    suggested_code: str | None  # for an unfit code's known causes


@dataclass(frozen=True)
class Code:
    code: str
    field: str  # message, error_code or error_category
    chains: int
    known_causes: int  # an unclassified failure may be any of them, so it is not one more
    unfit: bool
    causes: list[HiddenCause]


@dataclass(frozen=True)
class CodeAudit:
    failures: int
    codes: list[Code]  # the unfit first, then the most frequent


def audit_codes(store: Store, scope: Scope) -> CodeAudit:
    where, parameters = scope.where()
    failures = f"SELECT trace_id, category, owner FROM chains WHERE {IS_FAILURE} AND {where}"
    logged = store.rows(
        f"""WITH last_logged AS (
                SELECT trace_id, category, owner, field, arg_max(meta->>field, (ts, source, line, part)) AS code
                FROM records JOIN ({failures}) USING (trace_id), (VALUES ('error_code'), ('error_category')) keys(field)
                WHERE status = 'error' GROUP BY ALL
            )
            SELECT field, code, category, owner, count(*), min(trace_id)
            FROM last_logged WHERE code <> '' GROUP BY ALL""",
        parameters,
    )
    codes = _codes([*logged, *_messages(store, scope)])
    return CodeAudit(store.value(f"SELECT count(*) FROM ({failures})", parameters), codes)


def unfit_messages(store: Store, scope: Scope) -> list[Code]:
    """The part of the audit that needs no pass over the steps."""
    return [code for code in _codes(_messages(store, scope)) if code.unfit]


def _messages(store: Store, scope: Scope) -> list[tuple[Any, ...]]:
    where, parameters = scope.where()
    rows = store.rows(
        f"""SELECT reported, category, owner, count(*), min(trace_id) FROM chains
            WHERE {IS_FAILURE} AND reported IS NOT NULL AND {where} GROUP BY ALL""",
        parameters,
    )
    return [("message", _wording(reported), *rest) for reported, *rest in rows]


def _wording(message: str) -> str:
    return "".join(part if index % 2 else template_of(part) for index, part in enumerate(_CODE.split(message)))


def _codes(rows: Iterable[tuple[Any, ...]]) -> list[Code]:
    counts: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    examples: dict[tuple[str, ...], str] = {}
    for field, code, category, owner, chains, example in sorted(rows):
        counts[field, code][category, owner] += chains
        examples[field, code, category, owner] = example
    codes = []
    for (field, code), behind in counts.items():
        known = [category for category, _ in behind if category != UNCLASSIFIED]
        unfit = len(known) >= UNFIT_FROM
        causes = [
            HiddenCause(*cause, chains, examples[field, code, *cause], _suggested(*cause, known) if unfit else None)
            for cause, chains in behind.most_common()
        ]
        codes.append(Code(code, field, behind.total(), len(known), unfit, causes))
    return sorted(codes, key=lambda code: (not code.unfit, -code.chains, code.field, code.code))


def _suggested(category: str, owner: str, known: list[str]) -> str | None:
    if category == UNCLASSIFIED:
        return None
    name = category if known.count(category) == 1 else f"{category}.{owner}"
    return name.replace(".", "_").upper()
