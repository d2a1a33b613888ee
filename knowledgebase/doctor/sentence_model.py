"""Whether the sentence model loads, be it the host's choice or a curator's."""

from collections.abc import Iterator

from knowledgebase.doctor.result import CheckResult, fault, ok

MEANWHILE = "Meanwhile searches and judging go by words alone, and topics that have no keywords wait."


def examine_model() -> Iterator[CheckResult]:
    from catalog.search.semantic.model import ModelUnavailable, how_to_mend, load_model, model_name

    if not (name := model_name()):
        return
    try:
        load_model()
    except ModelUnavailable as error:
        yield fault(f"{str(error).rstrip('.')}. {how_to_mend(name)} {MEANWHILE}")
    else:
        yield ok(f"The sentence model “{name}” works.")
