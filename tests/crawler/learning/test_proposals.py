from canon.keywords import Role
from crawler.frontier.url_rules import add_rules
from crawler.learning.proposals import keywords_from_decisions, keywords_from_examples, rules_from_rejections
from tests.factories import make_resource
from tests.writing import WORDS, make_find, writing


def reject(topic, pattern, times=3, rejection="off topic"):
    for number in range(times):
        make_resource(topic, url=f"{pattern}{number}", status="rejected", rejection=rejection)


def rules(topic):
    return [(rule.kind, rule.pattern, rule.rejected) for rule in rules_from_rejections(topic)]


def test_examples_give_keywords_that_the_topic_lacks(topic):
    for number in range(6):
        topic.examples.create(text=writing("Milling", number), key=number)
        topic.examples.create(text=writing("Games", number), key=-1 - number, on_topic=False)

    proposed = {proposal.text for proposal in keywords_from_examples(topic)}

    assert {"bandsaw", "kerf", "sawdust"} <= proposed
    assert not proposed & {"urban wood", "lumber", "goblin"}


def test_approvals_give_keywords_and_rejections_give_exclusions(topic):
    for number in range(6):
        make_find(topic, "Pests", number, status="approved")
        make_find(topic, "Games", number, status="rejected")
        make_find(topic, "Furniture", number, status="rejected", rejection="poor quality")

    roles = {proposal.text: proposal.role for proposal in keywords_from_decisions(topic)}

    assert (roles["larva"], roles["goblin"]) == (Role.SUBJECT, Role.EXCLUDE)
    assert roles.keys() <= set(f"{WORDS['Pests']} {WORDS['Games']}".split())


def test_a_site_that_brought_only_rejections_is_proposed_until_it_is_excluded(topic):
    reject(topic, "https://www.spam.example/news/", 4, "poor quality")
    reject(topic, "https://seldom.example/", 2)
    reject(topic, "https://mirror.example/", 5, "duplicate")
    assert rules(topic) == [("site", "spam.example", 4)]

    add_rules(topic, [("site", "spam.example")])
    assert rules(topic) == []


def test_no_rule_is_proposed_that_would_match_an_approved_resource(topic):
    make_resource(topic, url="https://forestry.college.example/news/trees?from=/events/", status="approved")
    for folder in ("news", "events", "Athletics", "2019"):
        reject(topic, f"https://college.example/{folder}/")

    assert rules(topic) == [("part", "/athletics/", 3)]
