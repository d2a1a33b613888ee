from catalog.models.calibration import Calibration
from catalog.models.camera import Camera
from catalog.models.changes import ChangeCounter, Tombstone
from catalog.models.correction import Correction
from catalog.models.decision import Decision
from catalog.models.editorial import Collection, CollectionItem, EmbedOrigin, InfoPage
from catalog.models.embedding import Embedding
from catalog.models.example import Example
from catalog.models.flag import Flag
from catalog.models.imported_category import ImportedCategory
from catalog.models.landmarks import LandmarkBatch, LandmarkDump
from catalog.models.model_draft import ModelDraft
from catalog.models.names import DistinctNames, MergedName, NameField
from catalog.models.oai_item import OaiItem
from catalog.models.own_field import OwnField
from catalog.models.resource import Address, FoundKeyword, Resource, ResourceText, Thumbnail
from catalog.models.topic import Category, Keyword, Topic
from catalog.models.visits import VisitCount

__all__ = [
    "Address",
    "Calibration",
    "Camera",
    "Category",
    "ChangeCounter",
    "Collection",
    "CollectionItem",
    "Correction",
    "Decision",
    "DistinctNames",
    "EmbedOrigin",
    "Embedding",
    "Example",
    "Flag",
    "FoundKeyword",
    "ImportedCategory",
    "InfoPage",
    "Keyword",
    "LandmarkBatch",
    "LandmarkDump",
    "MergedName",
    "ModelDraft",
    "NameField",
    "OaiItem",
    "OwnField",
    "Resource",
    "ResourceText",
    "Thumbnail",
    "Tombstone",
    "Topic",
    "VisitCount",
]
