"""From the bytes of a response to a Document: text, links and what the page says of itself."""
