"""The second pass, in which a larger model recognises the sentences that may reach the summary."""
