"""Stores a small database, topic file and backup of this version, and its public names, which later versions must keep.

Run `python -m tests.released.make` once for a release, when its migrations are final. It crawls the sample sites.
"""

import gzip
import json
import os
import tomllib
from io import StringIO
from pathlib import Path

import tomli_w

from benchmarks.scratch import install
from knowledgebase import VERSION
from tests.released.public_names import public_names

FOLDER = Path(__file__).parent / VERSION.rpartition(".")[0]
PASSWORD = "kiln-dried white ash"
TOKEN = "0123456789abcdef0123456789abcdef01234567"
SLABS = "Drying thick slabs without ruining them"
EDITED_TITLE = "Drying slabs: “Köln’s” way 🌳"
RECORD = {
    "url": "https://example.org/elm?q=Größe",
    "title": "Elms of Zürich",
    "authors": ["Ana Núñez", "李明"],
    "published": "2021-08",
    "text": "A census of the city's elms, and of the timber that their felling gave.",
    "place": {"name": "Zürich", "country": "CH", "lat": 47.37417, "lon": 8.53695},
    "status": "approved",
}
TOPIC = {
    "slug": "wood",
    "name": "Urban wood",
    "keywords": {
        "core": ["urban wood", "urban forest", "street tree", "urban tree", "city tree"],
        "subject": ["sawmill", "kiln", "lumber", "slab", "log", "canopy", "carbon", "timber", "board"],
        "exclude": ["pharmacy"],
    },
    "urls": {"exclude_parts": ["shopping-cart"]},
    "queries": ["urban wood sawmill"],
    "categories": [
        {"name": "Milling", "description": "Sawing and drying logs.", "keywords": ["sawmill", "kiln", "slab"]},
        {"name": "City trees", "description": "Trees while they stand.", "keywords": ["canopy", "shade"]},
    ],
}


def command(*arguments):
    from django.core.management import call_command

    call_command(*map(str, arguments), stdout=(said := StringIO()))
    return said.getvalue()


def crawl_samples(scratch, samples):
    from django.conf import settings

    webcams = tomllib.loads((settings.SHIPPED_TOPICS / "webcams.toml").read_text(encoding="utf-8")) | {"queries": []}
    for fields, sample in ((TOPIC, "urban-wood"), (webcams, "webcams")):
        (scratch / "topic.toml").write_text(tomli_w.dumps(fields | {"seeds": samples.seeds(sample)}), encoding="utf-8")
        command("topic", "import", scratch / "topic.toml")
        command("crawl", fields["slug"], "--workers", 1)


def make_accounts():
    from django.contrib.auth.models import Permission, User
    from django.test import Client
    from rest_framework.authtoken.models import Token

    User.objects.create_superuser("owner", password=PASSWORD)
    owner = Client(SERVER_NAME="localhost")
    owner.post("/admin/login/", {"username": "owner", "password": PASSWORD})
    account = {"username": "mo", "role": "Moderators", "password1": PASSWORD, "password2": PASSWORD}
    owner.post("/admin/auth/user/add/", account)
    mo = User.objects.get(username="mo")
    mo.user_permissions.add(Permission.objects.get(codename="view_url"))
    Token.objects.create(user=mo, key=TOKEN)
    return mo


def moderate(wood, mo):
    from catalog.db import change_log
    from catalog.models import Resource
    from catalog.moderation import decisions, merge

    slabs = wood.resources.get(title=SLABS)
    decisions.approve(slabs, mo, {"title": EDITED_TITLE, "primary_category": wood.categories.get(name="Milling")})
    rejected, undone, copy, deleted, _left_waiting, *others = wood.resources.queued().order_by("title")
    decisions.reject(rejected, mo, why="Not about wood.")
    decisions.undo(decisions.approve(undone, mo), mo)
    change_log.delete_resources([deleted.pk])
    for resource in [*others, *Resource.objects.queued().filter(topic__slug="webcams")]:
        decisions.approve(resource, mo)
    merge.merge(copy, others[0], mo)


def enrich(wood, mo):
    from catalog.editorial.collections import add_resources
    from catalog.models import ModelDraft, VisitCount
    from catalog.moderation import batches, corrections, decisions, names
    from catalog.moderation.bulk_edits import BulkEdit
    from catalog.visits.storing import Increment, add_counts, this_month

    slabs = wood.resources.get(title=EDITED_TITLE)
    first, second, *_ = wood.resources.public().exclude(pk=slabs.pk).order_by("title")
    audience = wood.own_fields.create(name="Audience", is_public=True, is_facet=True)
    batch = batches.begin(wood.pk, mo, "Set Audience")
    batches.carry_out(batch, [first.pk, second.pk], BulkEdit(audience.key, "Sawyers").as_change(wood, mo))
    first.refresh_from_db()
    decisions.edit(first, mo, {"authors": ["J. Ash"], "field_tags": ["oak"]})
    batch = names.begin_merge(wood, "authors", ["J. Ash"], "Jo Ash", mo)
    batches.carry_out(batch, names.resources_naming(wood, "authors", ["J. Ash"]), names.respelling(batch))
    waiting = wood.resources.queued().earliest("title")
    ModelDraft.objects.create(resource=waiting, model="stand-in", values={"publisher": "Mill Press"})
    corrections.spread(wood.corrections.model(topic=wood, site=waiting.site, field="publisher", new=["Kew"]), mo)
    add_resources(wood.collections.create(title="Start here", is_published=True), [second, first], "Read **this**.")
    wood.info_pages.create(title="Contact", text="Write to *us*.", is_published=True)
    wood.embed_origins.create(origin="https://library.example.org")
    add_counts(wood.pk, this_month(), VisitCount.Action.SEARCHED, {1: Increment("kilns", 2)})


def use_the_rest(scratch, wood, mo):
    from django.core.files.base import ContentFile

    from catalog.logos import as_logo
    from crawler import jobs
    from crawler.discovery.suggestions import suggest
    from crawler.learning.examples import Given, add_examples
    from crawler.services.import_resources import load_resources
    from crawler.tasks import tidy
    from crawler.upkeep.link_checks import check_links
    from tests.crawling import article
    from tests.pictures import jpeg

    check_links()  # before there is any address that is not on loopback
    tidy()
    wood.logo = as_logo(jpeg())
    wood.save()
    wood.recipients.create(email="curator@example.org")
    suggest(wood, "https://example.org/suggested", "Worth a look.", "127.0.0.1")
    add_examples(wood, [Given("kilns.html", article("Kilns").encode, "Milling")])
    (scratch / "record.jsonl").write_text(json.dumps(RECORD))
    command("records", "import", "wood", scratch / "record.jsonl")
    peak = ["7", "Skarvtindnuten", "Skarvtindnuten", "", "61.5", "8.3", "T", "MT", "NO", "", "46", *[""] * 8]
    (scratch / "NO.txt").write_text("\t".join(peak) + "\n")
    command("landmarks", scratch / "NO.txt")
    command("train", "wood")
    upload = ContentFile(b"url,title\nhttps://example.org/late,Uploaded before the backup\n", "late.csv")
    jobs.start(wood, load_resources, "Importing late.csv", user=mo, files=[upload], status="pending")


def store(scratch):
    from django.db import connection

    from knowledgebase.backups.dialects import ask, quoted

    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "topic.toml").write_text(command("topic", "export", "wood"), encoding="utf-8")
    command("backup", FOLDER / "backup.jsonl.gz")
    ask("VACUUM INTO %s", str(scratch / "copy"))
    (FOLDER / "knowledgebase.sqlite3.gz").write_bytes(gzip.compress((scratch / "copy").read_bytes(), mtime=0))
    empty = [name for name in connection.introspection.table_names() if not ask(f"SELECT 1 FROM {quoted(name)}")]
    print(f"Stored in {FOLDER}. Tables with no row: {', '.join(empty)}.")


def store_names():
    (FOLDER.with_name("names") / f"{FOLDER.name}.txt").write_text("".join(f"{line}\n" for line in public_names()))


def main():
    for name in [name for name in os.environ if name.startswith("KB_")]:
        del os.environ[name]
    os.environ.update(KB_ALLOWED_NETWORKS="127.0.0.0/8", KB_CRAWL_DELAY="0", KB_LINK_CHECK_DAYS="0.000001")
    scratch = Path(install())

    from catalog.models import Topic
    from knowledgebase.samples.server import SampleWeb

    with SampleWeb() as samples:
        crawl_samples(scratch, samples)
        wood, mo = Topic.objects.get(slug="wood"), make_accounts()
        moderate(wood, mo)
        enrich(wood, mo)
        use_the_rest(scratch, wood, mo)
    store(scratch)
    store_names()


if __name__ == "__main__":
    main()
