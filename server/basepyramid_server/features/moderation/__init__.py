"""Running a server: players' reports, the operator's page, and the actions of `admin`.

No other feature uses it.
"""
