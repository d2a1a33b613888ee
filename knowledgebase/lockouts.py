"""A new password ends a lock-out, wherever it is set."""

from axes.utils import reset
from django.contrib.auth.base_user import AbstractBaseUser


class LockoutLifter:
    """Listed among the password validators, since Django tells only those of a change. It refuses nothing."""

    def validate(self, password: str, user: AbstractBaseUser | None = None) -> None:
        pass

    def get_help_text(self) -> str:
        return "A new password also ends a lock-out."

    def password_changed(self, password: str, user: AbstractBaseUser | None = None) -> None:
        if user and (name := user.get_username()):  # with no name, every lock-out would end
            reset(username=name)
