from django.utils import timezone

from console.review import inbox


def test_the_days_are_each_readers_own(db):
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):
        with timezone.override(zone):
            assert inbox.writes_by_day()[-1].date == timezone.localdate()
