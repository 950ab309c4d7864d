"""HTTP requests, sent exactly as given."""

import asyncio
import http.client
import json


async def get(server, path, headers=None, method="GET"):
    def fetch():
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=20)
        try:
            connection.request(method, path, headers=headers or {})
            response = connection.getresponse()
            response.body = response.read()
        finally:
            connection.close()
        if response.body and response.headers["Content-Type"] == "application/json":
            response.json = json.loads(response.body)
        return response

    return await asyncio.to_thread(fetch)
