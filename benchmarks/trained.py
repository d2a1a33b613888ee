"""A frozen-web topic as it stands after months of use: with categories, decisions and trained models."""

import json
import random
import tomllib

import tomli_w

from benchmarks.frozen import ROOT

APPROVED = 308
REJECTED = 100
WORDS = 600


def load_trained_topic(base, web, slug, keywords=0):
    """`keywords` pads the subject keywords to that many in all, from the urban wood topic's lists."""
    rows = {"approved": [], "rejected": []}
    for row in load_topic(base, web, slug, keywords):
        rows[row["status"]].append(row | {"text": " ".join(row["text"].split()[:WORDS])})
    import_decisions(base, slug, rows["approved"][:APPROVED] + rows["rejected"][:REJECTED])
    base.run("train", slug)


def load_topic(base, web, slug, keywords=0):
    """Import it with its categories. Returns a decision on each article that its crawl can reach, shuffled."""
    topic = tomllib.loads(web.topic_text(slug))
    subjects = json.loads((web.folder / "topics" / "categories.json").read_text())
    names = {subject: subject.rpartition(".")[2].replace("_", " ") for subject in subjects}
    topic["categories"] = [{"name": name} for name in names.values()]
    articles = web.web.load_articles()
    reachable = web.web.breadth_first(articles, [web.web.name_of(seed) for seed in topic["seeds"]])
    random.Random(0).shuffle(reachable)
    missing = max(keywords - sum(map(len, topic["keywords"].values())), 0)
    shipped = tomllib.loads((ROOT / "knowledgebase" / "topics" / "urban-wood.toml").read_text())["keywords"]
    topic["keywords"]["subject"] += [keyword for role in shipped.values() for keyword in role][:missing]
    base.import_topic(tomli_w.dumps(topic))

    rows = []
    for name in reachable:
        filed = [names[subject] for subject in articles[name]["subjects"] if subject in names]
        status, text = "approved" if filed else "rejected", " ".join(articles[name]["paragraphs"])
        rows.append(
            {"url": web.web.url_of(name), "title": name, "categories": filed[:1], "status": status, "text": text}
        )
    return rows


def import_decisions(base, slug, rows):
    path = base.folder / "decisions.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    base.run("records", "import", slug, path)
