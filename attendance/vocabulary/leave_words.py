"""The types of leave that every site starts with. They are stored in English, and translated when shown."""

from resources.language import mark, tr

USUAL_KINDS = mark("annual"), mark("sick"), mark("unpaid")
SCHOOL_KINDS = mark("sick"), mark("appointment"), mark("family")


def kind_text(kind: str) -> str:
    """Returns a type of leave in words. One that the site named stays as it was typed."""
    return tr(kind) if kind in (*USUAL_KINDS, *SCHOOL_KINDS) else kind
