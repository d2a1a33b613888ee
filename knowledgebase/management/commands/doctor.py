from typing import Any

from django.core.management.base import CommandError

from catalog.management import base
from knowledgebase.doctor.result import Level
from knowledgebase.doctor.run_checks import examine


class Command(base.Command):
    help = "Check the settings, disk, database, workers, index and services, and say what to do. A fault exits with 1."

    def handle(self, **_: Any) -> None:
        styles = {Level.OK: self.style.SUCCESS, Level.WARNING: self.style.WARNING, Level.FAULT: self.style.ERROR}
        faults = 0
        for part, (level, text) in examine():
            self.stdout.write(f"{styles[level](f'{level:8}')}{part:10}{text}")
            faults += level == Level.FAULT
        if faults:
            raise CommandError(f"{faults} {'fault needs' if faults == 1 else 'faults need'} attention.")
