"""Keeps Chromium off the network. The driver answers its requests, and these close every other way, in three layers."""

# 1. The page may not start workers, sockets, frames, pop-ups, downloads or forms.
CONTENT_POLICY = (
    "sandbox allow-scripts allow-same-origin; connect-src http: https: data: blob:; "
    "worker-src 'none'; frame-src 'none'; object-src 'none'; form-action 'none'"
)

# 2. What that policy does not govern is taken away before the page's scripts run.
REMOVE_INTERFACES = """
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "PresentationRequest"]) {
  delete globalThis[name];
}
Navigator.prototype.sendBeacon = () => true;
"""


def chromium_flags(dead_port: int) -> list[str]:
    """3. Chromium itself can resolve no name or number, and must use a proxy that takes no connections."""
    return [
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--proxy-server=http://127.0.0.1:{dead_port}",
        "--proxy-bypass-list=<-loopback>",
        "--webrtc-ip-handling-policy=disable_non_proxied_udp",
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  # as the headless shell spells it
        "--disable-quic",
        "--no-pings",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-domain-reliability",
        "--disable-gpu",
    ]
