"""The ways in which a page can show a camera."""

from enum import StrEnum


class CameraKind(StrEnum):
    IMAGE = "image"  # a still that is replaced from time to time
    MJPEG = "mjpeg"
    HLS = "hls"
    STREAM = "stream"  # one that browsers cannot play, such as RTSP, Windows Media or RealPlayer
    PLAYER = "player"  # a page made to be embedded, such as YouTube's or a webcam host's
