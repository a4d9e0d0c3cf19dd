from console.web import navigation


def test_an_admins_top_bar_is_one_line_on_a_laptop_with_every_count(page, monkeypatch):
    counts = {"review": 25, "findings": "99+", "work": 2, "alerts_for_compliance": 3}
    monkeypatch.setattr(navigation, "counts", lambda: counts)
    page.set_viewport_size({"width": 1100, "height": 800})
    page.open("/users/")
    bar = page.get_by_role("banner")
    assert "Unfinished 2" in bar.inner_text()
    assert bar.bounding_box()["height"] < 60
