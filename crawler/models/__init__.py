from crawler.models.cameras import HeldPage, SiteGuess, Watch
from crawler.models.chosen_site import ChosenSite
from crawler.models.crawl import Crawl, SeedQuery, Slot, Tally, TaskKey
from crawler.models.drafting import DraftingTurn
from crawler.models.evidence import FindEvidence, SiteSample
from crawler.models.heartbeat import Heartbeat
from crawler.models.host import ChosenAddress, Host, Robots, Shape, Site
from crawler.models.identity import ArticlePage, NamedAddress
from crawler.models.job import FilePiece, Job
from crawler.models.learned import Fingerprint, TrainedModel
from crawler.models.places import PlaceEvidence
from crawler.models.recipient import Recipient
from crawler.models.rule import UrlRule
from crawler.models.scan import WaitingScan
from crawler.models.scripted_site import ScriptedSite
from crawler.models.source import SourceEntry, WatchedSource
from crawler.models.suggestion import Suggestion
from crawler.models.upkeep import ArchiveUse, LinkCheck, Revisit
from crawler.models.url import Link, Url
from crawler.models.work import HeldWork

__all__ = [
    "ArchiveUse",
    "ArticlePage",
    "ChosenAddress",
    "ChosenSite",
    "Crawl",
    "DraftingTurn",
    "FilePiece",
    "FindEvidence",
    "Fingerprint",
    "Heartbeat",
    "HeldPage",
    "HeldWork",
    "Host",
    "Job",
    "Link",
    "LinkCheck",
    "NamedAddress",
    "PlaceEvidence",
    "Recipient",
    "Revisit",
    "Robots",
    "ScriptedSite",
    "SeedQuery",
    "Shape",
    "Site",
    "SiteGuess",
    "SiteSample",
    "Slot",
    "SourceEntry",
    "Suggestion",
    "Tally",
    "TaskKey",
    "TrainedModel",
    "Url",
    "UrlRule",
    "WaitingScan",
    "Watch",
    "WatchedSource",
]
