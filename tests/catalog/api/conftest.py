import pytest
from django.contrib.auth.models import Permission, User
from rest_framework.authtoken.models import Token
from rest_framework.test import APIClient


@pytest.fixture
def client_with(db):
    """Makes a client whose token has these permissions."""

    def make(*codenames):
        user = User.objects.create_user(f"client{User.objects.count()}")
        user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
        return APIClient(headers={"Authorization": f"Token {Token.objects.create(user=user).key}"})

    return make
