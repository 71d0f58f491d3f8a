"""What the owner does with judged comments: rules, the queue, decisions and reports."""
