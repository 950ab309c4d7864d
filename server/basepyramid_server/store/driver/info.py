"""Reads what Redis says of itself in answer to `INFO`."""


def info_fields(info: bytes) -> dict[str, str]:
    lines = (line.partition(":") for line in info.decode(errors="replace").splitlines())
    return {name: held for name, colon, held in lines if colon}
