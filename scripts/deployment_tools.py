"""Fetches nginx, Caddy and Docker Compose from conda-forge into .venv, for the deployment tests."""

import asyncio
import sys
import tempfile
from pathlib import Path

PREFIX = Path(__file__).resolve().parent.parent / ".venv" / "deployment"
COMPLETE = PREFIX / "complete"  # it lists the packages, so that a change fetches them again
PACKAGES = ["nginx>=1.28", "docker-compose>=2", "caddy>=2.6"]
MISSING = "NO NGINX, CADDY OR COMPOSE: they could not be fetched, so deploy/ cannot be tested."


def find(name: str) -> Path | None:
    if not COMPLETE.exists() or COMPLETE.read_text() != " ".join(PACKAGES):
        return None
    return next((path for path in PREFIX.rglob(name) if path.is_file()), None)


async def fetch() -> None:
    import rattler

    print("Fetching nginx, Caddy and Compose for the deployment tests (once)...", file=sys.stderr)
    with tempfile.TemporaryDirectory() as downloads:
        records = await rattler.solve(
            ["conda-forge"],
            PACKAGES,
            gateway=rattler.Gateway(cache_dir=Path(downloads) / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, PREFIX, cache_dir=Path(downloads), show_progress=False)
    COMPLETE.write_text(" ".join(PACKAGES))


if __name__ == "__main__" and not find("nginx"):
    try:
        asyncio.run(fetch())
    except Exception as error:  # py-rattler's errors share no base class
        print(MISSING, error, sep="\n", file=sys.stderr)
