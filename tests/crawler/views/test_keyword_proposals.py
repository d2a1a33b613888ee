from crawler.models import Job
from crawler.pipeline.seeds import seeds_of
from crawler.views.uploads import MAX_FILES
from tests.curator import upload
from tests.factories import make_resource
from tests.web import Site

PLACES = ("school", "library", "hospital", "station")


def article(place):
    return (
        f"The {place}\n\n"
        f"A green roof covers the {place}. The green roof is planted with sedum, which needs little care. "
        f"Sedum on a green roof holds stormwater, and keeps the {place} cool in summer."
    )


def proposed():
    return {one["text"].lower(): (number, one) for number, one in enumerate(Job.objects.last().result["keywords"])}


def test_keywords_are_proposed_from_files_and_addresses_and_only_those_ticked_are_added(curator, topic):
    files = [*(upload(f"{place}.txt", article(place)) for place in PLACES[:3]), upload("empty.txt", "")]
    with Site() as site:
        good = site.serve("/roof", article(PLACES[3]), content_type="text/plain")
        page = curator.send("examples", documents=files, addresses=f"{good}\n{site.url('/gone')}", as_seeds="on")

    assert "4 added" in page
    assert "empty.txt: " in page
    assert "/gone: The server answered 404" in page
    assert [seed.address for seed in seeds_of(topic)] == [good]
    number, roof = proposed()["green roof"]
    assert (roof["role"], roof["documents"], roof["count"]) == ("core", 4, 12)
    assert roof["sample"] in page

    before = topic.keywords.count()
    curator.send(curator.at, ticked=[number, 999], **{f"role-{number}": "core"})
    assert topic.keywords.get(text="green roof").role == "core"
    assert topic.keywords.count() == before + 1


def test_too_many_examples_at_once_are_refused_with_the_limit(curator):
    files = [upload(f"{number}.txt", "x") for number in range(MAX_FILES + 1)]
    assert "too much at once. At most 250 files" in curator.send("examples", documents=files)
    assert not Job.objects.exists()


def test_decisions_bring_keywords_to_tick_and_exclusions_to_preview(curator, topic):
    for place in PLACES:
        make_resource(topic, place, text=article(place), status="approved")
        make_resource(
            topic, "Offers", text=f"Casino by the {place}.", url=f"https://bets.example/{place}", status="rejected"
        )

    assert "bets.example" in curator.send("ask-decisions")
    assert "sedum" in proposed()
    job = Job.objects.get()
    number = [one["pattern"] for one in job.result["exclusions"]].index("bets.example")

    assert "What would be excluded" in curator.send(f"{curator.url('preview-proposed')}?job={job.pk}", ticked=number)
    assert Job.objects.last().arguments["proposed"] == [["site", "bets.example"]]
    assert not topic.rules.filter(kind="site").exists()
