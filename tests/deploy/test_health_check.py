from django.db import connection, connections


def test_it_needs_no_login_and_makes_no_api_call(client, sandbox):
    response = client.get("/healthz")
    assert (response.status_code, response.content) == (200, b"ok\n")
    assert (sandbox.calls, dict(response.cookies)) == ([], {})


def test_it_fails_while_the_database_cannot_be_opened(client, sandbox, monkeypatch):
    connection.close()
    with monkeypatch.context() as patch:
        patch.setitem(connection.settings_dict, "NAME", "no/such")
        assert client.get("/healthz").status_code == 503
    assert client.get("/healthz").status_code == 200


def test_a_signed_in_browser_is_told_that_the_database_is_down(viewer, monkeypatch):
    viewer.raise_request_exception = False
    connections.close_all()
    with monkeypatch.context() as patch:
        for each in connections.all():
            patch.setitem(each.settings_dict, "NAME", "no/such")
        assert viewer.get("/healthz").status_code == 503
        page = viewer.get("/stores/")
    assert (page.status_code, b"The database cannot be reached" in page.content) == (503, True)
