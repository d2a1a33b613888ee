"""The shipped topics make of the sample pages what the demo means to show."""

import pytest

from crawler.judging.assessment import AsideCause, Verdict
from crawler.judging.registry import judge_for
from crawler.reading.document import Source
from crawler.reading.reader import Reader
from knowledgebase.demo import is_left_for_review
from tests.shipped import shipped_profile

pytestmark = pytest.mark.django_db

ARTICLES = {
    "extension/community-forestry/first-plan": "general-urban-forestry",
    "extension/pests/emerald-ash-borer": "invasive-insects",
    "extension/fact-sheets/asian-longhorned-beetle": "invasive-insects",
    "extension/diseases/oak-wilt": "tree-disease",
    "extension/diseases/dutch-elm-disease": "tree-disease",
    "extension/care/planting-a-street-tree": "planting-and-care",
    "extension/safety/tree-risk": "safety",
    "extension/fact-sheets/defensible-space.pdf": "fire",
    "gazette/2021/sawlog-guide": "wood-recovery",
    "gazette/2022/training-yard": "economy-and-jobs",
    "gazette/2023/pool-boiler": "energy-mulch-and-biochar",
    "gazette/2024/library-tables": "products",
    "gazette/2025/canopy-grant": "policy-and-funding",
    "institute/articles/street-tree-shade": "climate-and-carbon",
    "institute/articles/carbon-after-felling": "climate-and-carbon",
    "institute/articles/carbon-after-felling.pdf": "climate-and-carbon",
    "institute/articles/trees-and-health": "human-health",
    "institute/articles/volunteer-inventory": "inventory-and-mapping",
    "institute/proceedings/canopy-mapping": "inventory-and-mapping",
    "institute/reports/stormwater.pdf": "ecosystems",
    "institute/theses/willingness-to-pay": "markets",
    "network/about": "networks-and-associations",
    "network/guides/from-removal-to-sawlog": "wood-recovery",
    "network/guides/selling-urban-lumber": "markets",
    "network/reports/jobs-2023.pdf": "economy-and-jobs",
    "network/webinars/wood-use-policy": "policy-and-funding",
    "sawmill/notes/biochar": "energy-mulch-and-biochar",
    "sawmill/notes/choosing-flooring": "products",
    "sawmill/notes/drying-slabs": "processing",
    "sawmill/notes/finding-metal": "processing",
    "sawmill/notes/live-edge-table": "products",
    "sawmill/notes/old-joists": "reclaimed-wood",
}
OFF_TOPIC = [
    "extension/kitchen/freezing-beans",
    "extension/visit/parking",
    "gazette/2025/comic-fair",
    "gazette/2025/cup-final",
    "institute/articles/commuting",
    "sawmill/hours",
]
HUBS = ["extension/", "gazette/", "institute/", "institute/partners", "network/", "network/library/", "sawmill/"]
CAMERAS = {
    "lookouts/banff": ("roads-and-transport", "CA"),
    "lookouts/innsbruck": ("mountains-and-snow", "AT"),
    "lookouts/seattle": ("towns-and-landmarks", "US"),
    "lookouts/yokohama": ("towns-and-landmarks", "JP"),
    "waterfronts/bergen": ("harbours-and-waterways", "NO"),
    "waterfronts/cape-town": ("beaches-and-coasts", "ZA"),
    "waterfronts/valparaiso": ("harbours-and-waterways", "CL"),
    "waterfronts/wellington": ("harbours-and-waterways", "NZ"),
}
NOT_CAMERAS = ["viewfinder/", "viewfinder/shop/desk-webcam", "viewfinder/test-your-webcam", "lookouts/", "waterfronts/"]


@pytest.fixture(scope="module")
def read(web, http):
    with Reader() as reader:

        def read(page):
            site, _, path = page.partition("/")
            reply = http.get(f"{web.origins[site]}/{path}")
            reply.raise_for_status()
            source = Source(reply.content, reply.url, reply.headers["Content-Type"])
            return reader.study(source, reader.skim(source))

        yield read


@pytest.fixture
def assess(read):
    def assess(slug, pages):
        judge = judge_for(shipped_profile(slug))
        return {page: judge.assess(read(page)) for page in pages}

    return assess


def queued(assessments):
    return {page: found for page, found in assessments.items() if found.verdict is Verdict.QUEUE}


def test_articles_are_queued_under_their_categories_and_other_pages_are_not(assess):
    found = queued(assess("urban-wood", [*ARTICLES, *OFF_TOPIC, *HUBS]))
    assert {page: assessment.categories[0] for page, assessment in found.items()} == ARTICLES


def test_every_category_has_an_article():
    assert {subject.slug for subject in shipped_profile("urban-wood").subjects} == set(ARTICLES.values())


def test_the_handbook_on_a_barn_dating_from_1890_is_set_aside(assess):
    [handbook] = assess("urban-wood", ["sawmill/handbook/taking-down-a-barn"]).values()
    assert (handbook.verdict, handbook.aside_cause) == (Verdict.ASIDE, AsideCause.EXCLUSION_KEYWORD)
    assert "dating" in handbook.reason


def test_cameras_are_queued_and_placed_and_pages_that_only_mention_them_are_not(assess):
    found = queued(assess("webcams", [*CAMERAS, *NOT_CAMERAS]))
    assert {page: (camera.categories[0], camera.place.country) for page, camera in found.items()} == CAMERAS


def test_the_demo_publishes_what_the_manuals_searches_find_and_leaves_some_cameras_to_review():
    left = {page for page in CAMERAS if is_left_for_review(f"http://{page}")}
    assert left
    assert not left & {"waterfronts/bergen", "lookouts/innsbruck"}
