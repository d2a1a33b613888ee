"""Two moderators, bulk actions, rules, imports and a crawl take random turns, and pages stay open in between.

Nothing may be published that its approver was not shown, and no edit may be lost.
"""

import random
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

import pytest
from django.test import Client
from django.utils import timezone
from lxml import html

from catalog.exchange.importing import import_records
from catalog.models import Resource
from catalog.moderation.corrections import apply_corrections
from crawler.frontier.url_rules import add_rule, remove_rules
from tests.factories import make_moderator, make_part, make_resource

pytestmark = pytest.mark.slow

LIST = "/admin/catalog/resource/"
QUEUE = LIST + "?status__exact=pending&aside=no"
SCREEN = LIST + "review/wood/"
TEXTS = ("title", "publisher", "synopsis", "doi")
RECORD = (*TEXTS, "primary_category")
SITES = ("a.invalid", "b.invalid", "c.invalid")
TURNS = 150


def stored():
    return {row["pk"]: row for row in Resource.objects.values("pk", "status", "aside", "version", *RECORD)}


@dataclass
class OpenPage:
    client: Client
    address: str
    fields: dict
    shown: dict  # the rows that it showed, by id
    pk: int | None = None  # of the resource that its form edits
    typed: dict = field(default_factory=dict)


class Office:
    def __init__(self, topic, seed, fields_of):
        self.topic, self.chance, self.fields_of = topic, random.Random(seed), fields_of
        self.words = (f"Word {number}" for number in count())
        self.clients = [Client(), Client()]
        for client, name in zip(self.clients, ("ann", "bob"), strict=True):
            client.force_login(make_moderator(name))
        self.pages, self.undoable = [], []
        self.edits = {}  # the value that a person saved, by id and field
        self.happened = Counter()
        for _ in range(6):
            self.find()

    def take_a_turn(self):
        opening = {self.open_card: 4, self.open_resource: 3, self.open_list: 2}
        others = {self.undo: 1, self.rule: 2, self.import_row: 1, self.find: 6, self.read_again: 6, self.lapse: 1}
        turns = opening | others | {self.send: 3 * len(self.pages)}
        before, edits = stored(), dict(self.edits)
        page = self.chance.choices(list(turns), list(turns.values()))[0]()
        after = stored()
        for pk, row in after.items():
            if row["status"] == "approved" and before.get(pk, {}).get("status") != "approved":
                self.check_was_shown(row, before[pk], page)
        for (pk, name), value in edits.items():
            if (pk, name) in self.edits and after[pk][name] != value:
                assert page, "a machine overwrote an edit"
                assert (page.shown[pk][name], after[pk][name]) == (value, page.typed[name]), "replaced unseen"
                self.edits[pk, name] = after[pk][name]

    def check_was_shown(self, row, before, page):
        shown = page.shown[row["pk"]]
        assert [name for name in RECORD if row[name] not in (shown[name], page.typed.get(name, shown[name]))] == []
        assert before["aside"] == shown["aside"], "it was set aside, and nobody was told"
        self.happened["published"] += 1

    # Moderators

    def open_card(self):
        client = self.chance.choice(self.clients)
        seen = " ".join(str(page.pk) for page in self.pages if page.client is client and SCREEN in page.address)
        if card := client.post(SCREEN + "next/", {"seen": seen}).json().get("card"):
            pk = int(html.fromstring(card).get("data-id"))
            self.open_form(client, f"{SCREEN}{pk}/", card, pk, {})

    def open_resource(self):
        """Usually one that somebody has open, since that is where work gets lost."""
        unmerged = Resource.objects.filter(merged_into=None).order_by("pk").values_list("pk", flat=True)
        in_use = list(unmerged.filter(pk__in=[pk for page in self.pages for pk in page.shown]))
        client, pk = self.chance.choice(self.clients), self.chance.choice(in_use or list(unmerged))
        address = f"{LIST}{pk}/change/"
        self.open_form(client, address, client.get(address).text, pk, {})

    def open_form(self, client, address, markup, pk, typed):
        fields, rows = self.fields_of(markup), stored()
        assert {name: fields[name] for name in TEXTS} == {name: typed.get(name, rows[pk][name]) for name in TEXTS}
        parts = [int(name.removeprefix("shown-part-")) for name in fields if name.startswith("shown-part-")]
        self.pages.append(OpenPage(client, address, fields, {each: rows[each] for each in (pk, *parts)}, pk, typed))

    def open_list(self):
        client = self.chance.choice(self.clients)
        address = f"{QUEUE}&q={self.chance.choice(SITES)}"
        reply, rows = client.get(address), stored()
        if shown := {each.pk: rows[each.pk] for each in reply.context["cl"].result_list}:
            [as_of] = html.fromstring(reply.text).xpath("//input[@name='as_of']/@value")
            fields = {"action": "approve", "select_across": 1, "_selected_action": min(shown), "as_of": as_of}
            self.pages.append(OpenPage(client, address, fields, shown))

    def send(self):
        page = self.pages.pop(self.chance.randrange(len(self.pages)))
        if page.pk is None:
            page.client.post(page.address, page.fields | {"index": 0})
            return page
        for name in self.chance.sample(TEXTS, self.chance.randrange(3)):
            page.typed[name] = next(self.words)
        is_card = SCREEN in page.address
        verdict = self.chance.choice(
            ["approve", "approve", "off_topic", *(["skip", "exclude"] if is_card else ["", ""])]
        )
        edits = dict(self.edits)
        reply = page.client.post(page.address, page.fields | page.typed | {"verdict": verdict})
        if reply.status_code == (422 if is_card else 200):
            self.happened["sent back"] += 1
            markup = reply.json()["card"] if is_card else reply.text
            self.open_form(page.client, page.address, markup, page.pk, dict(page.typed))
        elif reply.status_code != 409:
            assert reply.status_code == (200 if is_card else 302)
            assert {name: stored()[page.pk][name] for name in page.typed} == page.typed
            self.edits |= {(page.pk, name): value for name, value in page.typed.items()}
            if is_card and reply.json()["decision"]:
                self.undoable.append((page, reply.json()["decision"], edits))
                self.accept_offers(page.client, reply.json()["offers"])
        return page

    def accept_offers(self, client, offers):
        for path in html.fromstring(f"<div>{offers}</div>").xpath("//@data-spread"):
            assert client.post(SCREEN + path).status_code == 302

    def undo(self):
        """Takes back only the edits that came with that decision."""
        if not self.undoable:
            return
        (page, decision, earlier), before = self.undoable.pop(), stored()
        if before[page.pk]["status"] == "approved" or page.shown[page.pk]["status"] == "pending":
            page.client.post(page.address + "back/", {"decision": decision})
        for (pk, name), value in list(self.edits.items()):
            if value == page.typed.get(name) and stored()[pk]["version"] != before[pk]["version"]:
                del self.edits[pk, name]
                if (pk, name) in earlier:
                    assert stored()[pk][name] == earlier[pk, name]

    # Everything else

    def rule(self):
        if rules := list(self.topic.rules.filter(pattern__in=SITES)):
            remove_rules(self.topic, rules)
        elif self.chance.random() < 0.5:
            add_rule(self.topic, "site", self.chance.choice(SITES))

    def import_row(self):
        url = self.chance.choice(list(Resource.objects.order_by("pk").values_list("url", flat=True)))
        import_records(self.topic, [{"url": url, "title": next(self.words), "synopsis": next(self.words)}])

    def find(self):
        works = list(Resource.objects.filter(part_of_key=None).order_by("pk"))
        if works and self.chance.random() < 0.4:
            found = make_part(self.chance.choice(works[-3:]), next(self.words))
        else:
            url = f"https://{self.chance.choice(SITES)}/{self.chance.getrandbits(32)}"
            found = make_resource(self.topic, next(self.words), url=url, publisher="Home", categories=["Milling"])
        apply_corrections(found)

    def read_again(self):
        """As the crawler writes: to what waits, around people's edits, and with no new version. Claims may lapse."""
        categories = list(self.topic.categories.order_by("pk"))
        for find in Resource.objects.filter(status="pending").order_by("pk"):
            name = self.chance.choice(RECORD)
            value = self.chance.choice(categories) if name == "primary_category" else next(self.words)
            if name not in find.edited_fields and self.chance.random() < 0.6:
                Resource.objects.filter(pk=find.pk).update(**{name: value})

    def lapse(self):
        Resource.objects.exclude(claimed_by=None).update(claimed_until=timezone.now())


@pytest.mark.parametrize("seed", range(2))
def test_nothing_is_published_unseen_and_no_edit_is_lost(topic, fields_of, seed):
    office = Office(topic, seed, fields_of)
    for _ in range(TURNS):
        office.take_a_turn()
    assert min(office.happened["published"], office.happened["sent back"], len(office.edits)) > 0
