"""Lets the review card say what the crawler saw of a link."""

from django import template

from crawler.services.link_warning import link_warning

register = template.Library()
register.filter(link_warning)
