"""The last check of the API, for a page that offers one."""

from django import template

from console.api_check import services
from console.api_check.report import Report

register = template.Library()


@register.simple_tag
def latest_api_check() -> Report | None:
    return services.latest()
