import socket


def statuses(client, count):
    return [client.get("/v1/me").status_code for _ in range(count)]


def test_each_key_has_its_own_limit(make_app, client_with):
    app = make_app(rate_limit=2)
    first = client_with(app, "classify")
    assert statuses(first, 3) == [200, 200, 429]
    assert 1 <= int(first.get("/v1/me").headers["Retry-After"]) <= 60
    assert statuses(client_with(app, "classify", rate_limit=3), 4) == [200, 200, 200, 429]
    for unlimited in (
        client_with(app, "classify", 0),
        client_with(app, "owner"),
        app.test_client(),
    ):
        assert statuses(unlimited, 3) == [200] * 3


def test_servers_share_the_count_through_redis(make_app, client_with, redis_url):
    one, other = (make_app(rate_limit=3, redis_url=redis_url) for _ in range(2))
    first, second = client_with(one, "classify"), other.test_client()
    second.environ_base = first.environ_base
    assert statuses(first, 2) + statuses(second, 2) == [200, 200, 200, 429]


def test_the_limit_holds_while_redis_is_down(make_app, client_with):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        app = make_app(rate_limit=2, redis_url=f"redis://127.0.0.1:{closed.getsockname()[1]}")
        assert statuses(client_with(app, "classify"), 3) == [200, 200, 429]
