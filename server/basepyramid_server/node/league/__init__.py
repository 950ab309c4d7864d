"""What outlasts a room: results, the daily challenge, leaderboards, replays and moderation."""
