from django.urls import path

from console.findings.views import many, rule_pages, values

urlpatterns = [
    path("findings/", values.listing, name="findings"),
    path("findings/at-once/", many.decide, name="many_findings"),
    path("findings/rules/", rule_pages.listing, name="rules"),
    path("findings/rules/new/", rule_pages.edit, name="new_rule"),
    path("findings/rules/<id:rule_id>/", rule_pages.edit, name="rule"),
    path("findings/<id:value_id>/", values.value, name="finding"),
]
