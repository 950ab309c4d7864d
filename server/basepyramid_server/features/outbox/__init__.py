"""HTTP posts that wait in Redis until they are delivered: webhooks and pushes.

Other features may use `store` to queue a post, and `sender` to deliver their own queue.
"""
