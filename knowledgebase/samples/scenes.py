"""The pictures that the sample cameras show. Each is drawn from the clock, so it changes as a real one would."""

import io
import math
import time
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from PIL import Image, ImageColor, ImageDraw, ImageFont, ImageOps

from knowledgebase.samples.sites import SampleCamera

FRAME_SECONDS = 2
# In pixels.
WIDTH, HEIGHT, HORIZON = 640, 480, 310
OVERSAMPLING = 2  # Pillow does not smooth edges, so we draw large and shrink

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Light:
    zenith: str
    horizon: str
    far: str
    near: str
    water: str


LIGHTS = {
    "dawn": Light("#6c8fc7", "#ffd9b0", "#9a94b8", "#4f6a72", "#5f86ad"),
    "day": Light("#3d8bd9", "#d3ecfa", "#86a5c2", "#47795a", "#2b7fae"),
    "dusk": Light("#3a3f7d", "#f9a773", "#7d5f8c", "#3b3a5c", "#464f86"),
}
WALLS = ("#b8452f", "#e3ad45", "#f3ecdf", "#3f7f95", "#d9784a")


def current_frame() -> int:
    """The time at which the present picture was taken, in seconds since the epoch."""
    return int(time.time()) // FRAME_SECONDS * FRAME_SECONDS


@lru_cache(maxsize=16)
def photograph(camera: SampleCamera, taken: int) -> bytes:
    canvas = Canvas(camera, taken)
    canvas.sky()
    SCENES[camera.scene](canvas)
    picture = canvas.image.reduce(OVERSAMPLING)
    pen, font = ImageDraw.Draw(picture, "RGBA"), ImageFont.load_default(14)
    pen.rectangle((0, HEIGHT - 26, WIDTH, HEIGHT), "#00000090")
    pen.text((10, HEIGHT - 22), f"{camera.caption} (sample drawing)", "white", font)
    pen.text((WIDTH - 175, HEIGHT - 22), time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(taken)), "white", font)
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=88)
    return file.getvalue()


class Canvas:
    """The things that scenes are made of. The camera's caption seeds their layout, so only what drifts moves."""

    def __init__(self, camera: SampleCamera, taken: int) -> None:
        self.light = LIGHTS[camera.light]
        self.taken = taken
        self.between = Random(camera.caption).uniform
        fade = Image.linear_gradient("L").resize((WIDTH * OVERSAMPLING, HEIGHT * OVERSAMPLING))
        self.image = ImageOps.colorize(fade, self.light.zenith, self.light.horizon, whitepoint=255 * HORIZON // HEIGHT)
        self.pen = ImageDraw.Draw(self.image, "RGBA")

    def shape(self, colour: str, *points: Point) -> None:
        self.pen.polygon([(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in points], ImageColor.getrgb(colour))

    def box(self, colour: str, x: float, y: float, width: float, height: float) -> None:
        self.shape(colour, (x, y), (x + width, y), (x + width, y + height), (x, y + height))

    def oval(self, colour: str, x: float, y: float, across: float, down: float) -> None:
        self.pen.ellipse([edge * OVERSAMPLING for edge in (x - across, y - down, x + across, y + down)], colour)

    def drift(self, pixels_a_second: float) -> float:
        """Where something is that crosses the picture again and again."""
        return (self.between(0, WIDTH) + self.taken * pixels_a_second) % (WIDTH + 160) - 80

    def sky(self) -> None:
        x, y = self.between(80, 560), self.between(60, 120)
        for radius, colour in ((58, "#fff6dd20"), (42, "#fff6dd40"), (27, "#fff6dd")):
            self.oval(colour, x, y, radius, radius)
        for _ in range(5):
            x, y = self.drift(self.between(2, 6)), self.between(35, 150)
            for right, up, radius in ((-28, 0, 10), (0, 8, 17), (26, 1, 11), (0, -3, 9)):
                self.oval("#fbf6f4", x + right, y - up, radius * 2, radius)

    def hills(self, colour: str, level: float, height: float) -> None:
        phase = self.between(0, math.tau)
        line = [
            (x, level - height * (math.sin(x / 120 + phase) + math.sin(x / 47 + phase * 2) / 3))
            for x in range(0, WIDTH + 1, 4)
        ]
        self.shape(colour, *line, (WIDTH, HEIGHT), (0, HEIGHT))

    def peaks(self) -> None:
        for middle in (320, 40, 600, 180, 460):
            x, rise = middle + self.between(-30, 30), self.between(130, 210)
            y = HORIZON - rise
            self.shape(self.light.far, (x - rise, HORIZON), (x, y), (x + rise, HORIZON))
            self.shape(
                "#f7f9ff", (x, y), (x + 48, y + 48), (x + 18, y + 38), (x, y + 60), (x - 20, y + 37), (x - 46, y + 46)
            )
            self.shape("#1a204030", (x, y), (x + rise, HORIZON), (x + rise / 4, HORIZON))

    def firs(self, level: float, count: int) -> None:
        for foot in sorted(self.between(level, level + 22) for _ in range(count)):
            x, size = self.between(0, WIDTH), self.between(8, 14)
            for tier in range(3):
                y, reach = foot - tier * size * 0.8, size * (1 - tier / 4)
                self.shape("#21463c", (x - reach, y), (x, y - size * 1.5), (x + reach, y))

    def houses(self, foot: float) -> None:
        for x in range(-10, WIDTH, 34):
            top = foot - self.between(28, 44)
            self.box(WALLS[int(self.between(0, len(WALLS)))], x, top, 31, foot - top)
            self.shape("#54372f", (x - 2, top), (x + 15, top - 17), (x + 33, top))
            for left in (6, 19):
                self.box("#fff8e0", x + left, top + 8, 6, 9)

    def towers(self, foot: float) -> None:
        for x in range(0, WIDTH, 40):
            height = int(self.between(40, 165 - abs(x - WIDTH / 2) / 3))
            self.box("#2d3854", x, foot - height, 35, height)
            for up in range(12, height - 4, 11):
                for left in (5, 15, 25):
                    self.box("#ffe2a0" if self.between(0, 1) < 0.5 else "#4a587a", x + left, foot - up, 5, 5)

    def water(self, level: float) -> None:
        self.box(self.light.water, 0, level, WIDTH, HEIGHT)
        for _ in range(70):
            x, y = self.drift(self.between(1, 4)), self.between(level + 4, HEIGHT)
            self.box("#ffffff38", x, y, self.between(12, 46), 1)

    def boats(self, *levels: float) -> None:
        for y in levels:
            x = self.drift(self.between(5, 11))
            self.shape("#7c2d26", (x - 28, y), (x + 32, y), (x + 20, y + 10), (x - 22, y + 10))
            self.shape("#fffdf5", (x, y - 3), (x, y - 58), (x - 26, y - 3))
            self.shape("#f1dfc0", (x + 3, y - 3), (x + 3, y - 48), (x + 28, y - 3))

    def cars(self, y: float, direction: int) -> None:
        for colour in WALLS[:4]:
            x = self.drift(direction * self.between(17, 31))
            self.box(colour, x - 26, y - 16, 52, 12)
            self.shape("#cfe3ee", (x - 17, y - 16), (x - 10, y - 26), (x + 10, y - 26), (x + 17, y - 16))
            for wheel in (-15, 15):
                self.oval("#1c1c22", x + wheel, y - 3, 6, 6)


def _harbour(canvas: Canvas) -> None:
    canvas.hills(canvas.light.far, 205, 28)
    canvas.hills(canvas.light.near, 250, 16)
    canvas.houses(HORIZON + 10)
    canvas.water(HORIZON + 10)
    canvas.boats(375, 425)


def _skyline(canvas: Canvas) -> None:
    canvas.hills(canvas.light.far, 240, 24)
    canvas.towers(HORIZON + 20)
    canvas.water(HORIZON + 20)
    canvas.boats(410)


def _beach(canvas: Canvas) -> None:
    canvas.hills(canvas.light.far, 235, 30)
    canvas.water(275)
    canvas.boats(325)
    canvas.hills("#ffffffb0", 384 + 5 * math.sin(canvas.taken), 9)
    canvas.hills("#ecd7a6", 405, 7)


def _slopes(canvas: Canvas) -> None:
    canvas.peaks()
    canvas.hills("#dde8f5", HORIZON - 14, 8)
    canvas.firs(HORIZON + 10, 45)
    canvas.hills("#f8fbff", 362, 14)
    canvas.shape("#30343c", (0, 300), (WIDTH, 172), (WIDTH, 173), (0, 301))
    for _ in range(3):
        x = canvas.drift(9)
        y = 300 - x / 5
        canvas.box("#30343c", x, y, 1, 14)
        canvas.box("#c8372d", x - 12, y + 14, 25, 22)
        canvas.box("#dcefff", x - 9, y + 17, 19, 9)


def _road(canvas: Canvas) -> None:
    canvas.peaks()
    canvas.hills(canvas.light.near, HORIZON - 14, 8)
    canvas.firs(HORIZON + 20, 70)
    canvas.box("#4b4e57", 0, 368, WIDTH, 72)
    for x in range(0, WIDTH, 56):
        canvas.box("#f2d45c", x, 403, 28, 2)
    canvas.cars(394, -1)
    canvas.cars(431, 1)


SCENES = {"harbour": _harbour, "skyline": _skyline, "beach": _beach, "slopes": _slopes, "road": _road}
