"""What the tests of place search, maps and cameras share."""

import io

from django.utils import timezone
from PIL import Image

from canon.urls import text_key
from tests.factories import make_resource, make_topic

PLACES = {
    "Bergen": ("Vestland", "NO", 60.39, 5.32),
    "Tromsø": ("Troms", "NO", 69.65, 18.96),
    "Innsbruck": ("Tyrol", "AT", 47.26, 11.39),
    "Seefeld": ("Tyrol", "AT", 47.33, 11.19),
    "Zermatt": ("Valais", "CH", 46.02, 7.75),
    "Suva": ("Central", "FJ", -18.14, 178.44),
    "Apia": ("Tuamasaga", "WS", -13.83, -171.77),
}
ENGLISH_PLACES = {"Whitby": ("England", "GB", 54.49, -0.61), "Leeds": ("England", "GB", 53.8, -1.55)}


def jpeg():
    Image.new("RGB", (48, 36), "teal").save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def webcams():
    return make_topic("cams", kind="webcams", find_places=True)


def placed(topic, title, town, **fields):
    place = dict(
        zip(("place_region", "place_country", "place_lat", "place_lon"), (PLACES | ENGLISH_PLACES)[town], strict=True)
    )
    return make_resource(topic, title, **{"status": "approved", "place_name": town, **place, **fields})


def add_camera(resource, url="https://camera.invalid/now.jpg", **fields):
    usual = {"kind": "image", "state": "live", "thumbnail": jpeg(), "pictured_at": timezone.now()}
    return resource.cameras.create(url=url, key=text_key(url), **usual | fields)


def world():
    """A topic with a live camera in each of the places, and one resource that is nowhere."""
    topic = webcams()
    for town in PLACES:
        view = "Ski slope" if town in ("Innsbruck", "Seefeld", "Zermatt") else "Harbour"
        add_camera(placed(topic, f"{view} of {town}", town))
    make_resource(topic, "A harbour somewhere", status="approved")
    return topic
