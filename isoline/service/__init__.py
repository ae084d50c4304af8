"""The HTTP service and its page: a thin shell over chats, checks, models and reports."""
