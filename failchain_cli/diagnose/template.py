"""A message without its ids, numbers and times, so that one fault makes one cluster."""

import re
from functools import lru_cache
from hashlib import blake2b

_STATUS_NAMED = r"(?:code|status|http|error)['\"]?[:= ]{1,3}['\"]?"
# Specific before general. A quoted name stays: the attribute in a NoneType error is what tells two bugs apart.
_VARIABLE = {
    "keep": rf"(?:^|{_STATUS_NAMED})[45]\d\d(?![\w.*-])",
    "url": r"[a-z][a-z0-9+]{1,15}://[^\s'\"<>)\]，。]+",
    "mail": r"[\w.*+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
    "time": (
        r"(?:(?:mon|tue|wed|thu|fri|sat|sun), \d\d? [a-z]{3} \d{4} |\d{4}[-/]\d\d[-/]\d\d[T ])?"
        r"\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?|\d{4}[-/]\d\d[-/]\d\d"
    ),
    "path": r"(?<![\w/])(?:/[\w.*%-]+){2,}(?:\?[^\s'\")]*)?",
    "value": r"(?<==)(?:'[^']{0,200}'|\"[^\"]{0,200}\")",
    "n": (
        r"(?<![\w*])(?:\d++(?:[.,]\d++)*+(?:ms|s|m|h)?+)++(?![\w*-])"
        r"|(?<![\w*])(?:[\w-]*[\d*][\w*-]*|[a-f]{8,})(?![\w*])"
    ),
}
_ANY_VARIABLE = re.compile("|".join(f"(?P<{name}>{p})" for name, p in _VARIABLE.items()), re.ASCII | re.IGNORECASE)


@lru_cache(maxsize=4096)
@lru_cache(maxsize=4096)
def template_of(message: str, *names: str | None) -> str:
    """`names` are the tool and model that it hit. Leaving them in would make ten clusters of one outage."""
    for name in names:
        if name and len(name) > 2 and name in message:
            message = re.sub(rf"(?<![\w.]){re.escape(name)}(?!\w)", "<name>", message, flags=re.ASCII)
    template = _ANY_VARIABLE.sub(lambda found: found[0] if found["keep"] else f"<{found.lastgroup}>", message)
    return template[:200]


def cluster_id(rule: str, category: str, owner: str, template: str | None) -> str:
    """Depends on one failure alone, never on what arrived before it."""
    return blake2b(f"{rule}\0{category}\0{owner}\0{template or ''}".encode(), digest_size=4).hexdigest()
