-- KEYS: any, to choose the server.
-- Result: the time.

return now
