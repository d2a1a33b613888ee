from crawler.models.crawl import Crawl, SeedQuery, Slot, Tally, TaskKey
from crawler.models.host import Host, Robots, Shape, Site
from crawler.models.learned import Fingerprint, TrainedModel
from crawler.models.recipient import Recipient
from crawler.models.rule import UrlRule
from crawler.models.suggestion import Suggestion
from crawler.models.url import Link, Url

__all__ = [
    "Crawl",
    "Fingerprint",
    "Host",
    "Link",
    "Recipient",
    "Robots",
    "SeedQuery",
    "Shape",
    "Site",
    "Slot",
    "Suggestion",
    "Tally",
    "TaskKey",
    "TrainedModel",
    "Url",
    "UrlRule",
]
