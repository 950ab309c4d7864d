"""An operator's own site: the keyed routes, members, and the webhook.

No other feature uses it.
"""
