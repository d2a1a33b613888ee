"""What is this machine's own: its settings, its disk and its search indexes."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core import checks

from catalog.db.errors import outage
from catalog.models import Topic
from crawler.reading import tesseract
from knowledgebase.doctor.result import CheckResult, fault, ok, warning

MIN_FREE_BYTES = 100 * 10**6
GOOD_FREE_BYTES = 2 * 10**9


def examine_settings() -> Iterator[CheckResult]:
    problems = [problem for problem in checks.run_checks() if not problem.is_silenced()]
    for problem in problems:
        yield (fault if problem.is_serious() else warning)(f"{problem.msg} {problem.hint or ''}".strip())
    if not problems:
        yield ok(f"The site is {f'at {settings.KB_SITE_URL}' if settings.KB_SITE_URL else 'for this machine only'}.")


def examine_disk() -> Iterator[CheckResult]:
    """Uploads pass through the temporary folder, which may be on another disk."""
    folders = [Path(tempfile.gettempdir()), settings.KB_DATA_DIR]
    for folder in {folder.stat().st_dev: folder for folder in folders}.values():
        free = shutil.disk_usage(folder).free
        text = f"{folder} has {f'{free / 10**9:,.1f} GB' if free >= 10**9 else f'{free // 10**6} MB'} free."
        if free >= GOOD_FREE_BYTES:
            yield ok(text)
        else:
            yield (fault if free < MIN_FREE_BYTES else warning)(f"{text} Make room: a full disk stops all work.")
    try:
        tempfile.TemporaryFile(dir=settings.KB_DATA_DIR).close()
    except OSError as error:
        yield fault(f"Nothing can be written in {settings.KB_DATA_DIR}: {error.strerror}. Run as the user who owns it.")


def examine_ocr() -> Iterator[CheckResult]:
    if not tesseract.is_installed():
        yield warning(f"Scanned PDFs cannot be read. {tesseract.HOW_TO_INSTALL}")
    elif languages := tesseract.installed_languages():
        yield ok(f"Scanned PDFs are read in these languages: {', '.join(languages)}.")
    else:
        yield warning("tesseract does not run, or has no languages. Try: tesseract --list-langs")


def examine_indexes() -> Iterator[CheckResult]:
    """As a search would, this brings each up to date, and builds again one that is missing or damaged."""
    from tantivy import Query

    from catalog.db.change_log import counter
    from catalog.search.folder import discard_if_corrupt
    from catalog.search.index import current_index, folder_of

    for topic in Topic.objects.all():
        try:
            if discard_if_corrupt(folder_of(topic)):
                yield warning(f"A file in the index of {topic.slug} was damaged, so it is built again. Check the disk.")
            index = current_index(topic)
        except (OSError, ValueError) as error:
            advice = outage(error) or f"Check that this user may write in {folder_of(topic).parent}."
            yield fault(f"The index of {topic.slug} cannot be written. {advice}")
            continue
        held, public = index.count(Query.all_query()), topic.resources.public().count()
        if held == public or counter().stamp != index.seal.stamp:  # in which case something has just changed
            yield ok(f"Resources that can be found in {topic.slug}: {held:,}.")
        else:
            yield fault(
                f"The index of {topic.slug} has {held:,} resources, and {public:,} are approved."
                f" Delete {folder_of(topic)}, and it is built again."
            )
