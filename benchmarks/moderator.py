"""Runs inside a benchmark's installation: a moderator who keeps deciding, and prints what was accepted."""

import random
import time

from django.db import DatabaseError, connection

from catalog.models import Resource
from catalog.moderation import decisions

PAUSE_SECONDS = 0.3


def keep_deciding(seed):
    chance = random.Random(seed)
    while True:
        time.sleep(PAUSE_SECONDS)
        try:
            if resource := Resource.objects.queued().order_by("-score").first():
                decide = chance.choice([decisions.approve, decisions.reject])
                decide(resource, None, edits={"title": f"Edited {resource.pk}"})
                print("decided", resource.pk, resource.status, flush=True)
        except DatabaseError:
            connection.close()  # a person would see an error page, and try again
