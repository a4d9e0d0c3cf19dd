"""Filters for the health and prune pages."""

from django import template

from console import actors
from console.plans.pruning import undoing
from console.reports import upkeep

register = template.Library()
register.filter("tokens", upkeep.tokens)
register.filter("undo_deadline", undoing.deadline)
register.filter("actor_name", actors.name)
