"""Filters for the health and prune pages."""

from django import template

from console import actors
from console.cleanup import undo, upkeep

register = template.Library()
register.filter("tokens", upkeep.tokens)
register.filter("undo_deadline", undo.deadline)
register.filter("actor_name", actors.name)
