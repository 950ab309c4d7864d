"""Web Push for what cannot wait in the inbox, and the daily reminder.

Other features may use `subscriptions`.
"""
