"""HTTP as it goes over the wire: every request gets a response."""

import asyncio
from email.utils import parsedate_to_datetime

import pytest

from basepyramid_server.net import http_connection
from basepyramid_server.net.rate_limits import RateLimiter
from basepyramid_server.runtime.limits import Limits
from basepyramid_server.runtime.site_settings import SiteSettings
from tests.support.web import exchange, get
from tests.support.wire import until

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: x\r\n"
POST = b"POST / HTTP/1.1\r\nHost: x\r\n"
KEY = "k" * 24
KEYED = b"POST /api/players HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\n" % KEY.encode()
CHUNKED = HEALTH + b"Transfer-Encoding: chunked\r\n\r\n"
# What is sent, and the statuses. A sound request follows each, to see if the connection lasts.
EXCHANGES = [
    ([HEALTH + b"Content-Length: 2\r\n\r\n", b"h", b"i"], [200]),
    ([POST + b"Content-Length: 2\r\n\r\nhi"], [405, 200]),
    ([CHUNKED + b"2\r\nhi\r\n0\r\n\r\n"], [200, 200]),
    ([b"HEAD / HTTP/1.1\r\nHost: x\r\n\r\n"], [200, 200]),
    ([b"GET http://x/healthz?a HTTP/1.1\r\nHost: x\r\n\r\n"], [200, 200]),
    ([b"GET http://xn--/healthz HTTP/1.1\r\nHost: x\r\n\r\n"], [200, 200]),
    ([b"CONNECT xn--:1 HTTP/1.1\r\nHost: x\r\n\r\n"], [405, 200]),
    ([b"GET /ws HTTP/1.1\r\nHost: x\r\n\r\n"], [426, 200]),
    ([HEALTH + b"Connection: upgrade\r\nUpgrade: h2c\r\n\r\n"], [200, 200]),
    ([HEALTH + "Cookie: é\r\n\r\n".encode()], [200, 200]),
    ([b"OPTIONS * HTTP/1.1\r\nHost: x\r\n\r\n"], [405, 200]),
    ([b"CONNECT x:1 HTTP/1.1\r\nHost: x\r\n\r\n"], [405, 200]),
    ([b"GET /healthz HTTP/1.0\r\n\r\n"], [200]),
    ([HEALTH + b"Connection: close\r\n\r\n"], [200]),
    ([POST + b"Content-Length: 300000\r\n\r\n" + b"x" * 300_000], [405]),
    ([POST + b"Content-Length: 9\r\nExpect: 100-continue\r\n\r\n"], [405]),
    ([CHUNKED + b"1\r\nx\r\n" * 500], [200]),
    ([CHUNKED + b"junk\r\n"], [400]),
    (["GET /r/é HTTP/1.1\r\nHost: x\r\n\r\n".encode()], [400]),
    ([b"GET http://[/ HTTP/1.1\r\nHost: x\r\n\r\n"], [400]),
    ([HEALTH + b"Content-Length: -1\r\n\r\n"], [400]),
    ([b"\x16\x03\x01\x02\x00"], [400]),
    ([HEALTH + b"Cookie: " + b"x" * 100_000], [431]),
]


async def test_every_request_gets_a_dated_response_and_the_connection_lasts_if_it_can(node):
    for pieces, statuses in EXCHANGES:
        responses = await exchange(node, *pieces, HEALTH + b"\r\n")
        assert [response.status for response in responses] == statuses, pieces[0][:60]
        assert responses[0].will_close == (len(statuses) == 1)
        assert parsedate_to_datetime(responses[0].headers["Date"]).year > 2000
        assert "default-src" in responses[0].headers["Content-Security-Policy"]


async def test_pipelined_requests_are_answered_in_order_to_a_client_that_has_half_closed(node):
    paths = [b"/api/rooms", b"/static/icon.svg", b"/api/nothing", b"/healthz"] * 25
    sent = b"".join(b"GET %s HTTP/1.1\r\nHost: x\r\n\r\n" % path for path in paths)
    responses = await exchange(node, sent)
    assert [response.status for response in responses] == [200, 200, 404, 200] * 25
    assert b"no_such_route" in responses[-2].body and responses[-1].body == b"ok\n"


@pytest.fixture
async def keyed(new_node):
    return await new_node(site=SiteSettings(api_keys=(KEY,)))


async def test_body_is_measured_in_bytes_and_not_in_chunks(keyed):
    body = b'{"external_id": "1", "name": "Ann"}'.ljust(5000)
    chunks = b"".join(b"1\r\n%c\r\n" % byte for byte in body) + b"0\r\n\r\n"
    responses = await exchange(keyed, KEYED + b"Transfer-Encoding: chunked\r\n\r\n", chunks)
    assert [response.status for response in responses] == [200]


async def test_body_is_asked_for_if_its_sender_waits(keyed):
    reader, writer = await asyncio.open_connection("127.0.0.1", keyed.port)
    body = b'{"external_id": "1", "name": "Ann"}'
    writer.write(KEYED + b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(body))
    assert await reader.readuntil(b"\r\n\r\n") == b"HTTP/1.1 100 Continue\r\n\r\n"
    writer.write(body)
    assert await reader.readline() == b"HTTP/1.1 200 OK\r\n"
    writer.close()


@pytest.mark.parametrize(
    ("rest", "status"),
    [
        (b"Content-Length: 9\r\n\r\n{", 408),
        (b"Content-Length: 70000\r\n\r\n" + b" " * 70_000, 413),
        (b"Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\njunk\r\n", 400),
    ],
)
async def test_bad_body_is_refused(keyed, monkeypatch, rest, status):
    if status == 408:
        monkeypatch.setattr(http_connection, "BODY_S", 0.05)
    responses = await exchange(keyed, KEYED + b"Connection: close\r\n" + rest, half_close=False)
    assert [response.status for response in responses] == [status]


@pytest.mark.parametrize("rest", [b"junk\r\n", b""])
async def test_body_that_is_spoilt_or_cut_short_later_is_refused_without_a_wait(keyed, rest):
    reader, writer = await asyncio.open_connection("127.0.0.1", keyed.port)
    writer.write(KEYED + b"Expect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n")
    await reader.readuntil(b"\r\n\r\n")
    writer.write(rest) if rest else writer.write_eof()
    assert await reader.readline() == b"HTTP/1.1 400 Bad Request\r\n"
    writer.close()


async def test_body_that_has_stalled_does_not_hold_up_a_stop(keyed, monkeypatch):
    monkeypatch.setattr(http_connection, "BODY_S", 3600)
    monkeypatch.setattr(http_connection, "CLOSE_S", 0.05)
    reader, writer = await asyncio.open_connection("127.0.0.1", keyed.port)
    writer.write(KEYED + b"Expect: 100-continue\r\nContent-Length: 9\r\n\r\n")
    await reader.readuntil(b"\r\n\r\n")
    await asyncio.wait_for(keyed._listener.drain(), 20)
    assert await reader.readline() == b"HTTP/1.1 408 Request Timeout\r\n"
    writer.close()


async def test_headers_that_arrive_behind_another_request_have_the_same_limit(node):
    long = HEALTH + b"A: %s\r\n" % (b"x" * 17_000) * 2
    responses = await exchange(node, HEALTH + b"\r\n" + long + b"\r\n")
    assert [response.status for response in responses] == [200, 431]


async def test_bytes_that_are_not_text_in_any_header_are_no_fault_of_the_servers(keyed):
    names = "Origin Cookie X-Forwarded-For X-Forwarded-Host X-Forwarded-Prefix Idempotency-Key"
    names += " Accept-Language Accept-Encoding If-None-Match Sec-WebSocket-Key X-Identity"
    body = b'{"external_id": "1", "name": "Ann"}'
    for name in names.split():
        odd = b"%s: \xff\xfe\r\nSec-Fetch-Site: same-origin\r\nX-Identity: a\r\n" % name.encode()
        requests = [
            b"%s HTTP/1.1\r\nHost: x\r\n%s\r\n" % (line, odd)
            for line in (b"GET /", b"GET /ws", b"GET /api/about?%ff=%ff", b"POST /identity/cookie")
        ]
        requests.append(KEYED + odd + b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        statuses = [response.status for response in await exchange(keyed, b"".join(requests))]
        assert len(statuses) == len(requests) and max(statuses) < 500, name


async def test_request_that_is_cut_short_is_refused(node):
    assert [response.status for response in await exchange(node, HEALTH)] == [400]


async def test_client_that_never_reads_has_only_a_little_kept_for_it(node):
    _, writer = await asyncio.open_connection("127.0.0.1", node.port, limit=1)
    writer.write(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n" * 3000)
    [connection] = await until(lambda: list(node._listener._http_connections))
    await until(lambda: connection.writing_paused)
    await get(node, "/healthz")
    connection._read_on()  # as when its address's share has been earned again
    assert not connection.transport.is_reading()
    assert connection.transport.get_write_buffer_size() < 128 * 1024
    writer.transport.abort()


@pytest.mark.parametrize("is_proxy", [True, False])
async def test_only_a_trusted_proxys_idle_connection_is_kept(new_node, monkeypatch, is_proxy):
    monkeypatch.setattr(http_connection, "REQUEST_S", 0.05)
    node = await new_node(trusted_proxies=("127.0.0.1",) if is_proxy else ())
    reader, writer = await asyncio.open_connection("127.0.0.1", node.port)
    if is_proxy:
        [held] = await until(lambda: list(node._listener._http_connections))
        await until(lambda: held._timer.when() > asyncio.get_running_loop().time() + 60)
        writer.write(HEALTH)  # which never ends, and gets no more time than any other
    assert (await reader.read())[:12] == (b"HTTP/1.1 408" if is_proxy else b"")
    writer.close()


async def test_address_has_only_so_many_connections_and_gets_them_back(new_node):
    node = await new_node(limits=Limits().changed(["http_connections=1"]), trusted_proxies=())
    _, writer = await asyncio.open_connection("127.0.0.1", node.port)
    assert [response.status for response in await exchange(node, half_close=False)] == [429]
    writer.close()
    await until(lambda: not node.services[RateLimiter].http_connections)
    assert (await get(node, "/healthz")).status == 200


@pytest.mark.parametrize(
    ("header", "holding", "not_holding"),
    [
        (
            "Accept-Encoding",
            ["gzip", "GZIP", "br, gzip;q=0.5", "*", "x-gzip", "identity;q=0.1, gzip ; q=1.0"],
            ["", "gzip;q=0", "gzip;q=0.0, *", "*;q=0", "notgzip", "gzip;q=0.5, identity"],
        ),
        ("If-None-Match", ["W/TAG", "TAG", '"a", W/TAG', "*"], ["", '"a"', '"*"', 'W/"a,b"']),
    ],
)
async def test_lists_and_weights_in_headers_are_read(node, header, holding, not_holding):
    tag = (await get(node, "/")).headers["ETag"].removeprefix("W/")
    for held in (*holding, *not_holding):
        response = await get(node, "/", {header: held.replace("TAG", tag)})
        had_effect = response.status == 304 or response.headers["Content-Encoding"] == "gzip"
        assert had_effect == (held in holding), held
