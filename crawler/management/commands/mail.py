from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from catalog.management import base
from crawler.services.mail import send_due


class Command(base.Command):
    help = "Send the e-mail that is due. Workers do this too; run it from a timer to be warned when they have all died."

    def handle(self, **_: Any) -> None:
        if not settings.KB_EMAIL_URL:
            raise CommandError("No mail server is set. Set KB_EMAIL_URL.")
        sent = send_due()
        self.say(f"Messages sent: {sent.messages}.")
        if sent.failures:
            raise CommandError(f"{sent.failures} could not be sent, and will be tried again the next time.")
