"""HTTP requests, sent exactly as given."""

import asyncio
import http.client
import io
import json
import re


async def get(server, path, headers=None, method="GET", body=None):
    def fetch():
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=20)
        try:
            connection.request(method, path, body, headers=headers or {})
            response = connection.getresponse()
            response.body = response.read()
        finally:
            connection.close()
        if response.body and response.headers["Content-Type"] == "application/json":
            response.json = json.loads(response.body)
        return response

    return await asyncio.to_thread(fetch)


async def exchange(server, *pieces, half_close=True):
    """Sends bytes on one connection, and gives every response that comes until it closes."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    try:
        for piece in pieces:
            writer.write(piece)
            await writer.drain()
            await asyncio.sleep(0.002)  # so that the server reads each by itself
        if half_close:
            writer.write_eof()
        received = _Received(await asyncio.wait_for(reader.read(), 20))
    finally:
        writer.close()
    responses, methods = [], re.findall(rb"([A-Z]+) \S+ HTTP/1", b"".join(pieces))
    while received.tell() < len(received.getvalue()):
        method = methods.pop(0).decode() if methods else "GET"
        responses.append(response := http.client.HTTPResponse(received, method=method))
        response.begin()
        response.body = response.read()
    return responses


class _Received(io.BytesIO):
    """Stands in for a socket, which outlasts each response that is read from it."""

    def makefile(self, mode):
        return self

    def close(self):
        pass
