from catalog.editorial.collections import add_resources

BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0"


def collect(topic, *resources, title="Start here", note="", **fields):
    """Add to the collection with this title, which is made, published and featured if it is new."""
    defaults = {"is_published": True, "is_featured": True} | fields
    collection, _ = topic.collections.get_or_create(title=title, defaults=defaults)
    add_resources(collection, resources, note)
    return collection
