from console.models import AuditEvent


def add(actor="system:root", action="view", outcome="done", **fields):
    return AuditEvent.objects.create(actor=actor, action=action, outcome=outcome, **fields).id


def shown(response):
    return [entry.row.id for entry in response.context["entries"]]


def exported(client, query):
    return b"".join(client.get(f"/audit/export/?{query}").streaming_content).decode("utf-8-sig")
