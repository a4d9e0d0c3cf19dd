"""What an officer does with many requests."""

from console.erasure import hooks
from console.models import Erasure
from tests.erasure.customers import request_list
from tests.support import submit


def work():
    while hooks.prepare_batches(0) or hooks.run_erasures(0):
        pass


def add_list(client, text):
    page = submit(client, client.get("/erasures/list/"), text=text, do="read")
    page = submit(client, page, do="open")
    work()
    return page


def answer_yes(client, case):
    page = client.get(case.get_absolute_url())
    for card in page.context["questions"]:
        client.post(f"{case.get_absolute_url()}answers/", {"yes": card.question.key})


def open_and_answer(client, count):
    add_list(client, request_list(count))
    cases = list(Erasure.objects.order_by("created_at"))
    for case in cases:
        answer_yes(client, case)
    return cases


def statuses():
    return {case.reference: case.receipt["status"] for case in Erasure.objects.filter(state="finished")}
