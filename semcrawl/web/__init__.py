"""URLs, HTTP and documents."""
